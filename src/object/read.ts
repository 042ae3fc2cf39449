import { onDemand } from '../core/on-demand';
import { isUtf8 } from '../core/utf8';
import { type Integer, wrap } from '../syntax/integer';
import { AddressMap } from './address-map';
import {
  FILE_HEADER_SIZE,
  FileType,
  RELOCATION_SIZE,
  SECTION_HEADER_SIZE,
  SHORT_RELOCATION_SIZE,
  SPECIAL_INDEX,
  SYMBOL_SIZE,
  uint64,
  viewOf,
} from './elf-image';
import { EM_AMDGPU, isBundle, isElf } from './magic';
import {
  Binding,
  createSection,
  type ObjectFile,
  type ObjectHeader,
  type ObjectSymbol,
  relocationWidth,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
} from './model';
import { invalidObject, ObjectError } from './object-error';
import type * as Foreign from './foreign';
import type * as ImplicitAddends from './implicit-addends';

const implicitAddends = onDemand((): typeof ImplicitAddends => require('#object/implicit-addends'));

/**
 * A file that was read. In a linked one, symbols and relocations are relative to their sections all the same, and
 * the relocations are those left to the loader.
 */
export interface ReadObject extends ObjectFile {
  /** Where each section is loaded. A relocatable object has none. */
  addresses: AddressMap | undefined;
}

export interface SectionHeader {
  readonly index: number;
  readonly name: number;
  readonly type: number;
  readonly flags: number;
  readonly address: number;
  readonly offset: number;
  readonly size: number;
  readonly link: number;
  readonly info: number;
  readonly alignment: number;
  readonly entrySize: number;
}

const { symtab, strtab, rela, hash, dynamic, rel, dynsym, group, gnuHash } = SectionType;
/** Tables that describe the other sections, and have no place in the model. */
const TABLES: ReadonlySet<number> = new Set([0, symtab, strtab, rela, hash, dynamic, rel, dynsym, group, gnuHash]);
const SPECIAL_PLACES = new Map(Object.entries(SPECIAL_INDEX).map(([place, index]) => [index as number, place]));
const decoder = new TextDecoder();

export const textUpToNull = (bytes: Uint8Array): string =>
  decoder.decode(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);

/** @param table The section headers of a file. */
export function readSectionHeader(table: DataView, index: number): SectionHeader {
  const at = index * SECTION_HEADER_SIZE;
  return {
    index,
    name: table.getUint32(at, true),
    type: table.getUint32(at + 4, true),
    flags: table.getUint32(at + 8, true),
    address: uint64(table, at + 16),
    offset: uint64(table, at + 24),
    size: uint64(table, at + 32),
    link: table.getUint32(at + 40, true),
    info: table.getUint32(at + 44, true),
    alignment: uint64(table, at + 48) || 1,
    entrySize: uint64(table, at + 56),
  };
}

function readHeader(bytes: Uint8Array): ObjectHeader {
  if (isBundle(bytes)) throw invalidObject('this is an offload bundle; openContainer gives the code objects in it');
  const refusal = (cause: string): ObjectError =>
    invalidObject((require('#object/foreign') as typeof Foreign).foreignFormat(bytes) ?? cause);
  if (!isElf(bytes)) throw refusal('not an ELF file');
  if (bytes.length < FILE_HEADER_SIZE) {
    throw invalidObject(
      `truncated ELF file: its header takes ${FILE_HEADER_SIZE} bytes, and the file has ${bytes.length}`,
    );
  }
  if (bytes[4] !== 2 || bytes[5] !== 1) throw refusal('not an AMD GPU code object: not 64-bit little-endian ELF');
  const view = viewOf(bytes);
  const machine = view.getUint16(18, true);
  if (machine !== EM_AMDGPU) {
    const hint = 'openContainer gives the code objects in a program or library';
    throw refusal(`not an AMD GPU code object: its ELF machine is ${machine}, not EM_AMDGPU (${EM_AMDGPU}); ${hint}`);
  }
  return { osAbi: bytes[7], abiVersion: bytes[8], flags: view.getUint32(48, true) };
}

class ElfReader {
  private readonly header: ObjectHeader;
  private readonly view: DataView;
  private readonly linked: boolean;
  private readonly headers: SectionHeader[] = [];
  /** By index in the file. */
  private readonly sections = new Map<number, Section>();
  private readonly addresses = new Map<Section, number>();
  private readonly symbolTables = new Map<number, (ObjectSymbol | undefined)[]>();
  /** Overlapping sections and names could make a small file stand for terabytes. */
  private budget: number;

