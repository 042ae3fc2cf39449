import {
  APOSTROPHE,
  BACKSLASH,
  CARRIAGE_RETURN,
  HASH,
  isLineEnd,
  LINE_FEED,
  QUOTE,
  SEMICOLON,
  SLASH,
  SPACE,
  STAR,
  TAB,
} from './characters';
import { SourceError } from './source-error';

const IDENTIFIER_START = 1;
const IDENTIFIER_PART = 2;
/** A byte that may end a statement, or start something in which a comment sign means nothing. */
const DELIMITER = 4;
const CHARACTER_CLASS = new Uint8Array(256);
for (const letter of 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.') {
  CHARACTER_CLASS[letter.charCodeAt(0)] = IDENTIFIER_START | IDENTIFIER_PART;
}
for (const other of '0123456789$?') CHARACTER_CLASS[other.charCodeAt(0)] = IDENTIFIER_PART;
for (const delimiter of '\n\r;/"\'') CHARACTER_CLASS[delimiter.charCodeAt(0)] = DELIMITER;

export const isIdentifierStart = (byte: number): boolean => (CHARACTER_CLASS[byte] & IDENTIFIER_START) !== 0;
export const isIdentifierPart = (byte: number): boolean => (CHARACTER_CLASS[byte] & IDENTIFIER_PART) !== 0;
export const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const textOf = (bytes: Uint8Array, start: number, end: number): string =>
  decoder.decode(bytes.subarray(start, end));

/** Where the line that holds `at` ends. */
export function lineEnd(bytes: Uint8Array, at: number): number {
  let byte = bytes[at];
  while (byte > CARRIAGE_RETURN || !isLineEnd(byte)) byte = bytes[++at];
  return at;
}

/** A cursor over UTF-8 source. The text always ends in a line feed, so no loop needs a bounds check. */
export class Scanner {
  /** Where the text ends, if that is before the end of `bytes`. Only a block comment could run past it. */
  limit: number = 2 ** 30 - 1;

  constructor(
    public bytes: Uint8Array,
    public at: number = 0,
  ) {}

  /** Skips blanks and block comments, and returns the next byte without taking it. */
  peek(): number {
    const bytes = this.bytes;
    let at = this.at;
    let byte = bytes[at];
    while (byte === 0x20 || byte === 0x09) byte = bytes[++at];
    this.at = at;
    return byte === 0x2f && bytes[at + 1] === 0x2a ? this.peekPastComment() : byte;
  }

  private peekPastComment(): number {
    const bytes = this.bytes;
    do {
      let at = this.commentEnd(this.at);
      if (at < 0) throw new SourceError(this.at, 'unterminated comment');
      while (bytes[at] === SPACE || bytes[at] === TAB) at++;
      this.at = at;
    } while (bytes[this.at] === SLASH && bytes[this.at + 1] === STAR);
    return bytes[this.at];
  }

  /** Where the block comment at `start` ends, or -1. */
  private commentEnd(start: number): number {
    const bytes = this.bytes;
    const limit = Math.min(this.limit, bytes.length);
    let at = start + 3;
    while (at < limit && !(bytes[at] === SLASH && bytes[at - 1] === STAR)) at++;
    return at < limit ? at + 1 : -1;
  }

  /** The offset of the next token. */
  tokenStart(): number {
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
    const byte = this.peek();
    return byte === 0x0a || byte === 0x0d || byte === 0x3b || (byte === 0x2f && this.bytes[this.at + 1] === 0x2f);
  }

  expectEndOfStatement(message: string = 'expected newline'): void {
    if (!this.atEndOfStatement()) throw new SourceError(this.at, message);
  }

  /** Moves to the statement's line comment or line end without judging what it passes. It never throws. */
  skipToEndOfStatement(): void {
    const bytes = this.bytes;
    let at = this.at;
    for (;;) {
      while ((CHARACTER_CLASS[bytes[at]] & DELIMITER) === 0) at++;
      const byte = bytes[at];
      if (byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === SEMICOLON) break;
      if (byte !== SLASH) at = this.quotedEnd(at);
      else if (bytes[at + 1] === SLASH) break;
      else if (bytes[at + 1] !== STAR) at++;
      else if ((at = this.commentEnd(at)) < 0) at = Math.min(this.limit, bytes.length) - 1;
    }
    this.at = at;
  }

  /** Moves from the start of a statement, or from within it, to the start of the next line. */
  skipLine(): void {
    if (this.bytes[this.at] !== HASH) this.skipToEndOfStatement();
    this.at = lineEnd(this.bytes, this.at) + 1;
  }

  /** Where the string or character constant at `start` ends. A string that is not closed ends with its line. */
  quotedEnd(start: number): number {
    const bytes = this.bytes;
    let at = start + 1;
    if (bytes[start] === APOSTROPHE) {
      if (bytes[at] === BACKSLASH) at++;
      return !isLineEnd(bytes[at]) && bytes[at + 1] === APOSTROPHE ? at + 2 : start + 1;
    }
    for (; bytes[at] !== QUOTE; at++) {
      if (bytes[at] === BACKSLASH) at++;
      if (isLineEnd(bytes[at])) return at;
    }
    return at + 1;
  }

  /** Where the run of identifier characters from `start` ends. */
  identifierEnd(start: number): number {
    const bytes = this.bytes;
    let at = start;
    while (isIdentifierPart(bytes[at])) at++;
    return at;
  }

  /** Takes an identifier, if one is next. It makes a string: hot paths use a `NameTable`. */
  identifier(): string | undefined {
    if (!isIdentifierStart(this.peek())) return undefined;
    const start = this.at;
    this.at = this.identifierEnd(start);
    return this.text(start, this.at);
  }

  text(start: number, end: number): string {
    return textOf(this.bytes, start, end);
  }
}
