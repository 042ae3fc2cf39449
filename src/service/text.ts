/* Places in a text, and changes to it. */

import { lastAtOrBefore } from '../core/search';

/** Both count from 0. A character is a UTF-16 unit, as in a JavaScript string. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface Place extends Position {
  readonly file: string;
}

export interface Location {
  readonly file: string;
  readonly range: Range;
}

/** The edits of one fix do not overlap, and all their ranges are in the text as it was. */
export interface TextEdit extends Location {
  readonly text: string;
}

/** A text edit by offsets. */
export interface Splice {
  readonly source: SourceText;
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

const LINE_BREAK = /\r\n?|\n/g;

export class SourceText {
  private knownLineStarts: number[] | undefined = undefined;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {}

  /** The one that the file uses. */
  get lineBreak(): string {
    return /\r\n?|\n/.exec(this.text)?.[0] ?? '\n';
  }

  /** Without its line break. Past the last line, it is the end of the text. */
  lineExtent(line: number): [start: number, end: number] {
    const { text, lineStarts } = this;
    const next = lineStarts[line + 1];
    if (next === undefined) return [lineStarts[line] ?? text.length, text.length];
    return [lineStarts[line], next - (text.startsWith('\r\n', next - 2) ? 2 : 1)];
  }

  offsetAt({ line, character }: Position): number {
    const [start, end] = this.lineExtent(Math.max(0, line));
    return Math.min(start + Math.max(0, character), end);
  }

  positionAt(offset: number): Position {
    const { lineStarts } = this;
    const line = lastAtOrBefore(lineStarts, (index): number => lineStarts[index], offset);
    return { line, character: offset - lineStarts[line] };
  }

  locate({ start, end }: { readonly start: number; readonly end: number }): Location {
    return { file: this.file, range: { start: this.positionAt(start), end: this.positionAt(end) } };
  }

  /** Insertions at one offset keep their order, and come before a replacement that starts there. */
  spliced(splices: readonly Splice[]): string {
    let [result, copied] = ['', 0];
    for (const { start, end, text } of splices.toSorted(
      (one, other) => one.start - other.start || one.end - other.end,
    )) {
      result += this.text.slice(copied, start) + text;
      copied = end;
    }
    return result + this.text.slice(copied);
  }

  private get lineStarts(): readonly number[] {
    return (this.knownLineStarts ??= [
      0,
      ...Array.from(this.text.matchAll(LINE_BREAK), (found): number => found.index + found[0].length),
    ]);
  }
}

export const toTextEdit = (splice: Splice): TextEdit => ({ ...splice.source.locate(splice), text: splice.text });
