/** The records of a little-endian ELF64 file, which both writers lay out in their own way. */
import { utf8Encoder } from '../core/utf8';
import type { Integer } from '../syntax/integer';
import { ELF_MAGIC, EM_AMDGPU } from './magic';
import { alignUp, Binding, type ObjectHeader, type ObjectSymbol, SectionType } from './model';
import { ObjectError } from './object-error';

export const FileType = { relocatable: 1, executable: 2, shared: 3 } as const;

export const FILE_HEADER_SIZE = 64;
export const SEGMENT_HEADER_SIZE = 56;
export const SECTION_HEADER_SIZE = 64;
export const SYMBOL_SIZE = 24;
export const RELOCATION_SIZE = 24;
/** In a REL table, which has no addends. */
export const SHORT_RELOCATION_SIZE = 16;

/** The section indices of symbols that are in no section. */
export const SPECIAL_INDEX = { undefined: 0, lds: 0xff00, absolute: 0xfff1, common: 0xfff2 } as const;
const FIRST_RESERVED_INDEX = 0xff00;
const MAX_FILE_SIZE = 2 ** 30;

const NO_BYTES = new Uint8Array(0);

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function setInt64(view: DataView, at: number, value: Integer): void {
  if (typeof value === 'bigint') return view.setBigInt64(at, value, true);
  view.setUint32(at, value >>> 0, true);
  view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
}

/** Beyond 2 ** 53 it is not exact, but still larger than any file. */
export const uint64 = (view: DataView, at: number): number =>
  view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32;

/** The whole 32-bit words of some bytes. */
export function wordsOf(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length >> 2 }, (_, index) => view.getUint32(4 * index, true));
}

export const equalBytes = (one: Uint8Array, other: Uint8Array): boolean =>
  one.length === other.length && one.every((byte, at) => byte === other[at]);

/** A section as the file has it. The layout fills in `index`, `address` and `offset`. */
export class OutputSection {
  index = 0;
  address = 0;
  offset = 0;
  link: OutputSection | undefined = undefined;
  info = 0;
  /** Each piece of the contents, with its offset in the section. */
  pieces: [number, Uint8Array][] = [];
  size = 0;

  constructor(
    readonly name: string,
    public type: number,
    public flags: number,
    public alignment: number,
    public entrySize: number = 0,
  ) {}

  get fileSize(): number {
    return this.type === SectionType.nobits ? 0 : this.size;
  }

  /** Adds a piece, or room to be filled in later, and returns its offset. */
  add(size: number, bytes: Uint8Array = NO_BYTES, alignment: number = 1): number {
    const offset = alignUp(this.size, alignment);
    if (bytes.length > 0) this.pieces.push([offset, bytes]);
    this.size = offset + size;
    this.alignment = Math.max(this.alignment, alignment);
    return offset;
  }
}

/** A section or a symbol. */
export type Named = { readonly name: string };

/** Fills an empty string table, and returns where each name starts. */
export function addStrings(table: OutputSection, named: readonly Named[]): Uint32Array {
  const names = named.map(({ name }) => name);
  const text = `\0${names.join('\0')}${names.length > 0 ? '\0' : ''}`;
  const bytes = utf8Encoder().encode(text);
  table.add(bytes.length, bytes);
  const isAscii = bytes.length === text.length;
  const offsets = new Uint32Array(names.length);
  for (let index = 0, at = 1; index < names.length; index++) {
    if (names[index] !== '') offsets[index] = at;
    at = (isAscii ? at + names[index].length : bytes.indexOf(0, at)) + 1;
  }
  return offsets;
}

/** Locals come first in a symbol table. */
export const localsFirst = (
  symbols: readonly ObjectSymbol[],
  isLocal: (symbol: ObjectSymbol) => boolean,
): ObjectSymbol[] => symbols.filter(isLocal).concat(symbols.filter((symbol) => !isLocal(symbol)));

export function isLocalSymbol(symbol: ObjectSymbol): boolean {
  return symbol.binding === Binding.local;
}

/** Places sections in the file from `start` on, and returns where they end. */
export function placeInFile(sections: readonly OutputSection[], start: number): number {
  let end = start;
  for (const section of sections) {
    section.offset = section.type === SectionType.nobits ? end : alignUp(end, section.alignment);
    end = section.offset + section.fileSize;
  }
  return end;
}

export function numberSections(sections: readonly OutputSection[]): void {
  if (sections.length + 1 >= FIRST_RESERVED_INDEX) {
    const limit = FIRST_RESERVED_INDEX - 2;
    throw new ObjectError('link-failed', `the object needs ${sections.length} ELF sections, and the limit is ${limit}`);
  }
  sections.forEach((section, index) => (section.index = index + 1));
}

export interface Segment {
  type: number;
  flags: number;
  offset: number;
  address: number;
  fileSize: number;
  memorySize: number;
  alignment: number;
}

