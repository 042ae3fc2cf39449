/* Reads expressions and folds them as it goes. One that is not constant becomes a tree of terms. */
import { LIMIT_NESTING, SPECIFIERS } from '../../generated/engine/constants';
import { ExpressionFunction, SymbolSort } from '../../src/engine/protocol';
import {
  APOSTROPHE,
  AT,
  CLOSE,
  CLOSE_BRACKET,
  COMMA,
  DOLLAR,
  DOT,
  EXCLAMATION,
  MINUS,
  OPEN,
  OPEN_BRACKET,
  PLUS,
  TILDE,
  ZERO,
} from '../../src/syntax/characters';
import { endQuote, fail, quote, quoteNumber, quotes } from '../base/faults';
import * as host from '../base/host';
import { create } from '../base/memory';
import { Input } from '../syntax/input';
import { createTemporary, lastNumeric, nextNumeric, placeLabel } from '../syntax/labels';
import { inLowerCase, obtainName } from '../syntax/names';
import {
  acceptLoneNumber,
  atFloat,
  countDigits,
  letter,
  takeCharacter,
  takeInteger,
  valueOfDigits,
} from '../syntax/numbers';
import {
  accept,
  acceptName,
  byteAt,
  Cursor,
  expect,
  identifierEnd,
  isDigit,
  isIdentifierPart,
  lowerCase,
  peek,
  spells,
  Token,
  tokenStart,
} from '../syntax/scanner';
import { collectRegisters, obtainSymbol, SymbolRecord } from '../syntax/symbols';
import { evaluate, evaluateVariable } from './evaluator';
import { Applied, applyFunction, arityOf, functionNamed } from './functions';
import { apply, applyUnary, dividesByZero, peekOperator, precedenceOf, spellingOfOperator } from './operators';
import {
  asTerm,
  CallOperand,
  countTerm,
  createBinary,
  createCall,
  createReference,
  createUnary,
  forEachReference,
  Reference,
  Term,
} from './terms';
import { quoteTerm } from './text';

/** Each function here returns a value, which counts only where it leaves no `term`. */
export class Expression {
  static term: Term | null;
  /** The last expression that was not constant, and where it started, to explain an error about it. */
  static lastTerm: Term | null;
  static lastTermAt: usize;
}

function constant(value: i64): i64 {
  Expression.term = null;
  return value;
}

function deferred(term: Term): i64 {
  Expression.term = term;
  return 0;
}

/** The last that was taken, as a reference has it. */
let specifier = 0;

function takeSpecifier(): void {
  const start = Cursor.at + 1;
  while (byteAt(Cursor.at) == AT) Cursor.at = identifierEnd(Cursor.at + 1);
  const lowered = inLowerCase(start, Cursor.at);
  const name = lowered ? lowered : start;
  for (specifier = 1; specifier <= SPECIFIERS.length; specifier++) {
    if (spells(name, name + Cursor.at - start, SPECIFIERS[specifier - 1])) return;
  }
  quote(start, Cursor.at);
  for (let index = 0; index < SPECIFIERS.length; index++) {
    quotes.put(index == 0 ? '@' : ', @');
    quotes.put(SPECIFIERS[index]);
  }
  endQuote();
  fail(start, "invalid variant '{}': there are {}");
}

/** Takes the `@rel32@lo` or the like at the cursor. It goes on each symbol: `(a+4)@abs32@lo` is `a@abs32@lo+4`. */
function specify(term: Term | null): i64 {
  const at = Cursor.at + 1;
  takeSpecifier();
  if (!term) {
    quotes.put(SPECIFIERS[specifier - 1]);
    endQuote();
    fail(at, "invalid modifier '{}' (no symbols present)");
  }
  forEachReference(term!, false, (reference: Reference): void => {
    reference.specifier = specifier;
  });
  return deferred(term!);
}

function referTo(symbol: SymbolRecord, at: usize): i64 {
  return deferred(createReference(symbol, 0, at));
}

function specified(symbol: SymbolRecord, at: usize): i64 {
  return specify(createReference(symbol, 0, at));
}

function checkNesting(nesting: i32, at: usize): void {
  if (nesting < LIMIT_NESTING) return;
  quoteNumber(LIMIT_NESTING);
  fail(at, 'an expression cannot be nested more than {} deep');
}

function failInCall(start: usize, end: usize, message: string): void {
  const at = tokenStart();
  quote(start, end);
  fail(at, message);
}

function call(callee: ExpressionFunction, start: usize, end: usize, nesting: i32): i64 {
  const at = Cursor.at++;
  checkNesting(nesting, at);
  const first = create<CallOperand>();
  let count = 0;
  let deepest = 0;
  for (let operand = first; ; operand = operand.next!) {
    if (accept(CLOSE))
      failInCall(start, end, count == 0 ? 'empty {} expression' : 'mismatch of commas in {} expression');
    countTerm(at);
    operand.value = nested(nesting + 1);
    operand.term = Expression.term;
    if (operand.term) deepest = max(deepest, operand.term!.depth);
    count++;
    if (!accept(COMMA)) break;
    operand.next = create<CallOperand>();
  }
  if (!accept(CLOSE)) failInCall(start, end, 'unexpected token in {} expression');
  if (arityOf(callee) != 0 && arityOf(callee) != count) {
    quote(start, end);
    quoteNumber(arityOf(callee));
    quoteNumber(count);
    fail(at, '{} takes {} operands, and has {}');
  }
  if (deepest == 0 && applyFunction(callee, first)) return constant(Applied.value);
  return deferred(createCall(callee, first, deepest, at));
}

