import { createSection, SectionFlag, SectionType } from '../object/model';
import { invalidObject } from '../object/object-error';
import type { InstructionSet } from '../target/instruction-set';
import { CodeWriter } from './text/code';
import { DataWriter } from './text/data';
import { oddBitsHint } from './text/islands';
import { Names } from './text/names';
import { needsObject, type SourceOptions } from './options';
import { References } from './text/references';
import { inMemory, joinParts, type TextParts, type TextStore } from './text/section-text';

/** Source that assembles to exactly these bytes, whatever they are. */
export function sourceOfCode(
  set: InstructionSet,
  bytes: Uint8Array,
  options: SourceOptions = {},
  store: TextStore = inMemory,
): TextParts {
  const refusal = needsObject(options);
  if (refusal) throw invalidObject(refusal);
  const section = createSection('.text', SectionType.progbits, SectionFlag.alloc | SectionFlag.execute, 4, bytes);
  const names = new Names([section], [], false);
  const references = new References([section], names, undefined, set.target);
  const context = { set, names, references, options, store, findings: { hasOddBits: false } };
  const data = new DataWriter(section, references.of(section), []);
  const writer = new CodeWriter(data, context);
  writer.write(0, bytes.length);
  if (options.showEncoding) writer.addEncodings(0);
  return ['\t.text', oddBitsHint(context), ...data.text.finish(bytes.length, names.insertions(section)), '\n'];
}

export const disassembleCode = (set: InstructionSet, bytes: Uint8Array, options?: SourceOptions): string =>
  joinParts(sourceOfCode(set, bytes, options));
