/* The statements that give a symbol its value: labels, assignments and `.set`. The token is the symbol's name. */
import { SymbolSort } from '../../src/engine/protocol';
import { DOT } from '../../src/syntax/characters';
import * as host from '../base/host';
import { Expression, expression } from '../syntax/expressions';
import { Name, obtainName, nameOfToken } from '../syntax/names';
import { byteAt, expectEndOfStatement, Token, tokenStart } from '../syntax/scanner';
import { collectRegisters, obtainSymbol, startStretch, supersede, SymbolRecord } from '../syntax/symbols';
import { Code, presentOffset } from './code';

/** What the host wants to hear of. */
export class Watch {
  static listing: bool;
  static instructions: bool;
  /** Whether an `.amdhsa_kernel` block is open, in which nothing can be written. */
  static kernel: bool;
}

function isDot(start: usize, end: usize): bool {
  return end - start == 1 && byteAt(start) == DOT;
}

export function defineLabel(at: usize): void {
  if (isDot(Token.start, Token.end)) host.fail(at, "invalid use of pseudo-symbol '.' as a label");
  const name = nameOfToken();
  let symbol = obtainSymbol(name, at);
  const isVariable = symbol.sort == SymbolSort.constant || symbol.sort == SymbolSort.formula;
  if (isVariable && symbol.redefinable) symbol = supersede(symbol, at);
  if (symbol.sort != SymbolSort.undefined) {
    name.quote();
    host.fail(at, "symbol '{}' is already defined");
  }
  symbol.sort = SymbolSort.label;
  symbol.section = Code.section;
  symbol.value = presentOffset();
  if (Watch.listing) host.listLabel(changetype<usize>(symbol), at);
  if (Code.isExecutable && !name.isTemporary) startStretch(symbol);
}

function setVariable(old: SymbolRecord, term: i32, value: i64, redefinable: bool, at: usize): SymbolRecord {
  const symbol = old.referenced && old.sort != SymbolSort.undefined ? supersede(old, at) : old;
  symbol.sort = term == 0 ? SymbolSort.constant : SymbolSort.formula;
  symbol.redefinable = i32(redefinable);
  symbol.section = 0;
  symbol.value = term == 0 ? value : 0;
  return symbol;
}

/** Sets the name from `start` to `end` to the expression that follows. */
export function assign(start: usize, end: usize, at: usize, redefinable: bool): void {
  const valueAt = tokenStart();
  let name: Name | null = null;
  if (!isDot(start, end)) name = obtainName(start, end);
  // It comes before the symbols of its value in the object.
  if (name) obtainSymbol(name, at);
  const value = expression();
  const term = Expression.term;
  expectEndOfStatement();
  if (!name) return host.advance(term, value, valueAt);
  let symbol = obtainSymbol(name, at);
  if (symbol.sort != SymbolSort.undefined && !(redefinable && symbol.redefinable)) {
    name.quote();
    host.fail(valueAt, "redefinition of '{}'");
  }
  if (symbol.sort == SymbolSort.counter) {
    if (term != 0) host.fail(valueAt, 'expected absolute expression');
    collectRegisters();
    symbol.value = value;
  } else {
    symbol = setVariable(symbol, term, value, redefinable, at);
    if (term != 0) host.setFormula(changetype<usize>(symbol), term, valueAt);
  }
  if (Watch.listing) host.listAssignment(changetype<usize>(symbol), term, value, at);
}
