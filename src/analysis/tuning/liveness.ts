/* How many registers hold a value that is still needed, at each instruction. */

import { RegisterNumber } from '../../engine/protocol';
import { BOTH_HALVES, firstOf, halvesOf, useOf, widthOf } from '../../flow/accesses';
import { type Block, type Routine, untilSettled } from '../../flow/control-flow';
import type { Use } from '../../flow/effect';
import { STEP } from '../../flow/instruction-list';
import { isRead, isWritten, usesWhere } from '../../flow/use-masks';

export const FILES = ['sgprs', 'vgprs', 'agprs'] as const;
export type ByFile<Value> = Record<(typeof FILES)[number], Value>;

/** The counts of the three files are one number, with this many bits for each. */
const COUNT_BITS = [7, 11, 9];
const COUNT_SHIFTS = [0, COUNT_BITS[0], COUNT_BITS[0] + COUNT_BITS[1]];

/** @param file Its place in `FILES`. */
export const countOf = (counts: number, file: number): number =>
  (counts >> COUNT_SHIFTS[file]) & ((1 << COUNT_BITS[file]) - 1);

/** A set has two bits for each register, one for each half, since instructions may write these apart. */
const PER_WORD = 16;
const LOW_HALVES = 0x55555555;

/** No implicit register is a numbered one. */
const readsOperand = (use: Use): boolean => isRead(use) && use.register === undefined;
const writesOperand = (use: Use): boolean => isWritten(use) && use.register === undefined;

export class Liveness {
  /** By register number: whether the routine names it. Only the numbered ones count. */
  readonly isNamed = new Uint8Array(RegisterNumber.end);
  /** By register number: its place in the sets, or -1. */
  private readonly slots = new Int16Array(RegisterNumber.end).fill(-1);
  /** By slot: what it adds to the counts. */
  private readonly weights: Int32Array;
  private readonly words: number;
  private readonly reads: Int32Array;
  private readonly writes: Int32Array;
  /** These have a set for each block: what is live at its start, what it writes, and what may have a value at its start. */
  private readonly live: Int32Array;
  private readonly written: Int32Array;
  private readonly defined: Int32Array;
  private readonly scratch: Int32Array;
  /** By slot: the instruction at which it gets a value in the block at hand, or -1 if it has one from the start. */
  private readonly firstWrites: Int32Array;

  /** @param filled The registers that have a value at the entry. Without it, all may have. */
  constructor(
    private readonly routine: Routine,
    filled: readonly number[] | undefined,
  ) {
    const { instructions, blocks } = routine;
    this.reads = usesWhere(instructions, readsOperand);
    this.writes = usesWhere(instructions, writesOperand);
    this.weights = this.assignSlots();
    const words = (this.words = Math.ceil(this.weights.length / PER_WORD));
    [this.live, this.written, this.defined] = [0, 1, 2].map(() => new Int32Array(blocks.length * words));
    this.scratch = new Int32Array(words);
    this.firstWrites = new Int32Array(this.weights.length).fill(-1);
    // A long unrolled kernel is often one block, whose summary nothing would ask for.
    for (const block of blocks) if (block.predecessors.length + block.successors.length > 0) this.summarise(block);
    for (const slot of filled?.map((register): number => this.slots[register]) ?? []) {
      if (slot >= 0) this.defined[slot >> 4] |= BOTH_HALVES << (2 * slot);
    }
    if (!filled) this.defined.fill(-1, 0, words);
    untilSettled(routine, 'backward', (block) => this.spreadLive(block));
    untilSettled(routine, 'forward', (block) => this.spreadDefined(block));
  }

  /**
   * Goes back through a block, and puts into `counts` what is live before each of its instructions, and after its last.
   * That has room for all of the list's and one more.
   */
  count(block: Block, counts: Int32Array): void {
    const unwritten = this.withoutValue(block, this.countBack(block, counts));
    if (unwritten.length === 0) return;
    // A register that is read without a value, as for a partial write, is not live before it gets one.
    this.findFirstWrites(block, unwritten);
    this.countBack(block, counts);
    for (const slot of unwritten) this.firstWrites[slot] = -1;
  }

  /** @returns What is live at the block's start. */
  private countBack(block: Block, counts: Int32Array): Int32Array {
    const { weights, firstWrites } = this;
    const live = this.liveAfter(block);
    let total = 0;
    for (let word = 0; word < live.length; word++) {
      for (let bits = registersIn(live[word]); bits !== 0; bits &= bits - 1) {
        const slot = slotOf(word, bits);
        if (firstWrites[slot] === block.end) live[word] &= ~(BOTH_HALVES << (2 * slot));
        else total += weights[slot];
      }
    }
    counts[block.end] = total;
    for (let end = block.end; end > block.first; end -= STEP)
      this.countSome(Math.max(block.first, end - STEP), end, live, counts);
    return live;
  }

  private countSome(first: number, end: number, live: Int32Array, counts: Int32Array): void {
    const { accesses, starts, operations } = this.routine.instructions;
    const { slots, weights, reads, writes, firstWrites } = this;
    let total = counts[end];
    for (let instruction = end - 1; instruction >= first; instruction--) {
      const from = starts[instruction];
      const to = starts[instruction + 1];
      for (let at = from, uses = writes[operations[instruction]]; at < to && uses >> useOf(accesses[at]); at++) {
        const access = accesses[at];
        if (!((uses >> useOf(access)) & 1)) continue;
        for (let slot = slots[firstOf(access)], last = slot < 0 ? slot : slot + widthOf(access); slot < last; slot++) {
          const old = (live[slot >> 4] >> (2 * slot)) & BOTH_HALVES;
          const ended = old & (instruction > firstWrites[slot] ? halvesOf(access) : BOTH_HALVES);
          live[slot >> 4] &= ~(ended << (2 * slot));
          if (ended === old && old !== 0) total -= weights[slot];
        }
      }
      for (let at = from, uses = reads[operations[instruction]]; at < to && uses >> useOf(accesses[at]); at++) {
        const access = accesses[at];
        if (!((uses >> useOf(access)) & 1)) continue;
        for (let slot = slots[firstOf(access)], last = slot < 0 ? slot : slot + widthOf(access); slot < last; slot++) {
          if (instruction <= firstWrites[slot]) continue;
          if (((live[slot >> 4] >> (2 * slot)) & BOTH_HALVES) === 0) total += weights[slot];
          live[slot >> 4] |= halvesOf(access) << (2 * slot);
        }
      }
      counts[instruction] = total;
    }
  }

