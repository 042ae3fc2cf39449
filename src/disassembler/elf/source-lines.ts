/** Comments that say which line of which file the code came from. */
import { cached } from '../../core/cached';
import { readLines, type SourceFileEntry } from '../../object/dwarf/read-lines';
import type { Section } from '../../object/model';
import { ObjectError } from '../../object/object-error';
import type { ReadObject } from '../../object/read';
import { inComment } from '../text/islands';
import type { SourceOptions } from '../options';
import { type Insertion, Order } from '../text/section-text';

const LONGEST_SHOWN = 200;

export interface SourceLines {
  readonly comments: Map<Section, Insertion[]>;
  /** Lines of comment on what cannot be shown. */
  readonly remarks: string[];
}

export function sourceLines(object: ReadObject, { source }: SourceOptions): SourceLines {
  const lines: SourceLines = { comments: new Map(), remarks: [] };
  const texts = new Map<string, string[] | undefined>();
  const textOf = ({ path, text }: SourceFileEntry): string[] | undefined => {
    if (!texts.has(path)) {
      texts.set(path, (text?.() ?? source!(path))?.split(/\r\n?|\n/));
      if (!texts.get(path)) lines.remarks.push(`No text is shown of ${inComment(path)}, which was not found.`);
    }
    return texts.get(path);
  };
  try {
    let last = '';
    for (const { section, offset, file, line } of readLines(object)) {
      if (!file || line <= 0 || offset >= section.size) continue;
      const comments = cached(lines.comments, section, () => []);
      const place = `${file.path}:${line}`;
      if (place === last && offset > (comments.at(-1)?.offset ?? Infinity)) continue;
      last = place;
      // Of several rows for one instruction, the last counts.
      if (comments.at(-1)?.offset === offset) comments.pop();
      const shown = source && textOf(file)?.[line - 1]?.trim().slice(0, LONGEST_SHOWN);
      comments.push({
        offset,
        order: Order.sourceLine,
        text: () => `\n\t; ${inComment(shown ? `${place}: ${shown}` : place)}`,
      });
    }
  } catch (error) {
    if (!(error instanceof ObjectError)) throw error;
    lines.remarks.push(`No source lines are shown: ${error.message}.`);
  }
  return lines;
}
