import { lastAtOrBefore } from '../../core/search';
import { viewOf } from '../../object/elf-image';
import { type Section, SectionType } from '../../object/model';
import { hex } from '../../print/numbers';
import type { Reference } from './references';
import { SectionText } from './section-text';

const WORDS_PER_LINE = 4;
const SHORTEST_ZERO_RUN = 4 * WORDS_PER_LINE;

const commented = (line: string, comment: string): string =>
  comment === '' ? line : comment.includes('\n') ? `; ${comment}\n\t${line}` : `${line} ; ${comment}`;

/** Writes ranges of one section as data directives. */
export class DataWriter {
  readonly text: SectionText = new SectionText();
  readonly view: DataView;

  constructor(
    readonly section: Section,
    readonly references: ReadonlyMap<number, Reference>,
    /** The offsets of relocations and labels, ascending. */
    private readonly stops: readonly number[],
  ) {
    this.view = viewOf(section.bytes);
  }

  /** The first stop after an offset, or the section's end. */
  nextStop(offset: number): number {
    return Math.min(
      this.stops[lastAtOrBefore(this.stops, (index) => this.stops[index], offset) + 1] ?? Infinity,
      this.section.size,
    );
  }

  /** Returns where it ended, which is past `end` if a relocation is. The comment goes on the first line. */
  write(start: number, end: number, comment: string = ''): number {
    let offset = start;
    while (offset < end) {
      const reference = this.references.get(offset);
      const [line, size] = reference
        ? this.referring(offset, reference)
        : this.plain(offset, Math.min(end, this.nextStop(offset)));
      this.text.add(offset, offset === start ? commented(line, comment) : line);
      offset += size;
    }
    return offset;
  }

  private referring(offset: number, { width, text }: Reference): [string, number] {
    if (width > 2) return [`${width === 8 ? '.quad' : '.long'} ${text('data')}`, width];
    return [`.reloc ., R_AMDGPU_REL16, ${text('data')}\n\t.short ${hex(this.view.getUint16(offset, true), 4)}`, width];
  }

  private plain(start: number, end: number): [string, number] {
    const { bytes, type } = this.section;
    if (type === SectionType.nobits) return [`.zero ${end - start}`, end - start];
    let offset = start;
    while (offset < end && bytes[offset] === 0) offset++;
    const zeros = offset === end ? offset - start : (offset - start) & ~3;
    if (zeros >= SHORTEST_ZERO_RUN) return [`.zero ${zeros}`, zeros];
    if (end - start < 4)
      return [`.byte ${Array.from(bytes.subarray(start, end), (byte) => hex(byte, 2)).join(', ')}`, end - start];

    const words: string[] = [];
    offset = start;
    do {
      words.push(hex(this.view.getUint32(offset, true), 8));
      offset += 4;
    } while (offset + 4 <= end && words.length < WORDS_PER_LINE && !this.references.has(offset));
    return [`.long ${words.join(', ')}`, offset - start];
  }
}
