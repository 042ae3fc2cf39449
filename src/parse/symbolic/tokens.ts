/** The pieces that symbolic operands are made of. None of them makes a string unless it fails. */
import type { Field, Layout, Names } from '../../core/symbolic/tables';
import { SourceError } from '../../engine/source-error';
import { isIdentifierStart, type Scanner } from '../../syntax/scanner';

/** Reads the expression that is next. One that is not constant is an object. */
export interface Expressions {
  expression(): number | bigint | object;
}

function spells(bytes: Uint8Array, start: number, end: number, word: string): boolean {
  if (end - start !== word.length) return false;
  for (let index = word.length - 1; index >= 0; index--) {
    if (bytes[start + index] !== word.charCodeAt(index)) return false;
  }
  return true;
}

/** Takes the next identifier if it is one of `words`, and returns that word. */
export function acceptOneOf(scanner: Scanner, words: readonly string[]): string | undefined {
  const start = scanner.tokenStart();
  const end = scanner.identifierEnd(start);
  for (const word of words) {
    if (spells(scanner.bytes, start, end, word)) {
      scanner.at = end;
      return word;
    }
  }
  return undefined;
}

/** Takes `word` and the punctuation after it, or nothing. */
export function acceptWordAnd(scanner: Scanner, word: string, punctuation: number): boolean {
  const start = scanner.tokenStart();
  const end = scanner.identifierEnd(start);
  if (!spells(scanner.bytes, start, end, word)) return false;
  scanner.at = end;
  if (scanner.accept(punctuation)) return true;
  scanner.at = start;
  return false;
}

/** Takes an identifier, and returns where it ends. */
export function skipIdentifier(scanner: Scanner, message: string): number {
  if (!isIdentifierStart(scanner.peek())) throw new SourceError(scanner.at, message);
  return (scanner.at = scanner.identifierEnd(scanner.at));
}

export function fieldSpelt(fields: readonly Field[], scanner: Scanner, start: number, end: number): Field | undefined {
  for (const field of fields) if (spells(scanner.bytes, start, end, field.spelling)) return field;
  return undefined;
}

export const spellings = (layout: Layout): string => layout.fields.map((field) => field.spelling).join(', ');

export const rangeOf = (field: Field): string => `the range is ${field.minimum} to ${field.maximum}`;

export const choicesOf = (names: Names): string => `this processor has ${names.list.join(', ')}`;

/** An expression whose value is known now. One too large for a `number` is only roughly right, and fits no field. */
export function absolute(scanner: Scanner, host: Expressions, alternative?: string): number {
  const at = scanner.tokenStart();
  const value = host.expression();
  if (typeof value !== 'object') return Number(value);
  throw new SourceError(
    at,
    alternative ? `expected ${alternative} or an absolute expression` : 'expected absolute expression',
  );
}

/** An operand written as one number, from `minimum` up to `maximum`. A negative one is its two's complement. */
export function rawBits(
  scanner: Scanner,
  host: Expressions,
  minimum: number,
  maximum: number,
  message: string,
  alternative?: string,
): number {
  const at = scanner.tokenStart();
  const value = absolute(scanner, host, alternative);
  if (value < minimum || value > maximum)
    throw new SourceError(at, `${message}; the range is ${minimum} to ${maximum}`);
  return value & 0xffff;
}

export const unsigned16 = (scanner: Scanner, host: Expressions, alternative: string): number =>
  rawBits(scanner, host, 0, 0xffff, 'invalid immediate: only 16-bit values are legal', alternative);
