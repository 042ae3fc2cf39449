/* The expressions that pack values into the words of an instruction. */

import { type Bits, deposit, runsOf } from '../resolve/formats';
import { hex } from './source-text';

export class Words {
  readonly terms: string[][];

  constructor(count: number) {
    this.terms = Array.from({ length: count }, (): string[] => []);
  }

  /** Moves the bits of `value` from bit `from` on to `bits`. `exact` is a value that has no others. */
  add(value: string, from: number, bits: Bits, exact: boolean = false): void {
    const runs = runsOf(bits);
    for (let run = 0; run < runs.length; from += runs[run + 1], run += 2) {
      const [lowest, count] = [runs[run] & 31, runs[run + 1]];
      const masked = exact && runs.length === 2 ? value : `(${value} & ${hex((2 ** count - 1) * 2 ** from)})`;
      const shifted =
        lowest === from ? masked : `(${masked} ${lowest > from ? '<<' : '>>'} ${Math.abs(lowest - from)})`;
      this.terms[runs[run] >> 5].push(shifted);
    }
  }

  text(word: number): string {
    return this.terms[word].join(' | ') || '0';
  }
}

/** The words that have just these values in these bits. */
export function depositedWords(count: number, fields: readonly (readonly [Bits, number])[]): number[] {
  const words = new Array<number>(count).fill(0);
  for (const [bits, value] of fields) deposit(words, bits, value);
  return words;
}
