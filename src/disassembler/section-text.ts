import { TextBuffer } from './text-buffer';

/** Lines that belong at an offset of a section, and are known only after its contents are written. */
export interface Insertion {
  readonly offset: number;
  /** At one offset, the end of what went before comes first, then the alignment, then the labels. */
  readonly order: Order;
  /** `here` is `.`, or `.+4` where the offset falls inside a line. */
  readonly text: (here: string) => string;
}

export enum Order {
  end,
  alignment,
  label,
}

/** Source in parts, of which the long ones are UTF-8 already. */
export type Pieces = (string | Uint8Array)[];

export function joinPieces(pieces: Pieces): Uint8Array {
  const text = new TextBuffer(
    pieces.reduce((sum, piece) => sum + (typeof piece === 'string' ? 3 : 1) * piece.length, 0),
  );
  for (const piece of pieces) {
    if (typeof piece === 'string') text.string(piece);
    else text.raw(piece);
  }
  return text.view();
}

/** More than most code needs. Memory that is never written costs nothing. */
const TEXT_PER_BYTE = 10;
const MOST_AT_FIRST = 1 << 26;
/** A line feed, then a tab. */
const LINE_START = 0x0a09;

export const signed = (value: number | bigint): string => (value > 0 ? `+${value}` : value < 0 ? `${value}` : '');
export const hex = (value: number, digits: number): string => `0x${value.toString(16).padStart(digits, '0')}`;

/** The text of one section. It remembers where each offset's line starts, so that labels need no second decoding. */
export class SectionText {
  private readonly buffer: TextBuffer;
  private offsets: Float64Array;
  private positions: Float64Array;
  private count = 0;

  /** @param size How many bytes the section has in its file. */
  constructor(size: number) {
    this.buffer = new TextBuffer(Math.min(TEXT_PER_BYTE * size, MOST_AT_FIRST));
    this.offsets = new Float64Array(1 + (size >>> 2));
    this.positions = new Float64Array(this.offsets.length);
  }

  /** Starts the statement for the bytes from `offset` on, and gives the place to write it. Offsets ascend. */
  begin(offset: number): TextBuffer {
    const { buffer } = this;
    this.mark(offset);
    buffer.reserve(2).setUint16(buffer.length, LINE_START);
    buffer.length += 2;
    return buffer;
  }

  add(offset: number, line: string): void {
    this.begin(offset).string(line);
  }

  /** The whole text. Each line is preceded by a line feed. */
  finish(size: number, insertions: readonly Insertion[]): Pieces {
    this.mark(size);
    const { buffer, positions } = this;
    const offsets = this.offsets.subarray(0, this.count);
    const pieces: Pieces = [];
    let copied = 0;
    let line = 0;
    for (const { offset, text } of insertions.toSorted(
      (one, other) => one.offset - other.offset || one.order - other.order,
    )) {
      while (line + 1 < offsets.length && offsets[line + 1] <= offset) line++;
      pieces.push(buffer.view(copied, positions[line]), text(`.${signed(offset - offsets[line])}`));
      copied = positions[line];
    }
    pieces.push(buffer.view(copied));
    return pieces;
  }

  private mark(offset: number): void {
    if (this.count === this.offsets.length) {
      this.offsets = doubled(this.offsets);
      this.positions = doubled(this.positions);
    }
    this.offsets[this.count] = offset;
    this.positions[this.count++] = this.buffer.length;
  }
}

function doubled(numbers: Float64Array): Float64Array {
  const larger = new Float64Array(2 * numbers.length);
  larger.set(numbers);
  return larger;
}

export const labelLine = (name: string, here: string): string =>
  here === '.' ? `\n${name}:` : `\n\t.set ${name}, ${here}`;
