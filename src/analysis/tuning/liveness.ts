/* How many registers hold a value that is still needed, at each instruction. */

import { RegisterNumber } from '../../engine/protocol';
import { BOTH_HALVES, firstOf, halvesOf, useOf, widthOf } from '../../flow/accesses';
import { type Block, type Routine, untilSettled } from '../../flow/control-flow';
import { isRead, isWritten, reachesAnyRegister, usesWhere } from '../use-masks';

export const FILES = ['sgprs', 'vgprs', 'agprs'] as const;
export type ByFile<Value> = Record<(typeof FILES)[number], Value>;

/** Gets the counts of `FILES` for an instruction: of what is live before it, or of what is after it where that is more. */
export type Visitor = (instruction: number, sgprs: number, vgprs: number, agprs: number) => void;

/** A set has two bits for each register, one for each half, since instructions may write these apart. */
const PER_WORD = 16;

export class Liveness {
  /** By register number: whether the routine names it. Only the numbered ones count. */
  readonly isNamed = new Uint8Array(RegisterNumber.end);
  /** By register number: its place in the sets, or -1. */
  private readonly slots = new Int16Array(RegisterNumber.end).fill(-1);
  /** By slot: its place in `FILES`. */
  private readonly files: number[] = [];
  private readonly words: number;
  private readonly reads: Int32Array;
  private readonly writes: Int32Array;
  /** These have a set for each block: what is live at its start, what it writes, and what may have a value at its start. */
  private readonly live: Int32Array;
  private readonly written: Int32Array;
  private readonly defined: Int32Array;
  private readonly scratch: Int32Array;

  /** @param filled The registers that have a value at the entry. Without it, all may have. */
  constructor(
    private readonly routine: Routine,
    filled: readonly number[] | undefined,
  ) {
    const { instructions, blocks } = routine;
    this.reads = usesWhere(instructions, isRead);
    this.writes = usesWhere(instructions, isWritten);
    this.assignSlots();
    const words = (this.words = Math.ceil(this.files.length / PER_WORD));
    [this.live, this.written, this.defined] = [0, 1, 2].map(() => new Int32Array(blocks.length * words));
    this.scratch = new Int32Array(words);
    // A lone block, such as most of a long unrolled kernel is, needs no summary to hand on.
    for (const block of blocks) if (blocks.length > 1 || block.successors.length > 0) this.summarise(block);
    for (const register of filled ?? []) this.define(this.slots[register]);
    if (!filled) this.defined.fill(-1, 0, words);
    untilSettled(routine, 'backward', (block) => this.spreadLive(block));
    untilSettled(routine, 'forward', (block) => this.spreadDefined(block));
  }

  /** Goes through every instruction once. */
  count(visit: Visitor): void {
    for (const block of this.routine.blocks) this.countIn(block, visit);
  }

  private assignSlots(): void {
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
    for (let register = 0, reach = 0; register < RegisterNumber.hwreg; register++) {
      reach = Math.max(reach, register + widest[register]);
      if (register >= reach || (register >= sgprs && register < RegisterNumber.v)) continue;
      this.isNamed[register] = 1;
      this.slots[register] = this.files.push(register < sgprs ? 0 : register < RegisterNumber.a ? 1 : 2) - 1;
    }
  }

  private define(slot: number): void {
    if (slot >= 0) this.defined[slot >> 4] |= BOTH_HALVES << (2 * slot);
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
          for (let register = firstOf(access), last = register + widthOf(access); register < last; register++) {
            const slot = slots[register];
            if (slot < 0) break;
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
    scratch.fill(0);
    for (const { index } of successors)
      for (let word = 0; word < words; word++) scratch[word] |= live[index * words + word];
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

  /** What a callee or an index writes is not known, so afterwards all registers may have a value. */
  private spreadDefined({ index, end, successors }: Block): boolean {
    const { defined, written, words } = this;
    const any = reachesAnyRegister(this.routine.instructions.operationOf(end - 1).effect) ? -1 : 0;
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

  /**
   * By slot: the instruction of a block from which on a register has a value, -1 if it has one at the start, and
   * `end` if it gets none. A register that is read without a value, as for a partial write, is not live before that.
   */
  private birthsIn({ index, first, end }: Block): Int32Array {
    const { accesses, starts, operations } = this.routine.instructions;
    const { slots, defined, writes, words } = this;
    const births = new Int32Array(this.files.length);
    let unborn = 0;
    for (let slot = 0; slot < births.length; slot++) {
      const isDefined = (defined[index * words + (slot >> 4)] >> (2 * slot)) & BOTH_HALVES;
      births[slot] = isDefined ? -1 : end;
      if (!isDefined) unborn++;
    }
    for (let instruction = first; instruction < end && unborn > 0; instruction++) {
      for (let at = starts[instruction], stop = starts[instruction + 1]; at < stop; at++) {
        const access = accesses[at];
        if (!((writes[operations[instruction]] >> useOf(access)) & 1)) continue;
        for (let register = firstOf(access), last = register + widthOf(access); register < last; register++) {
          if (slots[register] < 0 || births[slots[register]] !== end) continue;
          births[slots[register]] = instruction;
          unborn--;
        }
      }
    }
    return births;
  }

  private countIn(block: Block, visit: Visitor): void {
    const { accesses, starts, operations } = this.routine.instructions;
    const { slots, files, reads, writes } = this;
    const births = this.birthsIn(block);
    const after = this.liveAfter(block);
    const halves = new Uint8Array(files.length);
    const counts = new Int32Array(FILES.length);
    for (let slot = 0; slot < files.length; slot++) {
      if (births[slot] < block.end) halves[slot] = (after[slot >> 4] >> (2 * slot)) & BOTH_HALVES;
      if (halves[slot]) counts[files[slot]]++;
    }
    for (let instruction = block.end - 1; instruction >= block.first; instruction--) {
      const sgprs = counts[0];
      const vgprs = counts[1];
      const agprs = counts[2];
      for (let isRead = 0; isRead < 2; isRead++) {
        const uses = (isRead ? reads : writes)[operations[instruction]];
        for (let at = starts[instruction], stop = starts[instruction + 1]; at < stop; at++) {
          const access = accesses[at];
          if (!((uses >> useOf(access)) & 1)) continue;
          for (let register = firstOf(access), last = register + widthOf(access); register < last; register++) {
            const slot = slots[register];
            if (slot < 0) break;
            const old = halves[slot];
            const now = births[slot] >= instruction ? 0 : isRead ? old | halvesOf(access) : old & ~halvesOf(access);
            halves[slot] = now;
            if (!old !== !now) counts[files[slot]] += now ? 1 : -1;
          }
        }
      }
      visit(instruction, Math.max(sgprs, counts[0]), Math.max(vgprs, counts[1]), Math.max(agprs, counts[2]));
    }
  }
}
