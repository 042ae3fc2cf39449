import { BACKSLASH, DOLLAR, QUOTE } from './characters';
import { scanRawString } from './literals';
import { hashStep, type NameTable } from './name-table';
import { isIdentifierPart, isIdentifierStart, type Scanner, textOf } from './scanner';
import { SourceError } from './source-error';

/** The name of a symbol, macro or directive, as a stretch of bytes. One object is used for name after name. */
export class Name {
  bytes: Uint8Array = new Uint8Array(0);
  start: number = 0;
  end: number = 0;
  hash: number = 0;

  /** Takes `name`, `$name` or `"any name"`, if one is next. */
  accept(scanner: Scanner): boolean {
    const byte = scanner.peek();
    if (byte === QUOTE) this.takeQuoted(scanner);
    else if (isIdentifierStart(byte) || (byte === DOLLAR && isIdentifierPart(scanner.bytes[scanner.at + 1]))) {
      this.takePlain(scanner);
    } else return false;
    return true;
  }

  expect(scanner: Scanner, message: string = 'expected identifier'): this {
    if (!this.accept(scanner)) throw new SourceError(scanner.at, message);
    return this;
  }

  /** Takes the identifier characters at the cursor. */
  takePlain(scanner: Scanner): void {
    const bytes = scanner.bytes;
    let at = scanner.at;
    let hash = 0;
    this.bytes = bytes;
    this.start = at;
    for (let byte = bytes[at]; isIdentifierPart(byte); byte = bytes[++at]) hash = hashStep(hash, byte);
    this.hash = hash;
    this.end = scanner.at = at;
  }

  /** Only `\"` and `\\` are escapes in a name. */
  private takeQuoted(scanner: Scanner): void {
    const start = scanner.at;
    const raw = scanRawString(scanner);
    if (raw.length === 0 || raw.includes(0)) throw new SourceError(start, 'a name cannot be empty or hold a null byte');
    const bytes = new Uint8Array(raw.length);
    let size = 0;
    for (let at = 0; at < raw.length; at++) {
      if (raw[at] === BACKSLASH && (raw[at + 1] === BACKSLASH || raw[at + 1] === QUOTE)) at++;
      bytes[size++] = raw[at];
    }
    this.set(bytes.subarray(0, size));
  }

  set(bytes: Uint8Array): this {
    this.bytes = bytes;
    this.start = 0;
    this.end = bytes.length;
    this.hash = bytes.reduce(hashStep, 0);
    return this;
  }

  lookUp<T>(table: NameTable<T>): T | undefined {
    return table.getHashed(this.hash, this.bytes, this.start, this.end);
  }

  enter<T>(table: NameTable<T>, value: T): void {
    table.setBytes(this.bytes, this.start, this.end, value);
  }

  toString(): string {
    return textOf(this.bytes, this.start, this.end);
  }
}

/** A name as source text has it. */
export const quoteName = (name: string): string =>
  /^(?:[A-Za-z_]|\$[\w.$]|\.[A-Za-z_.$])[\w.$]*$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`;
