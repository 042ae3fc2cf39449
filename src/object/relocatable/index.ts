import { addInt64 } from '../../syntax/integer';
import {
  ElfImage,
  FILE_HEADER_SIZE,
  FileType,
  isLocalSymbol,
  localsFirst,
  numberSections,
  OutputSection,
  placeInFile,
  RELOCATION_SIZE,
  SHORT_RELOCATION_SIZE,
  SPECIAL_INDEX,
  SYMBOL_SIZE,
} from '../elf-image';
import { OS_ABI } from '../header';
import { putAddend } from '../implicit-addends';
import {
  createSymbol,
  type ObjectFile,
  type ObjectSymbol,
  type Relocation,
  type Section,
  SectionFlag,
  SectionType,
  SymbolType,
  usesGot,
} from '../model';
import {
  countOf,
  NO_PLAIN_SYMBOLS,
  partOf,
  type PlainSymbols,
  withPlainSymbols,
  writePlainSymbols,
} from '../plain-symbols';
import { addSharedStrings } from './string-table';

const GROUP_COMDAT = 1;

interface Group {
  readonly table: OutputSection;
  readonly signature: ObjectSymbol;
  readonly comdat: boolean;
  readonly members: OutputSection[];
}

class RelocatableWriter {
  /** The symbols that relocations and groups name. There can be a million others. */
  private readonly named = new Set<ObjectSymbol>();
  private readonly sectionSymbols = new Map<Section, ObjectSymbol>();
  private readonly outputs = new Map<Section, OutputSection>();
  private readonly relocationTables: {
    table: OutputSection;
    target: OutputSection;
    section: Section;
    rows: Relocation[];
  }[] = [];
  private readonly groups = new Map<string, Group>();
  private readonly strings = new OutputSection('.strtab', SectionType.strtab, 0, 1);
  private readonly symbolTable = new OutputSection('.symtab', SectionType.symtab, 0, 8, SYMBOL_SIZE);
  private readonly sections = [this.strings];
  private symbolsByName: Map<string, ObjectSymbol> | undefined;

  constructor(
    private readonly object: ObjectFile,
    private readonly plain: PlainSymbols,
  ) {}

  write(): Uint8Array {
    const { sections, strings, symbolTable, plain } = this;
    for (const section of this.object.sections) this.addSection(section);
    sections.push(symbolTable);
    numberSections(sections);

    const { symbols, indices } = this.listSymbols();
    const locals = symbols.findLastIndex(isLocalSymbol) + 1;
    // By index, how many plain symbols come first. The local ones are in the source's order, as in llvm-mc.
    const before = [0];
    for (const symbol of symbols.slice(0, locals)) before.push(plain.rowsBefore.get(symbol) ?? before.at(-1)!);
    before.push(countOf(plain));
    const rowOf = (index: number): number => index + before[Math.min(index, locals + 1)];
    const indexOf = (symbol: ObjectSymbol | undefined): number => rowOf((symbol && indices.get(symbol)) ?? 0);
    symbolTable.add((symbols.length + countOf(plain) + 1) * SYMBOL_SIZE);
    symbolTable.link = strings;
    symbolTable.info = locals + countOf(plain) + 1;
    for (const { table, target } of this.relocationTables) table.info = target.index;
    for (const { table, signature } of this.groups.values()) table.info = indexOf(signature);
    const nameOffsets = addSharedStrings(strings, [...sections, ...symbols]);
    const plainNames = strings.add(plain.names.length, plain.names);

    const image = new ElfImage({
      type: FileType.relocatable,
      header: this.object.header,
      segments: [],
      sections,
      nameTable: strings,
      nameOffsets,
      end: placeInFile([...sections.slice(1), strings], FILE_HEADER_SIZE),
    });
    symbols.forEach((symbol, index) => {
      const { place, value } = symbol;
      const section = typeof place === 'string' ? SPECIAL_INDEX[place] : (this.outputs.get(place)?.index ?? 0);
      image.symbol(symbolTable, rowOf(index + 1), nameOffsets[sections.length + index], symbol, section, value);
    });
    for (let index = 0; index <= locals; index++) {
      if (before[index] === before[index + 1]) continue;
      const part = partOf(plain, before[index], before[index + 1]);
      writePlainSymbols(image, symbolTable, rowOf(index) + 1, plainNames, part, (section) =>
        this.outputs.get(section)!,
      );
    }
    for (const { table, target, section, rows } of this.relocationTables) {
      if (table.type === SectionType.rel)
        for (const row of rows) putAddend(image.view, target.offset + row.offset, section, row);
      rows.forEach((row, index) =>
        image.relocation(table, index, row.offset, row.type, indexOf(row.symbol), row.addend),
      );
    }
    for (const { table, comdat, members } of this.groups.values()) {
      image.words(table, [comdat ? GROUP_COMDAT : 0, ...members.map(({ index }) => index)]);
    }
    return image.bytes;
  }

