import { lastAtOrBefore } from '../object/address-map';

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

/** Source in parts, of which the long ones are UTF-8 already. */
export type Pieces = (string | Uint8Array)[];

const decoder = new TextDecoder();

export const joinPieces = (pieces: Pieces): string =>
  pieces.map((piece): string => (typeof piece === 'string' ? piece : decoder.decode(piece))).join('');

export const signed = (value: number | bigint): string => (value > 0 ? `+${value}` : value < 0 ? `${value}` : '');

/** Lines that the engine has written, each after a line feed. */
export interface Run {
  readonly offset: number;
  readonly text: Uint8Array;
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

function addSpliced(pieces: Pieces, part: Part, inserted: Splice[]): void {
  if (!('lines' in part)) return void pieces.push(inserted.map(([, text]): string => text).join(''), part.text);
  let copied = 0;
  // A label ends its line, so it goes before what is inserted at the start of the next.
  for (const [position, text] of part.labels.concat(inserted).sort((one, other) => one[0] - other[0])) {
    pieces.push(part.text.subarray(copied, position), text);
    copied = position;
  }
  pieces.push(part.text.subarray(copied));
}

/** A run as separate lines, with their labels. It is slower to write them so. */
export function linesOf(part: Part): Line[] {
  if (!('lines' in part)) return [part];
  const pieces: Pieces = [];
  addSpliced(pieces, part, []);
  const texts = joinPieces(pieces).split('\n').slice(1);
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
  finish(size: number, insertions: readonly Insertion[]): Pieces {
    const parts = [...this.parts, { offset: size, text: '' }];
    const waiting = insertions.toSorted((one, other) => one.offset - other.offset || one.order - other.order);
    const pieces: Pieces = [];
    let next = 0;
    parts.forEach((part, index): void => {
      const end = parts[index + 1]?.offset ?? Infinity;
      const inserted: Splice[] = [];
      for (; next < waiting.length && waiting[next].offset < end; next++) {
        const { offset, text } = waiting[next];
        const [start, position] = lineAt(part, Math.max(offset, part.offset));
        inserted.push([position, text(`.${signed(offset - start)}`)]);
      }
      addSpliced(pieces, part, inserted);
    });
    return pieces;
  }
}

export const labelLine = (name: string, here: string): string =>
  here === '.' ? `\n${name}:` : `\n\t.set ${name}, ${here}`;
