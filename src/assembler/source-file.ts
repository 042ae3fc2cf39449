import { utf8Encoder } from '../core/utf8';
import { lastAtOrBefore } from '../object/address-map';
import { CARRIAGE_RETURN, LINE_FEED } from '../syntax/characters';
import { isLineEnd, textOf } from '../syntax/scanner';
import type { Note } from './diagnostic';
import type { Source } from './options';

/** A diagnostic shows this much of a line at most. */
const MAX_SHOWN_BYTES = 1024;

export const bytesOf = (source: Source): Uint8Array =>
  typeof source === 'string' ? utf8Encoder().encode(source) : source;

/** The column of a byte, and the text of its line, which starts at `start`. */
export function lineNote(bytes: Uint8Array, start: number, at: number): Pick<Note, 'column' | 'text'> {
  let end = start;
  while (!isLineEnd(bytes[end]) && end - start < MAX_SHOWN_BYTES) end++;
  return { column: at - start + 1, text: textOf(bytes, start, end) };
}

/** Whether a new line starts after this byte. A carriage return counts where it stands alone. */
export const endsLine = (bytes: Uint8Array, at: number): boolean =>
  bytes[at] === LINE_FEED || (bytes[at] === CARRIAGE_RETURN && bytes[at + 1] !== LINE_FEED);

/** What `# 12 "file"`, as the C preprocessor writes it, says of the line after it. */
interface LineMarker {
  readonly at: number;
  readonly file: string;
  readonly line: number;
}

/** A file's text as the scanner needs it: without a byte-order mark, and ending in a line feed. */
export class SourceFile {
  readonly bytes: Uint8Array;
  private readonly markers: LineMarker[] = [];
  /** As far as they have been asked for. */
  private readonly lineStarts = [0];

  constructor(
    readonly name: string,
    source: Source,
  ) {
    let bytes = bytesOf(source);
    if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) bytes = bytes.subarray(3);
    this.bytes = bytes;
    if (bytes.at(-1) !== LINE_FEED) {
      this.bytes = new Uint8Array(bytes.length + 1).fill(LINE_FEED, bytes.length);
      this.bytes.set(bytes);
    }
  }

  /** The line that holds a byte, from 1. */
  lineAt(at: number): number {
    const { lineStarts } = this;
    if (lineStarts.at(-1)! <= at) this.findLines(at);
    return lastAtOrBefore(lineStarts, (index) => lineStarts[index], at) + 1;
  }

  note(at: number, message: string): Note {
    const line = this.lineAt(at);
    return { message, ...this.placeOf(at), ...lineNote(this.bytes, this.lineStarts[line - 1], at) };
  }

  /** The file and line that a user knows a byte by. */
  placeOf(at: number): { file: string; line: number } {
    const marker = this.markers[lastAtOrBefore(this.markers, (index) => this.markers[index].at, at)];
    if (!marker) return { file: this.name, line: this.lineAt(at) };
    return { file: marker.file, line: marker.line + this.lineAt(at) - this.lineAt(marker.at) - 1 };
  }

  addMarker(marker: LineMarker): void {
    if (marker.at > (this.markers.at(-1)?.at ?? -1)) this.markers.push(marker);
  }

  /** Finds the lines up to one that starts after this byte. */
  private findLines(last: number): void {
    const { bytes, lineStarts } = this;
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const lastWord = bytes.length - 4;
    for (let at = lineStarts.at(-1)!; at < bytes.length; at++) {
      // This passes over four bytes at once while none is below 14.
      for (let word; at < lastWord && (((word = view.getInt32(at, true)) - 0x0e0e0e0e) & ~word & 0x80808080) === 0;)
        at += 4;
      if (!endsLine(bytes, at)) continue;
      lineStarts.push(at + 1);
      if (at >= last) return;
    }
  }
}
