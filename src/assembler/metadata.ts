/** From an `.amdgpu_metadata` block to its note. */
import { assembleMetadata } from '../object/metadata';
import { MetadataError } from '../object/metadata/error';
import { unquotedForeign } from '../object/metadata/loose-yaml';
import { SectionFlag } from '../object/model';
import { describeCharacter, isLookalike } from '../syntax/lookalikes';
import type { Assembler } from './assembler';
import { alignSection } from './directives/padding';
import type { Block, Position } from './frames';

/** A block that was pasted from a web page has one in each line. */
const MOST_LOOKALIKES = 10;

export function addMetadata(assembler: Assembler, block: Block): void {
  const { engine, sections, reporter } = assembler;
  // The blank keeps every offset, and YAML passes over it.
  const text = engine.text(block.at, block.end).replaceAll('\r\n', ' \n').replaceAll('\r', '\n');
  const positionOf = (index: number): Position => ({
    frame: block.frame,
    at: Math.min(block.at + new TextEncoder().encode(text.slice(0, index)).length, block.end),
  });
  const lookalikes = unquotedForeign(text)
    .filter((index) => isLookalike(text[index]))
    .slice(0, MOST_LOOKALIKES);
  let note: Uint8Array;
  try {
    note = assembleMetadata(text);
  } catch (error) {
    if (!(error instanceof MetadataError)) throw error;
    // Such a character is what is wrong, whatever the parser made of it.
    for (const index of lookalikes) {
      reporter.error(positionOf(index), `invalid HSA metadata: invalid character: ${describeCharacter(text[index])}`);
    }
    if (lookalikes.length === 0) reporter.error(positionOf(error.at), error.message);
    return;
  }
  for (const index of lookalikes) {
    const effect = 'becomes a part of this name; if that is meant, put the name in straight quotation marks';
    reporter.report('warning', positionOf(index), `${describeCharacter(text[index])} ${effect}`);
  }
  const section = sections.named('.note');
  section.flags |= SectionFlag.alloc;
  sections.within(section, 0, () => {
    alignSection(assembler, 2, 0);
    sections.appendBytes(note, 0);
  });
}
