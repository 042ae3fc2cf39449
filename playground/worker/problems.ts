/** The library's diagnostics, in the page's words and at the editor's columns. */
import type { Diagnostic, Note } from '../../src';
import type { Problem } from '../protocol';

/** Advice that is meant for the command or for a program, and what to do here. */
const rewordings = (processor: string): [RegExp, string][] => [
  [/assemble with -mattr=\+wavefrontsize(\d+)/, 'choose wave$1'],
  [/which needs -mattr=\+wavefrontsize(\d+)/, 'so choose wave$1'],
  [/needs (-mattr=\S+)/, `needs this line at the top: .amdgcn_target "amdgcn-amd-amdhsa--${processor}" ; $1`],
  [/use -triple=amdgcn-amd-amdhsa/, 'name amdhsa in .amdgcn_target'],
  [/no include resolver was given/, 'the playground has no other files, so paste its contents here'],
  [
    /^\.amdgcn_target directive's target id amdgcn-\w*-\w*-\w*-(\S+) does not match the specified target id \S+?--(\S+)/,
    'this line names $1, but the source is assembled for $2: choose that processor, or change the line',
  ],
];

export const inPageWords = (message: string, processor: string): string =>
  rewordings(processor).reduce((text, [pattern, words]) => text.replace(pattern, words), message);

/** Underlines the token at `start`, or the last character where something is missing. */
export function tokenAt(row: string, start: number): { from: number; to: number } {
  const from = Math.max(0, Math.min(start, row.length - 1));
  return { from, to: from + (/^[\w.]+(\[[^\]]*\]|:-?\w+)?|^./u.exec(row.slice(from))?.[0].length ?? 0) };
}

const encoder = new TextEncoder();

function spanOf({ text, column }: Note, row: string): { from: number; to: number } {
  // In a loop, the text has its arguments filled in, and the column fits nothing that is written.
  if (!row.startsWith(text)) return { from: row.length - row.trimStart().length, to: row.trimEnd().length };
  // The column counts UTF-8 bytes.
  return tokenAt(row, encoder.encodeInto(row, new Uint8Array(column - 1)).read);
}

/** The line of the source itself that led to a diagnostic. */
export const outermostLine = (diagnostic: Diagnostic): number => (diagnostic.notes.at(-1) ?? diagnostic).line;

/** What is in a macro is marked at the outermost call. What is in a loop stays in the body, since all rounds share it. */
const callAmong = (notes: readonly Note[]): Note | undefined =>
  notes.findLast(({ message }) => !/'\.(rept?|irpc?)'/i.test(message));

export function problemOf(diagnostic: Diagnostic, rows: readonly string[], processor: string): Problem {
  const { severity, notes, line, text, hazard } = diagnostic;
  const call = callAmong(notes.slice(0, hazard?.producer));
  const place = call ?? diagnostic;
  const origin = call ? ` (in the macro, line ${line}: ${text.trim()})` : '';
  const message = inPageWords(diagnostic.message, processor) + origin;
  if (place.line === 0) return { line: 0, from: 0, to: 0, severity, message };
  const shown = Math.min(place.line, rows.length);
  const problem = { line: shown, ...spanOf(place, rows[shown - 1]), severity, message };
  if (!hazard) return problem;
  const withoutTag = (added: string): string => message.replace(/ \[\w+\](?=$| \(in the macro)/, added);
  // An erratum has no earlier instruction, and no line to add.
  if (hazard.remedy === '') return { ...problem, message: withoutTag('') };
  const producerLine = Math.min(callAmong(notes.slice(hazard.producer))!.line, rows.length);
  return {
    ...problem,
    message: withoutTag(`. The earlier instruction is on line ${producerLine}`),
    hazard: { line, producerLine, remedy: hazard.remedy },
  };
}

/** In the order of the source, and each once, though a loop repeats them. */
export function sorted(problems: readonly Problem[]): Problem[] {
  const distinct = new Map(problems.map((problem) => [`${problem.line} ${problem.from} ${problem.message}`, problem]));
  return [...distinct.values()].sort((first, second) => first.line - second.line || first.from - second.from);
}
