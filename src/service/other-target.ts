/* Tries one line on another target: as it is written, and with the symbols, macros and labels around it. */

import { groupBy } from '../core/group';
import type { Assembly, ChosenTarget } from './assembly';
import type { Fragment } from './fragments';
import type { Names } from './names';
import { endOfCode } from './syntax/statements';
import type { Splice } from './text';
import { bytesIn, expands } from './trace';

/** The bytes of the line's instructions, or why it has none. */
export type Trial =
  | {
      readonly bytes: Uint8Array;
      /** Whether they are those in the comment of a pasted listing. */
      readonly isAsInComment?: boolean;
    }
  | { readonly refusal: string };

const countBreaks = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;

/** Other instructions only keep their room, so that they cannot fail, and a branch keeps its distance. */
function splicesAround({ project }: Assembly, names: Names, fragments: readonly Fragment[], line: number): Splice[] {
  const source = project.main;
  const byLine = groupBy(fragments, (fragment) => fragment.line);
  return project.statementsOf(source).flatMap((statement): Splice[] => {
    const { word, block, keyword, closer } = statement;
    const at = word && !block ? source.positionAt(word.start).line : line;
    if (at === line) return [];
    const own = byLine.get(at) ?? [];
    const last = own.at(-1);
    const replaced = (text: string): Splice[] => [{ source, start: word!.start, end: endOfCode(statement), text }];
    if (keyword === '.amdgcn_target') return replaced('');
    if (names.roleOf(statement) === 'mnemonic') return replaced(last ? `.zero ${bytesIn(own).length}` : '');
    // A macro or a loop has to run, since it may set symbols.
    if (!last || !expands(names, statement)) return [];
    const { end } = closer ?? statement;
    return [{ source, start: end, end, text: `\n.org ${last.offset + last.bytes.length}` }];
  });
}

/** @param wanted The line of the changed source, from 1. */
function trial(assembly: Assembly, splices: readonly Splice[], wanted: number, other: ChosenTarget): Trial {
  const { lines, diagnostics } = assembly.run({ lineMap: true }, splices, other);
  const errors = diagnostics.filter(({ severity }): boolean => severity === 'error');
  const refusal = errors.find((error): boolean => (error.notes.at(-1) ?? error).line === wanted);
  if (refusal) return { refusal: refusal.message };
  const own = lines.filter(({ line }): boolean => line === wanted);
  if (own.length > 0) return { bytes: bytesIn(own) };
  const hasStopped = lines.length === 0 && errors.length > 0;
  return { refusal: hasStopped ? 'not known, since other lines fail there' : 'the line gives no instruction there' };
}

export function tryLine(
  assembly: Assembly,
  names: Names,
  fragments: readonly Fragment[],
  line: number,
  other: ChosenTarget,
): Trial {
  const source = assembly.project.main;
  // Hex stands for its text.
  const decoded = fragments.flatMap((each) => (each.line === line && each.pasted?.text) || []);
  if (decoded.length > 0)
    return trial(assembly, [{ source, start: 0, end: source.text.length, text: decoded[0] }], 1, other);
  const splices = splicesAround(assembly, names, fragments, line);
  const [lineStart] = source.lineExtent(line);
  const added = splices
    .filter(({ start }): boolean => start < lineStart)
    .reduce((sum, { start, end, text }) => sum + countBreaks(text) - countBreaks(source.text.slice(start, end)), 0);
  return trial(assembly, splices, line + added + 1, other);
}
