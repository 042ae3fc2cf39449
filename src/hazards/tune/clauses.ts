/* Puts accesses of one sort to one place in memory into a clause, which keeps other waves from coming between them. */

import { RegisterNumber } from '../../engine/protocol';
import { firstOf, overlap, registersOf, useOf } from '../../flow/accesses';
import type { Routine } from '../../flow/control-flow';
import { READS, WRITES } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import { mnemonicOf } from '../../flow/roles';
import { isOnOrAny } from '../../object/header';
import { hardwareOf } from '../../target/hardware';

/** The accesses of an instruction's operands that have a mode, without the data that it stores. */
function operandsOf(instructions: InstructionList, instruction: number, mode: number, withData: boolean): number[] {
  const { accesses, starts } = instructions;
  const { uses } = instructions.operationOf(instruction).effect;
  const found: number[] = [];
  for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
    const use = uses[useOf(accesses[at])];
    if (use.mode & mode && !use.register && (withData || use.role !== 'data')) found.push(registersOf(accesses[at]));
  }
  return found;
}

/**
 * LLVM joins accesses to one object of its source. Here the scalar base or resource stands for that. It is 0 for an
 * address in VGPRs, which may be of any object.
 */
function baseOf(instructions: InstructionList, instruction: number): number {
  return operandsOf(instructions, instruction, READS, false).find((access) => firstOf(access) < RegisterNumber.v) ?? 0;
}

/** @param isFree Whether an instruction lies outside the author's own clauses and delays. */
export function planClauses(
  { instructions, blocks }: Routine,
  isFree: (instruction: number) => boolean,
): Map<number, string> {
  const { target } = instructions.catalogue.set;
  const { longestClause, clausesStores } = hardwareOf(target);
  const joins = instructions.byOperation(({ kinds, unit }) => {
    if (unit === 'smem') return kinds.includes('plain-load');
    const isAccess = kinds.includes('load') || kinds.includes('atomic') || (clausesStores && kinds.includes('store'));
    return unit === 'vmem' && isAccess && !kinds.includes('nsa');
  }, planClauses);
  const sortOf = (instruction: number): string | undefined =>
    joins[instructions.operations[instruction]] && isFree(instruction)
      ? instructions.operationOf(instruction).effect.clause
      : undefined;

  /** After a page fault a whole clause is replayed, so none of its instructions may overwrite a source of one. */
  const mayReplay = isOnOrAny(target.xnack);
  const lengthFrom = (first: number, end: number): number => {
    const sort = sortOf(first);
    const sources: number[] = [];
    let next = first;
    for (let base = 0; next < end && sortOf(next) === sort; next++) {
      const previous = base;
      base = baseOf(instructions, next);
      if (previous && base && base !== previous) break;
      if (!mayReplay) continue;
      sources.push(...operandsOf(instructions, next, READS, true));
      if (operandsOf(instructions, next, WRITES, true).some((result) => sources.some((each) => overlap(each, result))))
        break;
    }
    return next - first;
  };

  const clauses = new Map<number, string>();
  for (const { first, end } of blocks) {
    for (let instruction = first; instruction < end - 1; instruction++) {
      if (!joins[instructions.operations[instruction]] || !joins[instructions.operations[instruction + 1]]) continue;
      const length = sortOf(instruction) ? lengthFrom(instruction, Math.min(end, instruction + longestClause)) : 0;
      if (length < 2) continue;
      clauses.set(instruction, `${mnemonicOf('clause')} ${length - 1}`);
      instruction += length - 1;
    }
  }
  return clauses;
}
