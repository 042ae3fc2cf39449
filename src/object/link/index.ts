import { cached } from '../../core/cached';
import { addInt64, type Integer } from '../../syntax/integer';
import {
  addStrings,
  ElfImage,
  FileType,
  isLocalSymbol,
  localsFirst,
  numberSections,
  OutputSection,
  placeInFile,
  RELOCATION_SIZE,
  setInt64,
  SPECIAL_INDEX,
  SYMBOL_SIZE,
} from '../elf-image';
import {
  isBoundary,
  isDiscarded,
  isLoaded,
  outputName,
  placeLoadedSections,
  type Position,
  priorityOf,
  RELRO_PADDING,
  sortSections,
} from './layout';
import { applyRelocation, isExported, isLookedUp, isPreemptible, needsLoader, treatment } from './relocations';
import {
  Binding,
  createSection,
  createSymbol,
  type ObjectFile,
  type ObjectSymbol,
  type Relocation,
  RelocationType,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
  usesGot,
  Visibility,
} from '../model';
import { countOf, NO_PLAIN_SYMBOLS, type PlainSymbols, withPlainSymbols, writePlainSymbols } from '../plain-symbols';
import { hashSymbols } from './symbol-hashes';
import type * as LinkSymbols from './symbols';

const { alloc, write, merge, strings } = SectionFlag;
const DynamicTag = {
  end: 0,
  hash: 4,
  strings: 5,
  symbols: 6,
  relocations: 7,
  relocationsSize: 8,
  relocationSize: 9,
  stringsSize: 10,
  symbolSize: 11,
  gnuHash: 0x6ffffef5,
  relativeCount: 0x6ffffff9,
} as const;
/** The tags for the address and the size of each array of functions. */
const ARRAY_TAGS = [
  ['.preinit_array', 32, 33],
  ['.init_array', 25, 27],
  ['.fini_array', 26, 28],
] as const;
const DYNAMIC_ENTRY_SIZE = 16;
const NO_BYTES = new Uint8Array(0);

/** An address that the loader stores. */
interface Pointer extends Position {
  readonly symbol: ObjectSymbol;
  readonly addend: Integer;
}

const addressOf = ({ section, offset }: Position): number => section.address + offset;

class Linker {
  private readonly outputs = new Map<string, OutputSection>();
  /** Where each input section and each common symbol went. */
  private readonly positions = new Map<Section | ObjectSymbol, Position>();
  private readonly symbols: Set<ObjectSymbol>;
  private readonly gotSlots = new Map<ObjectSymbol, Position>();
  private readonly pointers: Pointer[] = [];
  private readonly resolvedNow: { section: Section; position: Position; relocation: Relocation }[] = [];

  private readonly dynamicSymbols = new OutputSection('.dynsym', SectionType.dynsym, alloc, 8, SYMBOL_SIZE);
  private readonly gnuHash = new OutputSection('.gnu.hash', SectionType.gnuHash, alloc, 8);
  private readonly hash = new OutputSection('.hash', SectionType.hash, alloc, 4, 4);
  private readonly dynamicStrings = new OutputSection('.dynstr', SectionType.strtab, alloc, 1);
  private readonly dynamicRelocations = new OutputSection('.rela.dyn', SectionType.rela, alloc, 8, RELOCATION_SIZE);
  private readonly dynamic = new OutputSection('.dynamic', SectionType.dynamic, alloc | write, 8, DYNAMIC_ENTRY_SIZE);
  private readonly got = new OutputSection('.got', SectionType.progbits, alloc | write, 8);
  private readonly symbolTable = new OutputSection('.symtab', SectionType.symtab, 0, 8, SYMBOL_SIZE);
  private readonly sectionNames = new OutputSection('.shstrtab', SectionType.strtab, 0, 1);
  private readonly symbolNames = new OutputSection('.strtab', SectionType.strtab, 0, 1);

  constructor(
    private readonly object: ObjectFile,
    private readonly plain: PlainSymbols,
  ) {
    this.symbols = new Set(object.symbols);
  }