/** What follows a name, which has been taken from `at` on. */
function named(at: usize, nesting: i32): i64 {
  const start = Token.start;
  const end = Token.end;
  const after = Cursor.at;
  const statement = Input.statementStart;
  if (end - start == 1 && byteAt(start) == DOT) return referTo(placeLabel(createTemporary(statement), statement), at);
  const callee: i32 = peek() == OPEN ? functionNamed(start, end) : -1;
  if (callee >= 0) return call(callee, start, end, nesting);
  Cursor.at = after;
  const symbol = obtainSymbol(obtainName(start, end), at);
  if (byteAt(after) == AT) return specified(symbol, at);
  if (symbol.sort == SymbolSort.constant) return constant(symbol.value);
  if (symbol.sort == SymbolSort.counter) {
    collectRegisters();
    return constant(symbol.value);
  }
  if (symbol.sort == SymbolSort.formula) {
    const formula = evaluateVariable(symbol, statement);
    if (formula.isConstant && !formula.usesLabels && !formula.missing) return constant(formula.constant);
  }
  return referTo(symbol, at);
}

function number(): i64 {
  const start = Cursor.at;
  const count = countDigits(start);
  if (!isIdentifierPart(byteAt(start + count)) && (count == 1 || byteAt(start) != ZERO)) {
    Cursor.at = start + count;
    return constant(valueOfDigits(start, count));
  }
  // In an expression a floating-point number stands for the bits of its double.
  if (atFloat()) return constant(reinterpret<i64>(host.parseFloat()));
  const integer = takeInteger();
  const suffix = byteAt(Cursor.at);
  if ((suffix != letter('b') && suffix != letter('f')) || isIdentifierPart(byteAt(Cursor.at + 1))) {
    return constant(integer);
  }
  Cursor.at++;
  const label = suffix == letter('f') ? nextNumeric(integer, start) : lastNumeric(integer, start);
  return byteAt(Cursor.at) == AT ? specified(label, start) : referTo(label, start);
}

/** `.5` and `.5e3` are numbers, and `.5x` is a name. */
function atFraction(): bool {
  let end = Cursor.at + 1;
  while (isDigit(byteAt(end))) end++;
  return end > Cursor.at + 1 && (!isIdentifierPart(byteAt(end)) || lowerCase(byteAt(end)) == letter('e'));
}

function unary(operator: i32, nesting: i32): i64 {
  const at = Cursor.at++;
  const value = primary(nesting + 1);
  const term = Expression.term;
  return term ? deferred(createUnary(operator, term, at)) : applyUnary(operator, value);
}

/** One term with its unary operators. */
function primary(nesting: i32): i64 {
  const byte = peek();
  const at = Cursor.at;
  if (isDigit(byte)) return number();
  if (byte == DOT && atFraction()) return constant(reinterpret<i64>(host.parseFloat()));
  if (acceptName()) return named(at, nesting);
  checkNesting(nesting, at);
  if (byte == OPEN || byte == OPEN_BRACKET) {
    Cursor.at++;
    const value = nested(nesting + 1);
    if (byte == OPEN) expect(CLOSE, "expected ')'");
    else expect(CLOSE_BRACKET, "expected ']' in brackets expression");
    return value;
  }
  if (byte == MINUS || byte == PLUS || byte == TILDE || byte == EXCLAMATION) return unary(byte, nesting);
  if (byte != APOSTROPHE) fail(at, byte == DOLLAR ? 'invalid token in expression' : 'unknown token in expression');
  return constant(takeCharacter());
}

/** Applies to what has just been read the operators that follow it, as far as they have at least this precedence. */
function operations(first: i64, precedence: i32, nesting: i32): i64 {
  let left = first;
  let operator = peekOperator();
  while (precedenceOf(operator) >= precedence) {
    const at = Cursor.at;
    const leftTerm = Expression.term;
    Cursor.at += spellingOfOperator(operator).length;
    let right = primary(nesting);
    let next = peekOperator();
    if (precedenceOf(next) > precedenceOf(operator)) {
      right = operations(right, precedenceOf(operator) + 1, nesting);
      next = peekOperator();
    }
    if (!leftTerm && !Expression.term && !dividesByZero(operator, right)) left = apply(operator, left, right);
    else Expression.term = createBinary(operator, asTerm(leftTerm, left), asTerm(Expression.term, right), at);
    operator = next;
  }
  return left;
}

function nested(nesting: i32): i64 {
  const value = operations(primary(nesting), 1, nesting);
  return byteAt(Cursor.at) == AT ? specify(Expression.term) : value;
}

function remember(at: usize, value: i64): i64 {
  if (Expression.term) {
    Expression.lastTerm = Expression.term;
    Expression.lastTermAt = at;
  }
  return value;
}

export function expression(): i64 {
  return remember(Cursor.at, nested(0));
}

/** Between the bars of `|x|`, a whole expression would take the closing bar. */
export function primaryExpression(): i64 {
  return remember(Cursor.at, primary(0));
}

/** Takes an expression that must have its value by now. The distance between two labels above it has. */
export function absolute(): i64 {
  const at = tokenStart();
  const value = expression();
  const term = Expression.term;
  if (!term) return value;
  const evaluation = evaluate(term, at);
  if (!evaluation.isConstant) fail(at, 'expected absolute expression');
  return evaluation.constant;
}

/** Takes an expression within an operand, which cannot depend on where labels are. */
export function known(): i64 {
  const lone = acceptLoneNumber();
  if (lone >= 0) return constant(lone);
  const at = tokenStart();
  const value = expression();
  if (Expression.term) {
    quoteTerm(Expression.term!);
    fail(at, 'expected absolute expression: the value of {} is not known here');
  }
  return value;
}
