/* An instance of the WebAssembly in `engine/`, with the means to read and write its memory. */

import { BufferFields, NameFields, NameSize, TablesFields } from '../../generated/engine/layout';
import { meets } from '../core/features';
import type { Processor } from '../core/isa';
import { utf8Decoder, utf8Encoder } from '../core/utf8';
import type { Address, Exports } from './exports';
import type { Host } from './host';
import { TABLES_END, TABLES_START } from './protocol';
import { FatalError, SourceError } from './source-error';

/** What the engine needs to know of a target. */
export interface EngineTarget {
  /** As the text that `engine/base/unpack.ts` reads. */
  readonly tables: Uint8Array;
  readonly target: { readonly processor: Processor; readonly features: ReadonlySet<string>; readonly waveSize: number };
}

/** An AssemblyScript string has its size in bytes before it, and a `Text` its length before its bytes. */
const LENGTH_SIZE = 4;

export class Engine {
  readonly exports: Exports;
  /** All of its memory. A view lasts only until the engine allocates, so none is kept across a call. */
  bytes!: Uint8Array;
  private view!: DataView;
  /** Decoding needs only the part that prints. */
  host: Partial<Host> = {};
  /** Where code is put to be decoded, and how much of it. */
  readonly window: Address;
  readonly windowSize: number;
  /** Where instructions are printed. */
  readonly textStart: Address;
  private readonly unpacked = new WeakMap<Uint8Array, Uint8Array>();
  /** They are constants of the module. */
  private readonly strings = new Map<Address, string>();
  private target: EngineTarget | undefined = undefined;
  /** Whose tables and conditions it has. They outlast the search for a source's target. */
  private loaded: EngineTarget | undefined = undefined;

  constructor(module: WebAssembly.Module) {
    this.exports = new WebAssembly.Instance(module, { host: this.imports() }).exports as unknown as Exports;
    this.window = this.exports.window.value;
    this.windowSize = this.exports.WINDOW_SIZE.value;
    this.textStart = this.exports.text.value;
    this.renewViews();
  }

  use(next: EngineTarget | undefined): void {
    if (next === this.target) return;
    this.target = next;
    if (next === undefined) return this.exports.clearTarget();
    if (next.tables !== this.loaded?.tables) this.switchTables(next.tables);
    const { processor, features, waveSize } = next.target;
    const { s, ttmp } = processor.registers;
    const start = this.exports.setTarget(s, ttmp, waveSize, features.has('1024-addressable-vgprs'));
    if (next === this.loaded) return;
    this.loaded = next;
    const conditions = JSON.parse(this.textAt(this.int(TABLES_START + TablesFields.conditions))) as string[][][];
    conditions.forEach((ways, index): void => {
      this.bytes[start + index] = Number(ways.some((needs): boolean => meets(features, needs)));
    });
  }

  /** Fills the room from `start` to `end` with tables that come as text. */
  unpack(text: Uint8Array, start: Address, end: Address): void {
    this.bytes.set(text, end - text.length);
    this.exports.unpackTables(start, end, text.length);
  }

  int(address: Address): number {
    return this.view.getInt32(address, true);
  }

  setInt(address: Address, value: number): void {
    this.view.setInt32(address, value, true);
  }

  flag(address: Address): boolean {
    return this.bytes[address] !== 0;
  }

  setFlag(address: Address, isSet: boolean): void {
    this.bytes[address] = Number(isSet);
  }

  /** A 64-bit integer: a `number` wherever that is exact. */
  long(address: Address): number | bigint {
    const value = this.view.getInt32(address + 4, true) * 2 ** 32 + this.view.getUint32(address, true);
    return Number.isSafeInteger(value) ? value : this.view.getBigInt64(address, true);
  }

  setLong(address: Address, value: number | bigint): void {
    this.view.setBigInt64(address, BigInt(value), true);
  }

  double(address: Address): number {
    return this.view.getFloat64(address, true);
  }

  /** An item of a `List`. */
  item(list: Address, index: number): number {
    return this.int(list + LENGTH_SIZE + 4 * index);
  }

  /** A copy of some 32-bit numbers. */
  ints(start: Address, count: number): Int32Array {
    return new Int32Array(this.bytes.buffer.slice(start, start + 4 * count));
  }

