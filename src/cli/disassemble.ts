import { fileFrame } from '../assembler/frame';
import { SourceFile } from '../assembler/source-file';
import { ObjectError } from '../object/object-error';
import { isElf, readObject } from '../object/read';
import { type InstructionSet, loadInstructionSet } from '../target/load';
import { selectTarget } from '../target/select';
import { CommandError } from './command-error';
import type { Flags } from './flags';
import { inspectCode, inspectObject } from './inspect';
import { hasErrors, inputName, type Outcome } from './outcome';

const inspects = ({ explain, fileType }: Flags): boolean => explain || fileType === 'ts';

async function fromObject(flags: Flags, bytes: Uint8Array): Promise<Outcome> {
  const { objectTarget, sourceOfObject } = await import('../disassembler/object.js');
  const target = objectTarget(bytes, flags.attributes);
  const { processor } = target;
  if (flags.processor !== undefined && selectTarget(flags.processor).processor !== processor) {
    throw new CommandError(`${inputName(flags)}: the object is for ${processor.name}, and -mcpu is ${flags.processor}`);
  }
  const set = await loadInstructionSet(target);
  if (!inspects(flags)) return { output: sourceOfObject(set, bytes) };
  const object = readObject(bytes);
  const labels = object.symbols.flatMap(({ name, place, value }) =>
    typeof place === 'string' || name === '' ? [] : [{ name, section: place.name, offset: Number(value) }],
  );
  return { output: await inspectObject(flags, set, object, labels) };
}

async function fromRawCode(flags: Flags, set: InstructionSet, bytes: Uint8Array): Promise<Outcome> {
  if (inspects(flags)) return { output: await inspectCode(flags, set, [{ name: '.text', bytes }]) };
  return { output: (await import('../disassembler/raw.js')).sourceOfCode(set, bytes) };
}

async function fromHexText(flags: Flags, set: InstructionSet, source: Uint8Array): Promise<Outcome> {
  if (source.includes(0)) {
    throw new CommandError(
      `${inputName(flags)}: this is neither an ELF file nor bytes as text; raw code needs -filetype=bin`,
    );
  }
  const file = new SourceFile(inputName(flags), source);
  const frame = fileFrame(file);
  const { disassembleHex } = await import('../disassembler/hex.js');
  const { text, bytes, problems } = disassembleHex(set, file.bytes, flags);
  const diagnostics = problems.map(({ severity, at, message }) => ({
    severity,
    ...frame.note(at, message),
    notes: [],
  }));
  if (!inspects(flags)) return { output: text, diagnostics };
  return hasErrors(diagnostics) ? { diagnostics } : { ...(await fromRawCode(flags, set, bytes)), diagnostics };
}

export async function disassembleInput(flags: Flags, input: Uint8Array): Promise<Outcome> {
  const raw = flags.fileType === 'bin';
  try {
    if (!raw && isElf(input)) return await fromObject(flags, input);
  } catch (error) {
    throw error instanceof ObjectError ? new CommandError(`${inputName(flags)}: ${error.message}`) : error;
  }
  if (flags.processor === undefined) {
    throw new CommandError(`${inputName(flags)}: only an ELF file names its processor: pass -mcpu=gfx942 or the like`);
  }
  const set = await loadInstructionSet(selectTarget(flags.processor, flags.attributes));
  return (raw ? fromRawCode : fromHexText)(flags, set, input);
}
