/*
 * Finds the waits and nops that are stronger than needed. The checker runs as if they were all absent, and each
 * instruction that then comes too soon asks the nearest ones for what it needs. So all of the advice holds together.
 */

import { hasFaultyDistance } from '../../core/branch';
import type { Routine } from '../../flow/control-flow';
import type { InstructionList } from '../../flow/instruction-list';
import type { DemandsWithout } from '../../hazards/check/without-waits';
import type { Code } from '../code';
import { DemandSearch } from './demand-search';
import { MemoryOrder } from './memory-order';
import { Needs } from './needs';

export interface Excess {
  readonly instruction: number;
  readonly text: string;
  /** Empty where nothing is needed. */
  readonly enough: string;
}

/** What bears on whether waits and nops can be judged. */
const [WAIT, NOP, HIDES_REGISTERS, HIDES_CODE, CLAUSE] = [1, 2, 4, 8, 16];

export class WaitAudit {
  private readonly needs: Needs;
  private readonly order: MemoryOrder;
  private readonly traits: Int32Array;

  constructor(
    private readonly instructions: InstructionList,
    private readonly code: Code,
  ) {
    this.needs = new Needs(instructions);
    this.order = new MemoryOrder(instructions);
    this.traits = instructions.byOperation(({ kinds, flow, hasTarget, uses, clauseLength }) => {
      if (kinds.includes('memory-wait')) return WAIT;
      if (kinds.includes('nop')) return NOP;
      const isUndecoded = kinds.length + uses.length === 0 && flow === 'end';
      if (kinds.includes('indexes') || isUndecoded) return HIDES_REGISTERS | HIDES_CODE;
      if (clauseLength) return CLAUSE;
      return flow === 'call' || (flow === 'jump' && !hasTarget) || kinds.includes('times') ? HIDES_CODE : 0;
    });
  }

  /** Takes a routine's waits and nops up, and returns them. */
  add(routine: Routine, isKernel: boolean): number[] {
    const { instructions, needs, traits } = this;
    const { operations, starts } = instructions;
    const own: number[] = [];
    let met = isKernel ? 0 : HIDES_CODE;
    for (const { first, end } of routine.blocks) {
      for (let instruction = first, clauseEnd = -1; instruction < end; instruction++) {
        const trait = traits[operations[instruction]];
        met |= trait;
        if (trait === CLAUSE)
          clauseEnd =
            instruction +
            1 +
            instructions.read(instruction, instructions.operationOf(instruction).effect.clauseLength!);
        // A clause counts its instructions, and a wait may take its count from a register.
        if (trait & (WAIT | NOP) && instruction > clauseEnd && starts[instruction] === starts[instruction + 1])
          own.push(instruction);
      }
    }
    for (const instruction of own) {
      if (!needs.isJudged[instruction]) needs.judge(instruction);
      const isNop = traits[operations[instruction]] === NOP;
      if (met & (isNop ? HIDES_CODE : HIDES_REGISTERS) || (isNop && this.isPadding(instruction)))
        needs.keep(instruction);
    }
    this.order.findOrdering(routine, isKernel, (wait, place) => needs.needCount(wait, place));
    return own;
  }

  /** Once all routines are added. It returns a function that judges some of their instructions. */
  finish(demandsWithout: DemandsWithout): (judged: readonly number[]) => Excess[] {
    const { needs, code, instructions } = this;
    // What is kept counts in the checker's ages, so the search must not count it again.
    const absent = needs.isJudged;
    for (let at = absent.indexOf(1); at >= 0; at = absent.indexOf(1, at + 1)) if (needs.isKept(at)) absent[at] = 0;
    if (!absent.includes(1)) return () => [];
    if (!new DemandSearch(needs).meet(demandsWithout(absent))) return () => [];
    return (judged) =>
      judged.flatMap((instruction): Excess[] => {
        const isOpen = absent[instruction] && !code.layout.silenced?.has(instructions.offsets[instruction]);
        const enough = isOpen ? needs.enoughFor(instruction) : undefined;
        return enough === undefined ? [] : [{ instruction, text: needs.textOf(instruction), enough }];
      });
  }

  /** An alignment would bring it back, and so would the assembler after a branch that the processor gets wrong. */
  private isPadding(nop: number): boolean {
    const { instructions } = this;
    const followsBranch = nop > 0 && instructions.operationOf(nop - 1).effect.hasTarget === true;
    return (
      !this.code.isInstruction(instructions.offsets[nop]) ||
      (followsBranch && hasFaultyDistance(instructions.catalogue.set.target.processor))
    );
  }
}
