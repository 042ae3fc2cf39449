import { MetadataError } from '../../object/metadata/error';
import { listMetadata } from '../../object/metadata/listing';
import { parseMetadata } from '../../object/metadata/parse';
import type { Assembler } from '../assembler';
import type { Block } from '../source/frames';

/** A block that cannot be read is left out, and gets its error when its note is made. */
export function listBlock(assembler: Assembler, { at, end }: Block): void {
  try {
    const root = parseMetadata(assembler.engine.text(at, end).replace(/\r\n?/g, '\n'));
    assembler.list(`.amdgpu_metadata\n${listMetadata(root)}\t.end_amdgpu_metadata`);
  } catch (error) {
    if (!(error instanceof MetadataError)) throw error;
  }
}
