/* Disassembly is written as bytes. Joining millions of short strings and encoding them took longer than decoding. */

const encoder = new TextEncoder();
/** UTF-8 needs at most this for one unit of a string. */
const BYTES_PER_UNIT = 3;

export class TextBuffer {
  length: number = 0;
  private capacity: number;
  private bytes: Uint8Array;
  private data: DataView;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.bytes = new Uint8Array(capacity);
    this.data = new DataView(this.bytes.buffer);
  }

  /** Gives the place to write up to `count` bytes from `length` on. */
  reserve(count: number): DataView {
    if (this.length + count > this.capacity) this.grow(count);
    return this.data;
  }

  string(text: string): void {
    this.reserve(BYTES_PER_UNIT * text.length);
    this.length += encoder.encodeInto(text, this.bytes.subarray(this.length)).written;
  }

  raw(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Not a copy. */
  view(start: number = 0, end: number = this.length): Uint8Array {
    return this.bytes.subarray(start, end);
  }

  private grow(count: number): void {
    const written = this.view();
    this.capacity = 2 * this.length + count;
    this.bytes = new Uint8Array(this.capacity);
    this.bytes.set(written);
    this.data = new DataView(this.bytes.buffer);
  }
}
