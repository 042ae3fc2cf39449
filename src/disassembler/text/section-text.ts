import { lastAtOrBefore } from '../../core/search';

/** Lines that belong at an offset of a section, and are known only after its contents are written. */
export interface Insertion {
  readonly offset: number;
  /** At one offset, the end of what went before comes first, then the alignment, the labels, and so on. */
  readonly order: Order;
  /** `here` is `.`, or `.+4` where the offset falls inside a line. */
  readonly text: (here: string) => string;
}

export enum Order {
  end,
  alignment,
  label,
  sourceLine,
  relocation,
}

/** Source in parts. A run's text stays in its store until it is written. */
export type TextParts = (string | Pick<Run, 'text' | 'labels'>)[];

/** Takes text out of the engine's memory, and returns what gives it back. That may last only until the next is asked for. */
export type TextStore = (text: Uint8Array) => () => Uint8Array;

export const inMemory: TextStore = (text) => {
  const copy = text.slice();
  return () => copy;
};

/** The long ones are UTF-8 already. Each must be used before the next is asked for. */
export function* textsOf(parts: TextParts): Generator<string | Uint8Array> {
  for (const piece of parts) {
    if (typeof piece === 'string') {
      yield piece;
      continue;
    }
    const text = piece.text();
    let copied = 0;
    for (const [position, label] of piece.labels) {
      yield text.subarray(copied, position);
      yield label;
      copied = position;
    }
    yield text.subarray(copied);
  }
}

const decoder = new TextDecoder();

export const joinParts = (parts: TextParts): string =>
  Array.from(textsOf(parts), (text): string => (typeof text === 'string' ? text : decoder.decode(text))).join('');

export const signed = (value: number | bigint): string => (value > 0 ? `+${value}` : value < 0 ? `${value}` : '');

/** Lines that the engine has written, each after a line feed. */
export interface Run {
  readonly offset: number;
  readonly text: () => Uint8Array;
  /** Two numbers for each line: where its code starts, counted from `offset`, and where its text does. */
  readonly lines: Int32Array;
  /** The label of each branch, and where in the text it belongs. */
  readonly labels: readonly Splice[];
}

type Splice = readonly [position: number, text: string];

/** One statement, after a line feed. */
export interface Line {
  readonly offset: number;
  readonly text: string;
}

type Part = Run | Line;

/** Where the line starts that holds an offset: in the section, and in the text. */
function lineAt(part: Part, offset: number): [offset: number, position: number] {
  if (!('lines' in part)) return [part.offset, 0];
  const { lines } = part;
  const line = lastAtOrBefore({ length: lines.length / 2 }, (index) => lines[2 * index], offset - part.offset);
  return [part.offset + lines[2 * line], lines[2 * line + 1]];
}

function spliced(part: Part, inserted: readonly Splice[]): TextParts[number] {
  if (!('lines' in part)) return inserted.map(([, text]): string => text).join('') + part.text;
  // A label ends its line, so it goes before what is inserted at the start of the next.
  return { text: part.text, labels: part.labels.concat(inserted).sort((one, other) => one[0] - other[0]) };
}

/** A run as separate lines, with their labels. It is slower to write them so. */
export function linesOf(part: Part): Line[] {
  if (!('lines' in part)) return [part];
  const texts = joinParts([part]).split('\n').slice(1);
  return texts.map((text, index) => ({ offset: part.offset + part.lines[2 * index], text: `\n${text}` }));
}

/** The text of one section. It remembers where each offset's line starts, so that labels need no second decoding. */
export class SectionText {
  private parts: Part[] = [];

  /** Adds the statement for the bytes from `offset` on. Offsets ascend. */
  add(offset: number, line: string): void {
    this.parts.push({ offset, text: `\n\t${line}` });
  }

  addPart(part: Part): void {
    this.parts.push(part);
  }

  rewrite(change: (lines: Line[]) => Line[]): void {
    this.parts = change(this.parts.flatMap(linesOf));
  }

  /** The whole text. Each line is preceded by a line feed. */
  finish(size: number, insertions: readonly Insertion[]): TextParts {
    const parts = [...this.parts, { offset: size, text: '' }];
    const waiting = insertions.toSorted((one, other) => one.offset - other.offset || one.order - other.order);
    let next = 0;
    return parts.map((part, index) => {
      const end = parts[index + 1]?.offset ?? Infinity;
      const inserted: Splice[] = [];
      for (; next < waiting.length && waiting[next].offset < end; next++) {
        const { offset, text } = waiting[next];
        const [start, position] = lineAt(part, Math.max(offset, part.offset));
        inserted.push([position, text(`.${signed(offset - start)}`)]);
      }
      return spliced(part, inserted);
    });
  }
}

export const labelLine = (name: string, here: string): string =>
  here === '.' ? `\n${name}:` : `\n\t.set ${name}, ${here}`;
