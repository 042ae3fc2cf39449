import { EncodeError, show } from '../core/errors';
import { OS_ABI } from '../object/header';
import { writeSharedObject } from '../object/link';
import { assembleMetadata } from '../object/metadata';
import { writeRelocatable } from '../object/relocatable';
import type { InstructionSet } from '../target/load';
import type { AssembleOptions, AssembleResult, Source } from './options';
import { finish } from './output';
import { translate } from './translate';

const WRITERS = { obj: writeRelocatable, hsaco: writeSharedObject, bin: undefined, asm: undefined, null: undefined };

function checkChoice(option: string, value: string, choices: object): void {
  if (Object.hasOwn(choices, value)) return;
  throw new EncodeError(
    'invalid-argument',
    `assemble: ${option} is ${show(value)}; allowed are ${Object.keys(choices).join(', ')}`,
  );
}

/** Assembles a source. A fault in it is a diagnostic in the result, and only a wrong argument throws. */
export function assemble(set: InstructionSet, source: Source, options: AssembleOptions = {}): AssembleResult {
  const { output = 'obj', system = 'amdhsa' } = options;
  if (typeof source !== 'string' && !(ArrayBuffer.isView(source) && source.BYTES_PER_ELEMENT === 1)) {
    throw new EncodeError(
      'invalid-argument',
      `assemble: the source is ${show(source)}, and must be a string or a Uint8Array`,
    );
  }
  checkChoice('output', output, WRITERS);
  checkChoice('system', system, OS_ABI);
  return finish(translate(set, source, options), { assembleMetadata, writeObject: WRITERS[output] }).result;
}
