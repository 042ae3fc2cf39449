/** The rows of xxd, hexdump, od and their like, and what their addresses and groups of digits mean. */

interface Group {
  readonly digits: string;
  readonly column: number;
}

/** A line that may be of a dump: an address, groups of digits, and perhaps the same bytes as characters. */
export interface DumpRow {
  readonly address: string;
  readonly hasColon: boolean;
  readonly groups: readonly Group[];
  readonly characters: string;
  /** Whether those stand between `>` and `<`, as od has them. */
  readonly isOfOd: boolean;
  /** Whether this line alone shows that its first number is an address. */
  readonly isCertain: boolean;
  /** The column of something that is neither digits nor their characters. */
  readonly strayAt: number | undefined;
}

export interface Dump {
  /** One for each line. */
  readonly rows: readonly (DumpRow | undefined)[];
  /** That of the addresses, and after it any other that fits them as well. */
  readonly radixes: readonly number[];
  /** Whether the groups are little-endian numbers, or bytes in their order. */
  readonly areNumbers: boolean;
}

const ADDRESS = /^\s*(?:0x)?([\da-f]{1,16})(?:\s*<.*?>(?=:))?(:)?(?=\s)/i;
/** Of the addresses of hexdump, and of od where they are octal or decimal. */
const OD_ADDRESS_DIGITS = 7;

export const inOrder = (digits: string): number[] => digits.match(/../g)!.map((pair) => parseInt(pair, 16));
export const littleEndian = (digits: string): number[] => inOrder(digits).reverse();
export const sizeOf = ({ groups }: DumpRow): number => groups.reduce((size, { digits }) => size + digits.length / 2, 0);

export const bytesOf = ({ groups }: DumpRow, areNumbers: boolean): number[] =>
  groups.flatMap(({ digits }) => (areNumbers ? littleEndian : inOrder)(digits));

const asCharacters = (bytes: readonly number[]): string =>
  bytes.map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '.')).join('');

/** Whether the row has characters, and they are its bytes when these are read in this way. */
const spells = (row: DumpRow, areNumbers: boolean): boolean =>
  row.characters !== '' && asCharacters(bytesOf(row, areNumbers)).trim() === row.characters;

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

export function readDumpRow(text: string): DumpRow | undefined {
  const head = ADDRESS.exec(text);
  if (!head) return undefined;
  const [{ length: start }, address, colon] = head;
  const { groups, end } = readGroups(text, start);
  if (groups.length === 0 || (!colon && address.length < 4)) return undefined;
  const rest = text.slice(end).trim();
  const row = {
    address,
    hasColon: colon !== undefined,
    groups,
    characters: '',
    isOfOd: /^>.*<$/.test(rest),
    isCertain: true,
    strayAt: undefined,
  };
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

/** Whether a dump's groups are little-endian numbers, or bytes in their order. Its characters tell, or else its look. */
function hasNumbers(rows: readonly DumpRow[]): boolean {
  const telling = rows.find((row) => spells(row, true) !== spells(row, false));
  if (telling) return spells(telling, true);
  const [{ hasColon, groups, characters, isOfOd }] = rows;
  // xxd has colons, and numbers only with -e. objdump -s and readelf -x have characters. hexdump has neither.
  return hasColon ? groups[0].digits.length > 4 || !characters : isOfOd || !characters;
}

const addressOf = (line: string = ''): string | undefined => /^\s*(?:0x)?([\da-f]+)/i.exec(line)?.[1];

/** od fills its last group up with zeros. This is how many of them a row can have. */
export function mostPadding(row: DumpRow): number {
  const last = littleEndian(row.groups.at(-1)!.digits);
  return last.length - 1 - last.findLastIndex((byte, at): boolean => byte !== 0 || at === 0);
}

/** How badly a radix fits the step from the row at `index` to the next address. */
function misfit(row: DumpRow, lines: readonly string[], index: number, radix: number): number {
  const isRepeated = lines[index + 1]?.trim() === '*';
  const line = lines[index + (isRepeated ? 2 : 1)];
  const next = addressOf(line);
  if (next?.length !== row.address.length) return 0;
  if ([...(row.address + next)].some((digit): boolean => parseInt(digit, 16) >= radix)) return Infinity;
  const [step, size] = [parseInt(next, radix) - parseInt(row.address, radix), sizeOf(row)];
  if (isRepeated) return Number(step <= size || step % size !== 0);
  if (step === size) return 0;
  const endsInPadding = line.trim() === next && step < size && step >= size - mostPadding(row);
  // Code has whole words.
  return endsInPadding ? (step % 4 === 0 ? 0 : 0.5) : 1;
}

function radixesOf(rows: Dump['rows'], lines: readonly string[]): number[] {
  const first = rows.find((row) => row !== undefined);
  if (!first || first.hasColon || first.address.length !== OD_ADDRESS_DIGITS) return [16];
  // Only hexdump has such addresses in hex, and it prints groups of four digits.
  const radixes = first.groups[0].digits.length === 4 ? [16, 8, 10] : [8, 10, 16];
  const misfits = radixes.map((radix): number =>
    rows.reduce(
      (sum, row, index): number => sum + (row ? misfit(row, lines, index, radix) : 0),
      radix === 16 && radixes[0] !== 16 ? 0.25 : 0,
    ),
  );
  return radixes.filter((_, index): boolean => misfits[index] === Math.min(...misfits));
}

export function readDump(lines: readonly string[]): Dump {
  const candidates = lines.map(readDumpRow);
  const continues = (index: number): boolean => {
    const [row, next] = [candidates[index], addressOf(lines[index + 1])];
    return row !== undefined && next !== undefined && parseInt(next, 16) - parseInt(row.address, 16) === sizeOf(row);
  };
  const rows = candidates.map((row, index) =>
    row?.isCertain || continues(index) || continues(index - 1) ? row : undefined,
  );
  const found = rows.filter((row) => row !== undefined);
  return { rows, radixes: radixesOf(rows, lines), areNumbers: found.length > 0 && hasNumbers(found) };
}
