import { utf8Encoder } from '../core/utf8';
import { LINE_FEED } from '../syntax/characters';
import type { Source } from './options';

export const bytesOf = (source: Source): Uint8Array =>
  typeof source === 'string' ? utf8Encoder().encode(source) : source;

/** A file's text as the scanner needs it: without a byte-order mark, and ending in a line feed. */
export class SourceFile {
  readonly bytes: Uint8Array;

  constructor(
    readonly name: string,
    source: Source,
  ) {
    let bytes = bytesOf(source);
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) bytes = bytes.subarray(3);
    this.bytes = bytes;
    if (bytes.at(-1) !== LINE_FEED) {
      this.bytes = new Uint8Array(bytes.length + 1).fill(LINE_FEED, bytes.length);
      this.bytes.set(bytes);
    }
  }
}
