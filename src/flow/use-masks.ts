/* What each operation does with its operands, as bits by the place of a use. Passes over a million instructions need no more. */

import { type Effect, READS, type Use, WRITES } from './effect';
import type { InstructionList } from './instruction-list';

/** By the index of an operation. */
export const usesWhere = (instructions: InstructionList, test: (use: Use, effect: Effect) => unknown): Int32Array =>
  instructions.byOperation(
    (effect) => effect.uses.reduce((mask, use, place): number => (test(use, effect) ? mask | (1 << place) : mask), 0),
    test,
  );

export const isRead = ({ mode }: Use): boolean => (mode & READS) !== 0;
export const isWritten = ({ mode }: Use): boolean => (mode & WRITES) !== 0;

/** A callee may use any register, and so may an instruction that reaches registers through M0. */
export const reachesAnyRegister = ({ flow, kinds }: Effect): boolean => flow === 'call' || kinds.includes('indexes');
