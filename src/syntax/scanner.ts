/* The engine's cursor, for the directives and operands that JavaScript reads. An offset is an address in its memory. */

import { isUtf8, utf8Decoder } from '../core/utf8';
import type { Engine } from '../engine/engine';
import type { Address, Exports } from '../engine/exports';
import { SourceError } from '../engine/source-error';
import { CARRIAGE_RETURN, DOT, LINE_FEED, QUOTE } from './characters';

export const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;
export const isLineEnd = (byte: number): boolean => byte === LINE_FEED || byte === CARRIAGE_RETURN;
export const isIdentifierStart = (byte: number): boolean =>
  ((byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a) || byte === 0x5f || byte === DOT;

export const textOf = (bytes: Uint8Array, start: number, end: number): string =>
  utf8Decoder().decode(bytes.subarray(start, end));

export const notUtf8 = (what: string): string =>
  `this ${what} is not UTF-8, so its bytes cannot be kept: save the file as UTF-8, or keep to ASCII`;

/** For text that goes into an object, where U+FFFD in place of a byte would make different names the same. */
export function exactText(bytes: Uint8Array, at: Address, what: string): string {
  const text = utf8Decoder().decode(bytes);
  if (text.includes('\ufffd') && !isUtf8(bytes)) throw new SourceError(at, notUtf8(what));
  return text;
}

/** Where the line that holds `at` ends. */
export function lineEnd(bytes: Uint8Array, at: number): number {
  while (!isLineEnd(bytes[at])) at++;
  return at;
}

export class Scanner {
  private readonly exports: Exports;

  constructor(private readonly engine: Engine) {
    this.exports = engine.exports;
  }

  /** It lasts only until a name or an expression is taken. */
  get bytes(): Uint8Array {
    return this.engine.bytes;
  }

  get at(): Address {
    return this.exports.cursor();
  }

  set at(at: Address) {
    this.exports.moveTo(at);
  }

  /** Skips blanks and block comments, and returns the next byte without taking it. */
  peek(): number {
    return this.exports.peek();
  }

  /** The offset of the next token. */
  tokenStart(): Address {
    this.peek();
    return this.at;
  }

  /** Takes the next byte if it is this one. */
  accept(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  expect(byte: number, message: string): void {
    if (!this.accept(byte)) throw new SourceError(this.at, message);
  }

  /** Whether only a line comment or the line's end is left. Neither is taken. */
  atEndOfStatement(): boolean {
    return this.exports.atEndOfStatement() === 1;
  }

  expectEndOfStatement(message: string = 'expected newline'): void {
    if (!this.atEndOfStatement()) throw new SourceError(this.at, message);
  }

  /** Moves to the statement's line comment or line end without judging what it passes. It never throws. */
  skipToEndOfStatement(): void {
    this.exports.skipToEndOfStatement();
  }

  /** Where the string or character constant at `start` ends. A string that is not closed ends with its line. */
  quotedEnd(start: Address): Address {
    return this.exports.quotedEnd(start);
  }

  /** Where the run of identifier characters from `start` ends. */
  identifierEnd(start: Address): Address {
    return this.exports.identifierEnd(start);
  }

  /** Takes an identifier, if one is next. */
  identifier(): string | undefined {
    if (!isIdentifierStart(this.peek())) return undefined;
    const start = this.at;
    return this.text(start, (this.at = this.identifierEnd(start)));
  }

  /** Takes `name`, `$name` or `"any name"`, and returns the engine's record of it. */
  name(message: string = 'expected identifier'): Address {
    if (!this.exports.acceptName()) throw new SourceError(this.at, message);
    return this.exports.nameOfToken();
  }

  nameText(message?: string): string {
    return this.engine.nameAt(this.name(message));
  }

  /** Takes the string that is next, and returns what stands between its quotation marks as it is. */
  rawString(message: string = 'expected string'): Uint8Array {
    if (this.peek() !== QUOTE) throw new SourceError(this.at, message);
    this.exports.takeString();
    return this.bytes.slice(this.exports.tokenStart(), this.exports.tokenEnd());
  }

  /** Whether the number at the cursor has a point or an exponent. */
  atFloat(): boolean {
    return this.exports.atFloat() === 1;
  }

  /** Takes the integer at the cursor, whatever its size. */
  unboundedInteger(): bigint {
    const start = this.at;
    this.exports.takeAnyInteger();
    return BigInt(
      this.text(start, this.at)
        .replace(/u?l*$/i, '')
        .replace(/^0(?=\d)/, '0o'),
    );
  }

  text(start: Address, end: Address): string {
    return this.engine.text(start, end);
  }
}
