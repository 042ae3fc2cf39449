/** Bytes from hex as people paste it: lists, C arrays and strings, and the output of dump tools. */
import {
  bytesOf,
  type Dump,
  type DumpRow,
  inOrder,
  littleEndian,
  mostPadding,
  readDump,
  readDumpRow,
  sizeOf,
} from './dump';

/** Both count from 1, the column in UTF-16 units. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** Where a group of digits, or a string, is written. */
export interface GroupPlace extends Place {
  /** How its digits are read, where they are of several bytes and have no `0x`. */
  readonly order?: 'little-endian' | 'as written';
}

/** Bytes that follow each other in memory. A faulty line, or a jump in a dump's addresses, starts a new block. */
export interface HexBlock {
  /** Of its first byte, where the text has addresses. */
  readonly address: number | undefined;
  /** At least one. */
  readonly bytes: number[];
  /** Where each byte is written. */
  readonly places: GroupPlace[];
}

export interface HexReading {
  readonly blocks: readonly HexBlock[];
  readonly faults: readonly (Place & { readonly message: string })[];
}

const EXPECTED = 'expected a byte (7e, 0x7e) or a word (7e020280)';
const KNOWN_FORMS = `${EXPECTED}, a C array or string, or the output of xxd, hexdump, od -tx4 or llvm-objdump`;
export const MOST_REPEATED_BYTES = 1 << 20;
const UNKNOWN_RADIX =
  'this is ambiguous: the addresses do not show their base, and so how often the row repeats; dump with -v';
const COMMENT = /\/\*.*?\*\/|(;|\/\/|#).*/g;
const C_DECLARATION = /^\s*(?:[\w:<>,*]+\s+)+(?:\*?\w+\s*\[\w*\]|\*\w+|(?<=\*\s+)\w+)\s*=/;
/** A string, a comment, or a run of anything else up to a separator. */
const LIST_TOKEN =
  /b?"(?:\\.|[^"\\])*"|b?'(?:\\.|[^'\\])*'|\/\*.*?(?:\*\/|$)|(?:;|\/\/|#).*|(?:[^\s,[\]{};#/]|\/(?![/*]))+/g;
const STRING_ITEM = /\\x([\da-f]{2})|\\([0-3][0-7]{2}|[0-7]{1,2})|\\(.)|./gi;
const ESCAPES: Readonly<Record<string, number>> = {
  a: 7,
  b: 8,
  t: 9,
  n: 10,
  v: 11,
  f: 12,
  r: 13,
  '"': 34,
  "'": 39,
  '\\': 92,
};
/** What tools print around the bytes. */
const HEADING =
  /^\S.*:\s+file format \S+$|^(Contents|Hex dump|Disassembly) of section .*:$|^unsigned int \w+ = \d+;$|^[\da-f]+ <.*>:$/;

/** A row of `od -An -tx8`. */
const BARE_LONG_NUMBERS = /^(?: [\da-f]{16}){2,}$/;
/** Digits with the marks of other languages and tools: `$7E020280`, `7E020280h`, `80-02-02-7e`, `\x80\x02`. */
const OTHER_MARKS = /\\x|0x|h\b|[$%\s,:_-]/gi;

export const blanked = (text: string): string => ' '.repeat(text.length);
function byteOfItem([whole, digits, octal, letter]: RegExpMatchArray): number | undefined {
  if (digits) return parseInt(digits, 16);
  if (octal) return parseInt(octal, 8);
  if (letter) return ESCAPES[letter];
  return whole < '\x7f' ? whole.charCodeAt(0) : undefined;
}

/** Of a C or Python string, which must have an escape to be taken for code. */
function bytesOfString(token: string): number[] | undefined {
  const bytes = Array.from(token.replace(/^b?.|.$/g, '').matchAll(STRING_ITEM), byteOfItem);
  return token.includes('\\') && bytes.every((byte) => byte !== undefined) ? bytes : undefined;
}

