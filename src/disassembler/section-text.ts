import { lastAtOrBefore } from '../object/address-map';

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

/** Joining lines in batches keeps few strings alive, which spares the garbage collector most of its work. */
const LINES_PER_CHUNK = 128;

export const signed = (value: number | bigint): string => (value > 0 ? `+${value}` : value < 0 ? `${value}` : '');
export const hex = (value: number, digits: number): string => `0x${value.toString(16).padStart(digits, '0')}`;

/** The text of one section. It remembers where each offset's line starts, so that labels need no second decoding. */
export class SectionText {
  private readonly chunks: string[] = [];
  private lines: string[] = [''];
  private length = 0;
  private readonly offsets: number[] = [];
  private readonly positions: number[] = [];

  /** Adds the statement for the bytes from `offset` on. Offsets ascend. */
  add(offset: number, line: string): void {
    this.offsets.push(offset);
    this.positions.push(this.length);
    this.length += line.length + 2;
    if (this.lines.push(line) > LINES_PER_CHUNK) this.flush();
  }

  /** The whole text. Each line is preceded by a line feed. */
  finish(size: number, insertions: readonly Insertion[]): string {
    this.flush();
    this.offsets.push(size);
    this.positions.push(this.length);
    const body = this.chunks.join('');
    const parts: string[] = [];
    let copied = 0;
    for (const { offset, text } of insertions.toSorted(
      (one, other) => one.offset - other.offset || one.order - other.order,
    )) {
      const line = Math.max(
        0,
        lastAtOrBefore(this.offsets, (start) => start, offset),
      );
      parts.push(body.slice(copied, this.positions[line]), text(`.${signed(offset - this.offsets[line])}`));
      copied = this.positions[line];
    }
    parts.push(body.slice(copied));
    return parts.join('');
  }

  private flush(): void {
    this.chunks.push(this.lines.join('\n\t'));
    this.lines = [''];
  }
}

export const labelLine = (name: string, here: string): string =>
  here === '.' ? `\n${name}:` : `\n\t.set ${name}, ${here}`;
