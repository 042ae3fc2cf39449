/* Tells tables and padding from instructions that are written as data, such as those that an older assembler lacked. */

import { cached } from '../core/cached';
import { NOP_WORD } from '../core/branch';
import { catalogueOf, InstructionList } from './instruction-list';
import { lastAtOrBefore } from '../core/search';
import { viewOf } from '../object/elf-image';
import type { InstructionSet } from '../target/instruction-set';

const WORD = 4;

/** Bytes that were written as data. */
export interface DataRun {
  readonly start: number;
  end: number;
  /** Where the instruction before it starts, if there is one. */
  readonly previous: number | undefined;
}

/**
 * The parts of the runs that are no code. A run is code if the instruction before it falls through, and else from
 * the first place in it that something leads to. One of nothing but `s_nop 0` is code too.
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
  const view = viewOf(bytes);
  const ending = new Map<number, boolean>();
  const endsFlow = (start: number, end: number): boolean => {
    const word = view.getInt32(start, true);
    return cached(
      ending,
      word,
      () => !new InstructionList(catalogueOf(set), bytes.subarray(start, end)).flow.fallsThrough(0),
    );
  };
  return runs.flatMap(({ start, end, previous }): [number, number][] => {
    if ((end - start) % WORD !== 0) return [[start, end]];
    if (previous === undefined || !endsFlow(previous, start)) return [];
    const label = ascending[lastAtOrBefore(ascending, (index): number => ascending[index], start - 1) + 1] ?? end;
    const last = Math.min(label, end);
    let nop = start;
    while (nop < last && view.getUint32(nop, true) === NOP_WORD) nop += WORD;
    return nop < last ? [[start, last]] : [];
  });
}
