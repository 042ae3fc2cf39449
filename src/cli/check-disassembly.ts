import { type Diagnostic, hasErrors } from '../assembler/diagnostic';
import { findProcessorIn } from '../assembler/translate';
import { disassemblyName, findingsIn } from '../disassembler/findings';
import type { InstructionSet } from '../target/instruction-set';
import { selectTarget } from '../target/select';
import { disassembleInput } from './disassemble';
import { type Content, partsOf } from './io/files';
import type { Flags } from './flags';
import { readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';

/**
 * Text that the command has written, as a source.
 *
 * @param known Its target, where it need not name one.
 */
export function readBack(flags: Flags, output: Content, known?: InstructionSet): { set: InstructionSet; text: Buffer } {
  const parts = [...partsOf(output)];
  const text = Buffer.concat(parts.map((part): Uint8Array => (typeof part === 'string' ? Buffer.from(part) : part)));
  const set =
    known ?? readInstructionSet(selectTarget(findProcessorIn(text).processor ?? flags.processor!, flags.attributes));
  return { set, text };
}

/** Adds the findings of a disassembly, at its lines. */
export function withFindings(flags: Flags, outcome: Outcome): Outcome {
  const { output, diagnostics = [] } = outcome;
  if (output === undefined || hasErrors(diagnostics)) return outcome;
  const { set, text } = readBack(flags, output);
  const name = (flags.disassemble && flags.output) || disassemblyName(inputName(flags));
  return { ...outcome, output: text, diagnostics: [...diagnostics, ...findingsIn(set, text, name, flags.check)] };
}

/**
 * `-check` and `-check-hazards` for an object that is linked, listed or copied.
 *
 * @param kernel The only one to check.
 */
export function findingsInObject(
  flags: Flags,
  name: string,
  bytes: Uint8Array,
  kernel?: string,
): readonly Diagnostic[] {
  const own = { ...flags, input: name, output: undefined, processor: undefined, fileType: 'asm', kernel } as const;
  return withFindings(own, disassembleInput(own, bytes)).diagnostics ?? [];
}
