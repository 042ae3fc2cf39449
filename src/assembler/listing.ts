import { AssemblyFields, BufferFields } from '../../generated/engine/layout';
import { utf8Decoder } from '../core/utf8';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { hex } from '../print/numbers';
import { LINE_FEED, SPACE } from '../syntax/characters';

const COMMENT_COLUMN = 40;

/** An instruction's line, which starts with a tab, as `llvm-mc -show-encoding` prints it. */
export const withEncoding = (line: string, bytes: Uint8Array): string =>
  `${line.padEnd(COMMENT_COLUMN)} ; encoding: [${Array.from(bytes, (byte) => hex(byte, 2)).join(',')}]`;

/** The engine's listing, to which the host adds its directives. */
export class Listing {
  private readonly buffer: Address;
  /** Where the statements start that have turned out to be wrong, in ascending order. */
  private readonly removed: number[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly assembly: Address,
  ) {
    this.buffer = engine.int(assembly + AssemblyFields.listing);
  }

  add(line: string, at: Address): void {
    this.engine.exports.addListed(...this.engine.put(line), at);
  }

  /** Adds a comment to the last entry. It goes before any other, since only the first has a meaning. */
  append(text: string, at: Address): void {
    const { engine, buffer } = this;
    const start = engine.int(this.assembly + AssemblyFields.lastListed);
    const entry = utf8Decoder().decode(engine.contents(buffer).subarray(start, -1));
    engine.setInt(buffer + BufferFields.size, start);
    this.add(
      entry.replace(/ *; encoding:.*(?:\n.*fixup A.*)?$|$/, (end) => text + end),
      at,
    );
  }

  remove(start: number): void {
    this.removed.push(start);
  }

  toString(): string {
    const bytes = this.engine.contents(this.buffer);
    let [text, from] = ['', 0];
    for (const start of this.removed) {
      text += utf8Decoder().decode(bytes.subarray(from, start));
      // Only the line about a fixup starts with a blank.
      from = start;
      do from = bytes.indexOf(LINE_FEED, from) + 1;
      while (from < bytes.length && bytes[from] === SPACE);
    }
    return text + utf8Decoder().decode(bytes.subarray(from));
  }
}
