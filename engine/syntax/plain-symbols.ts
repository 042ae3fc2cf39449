/*
 * Most symbols are local labels and constants that the host knows nothing more of, and there can be a million. So they go to
 * the object as rows of its symbol table, which `src/object/plain-symbols.ts` describes.
 */
import { SymbolSort } from '../../src/engine/protocol';
import { allocate, copyText, create } from '../base/memory';
import { Name } from './names';
import { firstSymbolName, namesSize, symbolCount, SymbolRecord } from './symbols';

const ROW_SIZE = 24;

@unmanaged
export class PlainList {
  rows: usize;
  rowsSize: usize;
  names: usize;
  namesSize: usize;
}

function symbolOf(name: Name): SymbolRecord {
  return changetype<SymbolRecord>(name.symbol);
}

function isPlain(name: Name): bool {
  const symbol = symbolOf(name);
  return !symbol.described && (symbol.sort == SymbolSort.label || symbol.sort == SymbolSort.constant);
}

function hasRow(name: Name): bool {
  return isPlain(name) && !symbolOf(name).unlisted && !name.isTemporary;
}

let rowsPassed = 0;

/** How many rows come before the name that `nextOtherName` last gave. */
export function plainRowsBefore(): i32 {
  return rowsPassed;
}

/** The next name whose symbol is not plain, or the first. */
export function nextOtherName(after: Name | null): Name | null {
  let name = after ? after.nextSymbol : firstSymbolName();
  if (!after) rowsPassed = 0;
  while (name && isPlain(name)) {
    if (hasRow(name)) rowsPassed++;
    name = name.nextSymbol;
  }
  return name;
}

export function listPlainSymbols(): PlainList {
  const list = create<PlainList>();
  // There is room for all symbols, which costs nothing where it is not touched.
  let row = (list.rows = allocate(<usize>symbolCount * ROW_SIZE));
  let to = (list.names = allocate(namesSize + 8));
  let name = firstSymbolName();
  while (name) {
    if (hasRow(name)) {
      store<u32>(row, to - list.names);
      store<u16>(row, symbolOf(name).section, 6);
      store<i64>(row, symbolOf(name).value, 8);
      row += ROW_SIZE;
      to = copyText(to, name.start, name.length);
      store<u8>(to++, 0);
    }
    name = name.nextSymbol;
  }
  list.rowsSize = row - list.rows;
  list.namesSize = to - list.names;
  return list;
}
