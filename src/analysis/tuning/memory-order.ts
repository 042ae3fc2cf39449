/* Finds the waits that may order memory for other waves. No register shows that, so it goes by what stands around them. */

import { type Block, type Routine, untilSettled } from '../../flow/control-flow';
import type { FieldBits } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';

/** A state has three sets of counters, each of this many bits. No generation has more counters for memory. */
const SET_BITS = 10;
const ALL = 2 ** SET_BITS - 1;
/** Going forward, what may be in flight: anything but a plain load; a plain vector or LDS load; and any plain load. */
const [WRITING, LOADING, READING] = [0, 1, 2].map((set): number => set * SET_BITS);
/** Going backward, what may come before the counter is next drained: an access that a load must not pass; and unseen code. */
const [ORDERED, LEAVING] = [0, 1].map((set): number => set * SET_BITS);
const inAllSets = (counters: number): number => counters | (counters << SET_BITS) | (counters << (2 * SET_BITS));

interface Counter {
  readonly bit: number;
  readonly field: FieldBits;
  readonly place: number;
}

export class MemoryOrder {
  private readonly counters: string[] = [];
  /** By operation: what it adds to the state in each direction. */
  private readonly starts: Int32Array;
  private readonly orders: Int32Array;
  /** By operation: the counters of a wait. */
  private readonly waits: readonly (readonly Counter[] | undefined)[];
  /** By instruction: for a wait, the backward state after it. */
  private readonly following: Int32Array;

  constructor(private readonly instructions: InstructionList) {
    this.waits = instructions.catalogue.operations.map(({ effect: { kinds, waits = {} } }) =>
      kinds.includes('memory-wait')
        ? Object.entries(waits).map(([name, field], place) => ({ bit: this.bitsOf([name]), field, place }))
        : undefined,
    );
    this.starts = instructions.byOperation(({ raises = [], kinds, flow }) => {
      const raised = this.bitsOf(raises);
      if (flow === 'call') return inAllSets(ALL);
      if (!kinds.includes('plain-load')) return raised << WRITING;
      return (raised << READING) | (kinds.includes('smem') ? 0 : raised << LOADING);
    });
    this.orders = instructions.byOperation(({ raises, kinds, flow, hasTarget }) => {
      const isUnseen = flow === 'call' || (flow === 'jump' && !hasTarget);
      if (isUnseen || kinds.includes('times') || kinds.includes('halts')) return inAllSets(ALL);
      // Loads on one counter keep their order, and scalar ones are never part of an exchange with another wave.
      if (kinds.includes('plain-load')) return kinds.includes('smem') ? 0 : ALL & ~this.bitsOf(raises!);
      return raises || kinds.includes('barrier') || kinds.includes('barrier-wait') ? ALL : 0;
    });
    this.following = new Int32Array(instructions.count);
  }

  /**
   * Tells `keep` of each counter of a wait that must stay as it is, by its place in the wait.
   *
   * @param isKernel Otherwise a caller may have left anything in flight.
   */
  findOrdering(routine: Routine, isKernel: boolean, keep: (wait: number, place: number) => void): void {
    const before = new Int32Array(routine.blocks.length);
    untilSettled(routine, 'backward', (block) => {
      const state = this.backThrough(
        block,
        block.successors.reduce((all, { index }) => all | before[index], 0),
      );
      return before[block.index] !== (before[block.index] = state);
    });
    const after = new Int32Array(routine.blocks.length);
    untilSettled(routine, 'forward', (block) => {
      const unknown = block.isLanding || (block.index === 0 && !isKernel) ? inAllSets(ALL) : 0;
      const state = this.through(
        block,
        block.predecessors.reduce((all, { index }) => all | after[index], unknown),
        keep,
      );
      // It only grows, so that the search ends although a wait that is kept clears more.
      return after[block.index] !== (after[block.index] |= state);
    });
  }

  private bitsOf(names: readonly string[]): number {
    const { counters } = this;
    for (const name of names) if (!counters.includes(name)) counters.push(name);
    return names.reduce((bits, name): number => bits | (1 << counters.indexOf(name)), 0);
  }

  private backThrough({ first, end }: Block, initial: number): number {
    const { instructions, orders, waits } = this;
    const { operations } = instructions;
    let state = initial;
    for (let instruction = end - 1; instruction >= first; instruction--) {
      state |= orders[operations[instruction]];
      const counters = waits[operations[instruction]];
      if (counters === undefined) continue;
      this.following[instruction] = state;
      for (const { bit, field } of counters) if (instructions.read(instruction, field) === 0) state &= ~inAllSets(bit);
    }
    return state;
  }

  private through({ first, end }: Block, initial: number, keep: (wait: number, place: number) => void): number {
    const { instructions, starts, waits } = this;
    const { operations } = instructions;
    let state = initial;
    for (let instruction = first; instruction < end; instruction++) {
      const started = starts[operations[instruction]];
      if (started >> READING) {
        const { coherence } = instructions.operationOf(instruction).effect;
        if (coherence && instructions.read(instruction, coherence) !== 0) state |= (started >> READING) << WRITING;
      }
      state |= started;
      const counters = waits[operations[instruction]];
      if (counters === undefined) continue;
      const following = this.following[instruction];
      for (const { bit, field, place } of counters) {
        const drains = instructions.read(instruction, field) === 0;
        const orders = drains ? (state >> LOADING) & (following >> ORDERED) : 0;
        if (!(bit & ((state >> WRITING) | orders | ((state >> READING) & (following >> LEAVING))))) continue;
        keep(instruction, place);
        // Any other wait may go, so it cannot be counted on.
        if (drains) state &= ~inAllSets(bit);
      }
    }
    return state;
  }
}
