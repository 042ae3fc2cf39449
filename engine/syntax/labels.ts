/* Labels: named ones, numeric ones such as `1:`, and those that stand for `.`. */
import { SymbolSort } from '../../src/engine/protocol';
import { COLON } from '../../src/syntax/characters';
import { assembly, beginListed, endListed } from '../base/assembly';
import { fail, quoteNumber } from '../base/faults';
import { create } from '../base/memory';
import { Output } from '../base/sections';
import { put, putDecimal } from '../base/text';
import { createName, obtainName } from './names';
import { createSymbol, SymbolRecord } from './symbols';

@unmanaged
export class NumericLabel {
  number: i64;
  /** What `1b` and `1f` stand for. */
  last: SymbolRecord | null;
  next: SymbolRecord | null;
}

const spelling = memory.data(64, 8);
let temporaries = 0;

export function resetLabels(): void {
  temporaries = 0;
}

export function placeLabel(symbol: SymbolRecord, at: usize): SymbolRecord {
  symbol.sort = SymbolSort.label;
  symbol.section = Output.current.section;
  symbol.value = Output.current.offset;
  if (assembly.lists) {
    symbol.name.print(beginListed());
    assembly.listing.putByte(COLON);
    endListed(at);
  }
  return symbol;
}

/** Only listings and messages show its name, and no source can refer to it by that. */
export function createTemporary(at: usize): SymbolRecord {
  const symbol = createSymbol(createName(spelling, putDecimal(put(spelling, '.Ltmp.'), temporaries++)), at);
  symbol.unlisted = true;
  return symbol;
}

/** It is kept among the names, under one that starts with a null byte as no other does. */
function numericLabel(number: i64): NumericLabel {
  store<u8>(spelling, 0);
  store<i64>(spelling, number, 1);
  const name = obtainName(spelling, spelling + 9);
  if (!name.symbol) name.symbol = changetype<usize>(create<NumericLabel>());
  const label = changetype<NumericLabel>(name.symbol);
  label.number = number;
  return label;
}

export function nextNumeric(number: i64, at: usize): SymbolRecord {
  const label = numericLabel(number);
  if (!label.next) label.next = createTemporary(at);
  label.next!.awaited = changetype<usize>(label);
  return label.next!;
}

export function lastNumeric(number: i64, at: usize): SymbolRecord {
  const symbol = numericLabel(number).last;
  if (!symbol) {
    quoteNumber(number);
    fail(at, "directional label undefined: there is no '{}:' before this line");
  }
  return symbol!;
}

export function defineNumeric(number: i64, at: usize): void {
  const symbol = nextNumeric(number, at);
  const label = changetype<NumericLabel>(symbol.awaited);
  symbol.awaited = 0;
  label.last = symbol;
  label.next = null;
  placeLabel(symbol, at);
}
