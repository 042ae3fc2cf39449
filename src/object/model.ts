/** What the assembler and the kernel builder fill in, the ELF writers take, and the ELF reader gives back. */

import type { Integer } from '../syntax/integer';

export const SectionType = {
  progbits: 1,
  symtab: 2,
  strtab: 3,
  rela: 4,
  hash: 5,
  dynamic: 6,
  note: 7,
  nobits: 8,
  rel: 9,
  dynsym: 11,
  initArray: 14,
  finiArray: 15,
  preinitArray: 16,
  group: 17,
  gnuHash: 0x6ffffff6,
} as const;

export const SectionFlag = {
  write: 0x1,
  alloc: 0x2,
  execute: 0x4,
  merge: 0x10,
  strings: 0x20,
  infoLink: 0x40,
  linkOrder: 0x80,
  group: 0x200,
  tls: 0x400,
  retain: 0x200000,
  exclude: 0x80000000,
} as const;

export const Binding = { local: 0, global: 1, weak: 2, unique: 10 } as const;
export const SymbolType = {
  none: 0,
  object: 1,
  function: 2,
  section: 3,
  file: 4,
  common: 5,
  tls: 6 /** Starts with an `amd_kernel_code_t`. */,
  kernel: 10,
} as const;
export const Visibility = { default: 0, internal: 1, hidden: 2, protected: 3 } as const;

/** `R_AMDGPU_*`. */
export const RelocationType = {
  none: 0,
  abs32Lo: 1,
  abs32Hi: 2,
  abs64: 3,
  rel32: 4,
  rel64: 5,
  abs32: 6,
  gotPcRel: 7,
  gotPcRel32Lo: 8,
  gotPcRel32Hi: 9,
  rel32Lo: 10,
  rel32Hi: 11,
  relative64: 13,
  rel16: 14,
} as const;

/** The relocation that `symbol@specifier` asks for. */
export const RELOCATION_SPECIFIERS: ReadonlyMap<string, number> = new Map([
  ['abs32@lo', RelocationType.abs32Lo],
  ['abs32@hi', RelocationType.abs32Hi],
  ['abs64', RelocationType.abs64],
  ['rel32@lo', RelocationType.rel32Lo],
  ['rel32@hi', RelocationType.rel32Hi],
  ['rel64', RelocationType.rel64],
  ['gotpcrel', RelocationType.gotPcRel],
  ['gotpcrel32@lo', RelocationType.gotPcRel32Lo],
  ['gotpcrel32@hi', RelocationType.gotPcRel32Hi],
]);

/** How many bytes a relocation changes. */
export function relocationWidth(type: number): number {
  if (type === RelocationType.abs64 || type === RelocationType.rel64 || type === RelocationType.relative64) return 8;
  return type === RelocationType.rel16 ? 2 : type === RelocationType.none ? 0 : 4;
}

/** What the assembler leaves in each byte that a relocation fills in. A branch goes to itself. */
export const placeholderByte = (type: number): number => (type === RelocationType.rel16 ? 0xff : 0);

export const usesGot = (type: number): boolean =>
  type >= RelocationType.gotPcRel && type <= RelocationType.gotPcRel32Hi;

export interface Section {
  name: string;
  /** A `SectionType`. */
  type: number;
  /** `SectionFlag` bits. */
  flags: number;
  /** A power of two, at least 1. */
  alignment: number;
  /** The size of an entry of a mergeable section, else 0. */
  entrySize: number;
  /** Empty in a `nobits` section. The writers neither keep nor change it. */
  bytes: Uint8Array;
  /** `bytes.length`, but for a `nobits` section. */
  size: number;
  relocations: Relocation[];
  /** Sections with the same signature form one group. */
  group?: { signature: string; comdat: boolean };
}

export interface ObjectSymbol {
  name: string;
  /** `common` and `lds` symbols are allocated later, and have their alignment as `value`. */
  place: Section | 'undefined' | 'absolute' | 'common' | 'lds';
  /** In a section, the offset from its start. */
  value: Integer;
  size: Integer;
  /** A `Binding`. */
  binding: number;
  /** A `SymbolType`. */
  type: number;
  /** A `Visibility`. */
  visibility: number;
}

export interface Relocation {
  offset: number;
  /** A `RelocationType`. */
  type: number;
  /**
   * The symbol that the source names; none for a plain number. It need not be among the object's `symbols` (a `.L`
   * label is not): the writer refers to a local one through its section where llvm-mc does, and else lists it.
   */
  symbol: ObjectSymbol | undefined;
  addend: Integer;
}

/** The fields of the ELF header that say what the code runs on. */
export interface ObjectHeader {
  osAbi: number;
  abiVersion: number;
  flags: number;
}

export interface ObjectFile {
  header: ObjectHeader;
  /** Without the symbol, string, relocation and group tables, which the writers make. */
  sections: Section[];
  /** In any order. Section symbols are the writers' business. */
  symbols: ObjectSymbol[];
}

export const createSection = (
  name: string,
  type: number,
  flags: number,
  alignment: number,
  bytes: Uint8Array,
): Section => ({ name, type, flags, alignment, entrySize: 0, bytes, size: bytes.length, relocations: [] });

/** A plain local symbol. */
export const createSymbol = (name: string, place: ObjectSymbol['place'], value: Integer): ObjectSymbol => ({
  name,
  place,
  value,
  size: 0,
  binding: Binding.local,
  type: SymbolType.none,
  visibility: Visibility.default,
});

export const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

export const codeSections = ({ sections }: ObjectFile): Section[] =>
  sections.filter(({ flags, bytes }) => flags & SectionFlag.execute && bytes.length > 0);

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(parts.reduce((size, { length }) => size + length, 0));
  for (let index = 0, offset = 0; index < parts.length; offset += parts[index++].length)
    bytes.set(parts[index], offset);
  return bytes;
}
