import type { BitRuns } from '../core/form';

/** The value in some bits of an instruction's words. */
export function readBits(words: Int32Array, runs: BitRuns): number {
  let value = 0;
  for (let run = 0, filled = 0; run < runs.length; filled += runs[run + 1], run += 2) {
    value |= ((words[runs[run] >> 5] >>> runs[run]) & (-1 >>> (32 - runs[run + 1]))) << filled;
  }
  return value;
}

export const readBit = (words: Int32Array, bit: number): number => (words[bit >> 5] >>> bit) & 1;

export function overlap(one: BitRuns, other: BitRuns): boolean {
  for (let a = 0; a < one.length; a += 2) {
    for (let b = 0; b < other.length; b += 2) {
      if (one[a] < other[b] + other[b + 1] && other[b] < one[a] + one[a + 1]) return true;
    }
  }
  return false;
}

/** Where `count` bits of a value are, from its bit `first` on. */
export function sliceOf(runs: BitRuns, first: number, count: number): BitRuns {
  const slice: number[] = [];
  for (let run = 0, filled = 0; run < runs.length; filled += runs[run + 1], run += 2) {
    const [start, end] = [Math.max(first, filled), Math.min(first + count, filled + runs[run + 1])];
    if (start < end) slice.push(runs[run] + start - filled, end - start);
  }
  return slice;
}