  link(): Uint8Array {
    this.gatherSections();
    this.scanRelocations();
    const symbols = this.listSymbols();
    const exported = symbols.filter(isExported);
    const hashes = hashSymbols(exported);
    const exportedNames = addStrings(this.dynamicStrings, exported);
    const names = addStrings(this.symbolNames, symbols);

    this.sizeSymbolTable(this.dynamicSymbols, this.dynamicStrings, exported.length, 0);
    // The plain symbols follow the other local ones.
    const [locals, plainCount] = [symbols.length - exported.length, countOf(this.plain)];
    const plainNames = this.symbolNames.add(this.plain.names.length, this.plain.names);
    this.sizeSymbolTable(this.symbolTable, this.symbolNames, symbols.length + plainCount, locals + plainCount);
    this.gnuHash.add(hashes.gnu.byteLength);
    this.hash.add(hashes.systemV.byteLength);
    this.dynamicRelocations.add(this.pointers.length * RELOCATION_SIZE);
    this.dynamic.add(this.dynamicEntries().length * DYNAMIC_ENTRY_SIZE);
    this.gnuHash.link = this.hash.link = this.dynamicRelocations.link = this.dynamicSymbols;
    this.dynamic.link = this.dynamicStrings;

    const image = this.layOut();
    const indices = new Map(hashes.order.map((symbol, index) => [symbol, index + 1]));
    const indexOf = (symbol: ObjectSymbol): number => (isLookedUp(symbol) ? (indices.get(symbol) ?? 0) : 0);
    exported.forEach((symbol, at) =>
      this.writeSymbol(image, this.dynamicSymbols, indices.get(symbol) ?? 0, exportedNames[at], symbol),
    );
    symbols.forEach((symbol, at) =>
      this.writeSymbol(image, this.symbolTable, at + 1 + (at < locals ? 0 : plainCount), names[at], symbol),
    );
    writePlainSymbols(image, this.symbolTable, locals + 1, plainNames, this.plain, (section) => {
      const position = this.positions.get(section)!;
      return { index: position.section.index, address: addressOf(position) };
    });
    image.words(this.gnuHash, hashes.gnu);
    image.words(this.hash, hashes.systemV);
    this.dynamicEntries().forEach((entry, row) => {
      const start = this.dynamic.offset + row * DYNAMIC_ENTRY_SIZE;
      entry.forEach((value, at) => setInt64(image.view, start + 8 * at, value));
    });
    this.writePointers(image, indexOf);
    this.resolveRelocations(image);
    return image.bytes;
  }

  private gatherSections(): void {
    for (const symbol of this.symbols) {
      if (symbol.place !== 'common') continue;
      const room = createSection('.bss', SectionType.nobits, alloc | write, Number(symbol.value), NO_BYTES);
      this.positions.set(symbol, this.gather({ ...room, size: Number(symbol.size) }));
    }
    const kept = this.object.sections.filter((section) => !isDiscarded(section));
    // The outputs are in the order in which they are first named, whatever the order within each.
    for (const section of kept) this.outputFor(section);
    for (const section of kept.sort((one, other) => priorityOf(one) - priorityOf(other)))
      this.positions.set(section, this.gather(section));
    // An empty record ends the frames. Those of a disassembly, which have no relocations, have it already.
    const hasFrames = this.object.sections.some(
      ({ name, relocations }) => name === '.eh_frame' && relocations.length > 0,
    );
    if (hasFrames) this.outputs.get('.eh_frame')?.add(4);
  }

  private outputFor({ name: inputName, type, entrySize }: Section): OutputSection {
    const name = outputName(inputName);
    return cached(this.outputs, name, () => new OutputSection(name, type, 0, 1, entrySize));
  }

  private gather(input: Section): Position {
    const section = this.outputFor(input);
    const flags = input.flags & ~(SectionFlag.group | SectionFlag.linkOrder);
    if (section.type !== input.type) section.type = SectionType.progbits;
    const isUniform = section.entrySize === input.entrySize;
    section.flags = (section.flags | flags) & (isUniform ? ~0 : ~(merge | strings));
    if (!isUniform) section.entrySize = 0;
    return { section, offset: section.add(input.size, input.bytes, input.alignment) };
  }

