/* The lines of a file that is in the engine's memory. */

import type { Engine } from '../../engine/engine';
import type { Address } from '../../engine/exports';
import { lastAtOrBefore } from '../../core/search';
import { CARRIAGE_RETURN, LINE_FEED } from '../../syntax/characters';
import { isLineEnd } from '../../syntax/scanner';
import type { Note } from '../diagnostic';

/** A diagnostic shows this much of a line at most. */
const MAX_SHOWN_BYTES = 1024;
/** The line is kept for one byte in so many, and counted from there. */
const BLOCK_SIZE = 2048;

/** The file and line that a user knows a byte by. */
export type Place = Pick<Note, 'file' | 'line'>;

/** What `# 12 "file"`, as the C preprocessor writes it, says of the line after it. */
interface LineMarker extends Place {
  readonly at: Address;
}

/** A note about a byte of the line that starts at `start`. */
export function noteInLine(engine: Engine, { file, line }: Place, start: Address, at: Address, message: string): Note {
  const { bytes } = engine;
  let end = start;
  while (!isLineEnd(bytes[end]) && end - start < MAX_SHOWN_BYTES) end++;
  return { message, file, line, column: at - start + 1, text: engine.text(start, end) };
}

export class Lines {
  private readonly markers: LineMarker[] = [];
  /** For the first byte of each block, as far as they have been asked for: its line, and where that starts. */
  private readonly numbers: number[] = [1];
  private readonly starts: Address[];

  constructor(
    private readonly engine: Engine,
    readonly name: string,
    readonly start: Address,
  ) {
    this.starts = [start];
  }

  /** The line that holds a byte, from 1. */
  lineAt(at: Address): number {
    const block = this.blockOf(at);
    return this.numbers[block] + this.engine.exports.countLines(this.start + block * BLOCK_SIZE, at);
  }

  placeOf(at: Address): Place {
    const { markers } = this;
    const marker = markers[lastAtOrBefore(markers, (index) => markers[index].at, at)];
    if (!marker) return { file: this.name, line: this.lineAt(at) };
    return { file: marker.file, line: marker.line + this.lineAt(at) - this.lineAt(marker.at) - 1 };
  }

  note(at: Address, message: string): Note {
    return noteInLine(this.engine, this.placeOf(at), this.lineStart(this.blockOf(at), at), at, message);
  }

  addMarker(marker: LineMarker): void {
    if (marker.at > (this.markers.at(-1)?.at ?? 0)) this.markers.push(marker);
  }

  private blockOf(at: Address): number {
    const { numbers, starts } = this;
    const wanted = Math.floor((at - this.start) / BLOCK_SIZE);
    for (let block = numbers.length - 1; block < wanted; block++) {
      const end = this.start + (block + 1) * BLOCK_SIZE;
      const count = this.engine.exports.countLines(end - BLOCK_SIZE, end);
      numbers.push(numbers[block] + count);
      starts.push(count === 0 ? starts[block] : this.lineStart(block, end));
    }
    return wanted;
  }

  /** Of a byte within a block, or just after it. */
  private lineStart(block: number, at: Address): Address {
    const { bytes } = this.engine;
    for (let start = at; start > this.start + block * BLOCK_SIZE; start--) {
      const before = bytes[start - 1];
      if (before === LINE_FEED || (before === CARRIAGE_RETURN && bytes[start] !== LINE_FEED)) return start;
    }
    return this.starts[block];
  }
}
