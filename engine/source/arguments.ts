/* The arguments of macro calls and loops. Each function leaves the argument's text as the token. */
import {
  APOSTROPHE,
  CLOSE,
  COMMA,
  DOT,
  EQUALS,
  EXCLAMATION,
  GREATER,
  LESS,
  OPEN,
  PERCENT,
  QUOTE,
} from '../../src/syntax/characters';
import { fail } from '../base/faults';
import { allocate, copyText } from '../base/memory';
import { LONGEST_DECIMAL, putDecimal } from '../base/text';
import { absolute } from '../expressions/reader';
import {
  accept,
  atEndOfStatement,
  byteAt,
  Cursor,
  identifierEnd,
  isIdentifierPart,
  isLineEnd,
  peek,
  quotedEnd,
  skipToEndOfStatement,
  takeString,
  Token,
  tokenStart,
} from '../syntax/scanner';

/** Whether `.altmacro` is on. */
export class Syntax {
  static alternate: bool;
}

/* An argument that is not just a stretch of the source is put together here. It lasts until the next statement. */
const FIRST_CAPACITY: usize = 0x400;
const SLACK: usize = 8;
let buffer: usize = 0;
let bufferEnd: usize = 0;
let start: usize = 0;
let end: usize = 0;

export function resetArguments(): void {
  Syntax.alternate = false;
  buffer = bufferEnd = 0;
}

export function forgetArguments(): void {
  end = buffer;
}

/** The arguments before this one stay in the buffer that they are in. */
function reserve(size: usize): void {
  if (end + size + SLACK <= bufferEnd) return;
  const capacity = max(FIRST_CAPACITY, 2 * (end - buffer + size + SLACK));
  buffer = allocate(capacity);
  bufferEnd = buffer + capacity;
  end = copyText(buffer, start, end - start);
  start = buffer;
}

function append(from: usize, to: usize): void {
  reserve(to - from);
  end = copyText(end, from, to - from);
}

function found(from: usize, to: usize): bool {
  Token.start = from;
  Token.end = to;
  return to > from;
}

/** How many bytes of operator are at the cursor. Like llvm-mc, this counts a lone `.` as one, but not `%`. */
function operatorLength(): usize {
  const byte = byteAt(Cursor.at);
  const next = byteAt(Cursor.at + 1);
  if (byte == DOT) return isIdentifierPart(next) ? 0 : 1;
  if (byte == EQUALS || byte == EXCLAMATION || byte == LESS || byte == GREATER) return next == EQUALS ? 2 : 1;
  const others = '+-~/*|^&';
  for (let index = 0; index < others.length; index++) if (byte == others.charCodeAt(index)) return 1;
  return 0;
}

/**
 * Takes one argument, and returns whether there was one. A comma ends it, and so does a blank, unless that is within
 * parentheses or beside an operator. A string loses its quotation marks.
 */
export function takeArgument(): bool {
  const first = tokenStart();
  const wordEnd = identifierEnd(first);
  if (byteAt(wordEnd) == COMMA || isLineEnd(byteAt(wordEnd))) return found(first, (Cursor.at = wordEnd));
  let depth = 0;
  let joined = true;
  let taken = first;
  start = end;
  while (!atEndOfStatement()) {
    const at = Cursor.at;
    const byte = byteAt(at);
    const operator = operatorLength();
    const spaced = at > taken;
    if (depth > 0) append(taken, at);
    else if (byte == COMMA || (spaced && !joined && operator == 0)) break;
    if (byte == EQUALS && operator == 1 && (depth > 0 || !spaced)) {
      fail(at, 'unexpected token in macro instantiation: an argument with = needs quotation marks');
    }
    joined = operator > 0;
    if (byte == QUOTE) {
      takeString();
      append(Token.start, Token.end);
    } else {
      if (byte == OPEN) depth++;
      else if (byte == CLOSE && depth > 0) depth--;
      Cursor.at = byte == APOSTROPHE ? quotedEnd(at) : max(identifierEnd(at), at + max<usize>(operator, 1));
      append(at, Cursor.at);
    }
    taken = Cursor.at;
  }
  if (depth > 0) fail(Cursor.at, 'unbalanced parentheses in macro argument');
  found(start, end);
  return taken > first;
}

/** Takes `<text>`, in which `!` makes the next character plain, if the closing `>` is on the line. */
function acceptAngled(): bool {
  let at = Cursor.at + 1;
  start = end;
  for (; byteAt(at) != GREATER; at++) {
    if (byteAt(at) == EXCLAMATION) at++;
    if (isLineEnd(byteAt(at))) {
      end = start;
      return false;
    }
    append(at, at + 1);
  }
  Cursor.at = at + 1;
  found(start, end);
  return true;
}

/** Takes an argument in any of the forms that a call can have. `isRest` takes all the rest, as `:vararg` does. */
export function takeCallArgument(isRest: bool): bool {
  if (Syntax.alternate) {
    if (accept(PERCENT)) {
      const value = absolute();
      start = end;
      reserve(LONGEST_DECIMAL);
      end = putDecimal(end, value);
      return found(start, end);
    }
    if (peek() == LESS && acceptAngled()) return true;
  }
  if (!isRest) return takeArgument();
  const first = tokenStart();
  skipToEndOfStatement();
  return found(first, Cursor.at);
}
