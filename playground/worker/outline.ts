/** Tells hex from assembly, and finds the statements that stand outside all macros and blocks. */
import { isHexLine } from '../../src/disassembler/hex-text';

export interface Statement {
  /** From 1. A block's statement runs to the line that closes it. */
  readonly line: number;
  lastLine: number;
  readonly labels: string;
  /** Without its labels and comments. */
  readonly text: string;
  /** Its mnemonic, directive or macro, or the symbol that it sets. */
  readonly word: string;
  readonly kind: 'instruction' | 'call' | 'loop' | 'other';
  /** Whether a comment runs into or out of its line, so that the line cannot be rewritten. */
  readonly sharesComment: boolean;
}

export interface Outline {
  /** The source as the assembler gets it: hex is blank here, and a line keeps its number. */
  readonly rows: string[];
  readonly statements: ReadonlyMap<number, Statement>;
  /** Each stretch of hex with nothing but comments in between: its first line, and its text. */
  readonly hexRuns: readonly { readonly line: number; readonly rows: string[] }[];
  readonly macros: ReadonlySet<string>;
}

const LOOP = /^\.(rept?|irpc?)$/i;
const BLOCKS: readonly (readonly [opens: RegExp, closes: RegExp])[] = [
  [/^\.macro$/i, /^\.endm(acro)?$/i],
  [LOOP, /^\.endr$/i],
  [/^\.amdhsa_kernel$/i, /^\.end_amdhsa_kernel$/i],
  [/^\.amdgpu_metadata$/i, /^\.end_amdgpu_metadata$/i],
];
const PARTS = /^((?:\s*(?:[\w.$?]+|"[^"]*")\s*:(?!:))*)\s*(([\w.$?]*)[^]*)/;
/** The C preprocessor's. Diagnostics would follow it, and name lines that are not the editor's. */
const LINE_MARKER = /^\s*#\s*(line\s+)?\d+\b/;
/** llvm-objdump's. */
const SYMBOL_HEADING = /^[\da-f]{8,16} <([^"]+)>:\s*$/;

function withoutComments(text: string, startsInComment: boolean): { code: string; endsInComment: boolean } {
  let endsInComment = false;
  const code = (startsInComment ? `/*${text}` : text).replace(
    /"(?:\\.|[^"\\])*"|'\\?.'|^\s*#.*|(?:;|\/\/).*|\/\*.*?(\*\/|$)/g,
    (found: string, closing: string | undefined): string => {
      endsInComment = closing === '';
      return /^["']/.test(found) ? found : ' ';
    },
  );
  return { code, endsInComment };
}

function kindOf(word: string, text: string, macros: ReadonlySet<string>): Statement['kind'] {
  if (macros.has(word)) return 'call';
  if (LOOP.test(word)) return 'loop';
  return /^[a-z]/i.test(word) && !/^\s*=/.test(text.slice(word.length)) ? 'instruction' : 'other';
}

export function outlineOf(source: string): Outline {
  const rows = source.split('\n');
  const statements = new Map<number, Statement>();
  const hexRuns: { line: number; rows: string[] }[] = [];
  const macros = new Set<string>();
  let run: string[] | undefined;
  let block: { statement: Statement; patterns: (typeof BLOCKS)[number]; depth: number } | undefined;
  let inComment = false;

  rows.forEach((written, index) => {
    const line = index + 1;
    const startsInComment = inComment;
    const row = inComment ? written : written.replace(SYMBOL_HEADING, '"$1":');
    const { code, endsInComment } = withoutComments(row, inComment);
    const [, labels, text, word] = PARTS.exec(code.trimEnd())!;
    if (!block && !inComment && !macros.has(word) && isHexLine(row, run !== undefined)) {
      if (!run) hexRuns.push({ line, rows: (run = []) });
      run.push(row);
      rows[index] = '';
      return;
    }
    inComment = endsInComment;
    rows[index] = !startsInComment && LINE_MARKER.test(row) ? '' : row;
    if (!labels && !text) return void run?.push('');
    run = undefined;

    if (/^\.macro$/i.test(word)) macros.add(/\s([\w.$?]*)/.exec(`${text.replace(/\s+/, ' ')} `)![1]);
    if (block) {
      const [opens, closes] = block.patterns;
      block.statement.lastLine = line;
      block.depth += Number(opens.test(word)) - Number(closes.test(word));
      if (block.depth === 0) block = undefined;
      return;
    }
    const kind = kindOf(word, text, macros);
    const statement = { line, lastLine: line, labels, text, word, kind, sharesComment: startsInComment || inComment };
    statements.set(line, statement);
    const patterns = BLOCKS.find(([opens]) => opens.test(word));
    if (patterns) block = { statement, patterns, depth: 1 };
  });
  macros.delete('');
  return { rows, statements, hexRuns, macros };
}

/** Joins rows that may have grown to several lines. `origins[n]` is the row, from 1, that line `n` came from. */
export function joinRows(rows: readonly string[]): { source: string; origins: number[] } {
  const origins = [0];
  rows.forEach((row, index) => row.split('\n').forEach(() => origins.push(index + 1)));
  return { source: rows.join('\n'), origins };
}