  constructor(private readonly bytes: Uint8Array) {
    this.header = readHeader(bytes);
    this.view = viewOf(bytes);
    const type = this.view.getUint16(16, true);
    if (type < FileType.relocatable || type > FileType.shared)
      throw invalidObject(`ELF file type ${type} holds no code`);
    this.linked = type !== FileType.relocatable;
    this.budget = 16 * bytes.length;
  }

  read(): ReadObject {
    this.readSectionHeaders();
    const names = this.table(this.view.getUint16(62, true), 'the section names');
    for (const header of this.headers) if (!TABLES.has(header.type)) this.readSection(header, names);
    const symbols = this.readSymbols();
    const addresses = this.linked ? new AddressMap(this.addresses) : undefined;
    for (const header of this.headers) {
      if (header.type === rela || header.type === rel) this.readRelocations(header, addresses);
      else if (header.type === group) this.readGroup(header);
    }
    return { header: this.header, sections: [...this.sections.values()], symbols, addresses };
  }

  private checkRange(what: string, offset: number, size: number): void {
    if (offset + size <= this.bytes.length) return;
    const cause = `${what} would end at byte ${offset + size}, and the file has ${this.bytes.length}`;
    throw invalidObject(`truncated or damaged ELF file: ${cause}`);
  }

  private spend(size: number): void {
    this.budget -= size;
    if (this.budget < 0) throw invalidObject('damaged ELF file: its sections or names overlap many times over');
  }

  private readSectionHeaders(): void {
    const { view } = this;
    const start = uint64(view, 40);
    const count = view.getUint16(60, true);
    if (count === 0) throw invalidObject('the ELF file has no section headers');
    this.checkRange('the section headers', start, count * SECTION_HEADER_SIZE);
    const table = viewOf(this.bytes.subarray(start));
    for (let index = 0; index < count; index++) {
      const header = readSectionHeader(table, index);
      if (header.type !== SectionType.nobits && header.type !== 0) {
        this.checkRange(`section ${index}`, header.offset, header.size);
        this.spend(header.size);
      }
      this.headers.push(header);
    }
  }

  private contents({ offset, size }: SectionHeader): Uint8Array {
    return this.bytes.subarray(offset, offset + size);
  }

  private table(index: number, what: string): Uint8Array {
    if (this.headers[index]?.type === strtab) return this.contents(this.headers[index]);
    throw invalidObject(`damaged ELF file: ${what} should be in section ${index}, which is no string table`);
  }

  private string(table: Uint8Array, offset: number): string {
    const end = table.indexOf(0, offset);
    if (end < 0)
      throw invalidObject(`damaged ELF file: a name at offset ${offset} runs past the end of its string table`);
    this.spend(end - offset);
    const bytes = table.subarray(offset, end);
    const name = decoder.decode(bytes);
    // With U+FFFD in place of their bytes, different names would become the same.
    if (name.includes('\ufffd') && !isUtf8(bytes))
      throw invalidObject(`the name '${name}' is not UTF-8, so its bytes cannot be kept`);
    return name;
  }

  private readSection(header: SectionHeader, names: Uint8Array): void {
    const { type, flags, alignment, size, entrySize } = header;
    const name = this.string(names, header.name);
    if (!Number.isInteger(Math.log2(alignment)) || alignment > 2 ** 31) {
      throw invalidObject(`damaged ELF file: section ${header.index} has an alignment of ${alignment}`);
    }
    if (!Number.isSafeInteger(header.address + size)) {
      throw invalidObject(`damaged ELF file: section ${header.index} ends outside the address space`);
    }
    const bytes = type === SectionType.nobits ? new Uint8Array(0) : this.contents(header);
    const section = { ...createSection(name, type, flags, alignment, bytes), size, entrySize };
    this.sections.set(header.index, section);
    if (this.linked && flags & SectionFlag.alloc) this.addresses.set(section, header.address);
  }

