/** Bytes from hex as people paste it: lists, C arrays and strings, and the output of dump tools. The playground reads with it too. */

/** Both count from 1, the column in UTF-16 units. */
export interface Place {
  readonly line: number;
  readonly column: number;
}

/** Bytes that follow each other in memory. A faulty line, or a jump in a dump's addresses, starts a new block. */
export interface HexBlock {
  /** Of its first byte, where the text has addresses. */
  readonly address: number | undefined;
  /** At least one. */
  readonly bytes: number[];
  /** Where each byte is written. */
  readonly places: Place[];
}

export interface HexReading {
  readonly blocks: readonly HexBlock[];
  readonly faults: readonly (Place & { readonly message: string })[];
}

interface Group {
  readonly digits: string;
  readonly column: number;
}

/** A line that may be of a dump: an address, groups of digits, and perhaps the same bytes as characters. */
interface DumpRow {
  readonly address: string;
  readonly hasColon: boolean;
  readonly groups: readonly Group[];
  readonly characters: string;
  /** Whether this line alone shows that its first number is an address. */
  readonly isCertain: boolean;
  /** The column of something that is neither digits nor their characters. */
  readonly strayAt: number | undefined;
}

const EXPECTED = 'expected a byte (7e, 0x7e) or a word (7e020280)';
const MOST_REPEATED_BYTES = 1 << 20;
const COMMENT = /\/\*.*?\*\/|(;|\/\/|#).*/g;
const ADDRESS = /^\s*(?:0x)?([\da-f]{1,16})(?:\s*<.*?>(?=:))?(:)?(?=\s)/i;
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

const blanked = (text: string): string => ' '.repeat(text.length);
const inOrder = (digits: string): number[] => digits.match(/../g)!.map((pair) => parseInt(pair, 16));
const littleEndian = (digits: string): number[] => inOrder(digits).reverse();
const sizeOf = ({ groups }: DumpRow): number => groups.reduce((size, { digits }) => size + digits.length / 2, 0);

const bytesOf = ({ groups }: DumpRow, areNumbers: boolean): number[] =>
  groups.flatMap(({ digits }) => (areNumbers ? littleEndian : inOrder)(digits));

const asCharacters = (bytes: readonly number[]): string =>
  bytes.map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '.')).join('');

/** Whether the row has characters, and they are its bytes when these are read in this way. */
const spells = (row: DumpRow, areNumbers: boolean): boolean =>
  row.characters !== '' && asCharacters(bytesOf(row, areNumbers)).trim() === row.characters;

/** Of a C or Python string, which must have an escape to be taken for code. */
function bytesOfString(token: string): number[] | undefined {
  const items = [...token.replace(/^b?.|.$/g, '').matchAll(STRING_ITEM)];
  const bytes = items.map(([whole, digits, octal, letter]) =>
    digits
      ? parseInt(digits, 16)
      : octal
        ? parseInt(octal, 8)
        : letter
          ? ESCAPES[letter]
          : whole < '\x7f'
            ? whole.charCodeAt(0)
            : undefined,
  );
  return token.includes('\\') && bytes.every((byte) => byte !== undefined) ? bytes : undefined;
}

function faultOf(token: string): string {
  if (/^[\da-f]{4}$/i.test(token)) return `${EXPECTED}: four digits can be two bytes in either order`;
  return /^[A-Z]$/.test(token) ? `${EXPECTED}: this one is yet to be filled in` : EXPECTED;
}

function readGroups(text: string, start: number): { groups: Group[]; end: number } {
  const groups: Group[] = [];
  const next = /(\s+)(0x)?([\da-f]{16}|(?:[\da-f]{2}){1,4})(?=\s|$)/iy;
  let end = (next.lastIndex = start);
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const [, gap, , digits] = match;
    const width = groups[0]?.digits.length ?? digits.length;
    // Dumps of single bytes have a wider gap in the middle. Any other comes before the characters.
    const isMiddle = width === 2 && groups.length % 4 === 0 && gap.length === 2;
    if (digits.length > width || (groups.length > 0 && gap.length > 1 && !isMiddle)) break;
    groups.push({ digits, column: end + gap.length + 1 });
    end = next.lastIndex;
  }
  return { groups, end };
}

