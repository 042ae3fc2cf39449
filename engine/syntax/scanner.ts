/* A cursor over UTF-8 source. The text always ends in a line feed, so no loop needs a bounds check. */
import {
  APOSTROPHE,
  BACKSLASH,
  CARRIAGE_RETURN,
  DOLLAR,
  DOT,
  HASH,
  LINE_FEED,
  QUESTION,
  QUOTE,
  SEMICOLON,
  SLASH,
  SPACE,
  STAR,
  TAB,
  ZERO,
} from '../../src/syntax/characters';
import { fail } from '../base/faults';
import { checkText } from '../base/host';
import { allocate, sameBytes } from '../base/memory';

const IDENTIFIER_START: u8 = 1;
const IDENTIFIER_PART: u8 = 2;
/** A byte that may end a statement, or start something in which a comment sign means nothing. */
const DELIMITER: u8 = 4;
/** A blank, or what may start a block comment. */
const SPACING: u8 = 8;
/** A byte with which no expression goes on. */
const CLOSING: u8 = 16;
const classes = memory.data(256);
/** By the low four bits of an identifier's byte, a bit for each value of the high four. Then that bit for each value. */
const identifierBits = memory.data(32, 16);

function classify(characters: string, flags: u8): void {
  for (let index = 0; index < characters.length; index++) {
    const byte = characters.charCodeAt(index);
    store<u8>(byte, load<u8>(byte, classes) | flags, classes);
    if (!(flags & IDENTIFIER_PART)) continue;
    const bit: i32 = 1 << (byte >> 4);
    store<u8>(byte & 15, bit | load<u8>(byte & 15, identifierBits), identifierBits);
    store<u8>(16 + (byte >> 4), bit, identifierBits);
  }
}

classify('abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.', IDENTIFIER_START | IDENTIFIER_PART);
classify('0123456789$?', IDENTIFIER_PART);
classify('\n\r;/"\'', DELIMITER);
classify(' \t/', SPACING);
classify('\n\r;,:)]', CLOSING);

export class Cursor {
  static at: usize;
  /** Where the text ends. Only a block comment could run past it. */
  static limit: usize;
}

/** The name or the string that was last taken. */
export class Token {
  static start: usize;
  static end: usize;
}

export function byteAt(at: usize): i32 {
  return load<u8>(at);
}

export function isIdentifierStart(byte: i32): bool {
  return (load<u8>(byte, classes) & IDENTIFIER_START) != 0;
}

export function isIdentifierPart(byte: i32): bool {
  return (load<u8>(byte, classes) & IDENTIFIER_PART) != 0;
}

/** An underscore counts as one. */
export function isLetter(byte: i32): bool {
  return isIdentifierStart(byte) && byte != DOT;
}

/** What the name of a parameter, or one that is printed without quotation marks, is made of. */
export function isNamePart(byte: i32): bool {
  return isIdentifierPart(byte) && byte != QUESTION;
}

export function isDigit(byte: i32): bool {
  return <u32>(byte - ZERO) < 10;
}

export function isLineEnd(byte: i32): bool {
  return byte == LINE_FEED || byte == CARRIAGE_RETURN;
}

export function isBlank(byte: i32): bool {
  return byte == SPACE || byte == TAB;
}

export function lowerCase(byte: i32): i32 {
  return <u32>(byte - 0x41) < 26 ? byte | 0x20 : byte;
}

/** Whether the text at `at` starts with these characters. */
export function startsWith(at: usize, text: string): bool {
  for (let index = 0; index < text.length; index++) if (byteAt(at + index) != text.charCodeAt(index)) return false;
  return true;
}

export function spells(start: usize, end: usize, text: string): bool {
  return <i32>(end - start) == text.length && startsWith(start, text);
}

export function sameText(start: usize, end: usize, otherStart: usize, otherEnd: usize): bool {
  return end - start == otherEnd - otherStart && sameBytes(start, otherStart, end - start);
}

/** A bit for each of 16 bytes that is this one. */
// @inline
function placesOf(at: usize, byte: i32): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(<i8>byte)));
}

