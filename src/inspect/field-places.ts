/* Where the fields of a format lie, and the bits that none has. */
import { cached } from '../core/cached';
import type { BitRuns, Format } from '../core/form';
import { overlap } from './bits';

export const UNUSED = 'unused';

/** The part of an `ExplainedField` that is the same in every instruction. */
export interface FieldPlace {
  /** As the instruction set's manual has it. Bits outside all fields are `unused`. */
  readonly name: string;
  /** As manuals write them, the value's highest bits first: `24:17`, `53,18:16`. */
  readonly bits: string;
  /** The same bits as numbers, counted from bit 0 of the first word. */
  readonly runs: readonly { readonly high: number; readonly low: number }[];
  readonly bitRuns: BitRuns;
}

export function placeOf(name: string, bitRuns: BitRuns): FieldPlace {
  const runs = bitRuns
    .flatMap((low, index) => (index % 2 ? [] : Object.freeze({ high: low + bitRuns[index + 1] - 1, low })))
    .reverse();
  const bits = runs.map(({ high, low }): string => (high === low ? `${low}` : `${high}:${low}`)).join();
  return { name, bits, runs: Object.freeze(runs), bitRuns };
}

function unusedIn({ fields, size }: Format): FieldPlace[] {
  const isFree = (bit: number): boolean => !Object.values(fields).some((runs): boolean => overlap(runs, [bit, 1]));
  const places: FieldPlace[] = [];
  for (let low = 0; low < size * 8; low++) {
    if (!isFree(low)) continue;
    let count = 1;
    while ((low + count) % 32 !== 0 && isFree(low + count)) count++;
    places.push(placeOf(UNUSED, [low, count]));
    low += count - 1;
  }
  return places;
}

const lowest = ({ runs }: FieldPlace): number => Math.min(...runs.map(({ low }): number => low));
const known = new WeakMap<Format, readonly FieldPlace[]>();

/** From the lowest bit up. */
export function placesIn(format: Format): readonly FieldPlace[] {
  return cached(known, format, () => {
    const places = [...Object.entries(format.fields).map(([name, runs]) => placeOf(name, runs)), ...unusedIn(format)];
    return places.sort((one, other): number => lowest(one) - lowest(other));
  });
}
