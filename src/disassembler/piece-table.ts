/*
 * A hash table from a tag and three words to a number and some ASCII text. It is one array of integers: spread over
 * objects, the same data made a disassembly wait for memory most of the time.
 */

/** The words of a record. Its text follows them. */
const NEXT = 0;
const TAG = 1;
const KEY = 2;
const VALUE = 5;
const LENGTH = 6;
const TEXT = 7;

const CAPACITY = 1 << 20;
/** More than the pieces of any line take. */
const RESERVE = 1 << 10;
const HASH_BITS = 16;

export const NONE = 0;

const hash = (tag: number, key0: number, key1: number, key2: number): number =>
  (Math.imul(tag, 0x27d4eb2f) +
    Math.imul(key0 ^ (key0 >>> 16), 0x9e3779b1) +
    Math.imul(key1 ^ (key1 >>> 16), 0x85ebca6b) +
    Math.imul(key2 ^ (key2 >>> 16), 0xc2b2ae35)) >>>
  (32 - HASH_BITS);

/** A record is known by its index. */
export class PieceTable {
  private readonly words = new Int32Array(CAPACITY);
  private readonly buckets = new Int32Array(1 << HASH_BITS);
  private end = NONE + 1;

  get isFull(): boolean {
    return this.end > CAPACITY - RESERVE;
  }

  clear(): void {
    this.buckets.fill(NONE);
    this.end = NONE + 1;
  }

  /** The latest record with this tag and key. */
  find(tag: number, key0: number, key1: number, key2: number): number {
    return this.search(this.buckets[hash(tag, key0, key1, key2)], tag, key0, key1, key2);
  }

  /** The record before this one with the same tag and key. */
  earlier(record: number): number {
    const { words } = this;
    const key = record + KEY;
    return this.search(words[record + NEXT], words[record + TAG], words[key], words[key + 1], words[key + 2]);
  }

  add(tag: number, key0: number, key1: number, key2: number, value: number, text: string): number {
    const { words, buckets, end: record } = this;
    const bucket = hash(tag, key0, key1, key2);
    words[record + NEXT] = buckets[bucket];
    words[record + TAG] = tag;
    words[record + KEY] = key0;
    words[record + KEY + 1] = key1;
    words[record + KEY + 2] = key2;
    words[record + VALUE] = value;
    words[record + LENGTH] = text.length;
    this.end += TEXT;
    for (let start = 0; start < text.length; start += 4) {
      let word = 0;
      for (let at = Math.min(start + 4, text.length) - 1; at >= start; at--) word = (word << 8) | text.charCodeAt(at);
      words[this.end++] = word;
    }
    return (buckets[bucket] = record);
  }

  value(record: number): number {
    return this.words[record + VALUE];
  }

  hasText(record: number): boolean {
    return this.words[record + LENGTH] > 0;
  }

  /** Writes a record's text, and returns where it ends. Up to three bytes after that are overwritten too. */
  put(record: number, data: DataView, start: number): number {
    const { words } = this;
    const end = start + words[record + LENGTH];
    for (let at = start, from = record + TEXT; at < end; at += 4) data.setInt32(at, words[from++], true);
    return end;
  }

  private search(first: number, tag: number, key0: number, key1: number, key2: number): number {
    const { words } = this;
    for (let record = first; record !== NONE; record = words[record + NEXT]) {
      const key = record + KEY;
      if (((words[record + TAG] ^ tag) | (words[key] ^ key0) | (words[key + 1] ^ key1) | (words[key + 2] ^ key2)) === 0)
        return record;
    }
    return NONE;
  }
}
