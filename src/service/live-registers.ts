/* How many registers are live at an instruction. */

import type { ByFile } from '../analysis/tuning/types';
import type { MappedLabel } from '../assembler/options';
import type { Assembly } from './assembly';
import type { Fragment } from './fragments';

/** Nothing where the source has an error, or no wave reaches the instruction. */
export function liveRegistersAt(
  assembly: Assembly,
  labels: readonly MappedLabel[],
  { section, offset }: Fragment,
): ByFile<number> | undefined {
  const { kernels, functions } = assembly.analysis();
  const entries = new Map(labels.map((label) => [label.name, label]));
  for (const { name, perInstruction } of [...kernels, ...functions]) {
    // Code without a kernel or a function goes by the name of its section.
    const entry = entries.get(name) ?? { section: name, offset: 0 };
    if (entry.section !== section) continue;
    const found = perInstruction!.find((each): boolean => entry.offset + each.offset === offset);
    if (found) return found;
  }
  return undefined;
}