  private scanRelocations(): void {
    const inGot = new Set<ObjectSymbol>();
    for (const section of this.object.sections) {
      const position = this.positions.get(section);
      if (!position) continue;
      for (const relocation of section.relocations) {
        const { symbol, addend, offset } = relocation;
        const way = treatment(section, relocation);
        if (symbol && isExported(symbol)) this.symbols.add(symbol);
        if (symbol && way === 'got') inGot.add(symbol);
        if (symbol && way === 'dynamic') {
          this.pointers.push({ section: position.section, offset: position.offset + offset, symbol, addend });
        } else this.resolvedNow.push({ section, position, relocation });
      }
    }
    // Global symbols get their slots first, in the order of the symbol table. One that is given to the loader as an
    // address counts as local, which it is in a disassembly.
    const isGlobal = (symbol: ObjectSymbol): boolean =>
      isPreemptible(symbol) && needsLoader(symbol) ? isLookedUp(symbol) : !isLocalSymbol(symbol);
    const globals = [...this.symbols].filter((symbol) => inGot.has(symbol) && isGlobal(symbol));
    for (const symbol of new Set([...globals, ...inGot])) {
      const slot = { section: this.got, offset: this.got.add(8) };
      this.gotSlots.set(symbol, slot);
      if (needsLoader(symbol)) this.pointers.push({ ...slot, symbol, addend: 0 });
    }
  }

  /** The symbol table: hidden symbols become local, and those without an address go. */
  private listSymbols(): ObjectSymbol[] {
    const dynamic = { ...createSymbol('_DYNAMIC', 'absolute', 0), visibility: Visibility.hidden };
    this.positions.set(dynamic, { section: this.dynamic, offset: 0 });
    const hasAddress = ({ place }: ObjectSymbol): boolean =>
      typeof place === 'string' ? place !== 'lds' : this.positions.has(place) || isBoundary(place);
    const listed = [...this.symbols].filter(hasAddress);
    if (!listed.some(({ name }) => name === dynamic.name)) listed.push(dynamic);
    return localsFirst(listed, (symbol) => !isExported(symbol));
  }

  private sizeSymbolTable(table: OutputSection, names: OutputSection, count: number, locals: number): void {
    table.add((count + 1) * SYMBOL_SIZE);
    table.link = names;
    table.info = locals + 1;
  }

  private layOut(): ElfImage {
    const sections = sortSections([
      ...this.outputs.values(),
      ...[this.dynamicSymbols, this.gnuHash, this.hash, this.dynamicStrings],
      ...[this.dynamicRelocations, this.dynamic, this.got].filter(({ size }) => size > 0),
      new OutputSection(RELRO_PADDING, SectionType.nobits, alloc | write, 1),
      ...[this.symbolTable, this.sectionNames, this.symbolNames],
    ]);
    numberSections(sections);
    const nameOffsets = addStrings(this.sectionNames, sections);
    const { segments, end } = placeLoadedSections(sections.filter(isLoaded), this.dynamic);
    for (const { place } of this.symbols) if (isBoundary(place)) this.positions.set(place, place.locate(sections));
    return new ElfImage({
      type: FileType.shared,
      header: this.object.header,
      segments,
      sections,
      nameTable: this.sectionNames,
      nameOffsets,
      end: placeInFile(
        sections.filter((section) => !isLoaded(section)),
        end,
      ),
    });
  }