/** A bit for each of 16 bytes that is no part of an identifier. */
// @inline
function strangers(at: usize): i32 {
  const bytes = v128.load(at);
  const low = i8x16.swizzle(v128.load(identifierBits), v128.and(bytes, i8x16.splat(15)));
  const high = i8x16.swizzle(v128.load(identifierBits, 16), i8x16.shr_u(bytes, 4));
  return i8x16.bitmask(i8x16.eq(v128.and(low, high), i8x16.splat(0)));
}

export function identifierEnd(start: usize): usize {
  let at = start;
  let found: i32;
  while ((found = strangers(at) | (strangers(at + 16) << 16)) == 0) at += 32;
  return at + ctz(found);
}

/** Where the line that holds `start` ends. */
export function lineEnd(start: usize): usize {
  let at = start;
  let found: i32;
  while ((found = placesOf(at, LINE_FEED) | placesOf(at, CARRIAGE_RETURN)) == 0) at += 16;
  return at + ctz(found);
}

/** How many lines end between two places. A carriage return counts where it stands alone. */
export function countLines(start: usize, end: usize): i32 {
  let count = 0;
  for (let at = start; at < end; at += 16) {
    const ends = placesOf(at, LINE_FEED) | (placesOf(at, CARRIAGE_RETURN) & ~placesOf(at + 1, LINE_FEED));
    count += popcnt(ends & ((1 << (<i32>min<usize>(end - at, 16))) - 1));
  }
  return count;
}

/** Where the cursor goes if an expression can only end at `end`, which one blank may follow. Else it is 0. */
// @inline
export function closedAt(end: usize): usize {
  if (load<u8>(byteAt(end), classes) & CLOSING) return end;
  return byteAt(end) == SPACE && load<u8>(byteAt(end + 1), classes) & (CLOSING | IDENTIFIER_START) ? end + 1 : 0;
}

/** Where the block comment at `start` ends, or 0. */
function commentEnd(start: usize): usize {
  for (let at = start + 3; at < Cursor.limit; at++) if (byteAt(at) == SLASH && byteAt(at - 1) == STAR) return at + 1;
  return 0;
}

function isSpacing(byte: i32): bool {
  return (load<u8>(byte, classes) & SPACING) != 0;
}

function skipBlanks(): i32 {
  let at = Cursor.at;
  for (;;) {
    Cursor.at = at += ctz(~(placesOf(at, SPACE) | placesOf(at, TAB)));
    if (isBlank(byteAt(at))) continue;
    if (byteAt(at) != SLASH || byteAt(at + 1) != STAR) break;
    at = commentEnd(at);
    if (at == 0) fail(Cursor.at, 'unterminated comment');
  }
  return byteAt(at);
}

/** Skips blanks and block comments, and returns the next byte without taking it. */
// @inline
export function peek(): i32 {
  const at = Cursor.at;
  if (!isSpacing(byteAt(at))) return byteAt(at);
  if (byteAt(at) == SLASH || isSpacing(byteAt(at + 1))) return skipBlanks();
  return byteAt((Cursor.at = at + 1));
}

export function tokenStart(): usize {
  peek();
  return Cursor.at;
}

/** Takes the next byte if it is this one. */
export function accept(byte: i32): bool {
  if (peek() != byte) return false;
  Cursor.at++;
  return true;
}

export function expect(byte: i32, message: string): void {
  if (!accept(byte)) fail(Cursor.at, message);
}

/** Whether only a line comment or the line's end is left. Neither is taken. */
export function atEndOfStatement(): bool {
  const byte = peek();
  if (!(load<u8>(byte, classes) & DELIMITER)) return false;
  return isLineEnd(byte) || byte == SEMICOLON || (byte == SLASH && byteAt(Cursor.at + 1) == SLASH);
}

export function expectEndOfStatement(message: string = 'expected newline'): void {
  if (!atEndOfStatement()) fail(Cursor.at, message);
}

