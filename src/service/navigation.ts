/* Definitions, references, a file's outline, and its spans for highlighting. */

import { groupBy } from '../core/group';
import { locationOf, nameOf, type Names, type Role, type Word } from './names';
import type { Project } from './project';
import type { Statement } from './syntax/statements';
import type { Location, Place, Range, SourceText } from './text';

export interface OutlineEntry {
  readonly name: string;
  readonly kind: 'label' | 'symbol' | 'macro';
  /** All of its definition. */
  readonly range: Range;
  readonly nameRange: Range;
  /** What a macro defines. */
  readonly children: readonly OutlineEntry[];
}

/** Both count from 0, and are included. */
export interface Lines {
  readonly first: number;
  readonly last: number;
}

/** It lies within one line. */
export interface Span {
  readonly line: number;
  readonly character: number;
  readonly length: number;
  readonly role: Role;
}

export function definitionsAt(project: Project, names: Names, place: Place): Location[] {
  const word = names.wordAt(place);
  if (word?.role === 'string' && word.statement.keyword === '.include')
    return project.filesIncludedBy(word.statement).map((source) => source.locate({ start: 0, end: 0 }));
  return word ? names.definitionsOf(word).map(locationOf) : [];
}

export function referencesAt(names: Names, place: Place, withDefinitions: boolean): Location[] {
  const word = names.wordAt(place);
  if (!word) return [];
  const leftOut = new Set(withDefinitions ? [] : names.definitionsOf(word).map(({ token }) => token));
  return names
    .usesOf(word)
    .filter(({ token }): boolean => !leftOut.has(token))
    .map(locationOf);
}

/** The outermost macro around a statement. */
function macroAround({ block }: Statement): Statement | undefined {
  let macro: Statement | undefined;
  for (; block; block = block.block) if (block.keyword === '.macro') macro = block;
  return macro;
}

/** A symbol that is set several times is listed once, and numeric labels are left out. */
export function outlineOf(names: Names, source: SourceText): OutlineEntry[] {
  const own = names.definitions.filter(
    (word) => word.statement.source === source && word.token.kind !== 'number' && nameOf(word).trim() !== '',
  );
  const byMacro = groupBy(own, ({ statement }) => macroAround(statement));
  const entryOf = (word: Word): OutlineEntry => {
    const { statement, role } = word;
    const isMacro = role === 'macro';
    return {
      name: nameOf(word),
      kind: role as OutlineEntry['kind'],
      range: source.locate({ start: statement.start, end: (isMacro && statement.closer?.end) || statement.end }).range,
      nameRange: locationOf(word).range,
      children: isMacro ? entriesIn(statement) : [],
    };
  };
  const entriesIn = (macro: Statement | undefined): OutlineEntry[] =>
    Array.from(groupBy(byMacro.get(macro) ?? [], (word) => `${word.role} ${nameOf(word)}`).values(), ([first]) =>
      entryOf(first),
    );
  return entriesIn(undefined);
}

export function spansOf(
  project: Project,
  names: Names,
  source: SourceText,
  { first = 0, last = Infinity }: Partial<Lines> = {},
): Span[] {
  const spans: Span[] = [];
  const [start, end] = [source.lineExtent(first)[0], source.lineExtent(last)[1]];
  for (const statement of project.statementsOf(source)) {
    if (statement.end < start || statement.start > end) continue;
    for (const { token, role } of names.wordsOf(statement)) {
      const { line, character } = source.positionAt(token.start);
      const pieces = role === 'comment' ? token.text.split(/\r\n?|\n/) : [token.text];
      pieces.forEach(({ length }, index) => {
        if (length > 0) spans.push({ line: line + index, character: index === 0 ? character : 0, length, role });
      });
    }
  }
  return spans.filter(({ line }): boolean => first <= line && line <= last);
}