  private assignSlots(): Int32Array {
    const { instructions, blocks } = this.routine;
    const { accesses, starts, catalogue } = instructions;
    const widest = new Uint8Array(RegisterNumber.end);
    for (const { first, end } of blocks) {
      for (let at = starts[first], stop = starts[end]; at < stop; at++) {
        const access = accesses[at];
        if (widthOf(access) > widest[firstOf(access)]) widest[firstOf(access)] = widthOf(access);
      }
    }
    const sgprs = catalogue.set.target.processor.registers.s;
    const weights: number[] = [];
    for (let register = 0, reach = 0; register < RegisterNumber.hwreg; register++) {
      if (register < sgprs || register >= RegisterNumber.v) reach = Math.max(reach, register + widest[register]);
      if (register >= reach) continue;
      this.isNamed[register] = 1;
      const file = register < RegisterNumber.v ? 0 : register < RegisterNumber.a ? 1 : 2;
      this.slots[register] = weights.push(1 << COUNT_SHIFTS[file]) - 1;
    }
    return Int32Array.from(weights);
  }

  /** Notes what a block reads before it writes it, and what it writes. */
  private summarise({ index, first, end }: Block): void {
    const { accesses, starts, operations } = this.routine.instructions;
    const { slots, live, written, reads, writes } = this;
    const base = index * this.words;
    for (let instruction = first; instruction < end; instruction++) {
      for (let isWrite = 0; isWrite < 2; isWrite++) {
        const uses = (isWrite ? writes : reads)[operations[instruction]];
        for (let at = starts[instruction], stop = starts[instruction + 1]; at < stop; at++) {
          const access = accesses[at];
          if (!((uses >> useOf(access)) & 1)) continue;
          for (
            let slot = slots[firstOf(access)], last = slot < 0 ? slot : slot + widthOf(access);
            slot < last;
            slot++
          ) {
            const word = base + (slot >> 4);
            const bits = halvesOf(access) << (2 * slot);
            if (isWrite) written[word] |= bits;
            else live[word] |= bits & ~written[word];
          }
        }
      }
    }
  }

  /** What is live at the end of a block. The array is used again. */
  private liveAfter({ successors }: Block): Int32Array {
    const { scratch, live, words } = this;
    for (let word = 0; word < words; word++) {
      let bits = 0;
      for (let next = 0; next < successors.length; next++) bits |= live[successors[next].index * words + word];
      scratch[word] = bits;
    }
    return scratch;
  }

  private spreadLive(block: Block): boolean {
    const { live, written, words } = this;
    const after = this.liveAfter(block);
    let isChanged = false;
    for (let word = 0, at = block.index * words; word < words; word++, at++) {
      const added = after[word] & ~written[at] & ~live[at];
      live[at] |= added;
      isChanged ||= added !== 0;
    }
    return isChanged;
  }

  /** What a callee writes is not known, so after a call all registers may have a value. */
  private spreadDefined({ index, end, successors }: Block): boolean {
    const { defined, written, words } = this;
    const any = this.routine.instructions.operationOf(end - 1).effect.flow === 'call' ? -1 : 0;
    let isChanged = false;
    for (const next of successors) {
      for (let word = 0; word < words; word++) {
        const added =
          (defined[index * words + word] | written[index * words + word] | any) & ~defined[next.index * words + word];
        defined[next.index * words + word] |= added;
        isChanged ||= added !== 0;
      }
    }
    return isChanged;
  }

  /** The slots that are live at a block's start, though no path to it gives them a value. */
  private withoutValue({ index }: Block, live: Int32Array): number[] {
    const found: number[] = [];
    for (let word = 0; word < this.words; word++) {
      let bits = registersIn(live[word]) & ~registersIn(this.defined[index * this.words + word]);
      for (; bits !== 0; bits &= bits - 1) found.push(slotOf(word, bits));
    }
    return found;
  }

  private findFirstWrites({ first, end }: Block, unwritten: readonly number[]): void {
    const { accesses, starts, operations } = this.routine.instructions;
    const { slots, writes, firstWrites } = this;
    for (const slot of unwritten) firstWrites[slot] = end;
    for (let instruction = first, left = unwritten.length; instruction < end && left > 0; instruction++) {
      for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
        const access = accesses[at];
        if (!((writes[operations[instruction]] >> useOf(access)) & 1)) continue;
        for (let slot = slots[firstOf(access)], last = slot < 0 ? slot : slot + widthOf(access); slot < last; slot++) {
          if (firstWrites[slot] !== end) continue;
          firstWrites[slot] = instruction;
          left--;
        }
      }
    }
  }
}

/** Of a word of a set: the low bit of each register that has either. */
function registersIn(bits: number): number {
  return (bits | (bits >>> 1)) & LOW_HALVES;
}

/** Of the lowest of some bits. */
function slotOf(word: number, bits: number): number {
  return word * PER_WORD + ((31 - Math.clz32(bits & -bits)) >> 1);
}
