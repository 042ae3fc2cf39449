/* Finds the branches with the offset that gfx10.1 gets wrong. Those to a label have been padded, so these are numbers. */

import { FAULTY_DISTANCE, hasFaultyDistance } from '../../core/branch';
import type { CodeLayout } from '../../flow/engine-list';
import { catalogueOf, InstructionList } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';
import type { Finding } from './finding';

const NAME = 'branch-offset-3f';
const FAULTY_WORDS = FAULTY_DISTANCE / 4;

/** Only the branches without a register are known to go wrong. */
export function isPlainBranch(instructions: InstructionList, instruction: number): boolean {
  const { hasTarget, uses } = instructions.operationOf(instruction).effect;
  return Boolean(hasTarget) && uses.filter(({ register }): boolean => register === undefined).length === 1;
}

/** By ascending offset. Nothing that goes before such a branch fixes it, so `remedy` is empty and the message has the advice. */
export function findFaultyBranches(set: InstructionSet, code: Uint8Array, layout: CodeLayout): Finding[] {
  if (!hasFaultyDistance(set.target.processor)) return [];
  const isFaulty = (offset: number): boolean =>
    code[offset] === FAULTY_WORDS && code[offset + 1] === 0 && !layout.silenced?.has(offset);
  let first = 0;
  while (first < code.length && !isFaulty(first)) first += 4;
  if (first >= code.length) return [];

  const instructions = new InstructionList(catalogueOf(set), code, layout);
  return instructions.transfers
    .filter((each): boolean => isFaulty(instructions.offsets[each]) && isPlainBranch(instructions, each))
    .map((each): Finding => {
      const offset = instructions.offsets[each];
      const fault = `${instructions.operationOf(each).mnemonic} goes over ${FAULTY_WORDS} words, which this processor gets wrong`;
      const advice = `branch to a label, or over ${FAULTY_WORDS + 1} words with an s_nop after the branch`;
      const message = `${fault} (${NAME}); ${advice}`;
      return { kind: 'hazard', name: NAME, offset, producerOffset: offset, register: '', remedy: '', message };
    });
}
