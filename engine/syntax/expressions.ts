/* Reads expressions and folds them as it goes. Of one that is not constant, the host builds a tree. */
import { LIMIT_DEFERRED_TERMS, LIMIT_NESTING } from '../../generated/engine/constants';
import { SymbolSort } from '../../src/engine/protocol';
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
import * as host from '../base/host';
import { obtainName } from './names';
import { acceptLoneNumber, atFloat, countDigits, letter, takeCharacter, takeInteger, valueOfDigits } from './numbers';
import { apply, dividesByZero, lengthOf, peekOperator, precedenceOf } from './operators';
import {
  accept,
  acceptName,
  byteAt,
  Cursor,
  expect,
  isDigit,
  isIdentifierPart,
  lowerCase,
  peek,
  Token,
  tokenStart,
} from './scanner';
import { collectRegisters, obtainSymbol, SymbolRecord } from './symbols';

/** Each function here returns a value, which counts only where it leaves `term` 0. */
export class Expression {
  static term: i32;
  /** What the host last worked out. */
  static constant: i64;
  /** The last expression that was not constant, and where it started, to explain an error about it. */
  static lastTerm: i32;
  static lastTermAt: usize;
  static termCount: i32;
}

export function countTerm(at: usize): void {
  if (++Expression.termCount <= LIMIT_DEFERRED_TERMS) return;
  host.exceed(at, 'too many terms in expressions that are not constant', LIMIT_DEFERRED_TERMS);
}

function constant(value: i64): i64 {
  Expression.term = 0;
  return value;
}

function fromHost(term: i32): i64 {
  Expression.term = term;
  return Expression.constant;
}

function referTo(symbol: usize, at: usize): i64 {
  countTerm(at);
  changetype<SymbolRecord>(symbol).referenced = 1;
  return fromHost(<i32>symbol);
}

function specified(symbol: usize, at: usize): i64 {
  referTo(symbol, at);
  return fromHost(host.specify(<i32>symbol));
}

function checkNesting(nesting: i32, at: usize): void {
  if (nesting < LIMIT_NESTING) return;
  host.quoteNumber(LIMIT_NESTING);
  host.fail(at, 'an expression cannot be nested more than {} deep');
}

function failInCall(start: usize, end: usize, message: string): void {
  const at = tokenStart();
  host.quote(start, end);
  host.fail(at, message);
}

function call(start: usize, end: usize, nesting: i32): i64 {
  const at = Cursor.at++;
  checkNesting(nesting, at);
  let count = 0;
  do {
    if (accept(CLOSE))
      failInCall(start, end, count == 0 ? 'empty {} expression' : 'mismatch of commas in {} expression');
    countTerm(at);
    const value = nested(nesting + 1);
    host.pushOperand(Expression.term, value);
    count++;
  } while (accept(COMMA));
  if (!accept(CLOSE)) failInCall(start, end, 'unexpected token in {} expression');
  return fromHost(host.call(start, end, count, at));
}

/** What follows a name, which has been taken from `at` on. */
function named(at: usize, nesting: i32): i64 {
  const start = Token.start;
  const end = Token.end;
  const after = Cursor.at;
  if (end - start == 1 && byteAt(start) == DOT) return referTo(host.here(), at);
  if (peek() == OPEN && host.isFunction(start, end)) return call(start, end, nesting);
  Cursor.at = after;
  const symbol = obtainSymbol(obtainName(start, end), at);
  if (byteAt(after) == AT) return specified(changetype<usize>(symbol), at);
  if (symbol.sort == SymbolSort.constant) return constant(symbol.value);
  if (symbol.sort == SymbolSort.counter) {
    collectRegisters();
    return constant(symbol.value);
  }
  if (symbol.sort == SymbolSort.formula && host.valueOfFormula(changetype<usize>(symbol)) == 0) return fromHost(0);
  return referTo(changetype<usize>(symbol), at);
}

function number(): i64 {
  const start = Cursor.at;
  const count = countDigits(start);
  if (!isIdentifierPart(byteAt(start + count)) && (count == 1 || byteAt(start) != ZERO)) {
    Cursor.at = start + count;
    return constant(valueOfDigits(start, count));
  }
  // In an expression a floating-point number stands for the bits of its double.
  if (atFloat()) return constant(reinterpret<i64>(host.scanFloat()));
  const integer = takeInteger();
  const suffix = byteAt(Cursor.at);
  if ((suffix != letter('b') && suffix != letter('f')) || isIdentifierPart(byteAt(Cursor.at + 1))) {
    return constant(integer);
  }
  Cursor.at++;
  const label = host.numericLabel(integer, suffix == letter('f'), start);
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
  if (Expression.term != 0) return fromHost(host.unary(operator, Expression.term, at));
  return operator == MINUS ? -value : operator == TILDE ? ~value : operator == PLUS ? value : i64(value == 0);
}

/** One term with its unary operators. */
function primary(nesting: i32): i64 {
  const byte = peek();
  const at = Cursor.at;
  if (isDigit(byte)) return number();
  if (byte == DOT && atFraction()) return constant(reinterpret<i64>(host.scanFloat()));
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
  if (byte != APOSTROPHE) host.fail(at, byte == DOLLAR ? 'invalid token in expression' : 'unknown token in expression');
  return constant(takeCharacter());
}

/** Applies to what has just been read the operators that follow it, as far as they have at least this precedence. */
function operations(first: i64, precedence: i32, nesting: i32): i64 {
  let left = first;
  let operator = peekOperator();
  while (precedenceOf(operator) >= precedence) {
    const at = Cursor.at;
    const leftTerm = Expression.term;
    Cursor.at += lengthOf(operator);
    let right = primary(nesting);
    let next = peekOperator();
    if (precedenceOf(next) > precedenceOf(operator)) {
      right = operations(right, precedenceOf(operator) + 1, nesting);
      next = peekOperator();
    }
    if ((leftTerm | Expression.term) == 0 && !dividesByZero(operator, right)) left = apply(operator, left, right);
    else Expression.term = host.binary(operator, leftTerm, left, Expression.term, right, at);
    operator = next;
  }
  return left;
}

function nested(nesting: i32): i64 {
  const value = operations(primary(nesting), 1, nesting);
  return byteAt(Cursor.at) == AT ? fromHost(host.specify(Expression.term)) : value;
}

function remember(at: usize, value: i64): i64 {
  if (Expression.term != 0) {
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
  return Expression.term == 0 ? value : host.absolute(Expression.term, at);
}

/** Takes an expression within an operand, which cannot depend on where labels are. */
export function known(): i64 {
  const lone = acceptLoneNumber();
  if (lone >= 0) return constant(lone);
  const at = tokenStart();
  const value = expression();
  if (Expression.term != 0) {
    host.quoteTerm(Expression.term);
    host.fail(at, 'expected absolute expression: the value of {} is not known here');
  }
  return value;
}
