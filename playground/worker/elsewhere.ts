/** Tries a line on another processor: as it is typed, and with the symbols, macros and labels around it. */
import type { Target } from '../../src';
import { counted } from '../format';
import type { Outcome } from '../protocol';
import type { Analysis } from './analysis';
import { agreesWithComment } from './hex-code';
import { joinRows } from './outline';
import { firstBytes, sizeOf } from './pieces';
import { inPageWords, outermostLine } from './problems';

export const COMPARED_BYTES = 32;

/** Nothing for a line that neither is nor gives an instruction. Hex stands for its text. */
export function statementAt({ outline, fragments, problems }: Analysis, line: number): string | undefined {
  const statement = outline.statements.get(line);
  const instructions = fragments.get(line)?.filter(({ kind }) => kind === 'instruction') ?? [];
  if (!statement) return instructions.length === 1 ? instructions[0].text : undefined;
  const fails = statement.kind !== 'other' && problems.some((problem) => problem.line === line);
  return instructions.length > 0 || fails ? statement.text : undefined;
}

/** Other instructions only keep their room, so that they cannot fail, and a branch keeps its distance. */
function sourceAround({ outline, fragments }: Analysis, line: number): string[] {
  const rows = [...outline.rows];
  for (const { line: other, lastLine, labels, word, kind, sharesComment } of outline.statements.values()) {
    const own = fragments.get(other) ?? [];
    const last = own.at(-1);
    if (other === line || sharesComment) continue;
    if (word.toLowerCase() === '.amdgcn_target') rows[other - 1] = labels;
    else if (kind === 'instruction') rows[other - 1] = last ? `${labels} .zero ${sizeOf(own)}` : labels;
    // A macro or a loop has to run, since it may set symbols.
    else if (kind !== 'other' && last) rows[lastLine - 1] += `\n.org ${last.offset + last.bytes.length}`;
  }
  return rows;
}

export function tryOn(target: Target, analysis: Analysis, line: number): Outcome {
  const isHex = !analysis.outline.statements.has(line);
  const rows = isHex ? [statementAt(analysis, line) ?? ''] : sourceAround(analysis, line);
  const wanted = isHex ? 1 : line;
  const { source, origins } = joinRows(rows);
  const { lines, diagnostics } = target.assemble(source, { output: 'null', lineMap: true });

  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const refusal = errors.find((error) => origins[outermostLine(error)] === wanted);
  if (refusal) return { refusal: inPageWords(refusal.message, target.processor) };
  const own = lines.filter((each) => origins[each.line] === wanted);
  if (own.length === 0) {
    const stopped = lines.length === 0 && errors.length > 0;
    return { refusal: stopped ? 'not known, since other lines fail there' : 'the line gives no instruction there' };
  }
  const bytes = firstBytes(own, COMPARED_BYTES);
  const size = own.reduce((sum, each) => sum + each.bytes.length, 0);
  if (size > bytes.length) return { bytes, remark: `… ${counted(size, 'byte')}` };
  return { bytes, remark: agreesWithComment(rows[wanted - 1], bytes) ? 'as in the comment' : '' };
}
