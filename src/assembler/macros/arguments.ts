import {
  APOSTROPHE,
  CLOSE,
  COMMA,
  DOT,
  EQUALS,
  EXCLAMATION,
  GREATER,
  isLineEnd,
  LESS,
  OPEN,
  PERCENT,
  QUOTE,
} from '../../syntax/characters';
import { scanRawString } from '../../syntax/literals';
import { isIdentifierPart, type Scanner } from '../../syntax/scanner';
import { SourceError } from '../../syntax/source-error';
import type { Assembler } from '../assembler';

const IS_OPERATOR = new Uint8Array(256);
for (const operator of '+-~/*|^&!<>=') IS_OPERATOR[operator.charCodeAt(0)] = 1;

/** The text of some macro arguments, one after the other. Argument `n` is `text[starts[n]..ends[n]]`. */
export class Arguments {
  text: Uint8Array = new Uint8Array(64);
  size: number = 0;
  readonly starts: number[] = [];
  readonly ends: number[] = [];

  append(bytes: Uint8Array, start: number, end: number): void {
    if (this.size + end - start > this.text.length) {
      const text = new Uint8Array(2 * (this.size + end - start));
      text.set(this.text);
      this.text = text;
    }
    const { text } = this;
    let to = this.size;
    for (let at = start; at < end; at++) text[to++] = bytes[at];
    this.size = to;
  }

  /** Makes what has been appended since `start` an argument. */
  assign(index: number, start: number): void {
    this.starts[index] = start;
    this.ends[index] = this.size;
  }
}

/** How many bytes of operator are at the cursor. Like llvm-mc, this counts a lone `.` as one, but not `%`. */
function operatorLength({ bytes, at }: Scanner): number {
  const byte = bytes[at];
  if (byte === DOT) return isIdentifierPart(bytes[at + 1]) ? 0 : 1;
  if (IS_OPERATOR[byte] === 0) return 0;
  const compares = byte === EQUALS || byte === EXCLAMATION || byte === LESS || byte === GREATER;
  return compares && bytes[at + 1] === EQUALS ? 2 : 1;
}

/**
 * Appends one argument, and returns whether there was one. A comma ends it, and so does a blank, unless that is within
 * parentheses or beside an operator. A string loses its quotation marks.
 */
export function scanArgument(scanner: Scanner, into: Arguments): boolean {
  const { bytes } = scanner;
  const first = scanner.tokenStart();
  const wordEnd = scanner.identifierEnd(first);
  if (bytes[wordEnd] === COMMA || isLineEnd(bytes[wordEnd])) {
    into.append(bytes, first, (scanner.at = wordEnd));
    return wordEnd > first;
  }

  let depth = 0;
  let joined = true;
  let end = first;
  while (!scanner.atEndOfStatement()) {
    const start = scanner.at;
    const byte = bytes[start];
    const operator = operatorLength(scanner);
    const spaced = start > end;
    if (depth > 0) into.append(bytes, end, start);
    else if (byte === COMMA || (spaced && !joined && operator === 0)) break;
    if (byte === EQUALS && operator === 1 && (depth > 0 || !spaced)) {
      throw new SourceError(start, 'unexpected token in macro instantiation: an argument with = needs quotation marks');
    }
    joined = operator > 0;

    if (byte === QUOTE) {
      const content = scanRawString(scanner);
      into.append(content, 0, content.length);
    } else {
      if (byte === OPEN) depth++;
      else if (byte === CLOSE && depth > 0) depth--;
      scanner.at =
        byte === APOSTROPHE
          ? scanner.quotedEnd(start)
          : Math.max(scanner.identifierEnd(start), start + (operator || 1));
      into.append(bytes, start, scanner.at);
    }
    end = scanner.at;
  }
  if (depth > 0) throw new SourceError(scanner.at, 'unbalanced parentheses in macro argument');
  return end > first;
}

/** Appends all the rest of the statement, as a `:vararg` parameter takes it. */
function scanRest(scanner: Scanner, into: Arguments): boolean {
  const start = scanner.tokenStart();
  scanner.skipToEndOfStatement();
  into.append(scanner.bytes, start, scanner.at);
  return scanner.at > start;
}

/** Appends the text of `<text>`, in which `!` makes the next character plain, if the closing `>` is on the line. */
function scanAngled(scanner: Scanner, into: Arguments): boolean {
  const { bytes } = scanner;
  const size = into.size;
  let at = scanner.at + 1;
  for (; bytes[at] !== GREATER; at++) {
    if (bytes[at] === EXCLAMATION) at++;
    if (isLineEnd(bytes[at])) {
      into.size = size;
      return false;
    }
    into.append(bytes, at, at + 1);
  }
  scanner.at = at + 1;
  return true;
}

const encoder = new TextEncoder();
/** Room for a 64-bit number with its sign. */
const digits = new Uint8Array(20);

/** Appends one argument in any of the forms that a call can have. */
export function scanCallArgument(assembler: Assembler, into: Arguments, rest: boolean): boolean {
  const { scanner } = assembler;
  if (assembler.macros.alternate) {
    if (scanner.accept(PERCENT)) {
      into.append(digits, 0, encoder.encodeInto(String(assembler.absolute()), digits).written);
      return true;
    }
    if (scanner.peek() === LESS && scanAngled(scanner, into)) return true;
  }
  return rest ? scanRest(scanner, into) : scanArgument(scanner, into);
}
