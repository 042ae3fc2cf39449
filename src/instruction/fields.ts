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

export function sizeOf(runs: BitRuns): number {
  return runs.reduce((size, count, index): number => (index % 2 === 1 ? size + count : size), 0);
}

/** A field holds a range's negative numbers in two's complement, above its positive ones. */
export const withSign = (value: number, max: number, size: number): number => (value > max ? value - 2 ** size : value);

export const hex = (value: number): string => (value < 0 ? `-0x${(-value).toString(16)}` : `0x${value.toString(16)}`);
