/** From an `.amdgpu_metadata` block to its note. */
import { isUtf8, utf8Encoder } from '../../core/utf8';
import { assembleMetadata } from '../../object/metadata';
import { MetadataError } from '../../object/metadata/error';
import { strictYaml, unquotedForeign } from '../../object/metadata/loose-yaml';
import { describeCharacter, isLookalike } from '../../syntax/lookalikes';
import { notUtf8 } from '../../syntax/scanner';
import type { Assembler } from '../assembler';
import { addNote } from '../directives/sections';
import type { Block, Position } from '../source/frames';
import { checkAgainstDescriptors } from './metadata-checks';

/** A block that was pasted from a web page has one in each line. */
const MOST_LOOKALIKES = 10;

/** Where the first byte is that is no UTF-8 and stands outside comments. */
function firstLostByte(bytes: Uint8Array, text: string): number | undefined {
  if (!text.includes('\ufffd')) return undefined;
  // With a character for each byte, the comments that are blanked keep their length.
  const meant = strictYaml(
    Array.from(bytes, (byte) => (byte > 0x7f ? '\xff' : String.fromCharCode(byte)))
      .join('')
      .replace(/\r(?!\n)/g, '\n'),
  );
  for (const { 0: run, index } of meant.matchAll(/\xff+/g)) {
    if (!isUtf8(bytes.subarray(index, index + run.length))) return index;
  }
  return undefined;
}

/** Gives what `read` makes of a block's YAML, or reports why it cannot. */
export function fromYaml<Result>(
  assembler: Assembler,
  block: Block,
  kind: 'HSA' | 'PAL',
  read: (text: string, positionOf: (index: number) => Position) => Result,
): Result | undefined {
  const { engine, reporter } = assembler;
  // The blank keeps every offset, and YAML passes over it.
  const text = engine.text(block.at, block.end).replaceAll('\r\n', ' \n').replaceAll('\r', '\n');
  const positionOf = (index: number): Position => ({
    frame: block.frame,
    at: Math.min(block.at + utf8Encoder().encode(text.slice(0, index)).length, block.end),
  });
  const lost = firstLostByte(engine.bytes.subarray(block.at, block.end), text);
  if (lost !== undefined) {
    reporter.error({ frame: block.frame, at: block.at + lost }, `invalid ${kind} metadata: ${notUtf8('text')}`);
    return undefined;
  }
  const lookalikes = unquotedForeign(text)
    .filter((index) => isLookalike(text[index]))
    .slice(0, MOST_LOOKALIKES);
  let result: Result;
  try {
    result = read(text, positionOf);
  } catch (error) {
    if (!(error instanceof MetadataError)) throw error;
    // Such a character is what is wrong, whatever the parser made of it.
    for (const index of lookalikes) {
      reporter.error(
        positionOf(index),
        `invalid ${kind} metadata: invalid character: ${describeCharacter(text[index])}`,
      );
    }
    if (lookalikes.length === 0) reporter.error(positionOf(error.at), error.message.replace('HSA', kind));
    return undefined;
  }
  for (const index of lookalikes) {
    const effect = 'becomes a part of this name; if that is meant, put the name in straight quotation marks';
    reporter.report('warning', positionOf(index), `${describeCharacter(text[index])} ${effect}`);
  }
  return result;
}

export function addMetadata(assembler: Assembler, block: Block): void {
  const note = fromYaml(assembler, block, 'HSA', (text, positionOf) =>
    assembleMetadata(text, (root) => assembler.atEnd.push(() => checkAgainstDescriptors(assembler, root, positionOf))),
  );
  if (note) addNote(assembler, note, 0);
}
