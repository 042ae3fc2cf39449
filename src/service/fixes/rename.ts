/* Fixes for a mnemonic or a directive that is misspelt, or that this processor has under another name. */

import { successors } from '../../../generated/catalogue';
import type { Diagnostic } from '../../assembler/diagnostic';
import { splitSuffix } from '../../core/names';
import { callsOf, characterOf } from '../problems';
import type { Project } from '../project';
import { endOfCode, readStatements, splitAtCommas, type Statement, textOf, withDepths } from '../syntax/statements';
import type { Token } from '../syntax/tokens';
import { SourceText, type Splice, toTextEdit } from '../text';
import { type Fix, lineBreakIn } from './fix';

const SUGGESTIONS = /did you mean:? ([\w.]+(?:, [\w.]+)*)\?$/;
const OTHER_NAME = /; on \S+ it is (\w+)/;
/** The number of the barrier that a whole work-group waits at. */
const WORK_GROUP_BARRIER = -1;

/** The word that a diagnostic stands at, if it is a mnemonic or a directive. */
function offendingWord(diagnostic: Diagnostic): string | undefined {
  const [{ word }] = readStatements(new SourceText('', diagnostic.text));
  return word?.start === characterOf(diagnostic) ? word.text : undefined;
}

/** Where that word is written: on its line, or as the argument of a call that leads there. */
function findWritten(project: Project, diagnostic: Diagnostic, text: string): [Statement, Token] | undefined {
  for (const { file, line } of [diagnostic, ...callsOf(diagnostic)]) {
    const { statement } = project.statementAt({ file, line: line - 1, character: 0 }) ?? {};
    const token = statement && [statement.word, ...statement.operands].find((each) => each?.text === text);
    if (token) return [statement, token];
  }
  return undefined;
}

/** The two data operands come last, before any modifier. */
function swapData(statement: Statement): Splice[] | undefined {
  const [first, rest] = splitAtCommas(statement.operands).slice(-2);
  if (!rest?.length || first.length === 0) return undefined;
  const modifier = withDepths(rest).findIndex(
    ([{ kind }, depth], index) => index > 0 && depth === 0 && kind === 'name',
  );
  const second = modifier < 0 ? rest : rest.slice(0, modifier);
  const { source } = statement;
  const put = (own: Token[], other: Token[]): Splice => ({
    source,
    start: own[0].start,
    end: own.at(-1)!.end,
    text: textOf(statement, other),
  });
  return [put(first, second), put(second, first)];
}

/** What must change with the name, by the successor's note. Nothing where that cannot be done. */
function changesFor(note: string, statement: Statement): Splice[] | undefined {
  if (note.endsWith('data operands are in the other order')) return swapData(statement);
  const [, next] = /^followed by (\w+)$/.exec(note) ?? [];
  if (next === undefined || statement.operands.length > 0) return undefined;
  const text = ` ${WORK_GROUP_BARRIER}${lineBreakIn(statement)}${next} ${WORK_GROUP_BARRIER}`;
  return [{ source: statement.source, start: endOfCode(statement), end: endOfCode(statement), text }];
}

export function renames(project: Project, diagnostic: Diagnostic): Fix[] {
  const names = (SUGGESTIONS.exec(diagnostic.message) ?? OTHER_NAME.exec(diagnostic.message))?.[1].split(', ');
  const word = names && offendingWord(diagnostic);
  const [statement, token] = (word && findWritten(project, diagnostic, word)) || [];
  if (!names || !statement || !token) return [];
  const [stem, suffix] = splitSuffix(token.text.toLowerCase());
  return names.map((name): Fix => {
    const rename = { source: statement.source, start: token.start, end: token.end, text: name + suffix };
    const successor = Object.hasOwn(successors, stem) && successors[stem].name === name ? successors[stem] : undefined;
    if (!successor) return { title: `Change to ${rename.text}`, edits: [toTextEdit(rename)] };
    const title = `Change to ${name}, ${successor.note}`;
    const changes = token === statement.word ? changesFor(successor.note, statement) : undefined;
    if (!changes) return { title, edits: [], refusal: 'the operands have to change too, and are not all written here' };
    return { title, edits: [rename, ...changes].map(toTextEdit) };
  });
}
