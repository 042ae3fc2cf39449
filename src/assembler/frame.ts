import { isLineEnd } from '../syntax/characters';
import { textOf } from '../syntax/scanner';
import type { Note } from './diagnostic';
import { endsLine, type SourceFile } from './source-file';

/** A diagnostic shows this much of a line at most. */
const MAX_SHOWN_BYTES = 1024;
/** Of a longer chain of calls, the middle is left out. */
const MAX_NOTES = 20;

export interface Position {
  readonly frame: Frame;
  readonly at: number;
}

/** The rounds of a `.rept`, `.irp` or `.irpc` that are still to come. */
export interface Rounds {
  /** Starts the next round, if there is one, in place of the frame that has just been left. */
  enterNext(finished: Frame): void;
}

/** Some text that is being read: a file, a macro call, or one round of a loop. */
export class Frame {
  /** Where reading goes on when the frame above this one ends. */
  resume: number = 0;
  rounds: Rounds | undefined = undefined;
  private notes: Note[] | undefined = undefined;

  constructor(
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly end: number,
    /** The file that this is, or where the body that it expands is written. */
    readonly origin: SourceFile | Position,
    /** The macro's or the loop directive's name. A file has none. */
    readonly title: string | undefined,
    readonly parent: Frame | undefined,
    /** Where in the parent the call or `.include` stands. */
    readonly calledAt: number,
    readonly macroDepth: number,
    readonly includeDepth: number,
    /** How many `.if`s were open when it began. */
    readonly conditionDepth: number,
  ) {}

  /** The file that is being read, under all expansions. */
  get fileName(): string {
    return 'placeOf' in this.origin ? this.origin.name : this.parent!.fileName;
  }

  /** Filling in arguments adds no lines, so a line of an expansion is known by the line of the body. */
  placeOf(at: number): { file: string; line: number } {
    let lines = 0;
    let position: Position = { frame: this, at };
    for (;;) {
      const { bytes, start, origin } = position.frame;
      if ('placeOf' in origin) {
        const { file, line } = origin.placeOf(position.at);
        return { file, line: line + lines };
      }
      for (let index = start; index < position.at; index++) if (endsLine(bytes, index)) lines++;
      position = origin;
    }
  }

  note(offset: number, message: string): Note {
    const { bytes } = this;
    const at = Math.max(this.start, Math.min(offset, this.end - 1));
    const start = this.lineStart(at);
    let end = start;
    while (!isLineEnd(bytes[end]) && end - start < MAX_SHOWN_BYTES) end++;
    return { message, ...this.placeOf(at), column: at - start + 1, text: textOf(bytes, start, end) };
  }

  private lineStart(at: number): number {
    if ('placeOf' in this.origin) return this.origin.lineStart(at);
    let start = at;
    while (start > this.start && !isLineEnd(this.bytes[start - 1])) start--;
    return start;
  }

  /** The calls and includes that led to this frame. */
  chain(): Note[] {
    if (this.notes) return this.notes;
    const frames: Frame[] = [];
    for (let frame: Frame | undefined = this as Frame; frame.parent; frame = frame.parent) frames.push(frame);
    const omitted = frames.splice(MAX_NOTES / 2, frames.length - MAX_NOTES).length;
    this.notes = frames.map(({ parent, calledAt, title }, index) => {
      const message = title === undefined ? 'in the file included here' : `while in macro instantiation of '${title}'`;
      const gap = omitted > 0 && index === MAX_NOTES / 2 ? `, after ${omitted} more levels` : '';
      return parent!.note(calledAt, message + gap);
    });
    return this.notes;
  }
}

/** The offset in the outermost file that a position goes back to. */
export function outermostOffset({ frame, at }: Position): number {
  for (; frame.parent; frame = frame.parent) at = frame.calledAt;
  return at;
}

export const fileFrame = (file: SourceFile): Frame =>
  new Frame(file.bytes, 0, file.bytes.length, file, undefined, undefined, 0, 0, 0, 0);
