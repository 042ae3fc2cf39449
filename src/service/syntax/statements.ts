/*
 * A file's statements as they are written. The assembler sees only the branches that are taken and the macros that are
 * called, with their arguments filled in, while an editor asks about all of the text.
 */

import { lastAtOrBefore } from '../../core/search';
import type { SourceText } from '../text';
import { nextToken, type Token } from './tokens';

export interface Statement {
  readonly source: SourceText;
  /** Of its line. A comment can join several lines into one. */
  readonly start: number;
  readonly end: number;
  readonly labels: readonly Token[];
  /** The mnemonic, directive or macro, or the symbol before `=`. */
  readonly word: Token | undefined;
  /** The word in lower case, or `=` for an assignment. */
  readonly keyword: string;
  /** All that follows the word, with commas and without comments. */
  readonly operands: readonly Token[];
  readonly comments: readonly Token[];
  /** What opens the innermost macro, loop, descriptor or metadata around it. */
  readonly block: Statement | undefined;
  /** What closes the block that it opens. */
  closer?: Statement;
}

export const LOOPS: readonly string[] = ['.rept', '.rep', '.irp', '.irpc'];

/** Blocks whose lines are no statements. */
const FOREIGN_BLOCKS = ['.amdgpu_metadata', '.amdgpu_pal_metadata', '.amd_amdgpu_hsa_metadata', '.amd_kernel_code_t'];

const CLOSERS: ReadonlyMap<string, readonly string[]> = new Map([
  ['.macro', ['.endm', '.endmacro']],
  ...LOOPS.map((name): [string, string[]] => [name, ['.endr']]),
  ...['.amdhsa_kernel', ...FOREIGN_BLOCKS].map((name): [string, string[]] => [name, [`.end_${name.slice(1)}`]]),
]);

export const opensBlock = ({ keyword }: Statement): boolean => CLOSERS.has(keyword);

export const isForeign = ({ block }: Statement): boolean =>
  block !== undefined && FOREIGN_BLOCKS.includes(block.keyword);

function readStatement(source: SourceText, start: number, open: Statement | undefined): [Statement, next: number] {
  const { text } = source;
  const [labels, tokens, comments]: Token[][] = [[], [], []];
  let token = nextToken(text, start, true);
  for (; token && token.kind !== 'line break'; token = nextToken(text, token.end, tokens.length === 0)) {
    if (token.kind === 'comment') comments.push(token);
    else if (token.text === ':' && tokens.length === 1 && tokens[0].kind !== 'sign') labels.push(tokens.pop()!);
    else tokens.push(token);
  }
  const word = tokens.shift();
  const keyword = tokens[0]?.text === '=' ? '=' : (word?.text.toLowerCase() ?? '');
  const closes = open !== undefined && CLOSERS.get(open.keyword)!.includes(keyword);
  const end = token?.start ?? text.length;
  const statement = {
    source,
    start,
    end,
    labels,
    word,
    keyword,
    operands: tokens,
    comments,
    block: closes ? open.block : open,
  };
  if (closes) open.closer = statement;
  return [statement, token?.end ?? Infinity];
}

/**
 * One for each line, blank ones too.
 * @param isOtherText Is asked about each line outside all blocks. Such a line is passed over, and opens no comment.
 */
export function readStatements(
  source: SourceText,
  isOtherText?: (line: number, previous: Statement | undefined) => boolean,
): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  for (let start = 0; start <= source.text.length;) {
    const line = isOtherText && !open ? source.positionAt(start).line : undefined;
    if (line !== undefined && isOtherText!(line, statements.at(-1))) {
      start = Math.max(source.lineExtent(line + 1)[0], source.lineExtent(line)[1] + 1);
      continue;
    }
    const [statement, next] = readStatement(source, start, open);
    if (isForeign(statement)) statements.push({ ...statement, labels: [], word: undefined, keyword: '', operands: [] });
    else statements.push(statement);
    open = opensBlock(statement) && !isForeign(statement) ? statement : statement.block;
    start = next;
  }
  return statements;
}

export const statementIndexAt = (statements: readonly Statement[], offset: number): number =>
  lastAtOrBefore(statements, (index): number => statements[index].start, offset);

/** Where its last token ends, before any comment. */
export const endOfCode = ({ operands, word, labels, start }: Statement): number =>
  (operands.at(-1) ?? word ?? labels.at(-1))?.end ?? start;

/** Each token, with how many brackets and parentheses are open around it. */
export function withDepths(tokens: readonly Token[]): [Token, depth: number][] {
  let depth = 0;
  return tokens.map((token) => {
    if (token.text === ')' || token.text === ']') depth = Math.max(0, depth - 1);
    return [token, token.text === '(' || token.text === '[' ? depth++ : depth];
  });
}

/** Splits at the commas that stand outside all brackets. */
export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const groups: Token[][] = [[]];
  for (const [token, depth] of withDepths(tokens)) {
    if (token.text === ',' && depth === 0) groups.push([]);
    else groups.at(-1)!.push(token);
  }
  return groups;
}

/** The text from the first of some tokens to the last. */
export const textOf = ({ source }: Statement, tokens: readonly Token[]): string =>
  source.text.slice(tokens[0].start, tokens.at(-1)!.end);

/** The parameters of a macro or a loop. */
export function parametersOf({ keyword, operands }: Statement): Token[] {
  if (keyword === '.irp' || keyword === '.irpc') return operands.slice(0, 1);
  if (keyword !== '.macro') return [];
  // A name after any sign but a comma belongs to a default value, or is `req` or `vararg`.
  const startsParameter = ([{ kind }, depth]: [Token, number], index: number): boolean =>
    index > 0 &&
    depth === 0 &&
    kind === 'name' &&
    (operands[index - 1].kind !== 'sign' || /[,)\]]/.test(operands[index - 1].text));
  return withDepths(operands)
    .filter(startsParameter)
    .map(([token]): Token => token);
}