  private dynamicEntries(): [tag: number, value: number][] {
    const entries: [number, number][] = [];
    if (this.pointers.length > 0) {
      const { address, size } = this.dynamicRelocations;
      const relative = this.pointers.filter(({ symbol }) => !isLookedUp(symbol)).length;
      entries.push([DynamicTag.relocations, address], [DynamicTag.relocationsSize, size]);
      entries.push([DynamicTag.relocationSize, RELOCATION_SIZE]);
      if (relative > 0) entries.push([DynamicTag.relativeCount, relative]);
    }
    entries.push([DynamicTag.symbols, this.dynamicSymbols.address], [DynamicTag.symbolSize, SYMBOL_SIZE]);
    entries.push([DynamicTag.strings, this.dynamicStrings.address], [DynamicTag.stringsSize, this.dynamicStrings.size]);
    entries.push([DynamicTag.gnuHash, this.gnuHash.address], [DynamicTag.hash, this.hash.address]);
    for (const [name, addressTag, sizeTag] of ARRAY_TAGS) {
      const array = this.outputs.get(name);
      if (array) entries.push([addressTag, array.address], [sizeTag, array.size]);
    }
    entries.push([DynamicTag.end, 0]);
    return entries;
  }

  private positionOf(symbol: ObjectSymbol): Position | undefined {
    return this.positions.get(typeof symbol.place === 'string' ? symbol : symbol.place);
  }

  private valueOf(symbol: ObjectSymbol): Integer {
    const position = this.positionOf(symbol);
    return addInt64(position ? addressOf(position) : 0, symbol.place === 'common' ? 0 : symbol.value);
  }

  private writeSymbol(image: ElfImage, table: OutputSection, index: number, name: number, symbol: ObjectSymbol): void {
    const section =
      this.positionOf(symbol)?.section.index ?? (symbol.place === 'absolute' ? SPECIAL_INDEX.absolute : 0);
    const entry = isExported(symbol) || isLocalSymbol(symbol) ? symbol : { ...symbol, binding: Binding.local };
    // ROCm's loader would take an import with a type for a definition.
    const written = symbol.place === 'undefined' ? { ...entry, type: SymbolType.none } : entry;
    image.symbol(table, index, name, written, section, this.valueOf(symbol));
  }

  /** Relative relocations come first, as `DT_RELACOUNT` promises. They have symbol 0. */
  private writePointers(image: ElfImage, indexOf: (symbol: ObjectSymbol) => number): void {
    this.pointers.sort(
      (one, other) => indexOf(one.symbol) - indexOf(other.symbol) || addressOf(one) - addressOf(other),
    );
    this.pointers.forEach((pointer, row) => {
      const index = indexOf(pointer.symbol);
      const type = index > 0 ? RelocationType.abs64 : RelocationType.relative64;
      const addend = index > 0 ? pointer.addend : addInt64(this.valueOf(pointer.symbol), pointer.addend);
      image.relocation(this.dynamicRelocations, row, addressOf(pointer), type, index, addend);
    });
    for (const [symbol, { offset }] of this.gotSlots) {
      if (!needsLoader(symbol)) setInt64(image.view, this.got.offset + offset, symbol.value);
    }
  }

  private resolveRelocations(image: ElfImage): void {
    for (const { section, position, relocation } of this.resolvedNow) {
      const { symbol, offset } = relocation;
      const slot = symbol && usesGot(relocation.type) ? this.gotSlots.get(symbol) : undefined;
      const target = slot ? addressOf(slot) : symbol ? this.valueOf(symbol) : 0;
      const at = position.section.offset + position.offset + offset;
      applyRelocation(image.view, at, section, relocation, target, addressOf(position) + offset);
    }
  }
}

/** The loadable code object that `ld.lld -shared` would make of one object. Throws an `ObjectError`. */
export function writeSharedObject(object: ObjectFile, plain: PlainSymbols = NO_PLAIN_SYMBOLS): Uint8Array {
  if (object.symbols.some(({ place, name }) => place === 'undefined' && name.startsWith('_')))
    (require('#object/link/symbols') as typeof LinkSymbols).defineLinkerSymbols(object);
  // Symbols go with their section.
  if (!object.sections.some(isDiscarded)) return new Linker(object, plain).link();
  return new Linker(withPlainSymbols(object, plain), NO_PLAIN_SYMBOLS).link();
}
