import { hasErrors } from '../assembler/diagnostic';
import { SourceFile } from '../assembler/source-file';
import { disassembleHex } from '../disassembler/hex';
import { sourceOfObject } from '../disassembler/object';
import { sourceOfCode } from '../disassembler/raw';
import { objectTarget } from '../disassembler/target';
import { ObjectError } from '../object/object-error';
import { isElf, readObject } from '../object/read';
import type { InstructionSet } from '../target/instruction-set';
import { selectTarget } from '../target/select';
import { CommandError } from './command-error';
import type { Flags } from './flags';
import { readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';
import type * as Inspect from './inspect';

const inspects = ({ explain, fileType }: Flags): boolean => explain || fileType === 'ts';
const inspect = (): typeof Inspect => require('./inspect');

function fromObject(flags: Flags, bytes: Uint8Array): Outcome {
  const object = readObject(bytes);
  const target = objectTarget(object, flags.attributes);
  const { processor } = target;
  if (flags.processor !== undefined && selectTarget(flags.processor).processor !== processor) {
    throw new CommandError(`${inputName(flags)}: the object is for ${processor.name}, and -mcpu is ${flags.processor}`);
  }
  const set = readInstructionSet(target);
  if (!inspects(flags)) return { output: sourceOfObject(set, object) };
  const labels = object.symbols.flatMap(({ name, place, value }) =>
    typeof place === 'string' || name === '' ? [] : [{ name, section: place.name, offset: Number(value) }],
  );
  return { output: inspect().inspectObject(flags, set, object, labels) };
}

function fromRawCode(flags: Flags, set: InstructionSet, bytes: Uint8Array): Outcome {
  if (inspects(flags)) return { output: inspect().inspectCode(flags, set, [{ name: '.text', bytes }]) };
  return { output: sourceOfCode(set, bytes) };
}

function fromHexText(flags: Flags, set: InstructionSet, source: Uint8Array): Outcome {
  if (source.includes(0)) {
    throw new CommandError(
      `${inputName(flags)}: this is neither an ELF file nor bytes as text; raw code needs -filetype=bin`,
    );
  }
  const { text, bytes, diagnostics } = disassembleHex(set, new SourceFile(inputName(flags), source), flags);
  if (!inspects(flags)) return { output: text, diagnostics };
  return hasErrors(diagnostics) ? { diagnostics } : { ...fromRawCode(flags, set, bytes), diagnostics };
}

export function disassembleInput(flags: Flags, input: Uint8Array): Outcome {
  const raw = flags.fileType === 'bin';
  try {
    if (!raw && isElf(input)) return fromObject(flags, input);
  } catch (error) {
    throw error instanceof ObjectError ? new CommandError(`${inputName(flags)}: ${error.message}`) : error;
  }
  if (flags.processor === undefined) {
    throw new CommandError(`${inputName(flags)}: only an ELF file names its processor: pass -mcpu=gfx942 or the like`);
  }
  const set = readInstructionSet(selectTarget(flags.processor, flags.attributes));
  return (raw ? fromRawCode : fromHexText)(flags, set, input);
}
