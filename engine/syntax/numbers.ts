/* Integers, floating-point numbers and character constants. */
import {
  APOSTROPHE,
  BACKSLASH,
  CARRIAGE_RETURN,
  DOT,
  LINE_FEED,
  MINUS,
  PLUS,
  TAB,
  ZERO,
} from '../../src/syntax/characters';
import { fail } from '../base/faults';
import * as host from '../base/host';
import { accept, byteAt, closedAt, Cursor, isDigit, isIdentifierPart, isLineEnd, lowerCase, peek } from './scanner';

/** Longer digit strings than any 128-bit number needs are refused. */
const MOST_DIGITS: usize = 1024;
/** With up to this many digits, both the digits and their power of ten are exact doubles. */
const MOST_EXACT_DIGITS = 15;

export function letter(text: string): i32 {
  return load<u16>(changetype<usize>(text));
}

/** 16 for a byte that is no digit. */
function digitOf(byte: i32): u32 {
  if (isDigit(byte)) return byte - ZERO;
  const index = <u32>((byte | 0x20) - 0x61);
  return index < 6 ? index + 10 : 16;
}

/** How many of the eight bytes at `at` are decimal digits, before any other. */
// @inline
export function countDigits(at: usize): usize {
  const values = load<u64>(at) ^ 0x3030303030303030;
  return <usize>(ctz((values | (values + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0) >> 3);
}

/** The number that one to eight digits make, each in a byte. It joins neighbours, then pairs, then fours. */
// @inline
function joinDigits(values: u64, count: usize, radix: u64): u32 {
  const square = radix * radix;
  const pairs = (((values << (64 - 8 * <u64>count)) * (1 + (radix << 8))) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * (1 + (square << 16))) >> 16) & 0x0000ffff0000ffff;
  return <u32>((fours * (1 + ((square * square) << 32))) >> 32);
}

/** The value of one to eight decimal digits. */
// @inline
export function valueOfDigits(at: usize, count: usize): i32 {
  return joinDigits(load<u64>(at) & 0x0f0f0f0f0f0f0f0f, count, 10);
}

/** The same as `acceptLoneNumber`, for the digits after `0x`. */
function acceptLoneHex(at: usize): i64 {
  const bytes = v128.load(at);
  const digits = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(<i8>ZERO)), i8x16.splat(10));
  const letters = i8x16.lt_u(i8x16.sub(v128.or(bytes, i8x16.splat(0x20)), i8x16.splat(0x61)), i8x16.splat(6));
  const count = <usize>ctz(~i8x16.bitmask(v128.or(digits, letters)));
  const next = closedAt(at + count);
  if (count - 1 >= 8 || next == 0) return -1;
  Cursor.at = next;
  const values = i8x16.add(v128.and(bytes, i8x16.splat(15)), v128.and(letters, i8x16.splat(9)));
  return joinDigits(i64x2.extract_lane(values, 0), count, 16);
}

/** Takes a number of up to eight digits that is a whole expression, as nearly all are. Else it takes nothing, and gives -1. */
export function acceptLoneNumber(): i64 {
  const at = Cursor.at;
  if (load<u16>(at) == (ZERO | (letter('x') << 8))) return acceptLoneHex(at + 2);
  const count = countDigits(at);
  const next = closedAt(at + count);
  // A leading 0 makes a longer number octal.
  if (i32(count == 0) | i32(next == 0) | (i32(count > 1) & i32(byteAt(at) == ZERO))) return -1;
  Cursor.at = next;
  return valueOfDigits(at, count);
}

let overflowed: bool = false;

