import { type Diagnostic, hasErrors } from '../assembler/diagnostic';
import { findProcessorIn } from '../assembler/translate';
import { disassemblyName, findingsIn } from '../disassembler/findings';
import { selectTarget } from '../target/select';
import { disassembleInput } from './disassemble';
import type { Flags } from './flags';
import { readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';

/** Adds the missing waits and hazards of a disassembly, at its lines. */
export function withFindings(flags: Flags, outcome: Outcome): Outcome {
  const { output, diagnostics = [] } = outcome;
  if (output === undefined || hasErrors(diagnostics)) return outcome;
  const parts = typeof output === 'string' || output instanceof Uint8Array ? [output] : [...output];
  const text = Buffer.concat(
    parts.map((piece): Uint8Array => (typeof piece === 'string' ? Buffer.from(piece) : piece)),
  );
  const set = readInstructionSet(selectTarget(findProcessorIn(text).processor ?? flags.processor!, flags.attributes));
  const findings = findingsIn(set, text, flags.output ?? disassemblyName(inputName(flags)));
  return { ...outcome, output: text, diagnostics: [...diagnostics, ...findings] };
}

/**
 * `-check-hazards` for an object that is linked, listed or copied.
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
