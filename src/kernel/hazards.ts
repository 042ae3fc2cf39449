/* Missing waits and hazards as findings about a kernel. A plain `build` never loads the checker. */

import { type CodeLayout, type Finding, findErrata, findHazards } from '../hazards/check';
import type { InstructionSet } from '../target/instruction-set';
import type { KernelFinding } from './findings';

const kernelFindingOf = ({ kind, offset, message, remedy }: Finding): KernelFinding => ({
  code: kind === 'wait' ? 'missing-wait' : 'hazard',
  message: `at offset ${offset}, ${message}${remedy && `; insert ${remedy.replaceAll('\n', ', then ')}`}`,
  offset,
});

export const hazardFindings = (set: InstructionSet, code: Uint8Array, layout: CodeLayout): KernelFinding[] =>
  findHazards(set, code, layout).map(kernelFindingOf);

/** Of a program's code: what no insertion helps. */
export const errataFindings = (set: InstructionSet, code: Uint8Array, layout: CodeLayout): KernelFinding[] =>
  findErrata(set, code, layout, 'program').map(kernelFindingOf);
