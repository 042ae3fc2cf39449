/* The view of `pal-registers.ts`. */

import type { Definitions } from '../definitions';
import { literal } from './source-text';

export function palRegistersView({ palRegisters }: Definitions): object {
  const names = [...palRegisters].flatMap(([first, { value }]): [number, string][] => {
    const [stem, last] = value.split(/\{0\.\.|\}/);
    if (last === undefined) return [[Number(first), stem]];
    return Array.from({ length: Number(last) + 1 }, (_, index) => [Number(first) + index, stem + index]);
  });
  return { names: literal(Object.fromEntries(names)) };
}
