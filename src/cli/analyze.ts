/* `-analyze`: a report, or comments in a listing or a disassembly. */

import { annotate, formatAnalysis } from '../analysis/tuning/report';
import type { Analysis } from '../analysis/tuning/types';
import { hasErrors } from '../assembler/diagnostic';
import { analyzeSource } from '../assembler/fixing/analyze';
import type { AssembleOptions } from '../assembler/options';
import type { StoredSource } from '../assembler/source/source-file';
import { disassemblyName } from '../disassembler/findings';
import type { InstructionSet } from '../target/instruction-set';
import { readBack } from './check-disassembly';
import type { Content } from './io/files';
import type { Flags } from './flags';
import { inputName, type Outcome, toJson } from './outcome';

const reportOf = ({ json }: Flags, { kernels, functions }: Analysis): Content =>
  json ? toJson({ kernels, functions }) : formatAnalysis({ kernels, functions });

export function reportOnSource(
  flags: Flags,
  set: InstructionSet,
  source: Uint8Array | StoredSource,
  options: AssembleOptions,
): Outcome {
  const result = analyzeSource(set, source, { ...options, kernel: flags.kernel }, flags.attributes);
  const { ok, diagnostics, printed } = result;
  return { output: ok ? reportOf(flags, result) : undefined, diagnostics, printed };
}

/**
 * For the outcome of a listing or a disassembly, which is analysed as the source that it is.
 *
 * @param listed The target of a listing.
 */
export function analyzeOutput(flags: Flags, outcome: Outcome, listed?: InstructionSet): Outcome {
  const { output, diagnostics = [] } = outcome;
  if (output === undefined || hasErrors(diagnostics)) return flags.analysis === 'report' ? { diagnostics } : outcome;
  const { set, text } = readBack(flags, output, listed);
  const isReport = flags.analysis === 'report';
  const options = {
    fileName: listed ? `${inputName(flags)} (listing)` : disassemblyName(inputName(flags)),
    system: flags.system,
    warnings: 'ignore',
    kernel: isReport ? flags.kernel : undefined,
    perInstruction: !isReport,
    hidesLines: isReport,
  } as const;
  const result = analyzeSource(set, text, options, flags.attributes);
  if (!result.ok) return { diagnostics: [...diagnostics, ...result.diagnostics] };
  return { ...outcome, output: isReport ? reportOf(flags, result) : annotate(text.toString(), result) };
}
