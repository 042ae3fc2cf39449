/* Tells tables and padding from instructions that are written as data, such as those that an older assembler lacked. */

import { catalogueOf, Listing } from '../decode/listing';
import { lastAtOrBefore } from '../object/address-map';
import type { InstructionSet } from '../target/instruction-set';
import { WORD } from './code';

/** Bytes that were written as data. */
export interface DataRun {
  readonly start: number;
  end: number;
  /** Where the instruction before it starts, if there is one. */
  readonly previous: number | undefined;
}

/**
 * The parts of the runs that are no code. A run is code if the instruction before it falls through, and else from
 * the first place in it that something leads to.
 *
 * @param labels Where branches go and functions start.
 */
export function unreachedData(
  set: InstructionSet,
  bytes: Uint8Array,
  runs: readonly DataRun[],
  labels: Iterable<number | undefined>,
): [start: number, end: number][] {
  if (runs.length === 0) return [];
  const ascending = Float64Array.from(labels, (label): number => label ?? -1).sort();
  const ending = new Map<number, boolean>();
  const endsFlow = (start: number, end: number): boolean => {
    const word = bytes[start] | (bytes[start + 1] << 8) | (bytes[start + 2] << 16) | (bytes[start + 3] << 24);
    if (!ending.has(word)) {
      const { flow } = new Listing(catalogueOf(set), bytes.subarray(start, end)).operationOf(0).effect;
      ending.set(word, flow === 'jump' || flow === 'end');
    }
    return ending.get(word)!;
  };
  return runs.flatMap(({ start, end, previous }): [number, number][] => {
    if ((end - start) % WORD !== 0) return [[start, end]];
    if (previous === undefined || !endsFlow(previous, start)) return [];
    const label = ascending[lastAtOrBefore(ascending, (index): number => ascending[index], start - 1) + 1] ?? end;
    return label > start ? [[start, Math.min(label, end)]] : [];
  });
}
