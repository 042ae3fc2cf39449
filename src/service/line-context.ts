/* What a line is a part of. */

import type { Names, Role } from './names';
import type { Project } from './project';
import { endOfCode } from './syntax/statements';

export interface LineContext {
  /** The statement, without its labels and last comment. Empty if there is none. */
  readonly text: string;
  /** That of its first word. Pasted hex is a `number`. */
  readonly role: Role | undefined;
  /** The outermost macro, loop, descriptor or metadata that the line opens or lies in: its directive and first line. */
  readonly block: { readonly keyword: string; readonly line: number } | undefined;
}

export function contextOf(project: Project, names: Names, line: number): LineContext {
  const { main } = project;
  const { statement } = project.statementAt({ file: main.file, line, character: Infinity })!;
  let outermost = statement;
  while (outermost.block) outermost = outermost.block;
  const isInBlock = outermost !== statement || statement.closer !== undefined;
  return {
    text: statement.word ? main.text.slice(statement.word.start, endOfCode(statement)) : '',
    role: names.roleOf(statement),
    block: isInBlock ? { keyword: outermost.keyword, line: main.positionAt(outermost.word!.start).line } : undefined,
  };
}