  /** A view of what a `Buffer` holds. */
  contents(buffer: Address): Uint8Array {
    const start = this.int(buffer + BufferFields.start);
    return this.bytes.subarray(start, start + this.int(buffer + BufferFields.size));
  }

  /** Visits the records of one size that a `Buffer` holds. */
  forEachRecord(buffer: Address, size: number, visit: (record: Address) => unknown, first: number = 0): void {
    const start = this.int(buffer + BufferFields.start);
    const end = start + this.int(buffer + BufferFields.size);
    for (let record = start + first * size; record < end; record += size) visit(record);
  }

  text(start: Address, end: Address): string {
    return utf8Decoder().decode(this.bytes.subarray(start, end));
  }

  /** What one of the functions that print has written. */
  printed(end: Address): string {
    return this.text(this.textStart, end);
  }

  /** Of a `Text`. */
  textAt(text: Address): string {
    return this.text(text + LENGTH_SIZE, text + LENGTH_SIZE + this.int(text));
  }

  /** Of a `Name`. */
  nameAt(name: Address): string {
    return this.text(name + NameSize, name + NameSize + this.int(name + NameFields.length));
  }

  /** One of the engine's own strings, with a line of the range in each of its blanks. */
  message(string: Address, quotes: Address, quotesEnd: Address): string {
    let template = this.strings.get(string);
    if (template === undefined) {
      const units = new Uint16Array(this.bytes.buffer, string, this.int(string - LENGTH_SIZE) / 2);
      this.strings.set(string, (template = String.fromCharCode(...units)));
    }
    if (quotes === quotesEnd) return template;
    const quoted = this.text(quotes, quotesEnd).split('\n');
    return template.replaceAll('{}', (): string => quoted.shift()!);
  }

  /** Copies text to the heap, and returns where it starts and ends. */
  put(content: Uint8Array | string): [start: Address, end: Address] {
    const bytes = typeof content === 'string' ? utf8Encoder().encode(content) : content;
    const start = this.exports.allocate(bytes.length);
    this.bytes.set(bytes, start);
    return [start, start + bytes.length];
  }

  /** The same, and sets two neighbouring fields of a record to those addresses. */
  putRange(field: Address, content: Uint8Array | string): void {
    const [start, end] = this.put(content);
    this.setInt(field, start);
    this.setInt(field + 4, end);
  }

  /** Writes short text where there is room for it, and returns where it ends. */
  write(text: string, to: Address): Address {
    return to + utf8Encoder().encodeInto(text, this.bytes.subarray(to)).written;
  }

  /** A build may go back and forth between generations, and a copy is much faster than unpacking. */
  private switchTables(tables: Uint8Array): void {
    const { loaded, unpacked, bytes } = this;
    if (loaded && !unpacked.has(loaded.tables)) unpacked.set(loaded.tables, bytes.slice(TABLES_START, TABLES_END));
    const known = unpacked.get(tables);
    if (known) bytes.set(known, TABLES_START);
    else this.unpack(tables, TABLES_START, TABLES_END);
  }

  private renewViews(): void {
    this.bytes = new Uint8Array(this.exports.memory.buffer);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Each names all its parameters. For a function with any other number, V8 would compile the import's wrapper again. */
  private imports(): WebAssembly.ModuleImports {
    const forwarded: Host = {
      printSymbolic: (kind, bits, to) => this.host.printSymbolic!(kind, bits, to),
      printFloat: (value, to) => this.host.printFloat!(value, to),
      refuse: (refusal) => this.host.refuse!(refusal),
      parseSymbolic: (kind) => this.host.parseSymbolic!(kind),
      checkText: (start, end, at) => this.host.checkText!(start, end, at),
      directive: (start, end, at) => this.host.directive!(start, end, at),
      advance: (term, value, at) => this.host.advance!(term, value, at),
      comment: (at) => this.host.comment!(at),
      parseFloat: () => this.host.parseFloat!(),
      applyHardwareFunction: (callee, operands) => this.host.applyHardwareFunction!(callee, operands),
    };
    return {
      ...forwarded,
      grew: (): void => this.renewViews(),
      fail: (at: Address, message: Address, quotes: Address, quotesEnd: Address, isFatal: number): never => {
        throw new (isFatal ? FatalError : SourceError)(at, this.message(message, quotes, quotesEnd));
      },
    };
  }
}
