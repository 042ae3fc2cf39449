/* The statements that give a symbol its value: labels, assignments and `.set`. The token is the symbol's name. */
import { SymbolSort } from '../../src/engine/protocol';
import { DOT } from '../../src/syntax/characters';
import { assembly } from '../base/assembly';
import { fail } from '../base/faults';
import * as host from '../base/host';
import { Output } from '../base/sections';
import { setFormula } from '../expressions/evaluator';
import { Expression, expression } from '../expressions/reader';
import { Term } from '../expressions/terms';
import { beginAnyFragment, endFragment } from '../output/fragments';
import { listAssignment } from '../output/listing';
import { notePlace } from '../output/places';
import { placeLabel } from '../syntax/labels';
import { Name, nameOfToken, obtainName } from '../syntax/names';
import { byteAt, expectEndOfStatement, Token, tokenStart } from '../syntax/scanner';
import { collectRegisters, obtainSymbol, startStretch, supersede, SymbolRecord } from '../syntax/symbols';

function isDot(start: usize, end: usize): bool {
  return end - start == 1 && byteAt(start) == DOT;
}

export function defineLabel(at: usize): void {
  if (isDot(Token.start, Token.end)) fail(at, "invalid use of pseudo-symbol '.' as a label");
  const name = nameOfToken();
  let symbol = obtainSymbol(name, at);
  const isVariable = symbol.sort == SymbolSort.constant || symbol.sort == SymbolSort.formula;
  if (isVariable && symbol.redefinable) symbol = supersede(symbol, at);
  if (symbol.sort != SymbolSort.undefined) {
    name.quote();
    fail(at, "symbol '{}' is already defined");
  }
  placeLabel(symbol, at);
  if (name.isTemporary) return;
  notePlace(at, 0, symbol, false);
  if (Output.current.isExecutable) startStretch(symbol);
}

function setVariable(old: SymbolRecord, term: Term | null, value: i64, redefinable: bool, at: usize): SymbolRecord {
  const symbol = old.referenced && old.sort != SymbolSort.undefined ? supersede(old, at) : old;
  symbol.sort = term ? SymbolSort.formula : SymbolSort.constant;
  symbol.redefinable = redefinable;
  symbol.section = 0;
  symbol.value = term ? 0 : value;
  return symbol;
}

/** `. = value`. */
function advance(term: Term | null, value: i64, at: usize): void {
  const isFragment = beginAnyFragment(at);
  host.advance(changetype<usize>(term), value, at);
  if (isFragment) endFragment(false);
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
  if (!name) return advance(term, value, valueAt);
  let symbol = obtainSymbol(name, at);
  if (symbol.sort != SymbolSort.undefined && !(redefinable && symbol.redefinable)) {
    name.quote();
    fail(valueAt, "redefinition of '{}'");
  }
  if (symbol.sort == SymbolSort.counter) {
    if (term) fail(valueAt, 'expected absolute expression');
    collectRegisters();
    symbol.value = value;
  } else {
    symbol = setVariable(symbol, term, value, redefinable, at);
    if (term) setFormula(symbol, term, valueAt);
  }
  if (assembly.lists) listAssignment(symbol, term, value, at);
}
