import { hex } from '../print/numbers';
import { Budget, LIMITS } from './limits';

const COMMENT_COLUMN = 40;
const LINES_PER_CHUNK = 2048;

/** A part of an instruction that is filled in later. */
export interface ListedFixup {
  readonly offset: number;
  readonly size: number;
  readonly value: string;
  readonly kind: string;
}

/** An instruction's line, which starts with a tab, as `llvm-mc -show-encoding` prints it, with a letter for each byte that is not known yet. */
export function withEncoding(line: string, bytes: Uint8Array, fixup?: ListedFixup): string {
  const shown = Array.from(bytes, (byte) => hex(byte, 2));
  let note = '';
  if (fixup) {
    const { offset, size, value, kind } = fixup;
    shown.fill('A', offset, offset + size);
    note = `\n${' '.repeat(COMMENT_COLUMN)};   fixup A - offset: ${offset}, value: ${value}, kind: ${kind}`;
  }
  return `${line.padEnd(COMMENT_COLUMN)} ; encoding: [${shown.join(',')}]${note}`;
}

/** Text that grows by lines. They are joined as they come, since a flat string takes a fraction of the memory. */
export class Listing {
  private readonly chunks: string[] = [];
  private lines: string[] = [];
  private readonly budget = new Budget(LIMITS.textLength, 'too much text to print');

  add(line: string, at: number): void {
    this.budget.spend(line.length + 1, at);
    if (this.lines.push(line) === LINES_PER_CHUNK) this.flush();
  }

  /** Adds to the end of the last line. */
  append(text: string, at: number): void {
    this.budget.spend(text.length, at);
    const list = this.lines.length > 0 ? this.lines : this.chunks;
    // A comment that is added goes before any other, since only the first has a meaning.
    list.push(list.pop()!.replace(/ *; encoding:.*\n.*fixup A.*\n?$| *; encoding:.*\n?$|\n?$/, (end) => text + end));
  }

  /** Adds a line that may turn out to be wrong, and returns what `remove` knows it by. */
  addRemovable(line: string, at: number): number {
    this.flush();
    this.add(line, at);
    this.flush();
    return this.chunks.length - 1;
  }

  remove(entry: number): void {
    this.chunks[entry] = '';
  }

  toString(): string {
    this.flush();
    return this.chunks.join('');
  }

  private flush(): void {
    if (this.lines.length === 0) return;
    this.lines.push('');
    this.chunks.push(this.lines.join('\n'));
    this.lines = [];
  }
}
