/* Local labels and constants without attributes, as the assembler hands them over. Few of them ever become an object. */

import { utf8Decoder } from '../core/utf8';
import { wrap } from '../syntax/integer';
import { type ElfImage, type OutputSection, SPECIAL_INDEX, SYMBOL_SIZE, viewOf } from './elf-image';
import { createSymbol, type ObjectFile, type ObjectSymbol, type Section, SectionFlag, SymbolType } from './model';

export interface PlainSymbols {
  /** Rows of a symbol table, with an offset into `names`, the number of a section, and the offset in that or a value. */
  readonly rows: Uint8Array;
  /** A null byte follows each. */
  readonly names: Uint8Array;
  /** For another symbol: how many of the rows the source named before it. */
  readonly rowsBefore: ReadonlyMap<ObjectSymbol, number>;
  /** A constant has none. */
  readonly sectionOf: (number: number) => Section | undefined;
}

/** Where an input section has gone. */
type Placing = (section: Section) => { readonly index: number; readonly address: number };

/** Within a row. */
const TYPE = 4;
const SECTION = 6;
const VALUE = 8;

export const NO_PLAIN_SYMBOLS: PlainSymbols = {
  rows: new Uint8Array(0),
  names: new Uint8Array(0),
  rowsBefore: new Map(),
  sectionOf: () => undefined,
};

export const countOf = ({ rows }: PlainSymbols): number => rows.length / SYMBOL_SIZE;

export const partOf = (plain: PlainSymbols, first: number, end: number): PlainSymbols => ({
  ...plain,
  rows: plain.rows.subarray(first * SYMBOL_SIZE, end * SYMBOL_SIZE),
});

const typeIn = (section: Section | undefined): number =>
  section && section.flags & SectionFlag.tls ? SymbolType.tls : SymbolType.none;

/** The object with these among its symbols, for work that must look at each. */
export function withPlainSymbols(object: ObjectFile, plain: PlainSymbols): ObjectFile {
  const view = viewOf(plain.rows);
  const names = utf8Decoder().decode(plain.names).split('\0');
  const symbols = Array.from({ length: countOf(plain) }, (_, index): ObjectSymbol => {
    const section = plain.sectionOf(view.getUint16(index * SYMBOL_SIZE + SECTION, true));
    const value = wrap(view.getBigInt64(index * SYMBOL_SIZE + VALUE, true));
    return { ...createSymbol(names[index], section ?? 'absolute', value), type: typeIn(section) };
  });
  return { ...object, symbols: object.symbols.concat(symbols) };
}

/** Writes them into a table from row `first` on. Their names start at `namesAt` in its strings. */
export function writePlainSymbols(
  { bytes, view }: ElfImage,
  table: OutputSection,
  first: number,
  namesAt: number,
  plain: PlainSymbols,
  placing: Placing,
): void {
  const start = table.offset + first * SYMBOL_SIZE;
  const places: { index: number; address: number; type: number }[] = [];
  const placeOf = (section: Section | undefined): (typeof places)[number] => ({
    ...(section ? placing(section) : { index: SPECIAL_INDEX.absolute, address: 0 }),
    type: typeIn(section),
  });
  bytes.set(plain.rows, start);
  for (let at = start, end = start + plain.rows.length; at < end; at += SYMBOL_SIZE) {
    const number = bytes[at + SECTION] | (bytes[at + SECTION + 1] << 8);
    const { index, address, type } = (places[number] ??= placeOf(plain.sectionOf(number)));
    view.setUint32(at, view.getUint32(at, true) + namesAt, true);
    bytes[at + TYPE] = type;
    bytes[at + SECTION] = index;
    bytes[at + SECTION + 1] = index >> 8;
    if (address === 0) continue;
    const low = view.getUint32(at + VALUE, true) + address;
    view.setUint32(at + VALUE, low, true);
    view.setUint32(at + VALUE + 4, view.getUint32(at + VALUE + 4, true) + Math.floor(low / 2 ** 32), true);
  }
}
