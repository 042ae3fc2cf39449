/* A wait for what was loaded before a loop goes before the loop, where it runs once and holds up none of the loop's own loads. */

import { cached } from '../../core/cached';
import { overlap } from '../../flow/accesses';
import { type Block, ControlFlow } from '../../flow/control-flow';
import { Dominators } from '../../flow/dominators';
import type { Effect } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import { findLoops, type Loop } from '../../flow/loops';
import { Action, type Demand } from '../check/demands';
import { waitInstructionsOf } from '../check/remedies';
import { waitLines } from '../check/wait-lines';

/** Waits at the end of a block that leads into a loop: before its last instruction if that branches, and else after it. */
export interface Hoist {
  readonly instruction: number;
  readonly lines: readonly string[];
}

const raisesCounter = ({ raises }: Effect): boolean => raises !== undefined;

class LoopHoister {
  /** By instruction: the innermost loop that has it. */
  private readonly loopAt: (Loop | undefined)[];
  /** By loop: its accesses to memory, with those of the loops within it. */
  private readonly accessesIn = new Map<Loop, number[]>();
  /** By loop and counter: the count that it is to be entered with. */
  private readonly counts = new Map<Loop, Map<string, number>>();

  constructor(private readonly instructions: InstructionList) {
    const routine = new ControlFlow(instructions).routineAt(0);
    const { loops, innermost } = findLoops(routine, new Dominators(routine));
    this.loopAt = new Array<Loop | undefined>(instructions.count).fill(undefined);
    for (const loop of loops) this.accessesIn.set(loop, []);
    const raises = instructions.byOperation(raisesCounter);
    for (const { index, first, end } of routine.blocks.toSorted((one, other): number => one.first - other.first)) {
      this.loopAt.fill(innermost[index], first, end);
      for (let loop = innermost[index]; loop; loop = loop.parent) {
        const accesses = this.accessesIn.get(loop)!;
        for (let each = first; each < end; each++) if (raises[instructions.operations[each]]) accesses.push(each);
      }
    }
  }

  add(demand: Demand): void {
    const { consumer, producer, counter, registers, scoreboard, age } = demand;
    if (
      this.loopAt[consumer] === this.loopAt[producer] ||
      counter === undefined ||
      registers === 0 ||
      !this.instructions.operationOf(producer).effect.raises?.includes(counter)
    )
      return;
    let outermost: Loop | undefined;
    for (let loop = this.loopAt[consumer]; loop && !this.loadsAgain(loop, demand); loop = loop.parent) outermost = loop;
    if (!outermost) return;
    // Of the accesses that have followed the load, those in the loop have not been made yet.
    const { first } = outermost.header;
    const inLoop = this.accessesIn
      .get(outermost)!
      .filter(
        (each) =>
          (consumer < first || (each >= first && each < consumer)) && this.actionsOf(each, demand) & Action.ages,
      );
    const count = scoreboard.isOrdered ? Math.max(0, age - inLoop.length) : 0;
    const counts = cached(this.counts, outermost, () => new Map());
    counts.set(counter, Math.min(count, counts.get(counter) ?? count));
  }

  hoists(): Hoist[] {
    const { set } = this.instructions.catalogue;
    return [...this.counts].flatMap(([{ header, latches }, counts]) =>
      header.predecessors
        .filter((block: Block): boolean => !latches.includes(block))
        .map(({ end }): Hoist => ({ instruction: end - 1, lines: waitLines(waitInstructionsOf(set), counts) })),
    );
  }

  private actionsOf(instruction: number, { scoreboard }: Demand): number {
    return scoreboard.actions[this.instructions.operations[instruction]];
  }

  /** Then the wait must stay in the loop, for the later rounds. A load's result is its first access. */
  private loadsAgain(loop: Loop, demand: Demand): boolean {
    const { accesses, starts } = this.instructions;
    return this.accessesIn
      .get(loop)!
      .some(
        (each) =>
          each === demand.producer ||
          (this.actionsOf(each, demand) & Action.produces && overlap(accesses[starts[each]], demand.registers)),
      );
  }
}

export function planHoists(instructions: InstructionList, demands: readonly Demand[]): Hoist[] {
  if (demands.length === 0) return [];
  const hoister = new LoopHoister(instructions);
  for (const demand of demands) hoister.add(demand);
  return hoister.hoists();
}
