/* Turns the hex and the listings in a source into assembly. Every line keeps its number. */

import { groupBy } from '../../core/group';
import { decodeInstruction } from '../../decode/decoder';
import {
  bytesInComment,
  isLoneComment,
  type ListingLine,
  LONE_COMMENT,
  readListingLines,
} from '../../disassembler/hex/listing';
import { isHexLine } from '../../disassembler/hex/text';
import { wordsOf } from '../../object/elf-image';
import { quoteName } from '../../syntax/name';
import type { InstructionSet } from '../../target/instruction-set';
import { readStatements, type Statement } from '../syntax/statements';
import { unquoted } from '../syntax/tokens';
import type { Position, SourceText } from '../text';
import { type Decoded, decodeHex, type Remark } from './decoding';

/** A line that the assembler gets in other words than it is written in. */
export type Rewritten =
  /** A list of numbers, with the instructions that start on the line. `starts` has the character of each in that list. */
  | { readonly kind: 'hex'; readonly decoded: readonly Decoded[]; readonly starts: readonly number[] }
  /** `.error` or `.warning`, so that the assembler reports it only where it comes to the line. */
  | { readonly kind: 'remark'; readonly remark: Remark }
  /** A branch, with a number that ends at `end` in place of a label. */
  | { readonly kind: 'branch'; readonly label: string; readonly end: number; readonly growth: number }
  | { readonly kind: 'symbol' | 'zeros' };

const WORD = 4;

export class Translation {
  /** As they are written. */
  readonly lines: readonly string[];
  /** Whether any line looks like it. A line of a listing counts, though it needs no rewriting. */
  readonly hasPastedText: boolean;
  readonly rewritten = new Map<number, Rewritten>();
  /** About hex that gives bytes. */
  readonly remarks: Remark[] = [];
  private readonly output: string[];
  /** The names that statements define, and those of the listing's headings. */
  private readonly defined = new Set<string>();
  private readonly labelled = new Set<string>();

  constructor(
    private readonly set: InstructionSet,
    private readonly source: SourceText,
  ) {
    this.lines = source.text.replace(/^\ufeff/, ' ').split(/\r\n?|\n/);
    this.output = [...this.lines];
    const listed = readListingLines(this.lines);
    const mayBePasted = (text: string): boolean => isHexLine(text, false) || bytesInComment(text) !== undefined;
    this.hasPastedText = listed.size > 0 || this.lines.some(mayBePasted);
    if (this.hasPastedText) this.translate(listed);
  }

  get text(): string {
    return this.rewritten.size === 0 ? this.source.text : this.output.join(this.source.lineBreak);
  }

  private translate(listed: ReadonlyMap<number, ListingLine>): void {
    const macros = new Set<string>();
    const between: [number, ListingLine][] = [];
    /** Each stretch of hex with nothing but comments in between. */
    const runs: number[][] = [];
    let [run, seen]: [number[] | undefined, Statement | undefined] = [undefined, undefined];
    const statements = readStatements(this.source, (line, previous): boolean => {
      if (previous !== seen && (previous?.word || previous?.labels.length)) run = undefined;
      seen = previous;
      const text = this.lines[line];
      const [, first, second] = /^\s*([\w.$]*)\s*([\w.$]*)/.exec(text)!;
      if (first.toLowerCase() === '.macro') macros.add(second);
      if (listed.has(line)) between.push([line, listed.get(line)!]);
      else if (isLoneComment(text)) this.warnOfComment(line);
      else if (macros.has(first) || !isHexLine(text, run !== undefined)) return false;
      else if (run) run.push(line);
      else runs.push((run = [line]));
      return true;
    });
    for (const { labels, word, keyword, operands } of statements) {
      const assigned = keyword === '=' ? [word!] : keyword.startsWith('.') ? operands.slice(0, 1) : [];
      for (const token of [...labels, ...assigned]) this.defined.add(unquoted(token));
    }
    for (const lines of runs) this.rewriteHex(lines);
    for (const [line, found] of between) this.rewriteListed(line, found);
    for (const statement of statements) if (!statement.block) this.rewriteBranch(statement);
  }

