import { hasErrors } from '../assembler/diagnostic';
import { findProcessorIn } from '../assembler/translate';
import { disassemblyName, findingsIn } from '../disassembler/findings';
import { selectTarget } from '../target/select';
import type { Flags } from './flags';
import { readInstructionSet } from './load';
import { inputName, type Outcome } from './outcome';

/** Adds the missing waits and hazards of a disassembly, at its lines. */
export function withFindings(flags: Flags, outcome: Outcome): Outcome {
  const { output, diagnostics = [] } = outcome;
  if (output === undefined || hasErrors(diagnostics)) return outcome;
  const pieces = typeof output === 'string' || output instanceof Uint8Array ? [output] : [...output];
  const text = Buffer.concat(
    pieces.map((piece): Uint8Array => (typeof piece === 'string' ? Buffer.from(piece) : piece)),
  );
  const set = readInstructionSet(selectTarget(findProcessorIn(text).processor ?? flags.processor!, flags.attributes));
  const findings = findingsIn(set, text, flags.output ?? disassemblyName(inputName(flags)));
  return { ...outcome, output: text, diagnostics: [...diagnostics, ...findings] };
}
