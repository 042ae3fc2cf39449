/* A disassembly is checked as the source that it is, so that each finding has a line. */

import { assembleSource } from '../assembler/run';
import type { Diagnostic } from '../assembler/diagnostic';
import type { Source } from '../assembler/options';
import type { InstructionSet } from '../target/instruction-set';

export const DEFAULT_FILE_NAME = '<input>';

export const disassemblyName = (input: string): string => `${input} (disassembly)`;

/** The other warnings of a disassembly are about our own text. */
export const isNews = ({ code, severity }: Diagnostic): boolean => code !== undefined || severity === 'error';

/**
 * The missing waits and hazards, or the errors that keep them from being found.
 *
 * @param check Whether it gives all findings of `-check`.
 */
export function findingsIn(set: InstructionSet, text: Source, fileName: string, check: boolean = false): Diagnostic[] {
  const { result } = assembleSource(set, text, { output: 'null', hazards: 'check', check, fileName }, []);
  return result.diagnostics.filter(isNews);
}
