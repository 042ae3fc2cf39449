import { hasErrors } from '../assembler/diagnostic';
import { sourceOfObject } from '../disassembler/elf/object';
import type { SourceOptions } from '../disassembler/options';
import { sourceOfCode } from '../disassembler/raw';
import { type TextParts, type TextStore, textsOf } from '../disassembler/text/section-text';
import { objectTarget } from '../disassembler/target';
import { isElf } from '../object/magic';
import { readObject } from '../object/read';
import type { InstructionSet } from '../target/instruction-set';
import { selectTarget } from '../target/select';
import { CommandError, rethrowIn } from './command-error';
import type { Content } from './io/files';
import type { Flags } from './flags';
import { sourceReader } from './io/input';
import { readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';
import type * as Foreign from '../object/foreign';
import type * as Hex from '../disassembler/hex';
import type * as Inspect from './inspect';
import type * as ObjectFlags from './flags/object-flags';
import type * as TextFile from './io/text-file';

const inspect = (): typeof Inspect => require('#cli/inspect');

function optionsOf(flags: Flags): SourceOptions {
  const { showEncoding, editable, kernel, lineNumbers } = flags;
  const source = flags.source ? sourceReader(flags.includeDirectories) : undefined;
  return { showEncoding, editable, kernel, lineNumbers, source };
}

/** Text is about seven times as large as its code. */
const MOST_BYTES_IN_MEMORY = 2 ** 21;

const textOf = ({ length }: Uint8Array, disassemble: (store?: TextStore) => TextParts): Content =>
  length > MOST_BYTES_IN_MEMORY
    ? (require('#cli/io/text-file') as typeof TextFile).throughFile(disassemble)
    : textsOf(disassemble());

function fromObject(flags: Flags, bytes: Uint8Array): Outcome {
  const object = readObject(bytes);
  const target = objectTarget(object, flags.attributes);
  if (flags.processor !== undefined || flags.system !== undefined) {
    const { checkProcessor, checkSystem } = require('#cli/flags/object-flags') as typeof ObjectFlags;
    checkProcessor(flags, inputName(flags), target);
    checkSystem(flags, inputName(flags), object.header);
  }
  const set = readInstructionSet(target);
  if (!flags.inspects)
    return { output: textOf(bytes, (store) => sourceOfObject(set, object, optionsOf(flags), store)) };
  const labels = object.symbols.flatMap(({ name, place, value }) =>
    typeof place === 'string' || name === '' ? [] : [{ name, section: place.name, offset: Number(value) }],
  );
  return { output: inspect().inspectObject(flags, set, object, labels) };
}

function fromRawCode(flags: Flags, set: InstructionSet, bytes: Uint8Array): Outcome {
  if (flags.inspects) return { output: inspect().inspectCode(flags, set, [{ name: '.text', bytes }]) };
  return { output: textOf(bytes, (store) => sourceOfCode(set, bytes, optionsOf(flags), store)) };
}

function fromHexText(flags: Flags, set: InstructionSet, source: Uint8Array): Outcome {
  const { disassembleHex } = require('#disassembler/hex/index') as typeof Hex;
  const { text, bytes, diagnostics } = disassembleHex(set, inputName(flags), source, optionsOf(flags));
  if (!flags.inspects) return { output: text, diagnostics };
  return hasErrors(diagnostics) ? { diagnostics } : { ...fromRawCode(flags, set, bytes), diagnostics };
}

/** What a binary file is, that is none that we read. */
function strangerIn(bytes: Uint8Array): string {
  const foreign = (require('#object/foreign') as typeof Foreign).foreignFormat(bytes);
  if (foreign) return foreign;
  const head = String.fromCharCode(...bytes.subarray(0, 2));
  if (/^(?:\xff\xfe|\xfe\xff)/.test(head)) return 'this is UTF-16 text, which must be saved as UTF-8';
  return 'this is no ELF file, offload bundle or bytes as text; raw code needs -filetype=bin and -mcpu';
}

export function disassembleInput(flags: Flags, input: Uint8Array): Outcome {
  const raw = flags.fileType === 'bin';
  const name = inputName(flags);
  try {
    if (!raw && isElf(input)) return fromObject(flags, input);
    if (!raw && input.includes(0)) throw new CommandError(`${name}: ${strangerIn(input)}`);
    if (flags.processor === undefined) {
      throw new CommandError(`${name}: only an ELF file names its processor: pass -mcpu=gfx942 or the like`);
    }
    const set = readInstructionSet(selectTarget(flags.processor, flags.attributes));
    return (raw ? fromRawCode : fromHexText)(flags, set, input);
  } catch (error) {
    return rethrowIn(name, error);
  }
}
