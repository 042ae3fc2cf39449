/* The engine's record of where each instruction and each fragment of data in code was written, in one pass. */

import { FragmentFields } from '../../../generated/engine/layout';
import type { Engine } from '../../engine/engine';
import type { DataRun } from '../../flow/unreached-data';
import { lastAtOrBefore } from '../../core/search';
import type { Position } from '../source/frames';

const INTS = Object.keys(FragmentFields).length;
const [SECTION, OFFSET, SIZE, IS_INSTRUCTION, FRAME, AT] = (
  ['section', 'offset', 'size', 'isInstruction', 'frame', 'at'] as const
).map((name): number => FragmentFields[name] / 4);

/** The fragments of one section, in the order of their offsets. An index is a place in that order. */
export class SectionFragments {
  constructor(
    private readonly records: Int32Array,
    /** By index: the fragment's number in the pass. */
    readonly numbers: Int32Array,
  ) {}

  /** The fragment that holds a byte. */
  indexAt(offset: number): number {
    return Math.max(
      0,
      lastAtOrBefore(this.numbers, (index): number => this.offsetOf(index), offset),
    );
  }

  offsetOf(index: number): number {
    return this.records[INTS * this.numbers[index] + OFFSET];
  }

  isInstruction(index: number): boolean {
    return this.records[INTS * this.numbers[index] + IS_INSTRUCTION] === 1;
  }

  positionOf(index: number): Position {
    const start = INTS * this.numbers[index];
    return { frame: this.records[start + FRAME], at: this.records[start + AT] };
  }

  /** Those of all fragments, then the section's size. */
  offsets(size: number): Int32Array {
    const offsets = new Int32Array(this.numbers.length + 1).fill(size);
    for (let index = 0; index < this.numbers.length; index++) offsets[index] = this.offsetOf(index);
    return offsets;
  }

  /** What lies between the instructions. */
  dataRuns(size: number): DataRun[] {
    const { records, numbers } = this;
    const runs: DataRun[] = [];
    let previous: number | undefined;
    let start = 0;
    for (let index = 0; index < numbers.length; index++) {
      const record = INTS * numbers[index];
      if (records[record + IS_INSTRUCTION] === 0) continue;
      const offset = records[record + OFFSET];
      if (offset > start) runs.push({ start, end: offset, previous });
      previous = offset;
      start = offset + records[record + SIZE];
    }
    return size > start ? [...runs, { start, end: size, previous }] : runs;
  }

  /** The same fragments in another pass. */
  in(other: Fragments): SectionFragments {
    return new SectionFragments(other.records, this.numbers);
  }
}

function numbersIn(runs: readonly (readonly [first: number, end: number])[]): Int32Array {
  const numbers = new Int32Array(runs.reduce((count, [first, end]): number => count + end - first, 0));
  let index = 0;
  for (const [first, end] of runs) for (let number = first; number < end; number++) numbers[index++] = number;
  return numbers;
}

export class Fragments {
  readonly records: Int32Array;

  constructor(engine: Engine) {
    this.records = engine.ints(engine.exports.firstFragment(), INTS * engine.exports.fragmentCount());
  }

  /** By the engine's number of each section that has any. */
  bySection(): Map<number, SectionFragments> {
    const { records } = this;
    const runs: [first: number, end: number][][] = [];
    for (let first = 0, end; first < records.length / INTS; first = end) {
      end = this.runEnd(first);
      (runs[records[INTS * first + SECTION]] ??= []).push([first, end]);
    }
    const lists = runs.map(numbersIn);
    const goesBack = (own: (typeof runs)[number]): boolean =>
      own.some(
        ([first], index) =>
          index > 0 && records[INTS * first + OFFSET] < records[INTS * (own[index - 1][1] - 1) + OFFSET],
      );
    const unordered = lists.filter((_, section): boolean => goesBack(runs[section]));
    // Subsections are written in any order. An empty fragment comes before that which has the byte at its offset.
    const difference = (field: number, one: number, other: number): number =>
      records[INTS * one + field] - records[INTS * other + field];
    for (const each of unordered)
      each.sort((one, other) => difference(OFFSET, one, other) || difference(SIZE, one, other));
    return new Map(lists.flatMap((each, number) => [[number, new SectionFragments(records, each)] as const]));
  }

  /** Where the fragments from this one on leave its section, or go back in it. */
  private runEnd(first: number): number {
    const { records } = this;
    const section = records[INTS * first + SECTION];
    let at = INTS * (first + 1);
    while (
      at < records.length &&
      records[at + SECTION] === section &&
      records[at + OFFSET] >= records[at - INTS + OFFSET]
    )
      at += INTS;
    return at / INTS;
  }

  /** Whether another pass has written the same instructions, wherever they have gone. */
  matches({ records: other }: Fragments): boolean {
    const { records } = this;
    for (let start = 0; start < records.length && other.length === records.length; start += INTS) {
      const isInstruction = records[start + IS_INSTRUCTION];
      if (records[start + SECTION] !== other[start + SECTION] || isInstruction !== other[start + IS_INSTRUCTION])
        return false;
      if (isInstruction && records[start + SIZE] !== other[start + SIZE]) return false;
    }
    return other.length === records.length;
  }
}
