/* From a place in what the engine reads, which may be an expansion, to the place that a user knows. */

import { cached } from '../../core/cached';
import { FrameRecordFields } from '../../../generated/engine/layout';
import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { isLineEnd, lineEnd } from '../../syntax/scanner';
import type { Note } from '../diagnostic';
import { Lines, noteInLine, type Place } from './lines';
import type { SourceFile } from './source-file';

/** Of a longer chain of calls, the middle is left out. */
const MAX_NOTES = 20;

export interface Position {
  /** The engine's record of a file, a macro call or one round of a loop. */
  readonly frame: Address;
  readonly at: Address;
}

/** The lines between a directive and its end. */
export interface Block extends Position {
  readonly end: Address;
}

export class Frames {
  private readonly ranges = new Map<SourceFile, [start: Address, end: Address]>();
  private readonly files = new Map<Address, Lines>();

  constructor(private readonly engine: Engine) {}

  /** Gives the engine a file's text, once, and returns where it starts and ends. */
  load(file: SourceFile): [start: Address, end: Address] {
    let range = this.ranges.get(file);
    if (!range) {
      this.ranges.set(file, (range = file.load(this.engine)));
      this.files.set(range[0], new Lines(this.engine, file.name, range[0]));
    }
    return range;
  }

  /** Empties the engine's heap, and with it the files. */
  clear(): void {
    this.engine.exports.emptyHeap();
    this.ranges.clear();
    this.files.clear();
  }

  /** Those of a frame's file, unless it is an expansion. */
  linesOf(frame: Address): Lines | undefined {
    return this.field(frame, 'title') === 0 ? this.files.get(this.field(frame, 'start')) : undefined;
  }

  isOutermost(frame: Address): boolean {
    return this.field(frame, 'parent') === 0;
  }

  /** The file that is being read, under all expansions. */
  fileName(frame: Address): string {
    return this.linesOf(frame)?.name ?? this.fileName(this.field(frame, 'parent'));
  }

  /** The line of the outermost file that a position goes back to. */
  outermostLine({ frame, at }: Position): number {
    return this.isOutermost(frame) ? this.linesOf(frame)!.lineAt(at) : this.outermostLine(this.callOf(frame));
  }

  /** The line of a file that a position goes back to: within macros and loops, that of the outermost call. */
  writtenPlace(position: Position): Place {
    let written = position;
    for (let { frame } = position; !this.isOutermost(frame); frame = this.field(frame, 'parent')) {
      if (this.field(frame, 'title') !== 0) written = this.callOf(frame);
    }
    return this.placeOf(written);
  }

  note({ frame, at: given }: Position, message: string): Note {
    const first = this.field(frame, 'start');
    const at = Math.max(first, Math.min(given, this.field(frame, 'end') - 1));
    const lines = this.linesOf(frame);
    if (lines) return lines.note(at, message);
    const { bytes } = this.engine;
    let start = at;
    while (start > first && !isLineEnd(bytes[start - 1])) start--;
    return noteInLine(this.engine, this.placeOf({ frame, at }), start, at, message);
  }

  /** The calls and includes that led to a frame. */
  chain(innermost: Address): Note[] {
    if (this.isOutermost(innermost)) return [];
    const frames: Address[] = [];
    for (let frame = innermost; !this.isOutermost(frame); frame = this.field(frame, 'parent')) frames.push(frame);
    const omitted = frames.splice(MAX_NOTES / 2, frames.length - MAX_NOTES).length;
    return frames.map((frame, index) => {
      const title = this.field(frame, 'title');
      const message =
        title === 0 ? 'in the file included here' : `while in macro instantiation of '${this.engine.nameAt(title)}'`;
      const gap = omitted > 0 && index === MAX_NOTES / 2 ? `, after ${omitted} more levels` : '';
      return this.note(this.callOf(frame), message + gap);
    });
  }

  anyFileHas(word: string): boolean {
    const { engine } = this;
    const wanted = engine.put(word);
    return [...this.ranges.values()].some((range) => engine.exports.hasWord(...range, ...wanted));
  }

  /** A test of whether the rest of a position's line matches, or that of a call that led to it. */
  lineMatcher(pattern: RegExp): (position: Position) => boolean {
    const calls = new Map<Address, boolean>();
    const matches = ({ frame, at }: Position): boolean => {
      if (pattern.test(this.engine.text(at, lineEnd(this.engine.bytes, at)))) return true;
      return cached(calls, frame, () => !this.isOutermost(frame) && matches(this.callOf(frame)));
    };
    return matches;
  }

  /** The text from one position to a later one, in the innermost frame that has both or the calls that led to them. */
  textBetween(first: Position, second: Position): string {
    const callsOf = (position: Position): Position[] =>
      this.isOutermost(position.frame) ? [position] : [position, ...callsOf(this.callOf(position.frame))];
    const starts = callsOf(first);
    for (const { frame, at } of callsOf(second)) {
      const start = starts.find((each): boolean => each.frame === frame);
      if (start) return this.engine.text(start.at, Math.max(start.at, at));
    }
    return '';
  }

  /** Filling in arguments adds no lines, so a line of an expansion is known by the line of the body. */
  private placeOf(position: Position): Place {
    let lines = 0;
    for (let { frame, at } = position; ;) {
      const place = this.linesOf(frame)?.placeOf(at);
      if (place) return { file: place.file, line: place.line + lines };
      lines += this.engine.exports.countLines(this.field(frame, 'start'), at);
      [frame, at] = [this.field(frame, 'bodyFrame'), this.field(frame, 'bodyAt')];
    }
  }

  private callOf(frame: Address): Position {
    return { frame: this.field(frame, 'parent'), at: this.field(frame, 'calledAt') };
  }

  private field(frame: Address, name: keyof typeof FrameRecordFields): number {
    return this.engine.int(frame + FrameRecordFields[name]);
  }
}
