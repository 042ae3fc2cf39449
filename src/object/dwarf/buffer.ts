import { utf8Encoder } from '../../core/utf8';
import type { Location } from '../address-map';
import { leb128 } from './leb128';
import {
  alignUp,
  createSymbol,
  type Relocation,
  relocationWidth,
  RelocationType,
  type Section,
  SymbolType,
} from '../model';

export const ADDRESS_SIZE = 8;
/** Addresses in line tables and call frames advance in units of this. */
export const INSTRUCTION_UNIT = 4;

/** Adds to the end of a debug section, after whatever the source has put there. A `CodeBuffer` would load the typed API. */
export class DwarfBuffer {
  private memory: Uint8Array;
  private size: number;
  private readonly relocations: Relocation[] = [];

  constructor(readonly section: Section) {
    this.memory = section.bytes.slice();
    this.size = this.memory.length;
  }

  get here(): Location {
    return { section: this.section, offset: this.size };
  }

  bytes(bytes: ArrayLike<number>): this {
    const start = this.size;
    this.size += bytes.length;
    if (this.size > this.memory.length) {
      const old = this.memory;
      this.memory = new Uint8Array(2 * this.size);
      this.memory.set(old);
    }
    this.memory.set(bytes, start);
    return this;
  }

  integer(value: number, size: number): this {
    return this.bytes(Array.from({ length: size }, (_, index) => Math.floor(value / 256 ** index)));
  }

  unsigned(value: number): this {
    return this.bytes(value >= 0 && value < 0x80 ? [value] : leb128(value, false));
  }

  signed(value: number): this {
    return this.bytes(leb128(value, true));
  }

  string(text: string): this {
    return this.bytes(utf8Encoder().encode(`${text}\0`));
  }

  /** What the linker fills in: an address unless `type` says otherwise. */
  pointer({ section, offset }: Location, type: number = RelocationType.abs64): this {
    const symbol = { ...createSymbol('', section, 0), type: SymbolType.section };
    this.relocations.push({ offset: this.size, type, symbol, addend: offset });
    return this.integer(0, relocationWidth(type));
  }

  /** The offset of something in another debug section. */
  reference(place: Location): this {
    return this.pointer(place, RelocationType.abs32);
  }

  align(alignment: number): void {
    this.section.alignment = Math.max(this.section.alignment, alignment);
    this.bytes(new Uint8Array(alignUp(this.size, alignment) - this.size));
  }

  /** Writes 32 bits with the size of what `write` adds after them. */
  sized(write: () => void): this {
    const start = this.integer(0, 4).size;
    write();
    new DataView(this.memory.buffer).setUint32(start - 4, this.size - start, true);
    return this;
  }

  close(): void {
    const { section } = this;
    section.bytes = this.memory.subarray(0, this.size);
    section.size = section.bytes.length;
    section.relocations = section.relocations.concat(this.relocations);
  }
}

/** Gives the buffer of a section by its name. */
export type DwarfSections = (name: string) => DwarfBuffer;