  private listSymbols(): { symbols: ObjectSymbol[]; indices: Map<ObjectSymbol, number> } {
    const { named } = this;
    const unlisted = new Set(named);
    for (const symbol of this.object.symbols) if (unlisted.size > 0) unlisted.delete(symbol);
    const symbols = localsFirst(this.object.symbols.concat([...unlisted]), isLocalSymbol);
    const indices = new Map<ObjectSymbol, number>();
    for (let index = symbols.length; index > 0 && indices.size < named.size; index--) {
      if (named.has(symbols[index - 1])) indices.set(symbols[index - 1], index);
    }
    return { symbols, indices };
  }

  private addSection(section: Section): void {
    const group = this.groupOf(section);
    const add = (output: OutputSection): OutputSection => {
      this.sections.push(output);
      if (group) {
        output.flags |= SectionFlag.group;
        group.members.push(output);
        group.table.add(4);
      }
      return output;
    };
    const target = add(new OutputSection(section.name, section.type, section.flags, 1, section.entrySize));
    target.add(section.size, section.bytes, section.alignment);
    this.outputs.set(section, target);
    if (section.relocations.length === 0) return;

    const [prefix, type, rowSize] =
      this.object.header.osAbi === OS_ABI.amdhsa
        ? ['.rela', SectionType.rela, RELOCATION_SIZE]
        : ['.rel', SectionType.rel, SHORT_RELOCATION_SIZE];
    const table = add(new OutputSection(prefix + section.name, type, SectionFlag.infoLink, 8, rowSize));
    table.link = this.symbolTable;
    table.add(section.relocations.length * rowSize);
    this.relocationTables.push({ table, target, section, rows: section.relocations.map((row) => this.asWritten(row)) });
  }

  private groupOf(section: Section): Group | undefined {
    if (!section.group) return undefined;
    const { signature: name, comdat } = section.group;
    let group = this.groups.get(name);
    if (!group) {
      this.symbolsByName ??= new Map(this.object.symbols.map((symbol) => [symbol.name, symbol]));
      const signature = this.symbolsByName.get(name) ?? createSymbol(name, 'absolute', 0);
      this.named.add(signature);
      group = { table: new OutputSection('.group', SectionType.group, 0, 4, 4), signature, comdat, members: [] };
      group.table.link = this.symbolTable;
      group.table.add(4);
      this.sections.push(group.table);
      this.groups.set(name, group);
    }
    return group;
  }

  /** A relocation against a local symbol names its section instead, unless the symbol's own address matters. */
  private asWritten(relocation: Relocation): Relocation {
    const { symbol, addend, type } = relocation;
    if (!symbol) return relocation;
    const { place, value } = symbol;
    if (isLocalSymbol(symbol) && place === 'absolute') {
      return { ...relocation, symbol: undefined, addend: addInt64(addend, value) };
    }
    if (
      !isLocalSymbol(symbol) ||
      typeof place === 'string' ||
      // The linker moves each entry of a mergeable section by itself, and would pick the entry by the sum.
      (place.flags & SectionFlag.merge && addend !== 0 && symbol.type !== SymbolType.section) ||
      // The addend of a GOT relocation applies to the slot's address, so it cannot carry the symbol's offset.
      (usesGot(type) && value !== 0)
    ) {
      this.named.add(symbol);
      return relocation;
    }
    let sectionSymbol = this.sectionSymbols.get(place);
    if (!sectionSymbol) {
      sectionSymbol = { ...createSymbol('', place, 0), type: SymbolType.section };
      this.sectionSymbols.set(place, sectionSymbol);
      this.named.add(sectionSymbol);
    }
    return { ...relocation, symbol: sectionSymbol, addend: addInt64(addend, value) };
  }
}

/** A relocatable ELF file, as `llvm-mc -filetype=obj` writes it. Throws an `ObjectError` past ELF's limits. */
export function writeRelocatable(object: ObjectFile, plain: PlainSymbols = NO_PLAIN_SYMBOLS): Uint8Array {
  // A group finds its symbol by name.
  if (!object.sections.some(({ group }) => group)) return new RelocatableWriter(object, plain).write();
  return new RelocatableWriter(withPlainSymbols(object, plain), NO_PLAIN_SYMBOLS).write();
}