export interface FileLayout {
  readonly type: number;
  readonly header: ObjectHeader;
  readonly segments: readonly Segment[];
  readonly sections: readonly OutputSection[];
  /** The string table with the sections' names, and where each starts. */
  readonly nameTable: OutputSection;
  readonly nameOffsets: Uint32Array;
  /** Where the last section ends. */
  readonly end: number;
}

/** A file with its headers and its sections' pieces in place. The tables are then written straight into it. */
export class ElfImage {
  readonly bytes: Uint8Array;
  readonly view: DataView;

  constructor(layout: FileLayout) {
    const sectionHeaders = alignUp(layout.end, 8);
    const size = sectionHeaders + (layout.sections.length + 1) * SECTION_HEADER_SIZE;
    if (size > MAX_FILE_SIZE) {
      throw new ObjectError('link-failed', `the object would take ${size} bytes, and the limit is ${MAX_FILE_SIZE}`);
    }
    this.bytes = new Uint8Array(size);
    this.view = viewOf(this.bytes);
    this.fileHeader(layout, sectionHeaders);
    layout.segments.forEach((segment, index) => this.segment(FILE_HEADER_SIZE + index * SEGMENT_HEADER_SIZE, segment));
    layout.sections.forEach((section, index) => {
      this.section(sectionHeaders + section.index * SECTION_HEADER_SIZE, section, layout.nameOffsets[index]);
      for (const [offset, bytes] of section.pieces) this.bytes.set(bytes, section.offset + offset);
    });
  }

  symbol(
    table: OutputSection,
    index: number,
    name: number,
    symbol: ObjectSymbol,
    section: number,
    value: Integer,
  ): void {
    const { view } = this;
    const at = table.offset + index * SYMBOL_SIZE;
    view.setUint32(at, name, true);
    view.setUint8(at + 4, (symbol.binding << 4) | symbol.type);
    view.setUint8(at + 5, symbol.visibility);
    view.setUint16(at + 6, section, true);
    setInt64(view, at + 8, value);
    setInt64(view, at + 16, symbol.size);
  }

  relocation(table: OutputSection, index: number, offset: number, type: number, symbol: number, addend: Integer): void {
    const { view } = this;
    const at = table.offset + index * table.entrySize;
    setInt64(view, at, offset);
    view.setUint32(at + 8, type, true);
    view.setUint32(at + 12, symbol, true);
    if (table.entrySize === RELOCATION_SIZE) setInt64(view, at + 16, addend);
  }

  words(section: OutputSection, words: ArrayLike<number>): void {
    for (let index = 0; index < words.length; index++) {
      this.view.setUint32(section.offset + 4 * index, words[index], true);
    }
  }

  private fileHeader({ type, header, segments, sections, nameTable }: FileLayout, sectionHeaders: number): void {
    const { view } = this;
    utf8Encoder().encodeInto(ELF_MAGIC, this.bytes);
    // 64 bits, little-endian, ELF version 1.
    this.bytes.set([2, 1, 1, header.osAbi, header.abiVersion], 4);
    view.setUint16(16, type, true);
    view.setUint16(18, EM_AMDGPU, true);
    view.setUint32(20, 1, true);
    setInt64(view, 32, segments.length > 0 ? FILE_HEADER_SIZE : 0);
    setInt64(view, 40, sectionHeaders);
    view.setUint32(48, header.flags, true);
    view.setUint16(52, FILE_HEADER_SIZE, true);
    view.setUint16(54, segments.length > 0 ? SEGMENT_HEADER_SIZE : 0, true);
    view.setUint16(56, segments.length, true);
    view.setUint16(58, SECTION_HEADER_SIZE, true);
    view.setUint16(60, sections.length + 1, true);
    view.setUint16(62, nameTable.index, true);
  }

  private segment(at: number, segment: Segment): void {
    const { view } = this;
    view.setUint32(at, segment.type, true);
    view.setUint32(at + 4, segment.flags, true);
    setInt64(view, at + 8, segment.offset);
    setInt64(view, at + 16, segment.address);
    setInt64(view, at + 24, segment.address);
    setInt64(view, at + 32, segment.fileSize);
    setInt64(view, at + 40, segment.memorySize);
    setInt64(view, at + 48, segment.alignment);
  }

  private section(at: number, section: OutputSection, name: number): void {
    const { view } = this;
    view.setUint32(at, name, true);
    view.setUint32(at + 4, section.type, true);
    view.setUint32(at + 8, section.flags, true);
    setInt64(view, at + 16, section.address);
    setInt64(view, at + 24, section.offset);
    setInt64(view, at + 32, section.size);
    view.setUint32(at + 40, section.link?.index ?? 0, true);
    view.setUint32(at + 44, section.info, true);
    setInt64(view, at + 48, section.alignment);
    setInt64(view, at + 56, section.entrySize);
  }
}
