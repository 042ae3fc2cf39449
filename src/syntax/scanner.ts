import { SourceError } from './source-error';

const IDENTIFIER_START = 1;
const IDENTIFIER_PART = 2;
const CHARACTER_CLASS = new Uint8Array(256);
for (let byte = 0; byte < 128; byte++) {
  const character = String.fromCharCode(byte);
  if (/[A-Za-z_.]/.test(character)) CHARACTER_CLASS[byte] |= IDENTIFIER_START;
  if (/[\w.$?]/.test(character)) CHARACTER_CLASS[byte] |= IDENTIFIER_PART;
}

export const isIdentifierStart = (byte: number): boolean => (CHARACTER_CLASS[byte] & IDENTIFIER_START) !== 0;
export const isIdentifierPart = (byte: number): boolean => (CHARACTER_CLASS[byte] & IDENTIFIER_PART) !== 0;
export const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;

const decoder = new TextDecoder();

/** A cursor over UTF-8 source. The text always ends in a line feed, so no loop needs a bounds check. */
export class Scanner {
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
      let at = this.at + 3;
      while (at < bytes.length && !(bytes[at] === 0x2f && bytes[at - 1] === 0x2a)) at++;
      if (at >= bytes.length) throw new SourceError(this.at, 'unterminated comment');
      do at++;
      while (bytes[at] === 0x20 || bytes[at] === 0x09);
      this.at = at;
    } while (bytes[this.at] === 0x2f && bytes[this.at + 1] === 0x2a);
    return bytes[this.at];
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
    return decoder.decode(this.bytes.subarray(start, end));
  }
}
