/* Inserts instructions into typed code, and pads anew wherever that was aligned. */

/** The padding of a call of `align`. */
export interface Alignment {
  readonly start: number;
  readonly end: number;
  readonly alignment: number;
  readonly word: number;
}

export interface Spliced {
  readonly bytes: Uint8Array;
  /** Ascending offsets, and where each has gone. The bytes up to the next have gone with it. */
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly alignments: readonly Alignment[];
}

/** Up to this many bytes, a loop beats making a view. */
const SHORT = 256;
/** Of a wait, a nop or a hint. */
const USUAL_SIZE = 4;

/** Copies the code while it is given the insertions, by ascending offset. */
export class Splicer {
  private readonly source: DataView;
  private bytes: Uint8Array;
  private view: DataView;
  private readonly from: Int32Array;
  private readonly to: Int32Array;
  /** The last place in `from` and `to`. */
  private last = 0;
  private readonly moved: Alignment[] = [];

  /**
   * @param count How many insertions will come, at most.
   * @param start Nothing changes before it, and the result's bytes are those from there on.
   */
  constructor(
    private readonly code: Uint8Array,
    private readonly alignments: readonly Alignment[],
    count: number,
    private readonly start: number = 0,
  ) {
    // Each insertion or padding comes after a stretch of the code, and one more stretch ends it.
    const places = 2 * (count + alignments.length + 1);
    const both = new Int32Array(2 * places);
    [this.from, this.to] = [both.subarray(0, places), both.subarray(places)];
    this.bytes = new Uint8Array(code.length - start + USUAL_SIZE * count);
    this.view = new DataView(this.bytes.buffer);
    this.source = new DataView(code.buffer, code.byteOffset, code.length);
    this.from[0] = this.to[0] = start;
  }

  /** @param follows Whether it goes with the instruction before it, and so before any alignment at its offset. */
  insert(offset: number, added: Uint8Array, follows: boolean): void {
    if (this.moved.length < this.alignments.length) this.alignBefore(follows ? offset : offset + 1);
    if (offset > this.from[this.last]) this.copyUpTo(offset);
    const place = this.advance(offset, added.length);
    for (let at = 0; at < added.length; at++) this.bytes[place + at] = added[at];
  }

  finish(): Spliced {
    this.alignBefore(this.code.length + 1);
    this.copyUpTo(this.code.length);
    const { from, to, last } = this;
    return {
      bytes: this.bytes.subarray(0, to[last] - this.start),
      from: from.subarray(0, last + 1),
      to: to.subarray(0, last + 1),
      alignments: this.moved,
    };
  }

  /** Notes that the code up to an offset takes some more bytes, and returns where those go. */
  private advance(offset: number, size: number): number {
    const { from, to } = this;
    const last = this.last++;
    from[last + 1] = offset;
    to[last + 1] = to[last] + size;
    if (to[last + 1] - this.start > this.bytes.length) this.grow(to[last + 1] - this.start);
    return to[last] - this.start;
  }

  private grow(size: number): void {
    const old = this.bytes;
    this.bytes = new Uint8Array(Math.max(size, 2 * old.length));
    this.bytes.set(old);
    this.view = new DataView(this.bytes.buffer);
  }

  private copyUpTo(end: number): void {
    const first = this.from[this.last];
    const size = end - first;
    const place = this.advance(end, size);
    const { source, view } = this;
    if (size > SHORT || size % 4 !== 0) this.bytes.set(this.code.subarray(first, end), place);
    else for (let at = 0; at < size; at += 4) view.setInt32(place + at, source.getInt32(first + at, true), true);
  }

  /** Pads for the alignments that start before an offset. They ascend. */
  private alignBefore(offset: number): void {
    const { alignments, moved } = this;
    while (moved.length < alignments.length && alignments[moved.length].start < offset) {
      const { start, end, alignment, word } = alignments[moved.length];
      if (start > this.from[this.last]) this.copyUpTo(start);
      const here = this.to[this.last];
      const size = -here & (alignment - 1);
      moved.push({ start: here, end: here + size, alignment, word });
      const place = this.advance(end, size);
      for (let at = size % 4; at < size; at += 4) this.view.setInt32(place + at, word, true);
    }
  }
}
