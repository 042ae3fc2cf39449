/* An instance of the WebAssembly in `engine/`, with the means to read and write its memory. */

import { PARAMETER_COUNTS } from '../../generated/engine/imports';
import { NameFields, TablesFields } from '../../generated/engine/layout';
import { meets } from '../core/features';
import type { Processor } from '../core/isa';
import { utf8Decoder, utf8Encoder } from '../core/utf8';
import type { Address, Exports } from './exports';
import type { Host } from './host';
import { TABLES_END, TABLES_START } from './protocol';
import { FatalError, limitError, SourceError } from './source-error';

/** What the engine needs to know of a target. */
export interface EngineTarget {
  /** As the text that `engine/base/unpack.ts` reads. */
  readonly tables: Uint8Array;
  readonly target: { readonly processor: Processor; readonly features: ReadonlySet<string>; readonly waveSize: number };
}

type Callback = (...values: never[]) => unknown;
type Forwarding = { readonly host: Readonly<Record<string, (...values: unknown[]) => unknown>> };

/** By number of parameters. For a function with any other number, V8 would compile each import's wrapper again. */
const FORWARDERS: readonly ((to: Forwarding, name: string) => Callback)[] = [
  (to, name) => () => to.host[name](),
  (to, name) => (a) => to.host[name](a),
  (to, name) => (a, b) => to.host[name](a, b),
  (to, name) => (a, b, c) => to.host[name](a, b, c),
  (to, name) => (a, b, c, d) => to.host[name](a, b, c, d),
  (to, name) => (a, b, c, d, e) => to.host[name](a, b, c, d, e),
  (to, name) => (a, b, c, d, e, f) => to.host[name](a, b, c, d, e, f),
];

/** An AssemblyScript string has its size in bytes before it, and a `Text` its length before its bytes. */
const LENGTH_SIZE = 4;
/** Its bytes follow its last field. */
const NAME_SIZE = NameFields.nextSymbol + 4;

export class Engine {
  readonly exports: Exports;
  /** All of its memory. A view lasts only until the engine allocates, so none is kept across a call. */
  bytes!: Uint8Array;
  private view!: DataView;
  /** Decoding needs only the part that prints. */
  host: Partial<Host> = {};
  /** What the next message is to name. */
  quoted: string[] = [];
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
    const host = this.ownCallbacks();
    for (const name in PARAMETER_COUNTS) host[name] ??= FORWARDERS[PARAMETER_COUNTS[name]](this as Forwarding, name);
    this.exports = new WebAssembly.Instance(module, { host }).exports as unknown as Exports;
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
    return this.text(name + NAME_SIZE, name + NAME_SIZE + this.int(name + NameFields.length));
  }

  /** One of the engine's own strings, with what has been quoted in its blanks. */
  message(string: Address): string {
    const { quoted } = this;
    let template = this.strings.get(string);
    if (template === undefined) {
      const units = new Uint16Array(this.bytes.buffer, string, this.int(string - LENGTH_SIZE) / 2);
      this.strings.set(string, (template = String.fromCharCode(...units)));
    }
    if (quoted.length === 0) return template;
    this.quoted = [];
    return template.replaceAll('{}', (): string => quoted.shift()!);
  }

  /** Copies text to the heap, and returns where it starts and ends. */
  put(content: Uint8Array | string): [start: Address, end: Address] {
    const bytes = typeof content === 'string' ? utf8Encoder().encode(content) : content;
    const start = this.exports.allocate(bytes.length);
    this.bytes.set(bytes, start);
    return [start, start + bytes.length];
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

  private ownCallbacks(): Record<string, Callback> {
    return {
      grew: (): void => this.renewViews(),
      quote: (start: Address, end: Address): unknown => this.quoted.push(this.text(start, end)),
      quoteNumber: (value: bigint): unknown => this.quoted.push(String(value)),
      quoteMore: (start: Address, end: Address): void => {
        const list = this.quoted.pop();
        this.quoted.push(`${list && `${list}, `}${this.text(start, end)}`);
      },
      fail: (at: Address, message: Address): never => {
        throw new SourceError(at, this.message(message));
      },
      abandon: (at: Address, message: Address): never => {
        throw new FatalError(at, this.message(message));
      },
      exceed: (at: Address, what: Address, limit: number): never => {
        throw limitError(at, this.message(what), limit);
      },
    };
  }
}
