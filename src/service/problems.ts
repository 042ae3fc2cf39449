/* The assembler's diagnostics, at the ranges that an editor underlines. */

import type { Diagnostic, Note } from '../assembler/diagnostic';
import { utf8Encoder } from '../core/utf8';
import type { Project } from './project';
import { LOOPS } from './syntax/statements';
import { nextToken } from './syntax/tokens';
import type { Location } from './text';

export interface RelatedPlace extends Location {
  readonly message: string;
}

export interface Problem extends Location {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  /** Of a finding: `wait`, `hazard`, `unwritten-register` and so on. */
  readonly code: string | undefined;
  /** Where the fault is written, if this problem only shows it at a macro call or an include that leads there. */
  readonly origin: Location | undefined;
  /** Whether no other problem shows the same fault at a call further out. */
  readonly isOutermost: boolean;
  /** Of a missing wait or a hazard: the earlier instruction, or the outermost call that brings it. */
  readonly producer: Location | undefined;
  /** The calls and includes that lead here, and the producer of a hazard with those that lead there. */
  readonly related: readonly RelatedPlace[];
  /** As the assembler gave it. A problem with pasted text has none. */
  readonly diagnostic: Diagnostic | undefined;
}

/** A file in another language has an error on every line. */
const MOST_DIAGNOSTICS = 1000;
const CALL = /^(?:while in macro instantiation of '(.*)'|in the file included here)/;
/** What belongs to a name: the range of a register, or the value of a modifier. */
const NAME_TAIL = /^(?:\[[^\]]*\]|:-?\w+)/;

/** The notes of the calls and includes that lead to a diagnostic, from the innermost outwards. */
export function callsOf({ notes }: Diagnostic): readonly Note[] {
  const count = notes.findIndex(({ message }): boolean => !CALL.test(message));
  return count < 0 ? notes : notes.slice(0, count);
}

/** All rounds of a loop share its body, so what happens there is shown there. */
const isLoop = ({ message }: Note): boolean => LOOPS.includes(CALL.exec(message)?.[1]?.toLowerCase() ?? '');

/** A note's column counts UTF-8 bytes. */
export const characterOf = ({ text, column }: Note): number =>
  utf8Encoder().encodeInto(text, new Uint8Array(Math.max(0, Math.min(column - 1, 3 * text.length)))).read;

/** The token at a character, or the last one before it where something is missing. */
export function extentAt(line: string, character: number): [start: number, end: number] {
  const token = nextToken(line, character);
  if (token && token.kind !== 'comment')
    return [
      token.start,
      token.end + (token.kind === 'name' ? (NAME_TAIL.exec(line.slice(token.end))?.[0].length ?? 0) : 0),
    ];
  const before = line.slice(0, character).trimEnd();
  return [before.length - ([...before.slice(-2)].at(-1)?.length ?? 0), before.length];
}

function locate(project: Project, note: Note): Location {
  const source = project.sourceNamed(note.file) ?? project.main;
  const [first, last] = source.lineExtent(Math.max(0, note.line - 1));
  const start = first + Number(source.text[first] === '\ufeff');
  const line = source.text.slice(start, last);
  const character = characterOf(note);
  // Where an argument has been filled in before the column, that fits nothing that is written.
  const [from, to] =
    note.line > 0 && line.startsWith(note.text.slice(0, character))
      ? extentAt(line, character)
      : [Math.max(0, line.search(/\S/)), line.trimEnd().length];
  return source.locate({ start: start + from, end: start + to });
}

/** One where the fault is written, and one at each call that leads there. */
function problemsOf(project: Project, diagnostic: Diagnostic): Problem[] {
  const { severity, notes, code, hazard } = diagnostic;
  const message = diagnostic.message.replace(` [${code}]`, '');
  const origin = locate(project, diagnostic);
  const related = notes.map((note): RelatedPlace => ({ ...locate(project, note), message: note.message }));
  const calls = callsOf(diagnostic);
  const outermost = calls.findLast((call): boolean => !isLoop(call));
  const earlier = hazard && notes.slice(hazard.producer).findLast((note): boolean => !isLoop(note));
  const producer = earlier && locate(project, earlier);
  const common = { severity, code, producer, diagnostic };
  const atCalls = calls.flatMap((call, index): Problem[] => {
    if (isLoop(call)) return [];
    const [, macro] = CALL.exec(call.message)!;
    return [
      {
        ...related[index],
        ...common,
        message: `in ${macro === undefined ? 'the included file' : `macro '${macro}'`}: ${message}`,
        origin,
        isOutermost: call === outermost,
        related: [{ ...origin, message: `it is here: ${diagnostic.text.trim()}` }, ...related.slice(calls.length)],
      },
    ];
  });
  return [{ ...origin, ...common, message, origin: undefined, isOutermost: !outermost, related }, ...atCalls];
}

function withinLimit(diagnostics: readonly Diagnostic[]): readonly Diagnostic[] {
  if (diagnostics.length <= MOST_DIAGNOSTICS) return diagnostics;
  const errorsFirst = diagnostics.toSorted((one, other) => one.severity.localeCompare(other.severity));
  const { severity, file, line, column, text } = errorsFirst[MOST_DIAGNOSTICS];
  const message = `${diagnostics.length - MOST_DIAGNOSTICS} more problems are not shown, of which the first is here`;
  return [...errorsFirst.slice(0, MOST_DIAGNOSTICS), { severity, file, line, column, text, message, notes: [] }];
}

export const byPosition = ({ range: { start: one } }: Location, { range: { start: other } }: Location): number =>
  one.line - other.line || one.character - other.character;

/** By position, and each once, though a loop or a macro repeats them. */
export function listProblems(project: Project, diagnostics: readonly Diagnostic[]): Problem[] {
  const distinct = new Map<string, Problem>();
  for (const problem of withinLimit(diagnostics).flatMap((diagnostic) => problemsOf(project, diagnostic))) {
    const { line, character } = problem.range.start;
    const key = [problem.file, line, character, problem.message].join('\0');
    if (!distinct.has(key)) distinct.set(key, problem);
  }
  return [...distinct.values()].sort(byPosition);
}