  /** Reads the static table, and what only the dynamic one has. A symbol that is in both is one object. */
  private readSymbols(): ObjectSymbol[] {
    const all: ObjectSymbol[] = [];
    const globals = new Map<string, ObjectSymbol>();
    for (const type of [symtab, dynsym]) {
      const header = this.headers.find((candidate) => candidate.type === type);
      if (!header) continue;
      const names = this.table(header.link, 'the symbol names');
      const table: (ObjectSymbol | undefined)[] = [undefined];
      for (let at = SYMBOL_SIZE; at + SYMBOL_SIZE <= header.size; at += SYMBOL_SIZE) {
        const symbol = this.readSymbol(header.offset + at, names);
        const known = symbol && type === dynsym ? globals.get(symbol.name) : undefined;
        table.push(known ?? symbol);
        if (!symbol || known || symbol.type === SymbolType.section) continue;
        all.push(symbol);
        if (symbol.binding !== Binding.local) globals.set(symbol.name, symbol);
      }
      this.symbolTables.set(header.index, table);
    }
    return all;
  }

  /** There is no result for a symbol in one of the tables, such as `_DYNAMIC`. */
  private readSymbol(at: number, names: Uint8Array): ObjectSymbol | undefined {
    const { view } = this;
    const name = this.string(names, view.getUint32(at, true));
    const index = view.getUint16(at + 6, true);
    const place = this.sections.get(index) ?? (SPECIAL_PLACES.get(index) as ObjectSymbol['place'] | undefined);
    if (!place && index < this.headers.length) return undefined;
    if (!place)
      throw invalidObject(`damaged ELF file: symbol ${JSON.stringify(name)} is in section ${index}, which is missing`);
    const start = typeof place === 'string' ? 0 : (this.addresses.get(place) ?? 0);
    const value = wrap(view.getBigInt64(at + 8, true) - BigInt(start));
    const size = wrap(view.getBigInt64(at + 16, true));
    const info = view.getUint8(at + 4);
    return { name, place, value, size, binding: info >> 4, type: info & 15, visibility: view.getUint8(at + 5) & 3 };
  }

  private symbolAt(header: SectionHeader, index: number): ObjectSymbol | undefined {
    const symbol = this.symbolTables.get(header.link)?.[index];
    if (symbol || index === 0) return symbol;
    throw invalidObject(`damaged ELF file: section ${header.index} refers to symbol ${index}, which is missing`);
  }

  private readRelocations(header: SectionHeader, addresses: AddressMap | undefined): void {
    // Static relocations in a linked file are a record of what the linker has already done.
    if (this.linked && !(header.flags & SectionFlag.alloc)) return;
    const { view } = this;
    const rowSize = header.type === rela ? RELOCATION_SIZE : SHORT_RELOCATION_SIZE;
    for (let at = header.offset; at + rowSize <= header.offset + header.size; at += rowSize) {
      const written = uint64(view, at);
      const type = view.getUint32(at + 8, true);
      const { section, offset } = addresses
        ? (addresses.locate(written) ?? { section: undefined, offset: 0 })
        : { section: this.sections.get(header.info), offset: written };
      if (!section || offset + relocationWidth(type) > section.bytes.length) {
        throw invalidObject(`damaged ELF file: a relocation at 0x${written.toString(16)} is outside its section`);
      }
      const symbol = this.symbolAt(header, view.getUint32(at + 12, true));
      const addend =
        header.type === rela ? wrap(view.getBigInt64(at + 16, true)) : this.takeAddend(section, offset, type);
      section.relocations.push({ offset, type, symbol, addend });
    }
  }

  /** A section whose bytes have held addends gets a copy without them, as if they had been in the table. */
  private takeAddend(section: Section, offset: number, type: number): Integer {
    if (section.bytes.buffer === this.bytes.buffer) section.bytes = new Uint8Array(section.bytes);
    return implicitAddends().takeAddend(section.bytes, offset, type);
  }

  private readGroup(header: SectionHeader): void {
    const signature = this.symbolAt(header, header.info)?.name;
    for (let at = header.offset + 4; signature && at + 4 <= header.offset + header.size; at += 4) {
      const section = this.sections.get(this.view.getUint32(at, true));
      if (section) section.group = { signature, comdat: (this.view.getUint32(header.offset, true) & 1) === 1 };
    }
  }
}

/** Reads a relocatable or linked code object. Its sections are views of `bytes`, but for those with REL relocations. Throws an `ObjectError`. */
export function readObject(bytes: Uint8Array): ReadObject {
  return new ElfReader(bytes).read();
}