  private rewrite(line: number, text: string, rewritten: Rewritten): void {
    this.output[line] = text;
    this.rewritten.set(line, rewritten);
  }

  private report(remark: Remark): void {
    this.rewrite(remark.line, `.${remark.severity}`, { kind: 'remark', remark });
  }

  private warnOfComment(line: number): void {
    const { column, length } = bytesInComment(this.lines[line])!;
    this.report({ line, character: column - 1, length, severity: 'warning', message: LONE_COMMENT });
  }

  private rewriteHex(lines: readonly number[]): void {
    const [first] = lines;
    const texts = new Array<string>(lines.at(-1)! - first + 1).fill('');
    for (const line of lines) texts[line - first] = this.lines[line];
    const { decoded, faults, remarks } = decodeHex(this.set, texts, first);
    const byLine = groupBy(decoded, ({ position }) => position.line);
    for (const line of lines) {
      const own = byLine.get(line) ?? [];
      const hasWords = own.every(({ bytes }): boolean => bytes.length % WORD === 0);
      const starts: number[] = [];
      let text = '';
      for (const { bytes } of own) {
        text += text === '' ? (hasWords ? '.long ' : '.byte ') : ',';
        starts.push(text.length);
        text += (hasWords ? wordsOf(bytes) : bytes).join();
      }
      this.rewrite(line, text, { kind: 'hex', decoded: own, starts });
    }
    for (const fault of faults) this.report(fault);
    for (const remark of remarks) this.remarks.push(remark);
  }

  private rewriteListed(line: number, found: ListingLine): void {
    if (found.kind === 'zeros') return this.rewrite(line, `.zero ${found.size}`, { kind: 'zeros' });
    if (found.kind === 'omission') {
      const text = this.lines[line];
      const place = { line, character: text.search(/\S/), length: text.trim().length };
      return this.report({ ...place, severity: 'warning', message: found.message });
    }
    // Code without a symbol is headed by the name of its section.
    const { name } = found;
    const isTaken = /^\.text\b/.test(name) || this.labelled.has(name);
    this.labelled.add(name);
    this.rewrite(line, isTaken ? '' : `${quoteName(name)}:`, { kind: 'symbol' });
  }

  /** A listing's branch whose label is not in the text takes its distance from its comment. */
  private rewriteBranch({ operands, comments }: Statement): void {
    const [label, comment] = [operands.at(-1), comments.at(-1)];
    if (!comment || (label?.kind !== 'name' && label?.kind !== 'string')) return;
    const name = unquoted(label);
    const stated = this.defined.has(name) || this.labelled.has(name) ? undefined : bytesInComment(comment.text)?.bytes;
    if (!stated || stated.includes(undefined)) return;
    const bytes = Uint8Array.from(stated as number[]);
    const branch = decodeInstruction(this.set, bytes, 0);
    if (branch?.branchTarget === undefined) return;
    const distance = String((branch.branchTarget - branch.size) / WORD);
    const { line, character } = this.source.positionAt(label.start);
    const text = this.lines[line];
    this.rewrite(line, text.slice(0, character) + distance + text.slice(character + label.text.length), {
      kind: 'branch',
      label: name,
      end: character + distance.length,
      growth: distance.length - label.text.length,
    });
  }
}

/** The instruction at a character of the list that a line of hex has become. */
export const decodedAt = ({ decoded, starts }: Rewritten & { kind: 'hex' }, character: number): Decoded | undefined =>
  decoded[starts.findLastIndex((at) => at <= character)];

/** Where a character of a rewritten branch is written. */
export function writtenPosition({ rewritten }: Translation, { line, character }: Position): Position {
  const found = rewritten.get(line);
  return { line, character: found?.kind === 'branch' && character >= found.end ? character - found.growth : character };
}
