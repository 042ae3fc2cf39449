import { LIMIT_OUTPUT_BYTES } from '../../generated/engine/constants';
import { allocate, copyText } from './memory';

/** Instructions and text are written a little past their end. */
const SLACK: usize = 32;
const LEAST_CAPACITY: usize = 256;
/** Neither a section nor a listing can need more. */
const LARGEST = <usize>LIMIT_OUTPUT_BYTES + 0x10000;

/** Bytes on the heap that grow at their end: text, code, or records of one class. Growth moves them. */
@unmanaged
export class Buffer {
  start: usize;
  size: usize;
  capacity: usize;

  get end(): usize {
    return this.start + this.size;
  }

  /** Keeps what has been written up to here. */
  set end(end: usize) {
    this.size = end - this.start;
  }

  /** Makes room, which is not zeroed, and returns where that starts. */
  // @inline
  reserve(size: usize): usize {
    if (this.size + size + SLACK > this.capacity) this.grow(this.size + size + SLACK);
    return this.end;
  }

  // @inline
  extend(size: usize): usize {
    const at = this.reserve(size);
    this.size += size;
    return at;
  }

  add<Record>(): Record {
    return changetype<Record>(this.extend(offsetof<Record>()));
  }

  append(start: usize, end: usize): void {
    copyText(this.extend(end - start), start, end - start);
  }

  putByte(byte: i32): void {
    store<u8>(this.extend(1), byte);
  }

  /** ASCII text of the engine's own. */
  put(text: string): void {
    const to = this.extend(text.length);
    for (let index = 0; index < text.length; index++) store<u8>(to + index, text.charCodeAt(index));
  }

  private grow(needed: usize): void {
    // The steps are large: room that is never touched costs nothing, and each page of a copy does.
    const roomy = needed <= LARGEST ? min(4 * this.capacity, LARGEST) : 2 * this.capacity;
    const capacity = max(max(needed, LEAST_CAPACITY), roomy);
    const start = allocate(capacity);
    memory.copy(start, this.start, this.size);
    this.start = start;
    this.capacity = capacity;
  }
}
