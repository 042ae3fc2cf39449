import { utf8Encoder } from '../../core/utf8';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { LINE_FEED } from '../../syntax/characters';
import type { Source } from '../options';

/** Text that is read only into the engine's memory, which spares a large file a second copy. */
export interface StoredSource {
  readonly length: number;
  /** Its first bytes, or all. */
  readonly head: Uint8Array;
  copyTo(target: Uint8Array): void;
}

export const bytesOf = (source: Source): Uint8Array =>
  typeof source === 'string' ? utf8Encoder().encode(source) : source;

export function asStored(source: Source | StoredSource): StoredSource {
  if (typeof source !== 'string' && 'copyTo' in source) return source;
  const bytes = bytesOf(source);
  return { length: bytes.length, head: bytes, copyTo: (target) => target.set(bytes) };
}

export const withoutByteOrderMark = (bytes: Uint8Array): Uint8Array =>
  bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? bytes.subarray(3) : bytes;

export class SourceFile {
  readonly text: StoredSource;

  constructor(
    readonly name: string,
    source: Source | StoredSource,
  ) {
    this.text = asStored(source);
  }

  /** Puts the text on the heap as the scanner needs it: without a byte-order mark, and ending in a line feed. */
  load(engine: Engine): [start: Address, end: Address] {
    const { length, head } = this.text;
    const first = engine.exports.allocate(length + 1);
    let end = first + length;
    this.text.copyTo(engine.bytes.subarray(first, end));
    const start = first + head.length - withoutByteOrderMark(head).length;
    if (end === start || engine.bytes[end - 1] !== LINE_FEED) engine.bytes[end++] = LINE_FEED;
    return [start, end];
  }
}