function faultOf(token: string): string {
  if (/^[\da-f]{4}$/i.test(token)) return `${EXPECTED}: four digits can be two bytes in either order`;
  return /^[A-Z]$/.test(token) ? `${EXPECTED}: this one is yet to be filled in` : KNOWN_FORMS;
}

type Group = [bytes: number[], place: GroupPlace];

function readDigits(digits: string, isNumber: boolean, place: Place): Group {
  if (digits.length === 2) return [inOrder(digits), place];
  return isNumber
    ? [littleEndian(digits), { ...place, order: 'little-endian' }]
    : [inOrder(digits), { ...place, order: 'as written' }];
}

class HexReader implements HexReading {
  readonly blocks: HexBlock[] = [];
  readonly faults: (Place & { message: string })[] = [];
  private block: HexBlock | undefined;
  private readonly dump: Dump;
  private readonly hasLongNumbers: boolean;
  /** The dump's last row, and the line of a `*` that repeats it. */
  private last: { row: DumpRow; starAt?: number } | undefined;
  private repeated: number = 0;
  /** Whether there has been a long row of digits, as `xxd -p` prints. Its short last row is no word. */
  private isUnbroken: boolean = false;

  constructor(lines: readonly string[]) {
    this.dump = readDump(lines);
    this.hasLongNumbers = lines.some((text): boolean => BARE_LONG_NUMBERS.test(text));
    lines.forEach((text, index) => this.readLine(text, index + 1));
  }

  private readLine(text: string, line: number): void {
    const { last } = this;
    const row = this.dump.rows[line - 1];
    const trimmed = text.trim();
    if (row) return this.readRow(row, line);
    if (HEADING.test(text.trimEnd())) return;
    if (last && trimmed === '*') last.starAt = line;
    else if (last && this.endsDump(last, trimmed)) this.endAt(last.row, trimmed);
    else this.readList(text, line);
  }

  /** hexdump and od end with the address after the last byte. */
  private endsDump({ row, starAt }: NonNullable<typeof this.last>, text: string): boolean {
    if (text.length !== row.address.length || !/^[\da-f]+$/i.test(text)) return false;
    const size = parseInt(text, this.radix) - parseInt(row.address, this.radix);
    return starAt !== undefined || (size > 0 && size <= sizeOf(row));
  }

  private endAt(row: DumpRow, address: string): void {
    this.repeatUpTo(address);
    const surplus = (this.nextAddress ?? 0) - parseInt(address, this.radix);
    if (surplus <= 0 || surplus > mostPadding(row) || !this.dump.areNumbers) return;
    this.block!.bytes.length = this.block!.places.length -= surplus;
  }

  private readRow(row: DumpRow, line: number): void {
    const odd = row.groups[0].digits.length === 6 ? row.groups[0].column : row.strayAt;
    if (odd !== undefined) return this.fail({ line, column: odd }, KNOWN_FORMS);
    const address = parseInt(row.address, this.radix);
    this.repeatUpTo(row.address);
    if (this.nextAddress !== address) this.startBlock(Number.isSafeInteger(address) ? address : undefined);
    for (const { digits, column } of row.groups) {
      this.add(...readDigits(digits, this.dump.areNumbers, { line, column }));
    }
    this.last = { row };
  }

  private get radix(): number {
    return this.dump.radixes[0];
  }

  private get nextAddress(): number | undefined {
    return this.block?.address === undefined ? undefined : this.block.address + this.block.bytes.length;
  }

  private repeatUpTo(address: string): void {
    const { last, nextAddress } = this;
    this.last = undefined;
    if (last?.starAt === undefined || nextAddress === undefined) return;
    const place = { line: last.starAt, column: 1 };
    const steps = this.dump.radixes.map((radix) => parseInt(address, radix) - parseInt(last.row.address, radix));
    if (new Set(steps).size > 1) return this.fail(place, UNKNOWN_RADIX);
    const count = Math.max(0, parseInt(address, this.radix) - nextAddress);
    if ((this.repeated += count) > MOST_REPEATED_BYTES) return this.fail(place, 'this repeats more than 1 MiB');
    const bytes = bytesOf(last.row, this.dump.areNumbers);
    this.add(
      Array.from({ length: count }, (_, index) => bytes[index % bytes.length]),
      place,
    );
  }

