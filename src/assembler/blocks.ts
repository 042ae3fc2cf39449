/** Passing over lines without assembling them: the bodies of macros and loops, and branches that are not taken. */
import { DOT, SLASH, SPACE, TAB } from '../syntax/characters';
import { NameTable } from '../syntax/name-table';
import { SourceError } from '../syntax/source-error';
import type { Block, Input } from './input';

/** What a directive does to the nesting of some kind of block: 1 opens one, -1 closes one, and 0 divides one. */
export class Delimiters {
  /** A bit for each letter that can follow the dot, in either case. Most directives are ruled out by it. */
  readonly initials: number;
  private table: NameTable<number> | undefined = undefined;

  constructor(
    private readonly opening: readonly string[],
    private readonly closing: readonly string[],
    private readonly dividing: readonly string[] = [],
  ) {
    this.initials = [...opening, ...closing, ...dividing].reduce((bits, name) => bits | (1 << name.charCodeAt(1)), 0);
  }

  get effects(): NameTable<number> {
    if (!this.table) {
      this.table = new NameTable();
      for (const name of this.opening) this.table.set(name, 1);
      for (const name of this.closing) this.table.set(name, -1);
      for (const name of this.dividing) this.table.set(name, 0);
    }
    return this.table;
  }
}

const MAX_DIRECTIVE_LENGTH = 64;
const lowered = new Uint8Array(MAX_DIRECTIVE_LENGTH);

/** Looks a directive's name up in a table of lower-case names. */
export function lookUpIgnoringCase<T>(
  table: NameTable<T>,
  bytes: Uint8Array,
  start: number,
  end: number,
): T | undefined {
  if (end - start > MAX_DIRECTIVE_LENGTH) return undefined;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    lowered[at - start] = byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte;
  }
  return table.get(lowered, 0, end - start);
}

/**
 * Moves from within a line to the start of the next line that closes or divides the present block, and returns
 * whether there is one. A block ends in the file or expansion in which it starts.
 */
export function skipToDelimiter(input: Input, delimiters: Delimiters): boolean {
  const { scanner } = input;
  const { bytes, end } = input.frame;
  const { effects, initials } = delimiters;
  let depth = 0;
  for (scanner.skipLine(); scanner.at < end; scanner.skipLine()) {
    const lineStart = scanner.at;
    let byte = bytes[lineStart];
    while (byte === SPACE || byte === TAB) byte = bytes[++scanner.at];
    if (byte === SLASH) {
      input.statementStart = lineStart;
      byte = scanner.peek();
    }
    if (byte !== DOT || (initials & (1 << bytes[scanner.at + 1])) === 0) continue;
    const start = scanner.at;
    const nameEnd = scanner.identifierEnd(start);
    const effect = lookUpIgnoringCase(effects, bytes, start, nameEnd);
    if (effect === undefined) continue;
    if (effect <= 0 && depth === 0) {
      input.statementStart = scanner.at = lineStart;
      return true;
    }
    depth += effect;
  }
  input.statementStart = scanner.at = end - 1;
  return false;
}

/** Takes the lines after the present one, and the name of the directive that closes them. */
export function takeBlock(input: Input, delimiters: Delimiters, at: number, unclosed: string): Block {
  const { scanner } = input;
  const from = scanner.at;
  scanner.skipLine();
  const start = scanner.at;
  scanner.at = from;
  if (!skipToDelimiter(input, delimiters)) throw new SourceError(at, unclosed);
  const end = scanner.at;
  scanner.at = scanner.identifierEnd(scanner.tokenStart());
  return { frame: input.frame, at: start, end };
}
