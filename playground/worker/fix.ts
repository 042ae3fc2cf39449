/** From a finding to the text that fixes it. */
import type { Target } from '../../src';
import type { Hazard, Insertion } from '../protocol';
import { analyse } from './analysis';

/** What counts instructions or bytes, so that an added line may change its meaning. */
const COUNTS =
  /^[^;\n]*\b(s_clause|s_delay_alu|s_\w*pc_\w+|s_(c?branch|call|subvector)\w*\s+(\S+,\s*)?[-+(]*\d+(x[\da-f]+)?\b)/im;
const LABELS = /^(\s*)((?:[^\s:;]+:\s*)*)/;
/** How many lines of `s_delay_alu` and `s_clause` can belong to an instruction. */
const MOST_PREFIXES = 3;

/** Before the statement of a line, and after its labels. */
function insertionAt(rows: readonly string[], line: number, remedy: string): Insertion {
  const [{ length }, indent, labels] = LABELS.exec(rows[line - 1])!;
  const lineBreak = `\n${labels ? `${indent}  ` : indent}`;
  return { line, offset: length, text: remedy.replaceAll('\n', lineBreak) + lineBreak };
}

function withInsertion(rows: readonly string[], { line, offset, text }: Insertion): string {
  return rows
    .map((row, index) => (index === line - 1 ? row.slice(0, offset) + text + row.slice(offset) : row))
    .join('\n');
}

/** Where an added line may do harm, it is taken only if the fixer comes to the same code with it and without. */
export function insertionFor(target: Target, source: string, { line, remedy }: Hazard): Insertion {
  const rows = source.split('\n');
  const assemblyOf = (text: string): string => analyse(target, text).outline.rows.join('\n');
  if (!COUNTS.test(source) && assemblyOf(source) === source) return insertionAt(rows, line, remedy);
  const mended = (text: string): string => target.assemble(assemblyOf(text), { hazards: 'fix' }).bytes.join();
  const wanted = mended(source);
  for (let at = line; wanted !== '' && at >= Math.max(1, line - MOST_PREFIXES); at--) {
    const insertion = insertionAt(rows, at, remedy);
    if (mended(withInsertion(rows, insertion)) === wanted) return insertion;
  }
  throw new Error(
    'Not mended: an added line may not be enough here. A clause, a delay, or a distance that is written as a number may have to change with it.',
  );
}
