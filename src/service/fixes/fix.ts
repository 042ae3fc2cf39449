import type { Statement } from '../syntax/statements';
import type { TextEdit } from '../text';

export interface Fix {
  readonly title: string;
  /** None where it is declined. */
  readonly edits: readonly TextEdit[];
  /** Why it is declined. */
  readonly refusal?: string;
}

/** What ends a line within a statement's line, and indents the next as the statement is. */
export function lineBreakIn({ source, word }: Statement): string {
  const [start] = source.lineExtent(source.positionAt(word!.start).line);
  const before = source.text.slice(start, word!.start).replace('\ufeff', '');
  return source.lineBreak + before.replace(/[^\t]/gu, ' ');
}
