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

/** Some bits of an instruction's words, and the values that they have. It holds no array, to be read in one go. */
export class BitPattern {
  private readonly mask0: number;
  private readonly mask1: number;
  private readonly mask2: number;
  private readonly mask3: number;
  private readonly bits0: number;
  private readonly bits1: number;
  private readonly bits2: number;
  private readonly bits3: number;

  /** A fifth word only ever holds addresses or a literal. */
  constructor(mask: ArrayLike<number>, words: ArrayLike<number>) {
    this.mask0 = mask[0] | 0;
    this.mask1 = mask[1] | 0;
    this.mask2 = mask[2] | 0;
    this.mask3 = mask[3] | 0;
    this.bits0 = words[0] & mask[0];
    this.bits1 = words[1] & mask[1];
    this.bits2 = words[2] & mask[2];
    this.bits3 = words[3] & mask[3];
  }

  matches(words: Int32Array): boolean {
    return (
      (words[0] & this.mask0) === this.bits0 &&
      (words[1] & this.mask1) === this.bits1 &&
      (words[2] & this.mask2) === this.bits2 &&
      (words[3] & this.mask3) === this.bits3
    );
  }

  /** Whether some words match both. */
  overlaps(other: BitPattern): boolean {
    return (
      ((this.bits0 ^ other.bits0) & this.mask0 & other.mask0) === 0 &&
      ((this.bits1 ^ other.bits1) & this.mask1 & other.mask1) === 0 &&
      ((this.bits2 ^ other.bits2) & this.mask2 & other.mask2) === 0 &&
      ((this.bits3 ^ other.bits3) & this.mask3 & other.mask3) === 0
    );
  }

  equals(other: BitPattern): boolean {
    const { mask0, mask1, mask2, mask3 } = other;
    return (
      this.mask0 === mask0 &&
      this.mask1 === mask1 &&
      this.mask2 === mask2 &&
      this.mask3 === mask3 &&
      this.overlaps(other)
    );
  }

  /** Of what other words have in these bits. It is best in its high bits. */
  hash(words: Int32Array): number {
    return (
      Math.imul(words[0] & this.mask0, 0x9e3779b1) ^
      Math.imul(words[1] & this.mask1, 0x85ebca6b) ^
      Math.imul(words[2] & this.mask2, 0xc2b2ae35) ^
      Math.imul(words[3] & this.mask3, 0x27d4eb2f)
    );
  }
}

/** By word, the bits of some fields. */
export function maskOf(fields: readonly BitRuns[]): number[] {
  const mask = [0, 0, 0, 0];
  for (const runs of fields) {
    for (let run = 0; run < runs.length; run += 2) mask[runs[run] >> 5] |= ((1 << runs[run + 1]) - 1) << runs[run];
  }
  return mask;
}
