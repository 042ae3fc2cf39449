/* Numbers in operands. Most are bare, and are read here without the expression parser. */

import { isDigit, isIdentifierPart, isIdentifierStart, type Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import { CLOSE_BRACKET, CLOSE, COLON, COMMA, DOT, MINUS, ZERO } from '../syntax/characters';
import type { Deferred, InstructionHost, Integer } from './host';

const HEX_DIGITS = new Int8Array(256).fill(-1);
for (let digit = 0; digit < 16; digit++) {
  for (const character of [digit.toString(16), digit.toString(16).toUpperCase()])
    HEX_DIGITS[character.charCodeAt(0)] = digit;
}

/** With more digits a number may not be exact. */
const MOST_DIGITS = 13;
const LOWER_CASE = 0x20;

/** Takes a decimal or hex integer that no operator follows. Else it takes nothing, and gives NaN. */
export function bareInteger(scanner: Scanner): number {
  const bytes = scanner.bytes;
  const start = scanner.at;
  const negative = bytes[start] === MINUS;
  let at = negative ? start + 1 : start;
  let value = 0;
  let first = at;
  if (bytes[at] !== ZERO) while (isDigit(bytes[at])) value = value * 10 + (bytes[at++] - ZERO);
  else if (bytes[++at] === 0x78)
    for (first = ++at; HEX_DIGITS[bytes[at]] >= 0;) value = value * 16 + HEX_DIGITS[bytes[at++]];
  if (at === first || at - first > MOST_DIGITS || isIdentifierPart(bytes[at])) return NaN;
  scanner.at = at;
  const next = scanner.peek();
  const ends = next === COMMA || next === 0x0a || next === CLOSE_BRACKET || next === CLOSE || next === COLON;
  if (ends || isIdentifierStart(next)) return negative ? 0 - value : value;
  scanner.at = start;
  return NaN;
}

export function parseInteger(scanner: Scanner, host: InstructionHost): Integer | Deferred {
  scanner.peek();
  const bare = bareInteger(scanner);
  return bare === bare ? bare : host.expression(scanner);
}

/** An integer whose value is known now. One beyond 2^53 is rounded, which leaves it out of every range. */
export function parseAbsolute(scanner: Scanner, host: InstructionHost): number {
  scanner.peek();
  const at = scanner.at;
  const value = parseInteger(scanner, host);
  if (typeof value === 'object')
    throw new SourceError(at, `expected absolute expression: the value of ${value} is not known here`);
  return Number(value);
}

const FLOAT = /^(?:0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)$/i;

/** Takes a floating-point number with any minus sign. Else it takes nothing, and gives NaN. */
export function parseFloatToken(scanner: Scanner): number {
  const bytes = scanner.bytes;
  const start = scanner.at;
  const sign = scanner.accept(MINUS) ? -1 : 1;
  const first = scanner.peek();
  const digits = scanner.at;
  scanner.at = start;
  if (!isDigit(first) && !(first === DOT && isDigit(bytes[digits + 1]))) return NaN;
  const exponent = (bytes[digits + 1] | LOWER_CASE) === 0x78 ? 0x70 : 0x65;
  let end = digits;
  let isFloat = false;
  for (; isIdentifierPart(bytes[end]); end++) {
    const marksExponent = (bytes[end] | LOWER_CASE) === exponent;
    if (marksExponent || bytes[end] === DOT) isFloat = true;
    if (marksExponent && (bytes[end + 1] === MINUS || bytes[end + 1] === 0x2b)) end++;
  }
  const match = isFloat ? FLOAT.exec(scanner.text(digits, end)) : null;
  if (match === null) return NaN;
  scanner.at = end;
  const [text, whole, fraction, power] = match;
  return (
    sign *
    (power === undefined ? Number(text) : Number(`0x0${whole}${fraction}`) * 2 ** (Number(power) - 4 * fraction.length))
  );
}
