/* The statements that pack values into the words of an instruction, with the name of its field beside each term. */

import { cached } from '../../src/core/cached';
import { groupBy } from '../../src/core/group';
import { remembering } from '../engine/image';
import { type Bits, deposit, type Layout, runsOf } from '../resolve/formats';
import { LINE_WIDTH, wrapped } from './layout-text';
import { hex } from './source-text';

/** `7:0`, or `15` for one bit. */
const span = (lowest: number, count: number): string => (count > 1 ? `${lowest + count - 1}:` : '') + lowest;

const bitsInWords = (lowest: number, count: number): string => `bit${count > 1 ? 's' : ''} ${span(lowest, count)}`;

/** The fields that hold some bits, as AMD's guides write them: `src0`, `neg[1]`, `offset[7:0]`. */
export const fieldsAt = (layout: Layout, bits: Bits): readonly string[] =>
  cached(knownFields(layout), bits.join(), () => fieldsHolding(layout, bits));

const knownFields = remembering<Layout, Map<string, string[]>>(() => new Map());

function fieldsHolding({ fields }: Layout, bits: Bits): string[] {
  return Object.entries(fields).flatMap(([name, all]): string[] => {
    const held = all.flatMap((bit, index): number[] => (bits.includes(bit) ? [index] : []));
    if (held.length === 0) return [];
    const isRun = held.at(-1)! - held[0] === held.length - 1;
    return [held.length === all.length || !isRun ? name : `${name}[${span(held[0], held.length)}]`];
  });
}

const bitsOfRun = (lowest: number, count: number): number[] => Array.from({ length: count }, (_, at) => lowest + at);

const bitsOfMask = (word: number, mask: number): number[] =>
  bitsOfRun(32 * word, 32).filter((bit): boolean => ((mask >>> bit) & 1) === 1);

/** The lines of a comment that gives each word's fields, from its highest bit down. */
export function layoutLines(layout: Layout): string[] {
  const runs = Object.values(layout.fields).flatMap((bits): number[][] => {
    const pairs = runsOf(bits);
    return pairs.flatMap((lowest, at): number[][] => (at % 2 === 0 ? [[lowest, pairs[at + 1]]] : []));
  });
  const byWord = groupBy(
    runs.sort(([a], [b]): number => b - a),
    ([lowest]): number => lowest >> 5,
  );
  return [...byWord].reverse().flatMap(([word, members]): string[] => {
    const fields = members.map(([low, count]) => `${fieldsAt(layout, bitsOfRun(low, count))} ${span(low & 31, count)}`);
    const lines = wrapped(fields.join(', '), LINE_WIDTH - ' * - word 0: '.length, ', ');
    return lines.map((line, at): string => (at === 0 ? `- word ${word}: ` : '  ') + line);
  });
}

interface Term {
  readonly text: string;
  readonly note: string;
}

export class Words {
  private readonly terms: Term[][];

  constructor(private readonly layout: Layout) {
    this.terms = Array.from({ length: layout.size / 4 }, (): Term[] => []);
  }

  /** A value that is in place already. */
  addPlaced(word: number, text: string, mask: number): void {
    this.terms[word].push({ text, note: fieldsAt(this.layout, bitsOfMask(word, mask)).join(', ') });
  }

  /** A term for each field in which a word has constant bits. */
  addConstants(word: number, constant: number): void {
    for (const [name, bits] of Object.entries(this.layout.fields)) {
      const placed = depositedWords(this.terms.length, [[bits, -1]])[word] & constant;
      const value = bits.reduce((sum, bit, at) => sum + (bit >> 5 === word ? ((placed >>> bit) & 1) << at : 0), 0);
      if (placed !== 0) this.terms[word].push({ text: hex(placed), note: `${name} = ${hex(value)}` });
    }
  }

  /** Moves the bits of `value` from bit `from` on to `bits`. `exact` is a value that has no others. */
  add(value: string, from: number, bits: Bits, exact: boolean = false): void {
    const runs = runsOf(bits);
    for (let run = 0; run < runs.length; from += runs[run + 1], run += 2) {
      const mask = exact && runs.length === 2 ? undefined : hex((2 ** runs[run + 1] - 1) * 2 ** from);
      this.move(value, mask, from, runs[run], runs[run + 1]);
    }
  }

  /** Moves the flag that is called `mask`, and lies at bit `from` of `value`. */
  addFlag(value: string, mask: string, from: number, bit: number): void {
    this.move(value, mask, from, bit, 1);
  }

  /** @param target What stands before the equals sign. */
  assignment(word: number, target: string): string {
    const terms = this.terms[word];
    const lines = terms.map(
      ({ text, note }, at): string => `${text}${at === terms.length - 1 ? ';' : ' |'} // ${note}`,
    );
    return terms.length > 1 ? [`${target} =`, ...lines].join('\n    ') : `${target} = ${lines[0] ?? '0;'}`;
  }

  private move(value: string, mask: string | undefined, from: number, first: number, count: number): void {
    const lowest = first & 31;
    const masked = mask === undefined ? value : `(${value} & ${mask})`;
    const text = lowest === from ? masked : `(${masked} ${lowest > from ? '<<' : '>>'} ${Math.abs(lowest - from)})`;
    const note = `${fieldsAt(this.layout, bitsOfRun(first, count)).join(' and ')}, ${bitsInWords(lowest, count)}`;
    this.terms[first >> 5].push({ text, note });
  }
}

/** The words that have just these values in these bits. */
export function depositedWords(count: number, fields: readonly (readonly [Bits, number])[]): number[] {
  const words = new Array<number>(count).fill(0);
  for (const [bits, value] of fields) deposit(words, bits, value);
  return words;
}
