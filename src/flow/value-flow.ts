/* Which instructions read what another has written, and which have written what one reads. */

import { covers, useOf } from './accesses';
import { READS, WRITES } from './effect';
import type { InstructionList } from './instruction-list';

/** For each instruction of the code, how many all searches together may pass. Real code takes a few. */
const STEPS_PER_INSTRUCTION = 256;
const LEAST_STEPS = 2 ** 20;

/**
 * It follows branches. A call falls through with every register kept. A jump or call through a register may also go
 * to any landing: a place that nothing else leads to, the return from a call, or one that has been added.
 */
export class ValueFlow {
  private readonly indirect: readonly number[];
  private readonly landings = new Set<number>();
  private readonly visits: Int32Array;
  /** By instruction: 1 where paths start, end, part or meet. Between those, a search looks only for its register. */
  private readonly isJunction: Uint8Array;
  private search = 0;
  private steps: number;

  constructor(private readonly instructions: InstructionList) {
    const { flow, transfers, count } = instructions;
    this.visits = new Int32Array(count);
    this.steps = LEAST_STEPS + STEPS_PER_INSTRUCTION * count;
    this.indirect = transfers.filter((instruction): boolean => flow.isIndirect(instruction));
    this.isJunction = new Uint8Array(count).fill(1, 0, 1).fill(1, -1);
    for (const first of flow.firstOfSections()) this.isJunction.fill(1, Math.max(first - 1, 0), first + 1);
    for (const instruction of transfers) {
      this.isJunction.fill(1, instruction, instruction + 2);
      if (flow.targetOf(instruction) >= 0) this.isJunction[flow.targetOf(instruction)] = 1;
      const isOrphan = !flow.fallsThrough(instruction) && !flow.isBranchTarget(instruction + 1);
      if (isOrphan || instructions.operationOf(instruction).effect.flow === 'call') this.addLanding(instruction + 1);
    }
  }

  /** Returns whether that makes a difference. */
  addLanding(instruction: number): boolean {
    const isNew = instruction >= 0 && instruction < this.instructions.count && !this.landings.has(instruction);
    if (!isNew) return false;
    this.landings.add(instruction);
    this.isJunction[instruction] = 1;
    return this.indirect.length > 0;
  }

  /** Whether an instruction reads a register, writes it, or both. */
  modeOf(instruction: number, register: number): number {
    const { accesses, starts } = this.instructions;
    let mode = 0;
    for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
      if (!covers(accesses[at], register)) continue;
      mode |= this.instructions.operationOf(instruction).effect.uses[useOf(accesses[at])]?.mode ?? READS;
    }
    return mode;
  }

  /**
   * What reads the value that an instruction leaves in a register. Nothing if the searches have taken too long.
   *
   * @param passes The instructions that do not count, whatever they do with the register.
   */
  readersOf(
    writer: number,
    register: number,
    isLocal: boolean,
    passes?: (instruction: number) => boolean,
  ): number[] | undefined {
    const { flow } = this.instructions;
    const readers: number[] = [];
    let hasLanded = isLocal;
    const follow = (instruction: number, pending: number[]): void => {
      const target = flow.targetOf(instruction);
      if (target >= 0) pending.push(target);
      if (!hasLanded && flow.isIndirect(instruction)) {
        hasLanded = true;
        for (const landing of this.landings) pending.push(landing);
      }
      if (instruction + 1 < this.instructions.count && flow.fallsThrough(instruction))
        pending.push(this.nextStop(instruction, 1, register));
    };
    const isDone = this.walk(writer, follow, (instruction): boolean => {
      const mode = this.modeOf(instruction, register);
      if (mode === 0 || passes?.(instruction)) return true;
      if (mode & READS) readers.push(instruction);
      return !(mode & WRITES);
    });
    return isDone ? readers : undefined;
  }

  /** What has written the value that an instruction finds in a register. Nothing if it may come from outside. */
  writersOf(reader: number, register: number): number[] | undefined {
    const { flow } = this.instructions;
    const writers: number[] = [];
    let [hasLanded, isOpen] = [false, false];
    const follow = (instruction: number, pending: number[]): void => {
      isOpen ||= instruction === 0;
      for (const source of flow.sourcesOf(instruction)) pending.push(source);
      if (!hasLanded && this.landings.has(instruction)) {
        hasLanded = true;
        for (const jump of this.indirect) pending.push(jump);
      }
      if (flow.isFallenInto(instruction)) pending.push(this.nextStop(instruction, -1, register));
    };
    const isDone = this.walk(reader, follow, (instruction): boolean => {
      const writes = (this.modeOf(instruction, register) & WRITES) !== 0;
      if (writes) writers.push(instruction);
      return !writes;
    });
    return isDone && !isOpen && writers.length > 0 ? writers : undefined;
  }

  /** The nearest instruction in one direction that is a junction, or uses a register. */
  private nextStop(instruction: number, direction: 1 | -1, register: number): number {
    const { isJunction } = this;
    const { accesses, starts } = this.instructions;
    let next = instruction + direction;
    passing: for (; isJunction[next] === 0; next += direction) {
      for (let at = starts[next], end = starts[next + 1]; at < end; at++)
        if (covers(accesses[at], register)) break passing;
    }
    this.steps -= Math.abs(next - instruction) - 1;
    return next;
  }

  /** `visit` says whether to go on past an instruction. It returns false if it ran out of steps. */
  private walk(
    start: number,
    follow: (instruction: number, pending: number[]) => void,
    visit: (instruction: number) => boolean,
  ): boolean {
    const search = ++this.search;
    const pending: number[] = [];
    if (this.steps > 0) follow(start, pending);
    while (pending.length > 0 && --this.steps > 0) {
      const instruction = pending.pop()!;
      if (this.visits[instruction] === search) continue;
      this.visits[instruction] = search;
      if (visit(instruction)) follow(instruction, pending);
    }
    return this.steps > 0;
  }
}