/** Takes the integer at the cursor, whatever its size, and returns its low 64 bits. */
export function takeAnyInteger(): i64 {
  const start = Cursor.at;
  let radix: u32 = 10;
  let first = start;
  if (byteAt(start) == ZERO) {
    const second = lowerCase(byteAt(start + 1));
    // `0b` alone refers back to the label `0:`.
    radix = second == letter('x') ? 16 : second == letter('b') && isDigit(byteAt(start + 2)) ? 2 : 8;
    if (radix != 8) first += 2;
  }
  const digits: u32 = radix == 16 ? 16 : 10;
  let at = first;
  let value: u64 = 0;
  let isValid = true;
  overflowed = false;
  for (let digit = digitOf(byteAt(at)); digit < digits; digit = digitOf(byteAt(++at))) {
    if (value >> 59 != 0 && value > (u64.MAX_VALUE - digit) / radix) overflowed = true;
    value = value * radix + digit;
    if (digit >= radix) isValid = false;
  }
  if (!isValid || at == first || at - first > MOST_DIGITS) {
    if (radix == 8)
      fail(start, isValid ? 'invalid octal number' : 'invalid octal number: a leading 0 makes a number octal');
    if (radix == 2) fail(start, 'invalid binary number');
    fail(start, radix == 10 ? 'invalid decimal number' : 'invalid hexadecimal number');
  }
  // C's suffixes mean nothing here.
  if (lowerCase(byteAt(at)) == letter('u')) at++;
  if (lowerCase(byteAt(at)) == letter('l')) at++;
  if (lowerCase(byteAt(at)) == letter('l')) at++;
  Cursor.at = at;
  return value;
}

export function takeInteger(): i64 {
  const start = Cursor.at;
  const value = takeAnyInteger();
  if (overflowed) fail(start, 'literal value out of range for directive: it has over 64 bits');
  return value;
}

function isHex(at: usize): bool {
  return byteAt(at) == ZERO && lowerCase(byteAt(at + 1)) == letter('x');
}

/** Whether the number at the cursor has a point or an exponent. */
export function atFloat(): bool {
  const hex = isHex(Cursor.at);
  let at = Cursor.at + (hex ? 2 : 0);
  while (digitOf(byteAt(at)) < <u32>(hex ? 16 : 10)) at++;
  return byteAt(at) == DOT || lowerCase(byteAt(at)) == letter(hex ? 'p' : 'e');
}

/** The value of short digits with one point among them, or NaN. */
function simpleFloat(start: usize, end: usize): f64 {
  if (<i32>(end - start) > MOST_EXACT_DIGITS) return NaN;
  let digits: f64 = 0;
  let scale: f64 = 0;
  for (let at = start; at < end; at++) {
    if (isDigit(byteAt(at))) {
      digits = digits * 10 + <f64>(byteAt(at) - ZERO);
      scale *= 10;
    } else if (byteAt(at) == DOT && scale == 0) scale = 1;
    else return NaN;
  }
  return digits / scale;
}

/** Takes an operand that is a floating-point number, with any minus sign. Else it takes nothing, and gives NaN. */
export function acceptFloat(): f64 {
  const start = Cursor.at;
  const isNegative = accept(MINUS);
  const first = peek();
  const digits = Cursor.at;
  Cursor.at = start;
  if (!isDigit(first) && !(first == DOT && isDigit(byteAt(digits + 1)))) return NaN;
  const exponent = letter(isHex(digits) ? 'p' : 'e');
  let end = digits;
  let isFloat = false;
  for (; isIdentifierPart(byteAt(end)); end++) {
    const marksExponent = (byteAt(end) | 0x20) == exponent;
    if (marksExponent || byteAt(end) == DOT) isFloat = true;
    if (marksExponent && (byteAt(end + 1) == MINUS || byteAt(end + 1) == PLUS)) end++;
  }
  if (!isFloat) return NaN;
  let value = simpleFloat(digits, end);
  Cursor.at = digits;
  // An exponent without digits makes it no float, although an expression takes it.
  if (isNaN(value) && atFloat() && (isDigit(byteAt(end - 1)) || byteAt(end - 1) == DOT)) {
    value = host.parseFloat();
    if (Cursor.at != end) value = NaN;
  }
  Cursor.at = isNaN(value) ? start : end;
  return isNegative ? -value : value;
}

function escaped(byte: i32): i32 {
  if (byte == letter('n')) return LINE_FEED;
  if (byte == letter('r')) return CARRIAGE_RETURN;
  if (byte == letter('t')) return TAB;
  return byte == letter('b') ? letter('\b') : byte == letter('f') ? letter('\f') : byte;
}

/** Takes the `'a'` at the cursor. */
export function takeCharacter(): i32 {
  const start = Cursor.at;
  const isEscaped = byteAt(start + 1) == BACKSLASH;
  const at = start + (isEscaped ? 2 : 1);
  if (isLineEnd(byteAt(at))) fail(start, 'unterminated single quote');
  if (byteAt(at + 1) != APOSTROPHE) fail(start, 'single quote way too long: it holds one character');
  Cursor.at = at + 2;
  return isEscaped ? escaped(byteAt(at)) : byteAt(at);
}
