/** The listings of llvm-objdump and of `-show-encoding`, which have each instruction's bytes in a comment. */
import { littleEndian } from './dump';
import { blanked, isHexLine, MOST_REPEATED_BYTES } from './text';

export interface CommentBytes {
  /** From 1. With `length`, it is where their digits stand. */
  readonly column: number;
  readonly length: number;
  /** A byte that is filled in later is undefined. */
  readonly bytes: readonly (number | undefined)[];
  readonly address: number | undefined;
}

/** A line that llvm-objdump prints between the instructions. */
export type ListingLine =
  | { readonly kind: 'symbol'; readonly name: string }
  /** The `...` that stands for a run of them. */
  | { readonly kind: 'zeros'; readonly size: number }
  /** It stands for something that the bytes of the listing lack. */
  | { readonly kind: 'omission'; readonly message: string };

const WORDS = /\/\/\s*([\da-f]{8,16}):\s([\da-f]{8}(?: [\da-f]{8})*|[\da-f]{2}(?: [\da-f]{2})*(?=\s*$))\b/i;
const ENCODING = /(?:;|\/\/)\s*encoding: \[((?:0x[\da-f]{2}|[A-Z])(?:,(?:0x[\da-f]{2}|[A-Z]))*)(?=\])/;
const SYMBOL = /^([\da-f]{8,16}) <(.+)>:\s*$/;
const SECTION = /^Disassembly of section /;
const RELOCATION = /^\s*[\da-f]{8,16}:\s+(R_AMDGPU_\w+)\s+(\S.*)/;
const UNKNOWN_ZEROS =
  'zeros are left out here, and no later address within 1 MiB tells how many; llvm-objdump -z prints them';

export const LONE_COMMENT = 'these bytes are in a comment, and so are not read; to decode them, delete what is before';

export function bytesInComment(text: string): CommentBytes | undefined {
  const words = WORDS.exec(text);
  const found = words ?? ENCODING.exec(text);
  if (!found) return undefined;
  const digits = found.at(-1)!;
  const place = { column: found.index + found[0].length - digits.length + 1, length: digits.length };
  if (words) return { ...place, bytes: digits.split(' ').flatMap(littleEndian), address: parseInt(words[1], 16) };
  const bytes = digits.split(',').map((byte) => (byte.length > 1 ? Number(byte) : undefined));
  return { ...place, bytes, address: undefined };
}

/** Whether a line is the comment of a listing without its instruction. */
export const isLoneComment = (text: string): boolean =>
  /^\s*(?:(?:;|\/\/)\s*encoding:|\/\/\s*[\da-f]{8,16}:)/i.test(text) && bytesInComment(text) !== undefined;

/** By the index of the line. */
export function readListingLines(lines: readonly string[]): Map<number, ListingLine> {
  const found = new Map<number, ListingLine>();
  let [end, zerosAt]: (number | undefined)[] = [];
  let room = MOST_REPEATED_BYTES;
  const reach = (address: number, size: number): void => {
    const gap = address - (end ?? Infinity);
    if (zerosAt !== undefined && gap > 0 && gap <= room) {
      found.set(zerosAt, { kind: 'zeros', size: gap });
      room -= gap;
    }
    [end, zerosAt] = [address + size, undefined];
  };
  const isListing = lines.some((text): boolean => WORDS.test(text) || SYMBOL.test(text));
  for (const [index, text] of isListing ? lines.entries() : []) {
    const [symbol, relocation, comment] = [SYMBOL.exec(text), RELOCATION.exec(text), bytesInComment(text)];
    if (symbol) {
      found.set(index, { kind: 'symbol', name: symbol[2] });
      reach(parseInt(symbol[1], 16), 0);
    } else if (relocation) {
      const message = `a linker would fill in ${relocation[2].trim()} (${relocation[1]}); the code above has the bits before that`;
      found.set(index, { kind: 'omission', message });
    } else if (text.trim() === '...') {
      found.set(index, { kind: 'omission', message: UNKNOWN_ZEROS });
      zerosAt = index;
    } else if (SECTION.test(text)) end = zerosAt = undefined;
    else if (comment?.address !== undefined) reach(comment.address, comment.bytes.length);
  }
  return found;
}

/**
 * If the lines are a listing, they come back with all but its hex blanked.
 * A comment that stands alone is no part of a listing.
 */
export function hexOfListing(lines: readonly string[]): string[] | undefined {
  const rows = lines.map((text) => {
    const found = /^\s*(?:;|\/\/|#)/.test(text) || isHexLine(text, false) ? undefined : bytesInComment(text);
    if (!found) return '';
    const digits = found.column - 1;
    const start = found.address === undefined ? digits : text.lastIndexOf('//', digits) + 2;
    return blanked(text.slice(0, start)) + text.slice(start, digits + found.length);
  });
  return rows.some((row) => row !== '') ? rows : undefined;
}
