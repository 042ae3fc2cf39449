import type { BitRuns } from '../core/form';

/** The value in some bits of an instruction's words. No field is wider than 31 bits. */
export function readBits(words: Int32Array, runs: BitRuns): number {
  let value = 0;
  for (let run = 0, filled = 0; run < runs.length; filled += runs[run + 1], run += 2) {
    value |= ((words[runs[run] >> 5] >>> runs[run]) & ((1 << runs[run + 1]) - 1)) << filled;
  }
  return value;
}

export const readBit = (words: Int32Array, bit: number): number => (words[bit >> 5] >>> bit) & 1;