/** Where the string or character constant at `start` ends. A string that is not closed ends with its line. */
export function quotedEnd(start: usize): usize {
  let at = start + 1;
  if (byteAt(start) == APOSTROPHE) {
    if (byteAt(at) == BACKSLASH) at++;
    return !isLineEnd(byteAt(at)) && byteAt(at + 1) == APOSTROPHE ? at + 2 : start + 1;
  }
  for (; byteAt(at) != QUOTE; at++) {
    if (byteAt(at) == BACKSLASH) at++;
    if (isLineEnd(byteAt(at))) return at;
  }
  return at + 1;
}

/** Moves to the statement's line comment or line end without judging what it passes. It never fails. */
export function skipToEndOfStatement(): void {
  let at = Cursor.at;
  for (;;) {
    while ((load<u8>(byteAt(at), classes) & DELIMITER) == 0) at++;
    const byte = byteAt(at);
    if (isLineEnd(byte) || byte == SEMICOLON) break;
    if (byte != SLASH) at = quotedEnd(at);
    else if (byteAt(at + 1) == SLASH) break;
    else if (byteAt(at + 1) != STAR) at++;
    else if ((at = commentEnd(at)) == 0) at = Cursor.limit - 1;
  }
  Cursor.at = at;
}

/** Moves from the start of a statement, or from within it, to the start of the next line. */
export function skipLine(): void {
  if (byteAt(Cursor.at) != HASH) skipToEndOfStatement();
  Cursor.at = lineEnd(Cursor.at) + 1;
}

/** Takes the string that is next. The token is what stands between its quotation marks, as it is. */
export function takeString(message: string = 'expected string'): void {
  if (peek() != QUOTE) fail(Cursor.at, message);
  const start = Cursor.at;
  let at = start + 1;
  for (; byteAt(at) != QUOTE; at++) {
    if (byteAt(at) == BACKSLASH) at++;
    if (isLineEnd(byteAt(at))) fail(start, 'unterminated string constant');
  }
  Token.start = start + 1;
  Token.end = at;
  Cursor.at = at + 1;
}

/** Takes the identifier characters at the cursor. */
export function takeWord(): void {
  Token.start = Cursor.at;
  Cursor.at = Token.end = identifierEnd(Cursor.at);
}

/** Only `\"` and `\\` are escapes in a name. */
function takeQuotedName(): void {
  const start = Cursor.at;
  takeString();
  const end = Token.end;
  let escapes = false;
  let isSound = end > Token.start;
  let isAscii = true;
  for (let at = Token.start; at < end; at++) {
    if (byteAt(at) == BACKSLASH) escapes = true;
    if (byteAt(at) == 0) isSound = false;
    if (byteAt(at) > 0x7f) isAscii = false;
  }
  if (!isSound) fail(start, 'a name cannot be empty or hold a null byte');
  if (!isAscii) checkText(Token.start, end, start);
  if (!escapes) return;
  let to = allocate(end - start);
  Token.start = to;
  for (let at = start + 1; at < end; at++) {
    if (byteAt(at) == BACKSLASH && (byteAt(at + 1) == BACKSLASH || byteAt(at + 1) == QUOTE)) at++;
    store<u8>(to++, byteAt(at));
  }
  Token.end = to;
}

/** Takes `name`, `$name` or `"any name"`, if one is next. */
export function acceptName(): bool {
  const byte = peek();
  if (isIdentifierStart(byte) || (byte == DOLLAR && isIdentifierPart(byteAt(Cursor.at + 1)))) takeWord();
  else if (byte == QUOTE) takeQuotedName();
  else return false;
  return true;
}

export function expectName(message: string): void {
  if (!acceptName()) fail(Cursor.at, message);
}

/** Whether some text has a word anywhere. */
export function hasWord(start: usize, end: usize, word: usize, wordEnd: usize): bool {
  const size = wordEnd - word;
  for (let at = start; at + size <= end; at += 16) {
    // Where the word's first and last letters both are.
    let places = placesOf(at, byteAt(word)) & placesOf(at + size - 1, byteAt(wordEnd - 1));
    for (; places != 0; places &= places - 1) {
      if (at + ctz(places) + size <= end && sameBytes(at + ctz(places), word, size)) return true;
    }
  }
  return false;
}
