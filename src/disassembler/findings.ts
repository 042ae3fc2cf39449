/* A disassembly is checked as the source that it is, so that each finding has a line. */

import { assembleSource } from '../assembler/run';
import type { Diagnostic } from '../assembler/diagnostic';
import type { Source } from '../assembler/options';
import type { InstructionSet } from '../target/instruction-set';

export const disassemblyName = (input: string): string => `${input} (disassembly)`;

/** The missing waits and hazards, or the errors that keep them from being found. */
export function findingsIn(set: InstructionSet, text: Source, fileName: string): Diagnostic[] {
  const { ok, diagnostics } = assembleSource(set, text, { output: 'null', hazards: 'check', fileName }, []).result;
  return diagnostics.filter(({ hazard, severity }): boolean => (ok ? hazard !== undefined : severity === 'error'));
}
