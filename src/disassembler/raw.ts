import { createSection, SectionFlag, SectionType } from '../object/model';
import type { InstructionSet } from '../target/instruction-set';
import { CodeWriter } from './code';
import { DataWriter } from './data';
import { Names } from './names';
import { References } from './references';
import { joinPieces, type Pieces } from './section-text';

/** Source that assembles to exactly these bytes, whatever they are. */
export function sourceOfCode(set: InstructionSet, bytes: Uint8Array): Pieces {
  const section = createSection('.text', SectionType.progbits, SectionFlag.alloc | SectionFlag.execute, 4, bytes);
  const names = new Names([section], [], false);
  const references = new References([section], names, undefined);
  const data = new DataWriter(section, references.of(section), []);
  new CodeWriter(set, data, names, references).write(0, bytes.length);
  return ['\t.text', ...data.text.finish(bytes.length, names.insertions(section)), '\n'];
}

export const disassembleCode = (set: InstructionSet, bytes: Uint8Array): string => joinPieces(sourceOfCode(set, bytes));
