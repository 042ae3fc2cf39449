/* Lays records, lists and text out as the engine reads them. Equal things are stored once. */

import path from 'node:path';
import { cached } from '../../src/core/cached';
import { TABLES_END, TABLES_START } from '../../src/engine/protocol';
import { hashOfName, placeApart } from './hashing';
import { type RecordLayout, recordsIn } from './records';

/** An address in the engine's memory. Null is 0. */
export type Pointer = number;
export type Values = Readonly<Record<string, number | bigint | boolean>>;

/** A function that makes each of its results once. */
export function remembering<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key): Value => cached(made, key, () => make(key));
}

let layouts: ReadonlyMap<string, RecordLayout> | undefined;

function layoutNamed(name: string): RecordLayout {
  layouts ??= new Map(
    ['tables', 'behaviour']
      .flatMap((file): RecordLayout[] => recordsIn(path.join(__dirname, `../../engine/base/${file}.ts`)))
      .map((each) => [each.name, each]),
  );
  return layouts.get(name)!;
}

function bytesOf(type: string, values: Values): Buffer {
  const { size, fields } = layoutNamed(type);
  if (Object.keys(values).length !== fields.length) throw new Error(`a ${type} has ${fields.length} fields`);
  // From Node's pool, which is far cheaper than memory of its own for each of many small records.
  const bytes = Buffer.allocUnsafe(size).fill(0);
  for (const { name, type: fieldType, offset } of fields) {
    const value = values[name];
    if (value === undefined) throw new Error(`a ${type} needs ${name}`);
    if (fieldType === 'f64') bytes.writeDoubleLE(Number(value), offset);
    else if (fieldType === 'i64') bytes.writeBigInt64LE(BigInt(value), offset);
    else bytes.writeInt32LE(Number(value) | 0, offset);
  }
  return bytes;
}

export class Image {
  private readonly memory: Buffer;
  private readonly known = new Map<string, Pointer>();
  private end: Pointer;

  constructor(
    private readonly start: Pointer = TABLES_START,
    limit: Pointer = TABLES_END,
  ) {
    this.memory = Buffer.alloc(limit);
    this.end = start;
  }

  /** Room for a record that others must point to before it is known. */
  reserve(type: string): Pointer {
    return this.append(Buffer.alloc(layoutNamed(type).size));
  }

  fill(at: Pointer, type: string, values: Values): void {
    this.memory.set(bytesOf(type, values), at);
  }

  record(type: string, values: Values): Pointer {
    return this.intern(bytesOf(type, values));
  }

  list(items: readonly number[]): Pointer {
    const bytes = Buffer.allocUnsafe(4 + 4 * items.length);
    bytes.writeInt32LE(items.length);
    items.forEach((item, index) => bytes.writeInt32LE(item | 0, 4 + 4 * index));
    return this.intern(bytes);
  }

  text(content: string | Uint8Array): Pointer {
    const body = Buffer.from(content);
    const bytes = Buffer.alloc(4 + Math.ceil(body.length / 4) * 4);
    bytes.writeInt32LE(body.length);
    bytes.set(body, 4);
    return this.intern(bytes);
  }

  hashTable(entries: readonly (readonly [hash: bigint, entry: Pointer])[]): Pointer {
    const { offsets, slots } = placeApart(entries);
    return this.record('HashTable', { offsets: this.list(offsets), slots: this.list(slots) });
  }

  keywords(meanings: ReadonlyMap<string, Pointer>): Pointer {
    return this.hashTable(
      [...meanings].map(([name, meaning]) => [
        hashOfName(name),
        this.record('Keyword', { name: this.text(name), meaning }),
      ]),
    );
  }

  bytes(): Uint8Array {
    return this.memory.subarray(this.start, this.end);
  }

  private intern(bytes: Buffer): Pointer {
    const key = bytes.toString('latin1');
    return cached(this.known, key, () => this.append(bytes));
  }

  private append(bytes: Buffer): Pointer {
    if (this.end + bytes.length > this.memory.length)
      throw new Error('the tables have outgrown their room in src/engine/protocol.ts');
    this.memory.set(bytes, this.end);
    return (this.end += bytes.length) - bytes.length;
  }
}
