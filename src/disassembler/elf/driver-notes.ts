/** The notes of objects for Mesa and PAL, and of code object v2. */
import { equalBytes, wordsOf } from '../../object/elf-image';
import { MetadataError } from '../../object/metadata/error';
import { printMetadata } from '../../object/metadata/print';
import type { Section } from '../../object/model';
import { Note, type NoteRecord } from '../../object/note';
import { assemblePalMetadata, withRegisterNames } from '../../object/metadata/pal-metadata';
import { hex } from '../../print/numbers';
import { asComment, type Context, type Island } from '../text/islands';

const decoder = new TextDecoder();

function givesRecord(yaml: string, record: Uint8Array): boolean {
  try {
    return equalBytes(assemblePalMetadata(yaml), record);
  } catch (error) {
    if (error instanceof MetadataError) return false;
    throw error;
  }
}

export function noteIsland(section: Section, { start, end, kind, body }: NoteRecord, { isPal }: Context): Island {
  const record = section.bytes.subarray(start, end);
  const reads = (what: string, text: string): Island => ({
    start,
    end,
    comment: asComment(what, text.trimEnd().split('\n')),
  });
  // The assembler puts PAL's note after all others.
  const takesPal = isPal && section.name === '.note' && end === section.size && section.relocations.length === 0;
  switch (kind) {
    case Note.metadata: {
      const yaml = printMetadata(body)?.yaml;
      if (yaml === undefined) return { start, end };
      if (!takesPal || !givesRecord(yaml, record)) return reads('no block gives this note. It reads:', yaml);
      return { start, end, block: `.amdgpu_pal_metadata\n${withRegisterNames(yaml)}\t.end_amdgpu_pal_metadata` };
    }
    case Note.palRegisters: {
      const words = wordsOf(body);
      const ascends = words.every((word, index) => index % 2 === 1 || index === 0 || word > words[index - 2]);
      if (!takesPal || body.length === 0 || body.length % 8 !== 0 || !ascends) return { start, end };
      return { start, end, block: `.amd_amdgpu_pal_metadata ${words.map((word) => hex(word)).join(', ')}` };
    }
    case Note.yamlMetadata:
      return reads('the metadata:', decoder.decode(body).replace(/\0+$/, ''));
    case Note.targetName:
      return reads('the target:', decoder.decode(body).replace(/\0+$/, ''));
    case Note.objectVersion:
      return reads("the code object's version:", wordsOf(body).join('.'));
    case Note.processorVersion:
      return reads("the processor's version:", wordsOf(body).slice(1, 4).join('.'));
    default:
      return { start, end };
  }
}