function readDumpRow(text: string): DumpRow | undefined {
  const head = ADDRESS.exec(text);
  if (!head) return undefined;
  const [{ length: start }, address, colon] = head;
  const { groups, end } = readGroups(text, start);
  if (groups.length === 0 || (!colon && address.length < 4)) return undefined;
  const rest = text.slice(end).trim();
  const row = { address, hasColon: colon !== undefined, groups, characters: '', isCertain: true, strayAt: undefined };
  const framed = /^\|(.*)\|$|^>(.*)<$/.exec(rest);
  const isRemark = /^(;|\/\/|#|<\S+>$|$)/.test(rest) && rest.length !== sizeOf(row);
  const isApart = /^\s\s/.test(text.slice(end)) && rest.length <= sizeOf(row);
  const hasCharacters = !isRemark && (framed !== null || isApart || rest.length === sizeOf(row));
  const width = groups[0].digits.length;
  const characters = hasCharacters ? (framed?.[1] ?? framed?.[2] ?? rest).trim() : '';
  // Eight digits may as well be a word. Hardly any word of code is as small as an address usually is.
  const isUnlikeData =
    address.length === 8
      ? width < 8 && (address.startsWith('00') || /^\s\s/.test(text.slice(start)))
      : address.length !== width;
  const strayAt = isRemark || hasCharacters ? undefined : text.indexOf(rest, end) + 1;
  const isCertain = row.hasColon || isUnlikeData || [true, false].some((each) => spells({ ...row, characters }, each));
  return { ...row, characters, isCertain, strayAt };
}

/** Whether `next` has the address at which `row` ends. */
const leadsTo = (row: DumpRow | undefined, next: string | undefined, radix: number): boolean =>
  row !== undefined && next !== undefined && parseInt(next, radix) - parseInt(row.address, radix) === sizeOf(row);

/** Whether a dump's groups are little-endian numbers, or bytes in their order. Its characters tell, or else its look. */
function hasNumbers(rows: readonly DumpRow[]): boolean {
  const telling = rows.find((row) => spells(row, true) !== spells(row, false));
  if (telling) return spells(telling, true);
  const [{ hasColon, groups, characters }] = rows;
  // xxd has colons, and numbers only with -e. objdump -s and readelf -x have characters. hexdump and od have neither.
  return hasColon ? groups[0].digits.length > 4 || !characters : !characters;
}

class HexReader implements HexReading {
  readonly blocks: HexBlock[] = [];
  readonly faults: (Place & { message: string })[] = [];
  private block: HexBlock | undefined;
  private readonly rows: readonly (DumpRow | undefined)[];
  private readonly radix: number;
  private readonly areNumbers: boolean;
  /** The dump's last row, and the line of a `*` that repeats it. */
  private last: { row: DumpRow; starAt?: number } | undefined;
  private repeated: number = 0;
  /** Whether there has been a long row of digits, as `xxd -p` prints. Its short last row is no word. */
  private isUnbroken: boolean = false;

  constructor(lines: readonly string[]) {
    const candidates = lines.map(readDumpRow);
    const continues = (index: number, radix: number): boolean =>
      leadsTo(candidates[index], /^\s*(?:0x)?([\da-f]+)/i.exec(lines[index + 1] ?? '')?.[1], radix);
    this.rows = candidates.map((row, index) =>
      row?.isCertain || continues(index, 16) || continues(index - 1, 16) ? row : undefined,
    );
    const dump = this.rows.filter((row) => row !== undefined);
    // od counts in octal.
    this.radix = this.rows.some((row, index) => row && continues(index, 8) && !continues(index, 16)) ? 8 : 16;
    this.areNumbers = dump.length > 0 && hasNumbers(dump);
    lines.forEach((text, index) => this.readLine(text, index + 1));
  }

  private readLine(text: string, line: number): void {
    const { last } = this;
    const row = this.rows[line - 1];
    const trimmed = text.trim();
    if (row) return this.readRow(row, line);
    if (HEADING.test(text)) return;
    if (last && trimmed === '*') last.starAt = line;
    else if (last && this.endsDump(last, trimmed)) this.repeatUpTo(parseInt(trimmed, this.radix));
    else this.readList(text, line);
  }

  /** hexdump and od end with the address after the last byte. */
  private endsDump({ row, starAt }: NonNullable<typeof this.last>, text: string): boolean {
    if (text.length !== row.address.length || !/^[\da-f]+$/i.test(text)) return false;
    const size = parseInt(text, this.radix) - parseInt(row.address, this.radix);
    return starAt !== undefined || (size > 0 && size <= sizeOf(row));
  }

  private readRow(row: DumpRow, line: number): void {
    const odd = row.groups[0].digits.length === 6 ? row.groups[0].column : row.strayAt;
    if (odd !== undefined) return this.fail({ line, column: odd }, EXPECTED);
    const address = parseInt(row.address, this.radix);
    this.repeatUpTo(address);
    if (this.nextAddress !== address) this.startBlock(Number.isSafeInteger(address) ? address : undefined);
    for (const { digits, column } of row.groups) {
      this.add((this.areNumbers ? littleEndian : inOrder)(digits), { line, column });
    }
    this.last = { row };
  }

  private get nextAddress(): number | undefined {
    return this.block?.address === undefined ? undefined : this.block.address + this.block.bytes.length;
  }

  private repeatUpTo(address: number): void {
    const { last, nextAddress } = this;
    this.last = undefined;
    if (last?.starAt === undefined || nextAddress === undefined) return;
    const place = { line: last.starAt, column: 1 };
    const count = Math.max(0, address - nextAddress);
    if ((this.repeated += count) > MOST_REPEATED_BYTES) return this.fail(place, 'this repeats more than 1 MiB');
    const bytes = bytesOf(last.row, this.areNumbers);
    this.add(
      Array.from({ length: count }, (_, index) => bytes[index % bytes.length]),
      place,
    );
  }

  private readList(text: string, line: number): void {
    const found: [number[], Place][] = [];
    for (const { 0: token, index } of text.replace(C_DECLARATION, blanked).matchAll(LIST_TOKEN)) {
      if (/^(?:[;#]|\/[/*])/.test(token)) continue;
      const place = { line, column: index + 1 };
      if (/^".*(?<!\\)\\x[\da-f]{3}/i.test(token)) {
        return this.fail(
          place,
          'this string is ambiguous: in C, \\x takes all the digits that follow it, and in Python two',
        );
      }
      const bytes = this.bytesOfToken(token);
      if (!bytes) return this.fail(place, faultOf(token));
      found.push([bytes, place]);
    }
    for (const [bytes, place] of found) this.add(bytes, place);
  }

  private bytesOfToken(token: string): number[] | undefined {
    if (/^b?["'].*["']$/.test(token)) return bytesOfString(token);
    const number = /^0x([\da-f]{1,2}|[\da-f]{8}|[\da-f]{16})[ul]*$/i.exec(token)?.[1];
    if (number) return littleEndian(number.padStart(2, '0'));
    if (!/^([\da-f]{2})+$/i.test(token)) return undefined;
    this.isUnbroken ||= token.length > 16;
    if (this.isUnbroken || token.length === 2 || token.length > 8) return inOrder(token);
    return token.length === 8 ? littleEndian(token) : undefined;
  }

  private startBlock(address: number | undefined): HexBlock {
    this.blocks.push((this.block = { address, bytes: [], places: [] }));
    return this.block;
  }

  private add(bytes: readonly number[], place: Place): void {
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
  if (HEADING.test(text) || C_DECLARATION.test(text)) return true;
  const bare = text.replace(COMMENT, '').trim();
  if (/^[*{}\]]$/.test(bare)) return followsHex;
  // A label or an assignment, unless hex follows it.
  if (/^[\w.$]+\s*[:=]/.test(bare)) return readDumpRow(text)?.hasColon ?? false;
  return /^[[{]?\s*(\d|b?["']\\x|([\da-f]{2}|[\da-f]{4,})(?![\w.$?]))/i.test(bare);
}

/** The bytes that the comment of a listing gives for its line. A byte that is filled in later is undefined. */
export function bytesInComment(text: string): { column: number; bytes: (number | undefined)[] } | undefined {
  const words = /(?<=\/\/\s*[\da-f]{8,16}:\s)[\da-f]{8}( [\da-f]{8})*\b/i.exec(text);
  if (words) return { column: words.index + 1, bytes: words[0].split(' ').flatMap(littleEndian) };
  const list = /(?<=(?:;|\/\/)\s*encoding: \[)(0x[\da-f]{2}|[A-Z])(,(0x[\da-f]{2}|[A-Z]))*(?=\])/.exec(text);
  if (!list) return undefined;
  return {
    column: list.index + 1,
    bytes: list[0].split(',').map((byte) => (byte.length > 1 ? Number(byte) : undefined)),
  };
}

/**
 * If the lines are a listing of llvm-objdump or of `-show-encoding`, they come back with all but its hex blanked.
 * A comment that stands alone is no part of a listing.
 */
export function hexOfListing(lines: readonly string[]): string[] | undefined {
  const rows = lines.map((text) => {
    const found = /^\s*(?:;|\/\/|#)/.test(text) || isHexLine(text, false) ? undefined : bytesInComment(text);
    if (!found) return '';
    const start = found.column - 1;
    if (text[start - 1] === '[') return blanked(text.slice(0, start)) + text.slice(start, text.indexOf(']', start));
    const address = text.lastIndexOf('//', start) + 2;
    return blanked(text.slice(0, address)) + text.slice(address, start + (9 * found.bytes.length) / 4 - 1);
  });
  return rows.some((row) => row !== '') ? rows : undefined;
}