  private readList(text: string, line: number): void {
    const found: Group[] = [];
    for (const { 0: token, index } of text.replace(C_DECLARATION, blanked).matchAll(LIST_TOKEN)) {
      if (/^(?:[;#]|\/[/*])/.test(token)) continue;
      const place = { line, column: index + 1 };
      if (/^".*(?<!\\)\\x[\da-f]{3}/i.test(token)) {
        return this.fail(
          place,
          'this string is ambiguous: in C, \\x takes all the digits that follow it, and in Python two',
        );
      }
      const group = this.readToken(token, place);
      if (!group) return this.fail(place, faultOf(token));
      found.push(group);
    }
    for (const [bytes, place] of found) this.add(bytes, place);
  }

  private readToken(token: string, place: Place): Group | undefined {
    const number = /^0x([\da-f]{1,2}|[\da-f]{8}|[\da-f]{16})[ul]*$/i.exec(token)?.[1];
    if (number) return [littleEndian(number.padStart(2, '0')), place];
    const bytes = /^b?["'].*["']$/.test(token) ? bytesOfString(token) : undefined;
    if (bytes) return [bytes, place];
    if (!/^([\da-f]{2})+$/i.test(token)) return undefined;
    const { length } = token;
    this.isUnbroken ||= length > 16;
    if (!this.isUnbroken && (length === 4 || length === 6)) return undefined;
    return readDigits(token, !this.isUnbroken && (length === 8 || (length === 16 && this.hasLongNumbers)), place);
  }

  private startBlock(address: number | undefined): HexBlock {
    this.blocks.push((this.block = { address, bytes: [], places: [] }));
    return this.block;
  }

  private add(bytes: readonly number[], place: GroupPlace): void {
    const block = this.block ?? this.startBlock(undefined);
    for (const byte of bytes) {
      block.bytes.push(byte);
      block.places.push(place);
    }
  }

  private fail(place: Place, message: string): void {
    this.faults.push({ ...place, message });
    this.block = this.last = undefined;
  }
}

export function readHex(lines: readonly string[]): HexReading {
  const { blocks, faults } = new HexReader(lines);
  return { blocks, faults };
}

/** Whether a line is meant as hex, be it with a fault, and not as assembly. `followsHex` is about the line before. */
export function isHexLine(text: string, followsHex: boolean): boolean {
  if (HEADING.test(text.trimEnd()) || C_DECLARATION.test(text)) return true;
  const bare = text.replace(COMMENT, '').trim();
  if (/^[*{}\]]$/.test(bare)) return followsHex;
  if (/^[\da-f]{8,}$/i.test(bare.replace(OTHER_MARKS, '')) && /\d/.test(bare) && !/:$|^[a-f]{3,7}[\s_]/i.test(bare))
    return true;
  // A label or an assignment, unless hex follows it.
  if (/^[\w.$]+\s*[:=]/.test(bare)) return readDumpRow(text)?.hasColon ?? false;
  if (/^[[{]?\s*(\d|b?["']\\x)|^[[{]\s*[\da-f]{2}/i.test(bare)) return true;
  // A word such as `fadd` has only the letters of hex, so what follows it decides.
  const [, first, second] = /^([\da-f]{2}|[\da-f]{4,})(?![\w.$?])[\s,]*(\w*)/i.exec(bare) ?? [];
  if (first === undefined) return false;
  if (/^[a-f]{4,7}$/i.test(first)) return /^\d\w{3}|^[\da-f]{4,}$/i.test(second);
  return first.length >= 8 || /^(?:\d|[\da-f]*$)/i.test(second);
}
