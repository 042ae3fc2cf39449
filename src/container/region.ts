import { viewOf } from '../object/elf-image';
import { invalidObject } from '../object/object-error';
import { CONTAINER_LIMITS } from './limits';

/** A file that is read in parts, so that it need not fit in memory. */
export interface ByteSource {
  readonly size: number;
  /** Exactly these bytes. Only what is within `size` is asked for. */
  read(offset: number, length: number): Uint8Array;
}

/** A range of a file, which refuses any read past its end. */
export class Region {
  constructor(
    private readonly source: ByteSource,
    /** What messages call it. */
    readonly name: string,
    /** In the file. */
    readonly start: number = 0,
    readonly size: number = source.size,
  ) {}

  static of(bytes: Uint8Array, name: string): Region {
    return new Region({ size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) }, name);
  }

  part(name: string, offset: number, size: number = this.size - offset): Region {
    if (offset + size <= this.size) return new Region(this.source, name, this.start + offset, size);
    throw invalidObject(
      `truncated or damaged: ${name} would end at byte ${offset + size} of ${this.name}, which has ${this.size}`,
    );
  }

  bytes(): Uint8Array {
    this.checkSize();
    return this.source.read(this.start, this.size);
  }

  /** Refuses to hold more in memory than any code object has. */
  checkSize(): void {
    if (this.size <= CONTAINER_LIMITS.objectBytes) return;
    throw invalidObject(
      `${this.name} has ${this.size} bytes, and the limit is ${CONTAINER_LIMITS.objectBytes / 2 ** 20} MiB`,
    );
  }

  view(): DataView {
    return viewOf(this.bytes());
  }

  /** Up to `length` bytes. */
  peek(offset: number, length: number): Uint8Array {
    return this.source.read(this.start + offset, Math.min(length, this.size - offset));
  }
}
