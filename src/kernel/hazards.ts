/* Missing waits and hazards as findings about a kernel. A plain `build` never loads the checker. */

import { findHazards } from '../analysis';
import type { InstructionSet } from '../target/instruction-set';
import type { KernelFinding } from './findings';
import type { Survey } from './survey';

export const hazardFindings = (set: InstructionSet, code: Uint8Array, data: Survey['data']): KernelFinding[] =>
  findHazards(set, code, { data }).map(({ kind, offset, message, remedy }) => ({
    code: kind === 'wait' ? 'missing-wait' : 'hazard',
    message: `at offset ${offset}, ${message}; insert ${remedy.replaceAll('\n', ', then ')}`,
    offset,
  }));
