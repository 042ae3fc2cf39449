/* The ALU results that are not ready yet, as `s_delay_alu` counts them. Clocks run, so that no result is touched to age. */

import { RegisterNumber } from '../../engine/protocol';
import { firstOf, halvesOf, widthOf } from '../../flow/accesses';

export enum Pipe {
  other,
  valu,
  trans,
  salu,
}

/** How far back a delay can name an instruction of each vector pipe, and the most cycles of the scalar one. */
const [VALU_REACH, TRANS_REACH, SALU_REACH] = [4, 3, 3];
/** Stands for `null`, which LLVM follows like any SGPR. */
export const NULL_REGISTER = RegisterNumber.end;
/** Each half of a register has a slot. */
const SLOTS = 2 * (NULL_REGISTER + 1);

/** A result at the end of a block: its cycles left, and how many instructions of each vector pipe have been issued since. */
type Pending = readonly [pipe: Pipe, cycles: number, valuAge: number, transAge: number];

/** By slot. */
export type Boundary = Map<number, Pending>;

/** Adds the results of another path, and says whether that has changed anything. Of two for one slot, the later counts. */
export function joinInto(known: Boundary, added: Boundary): boolean {
  let isChanged = false;
  for (const [slot, result] of added) {
    const old = known.get(slot);
    if (old && old[1] >= result[1] && old[2] <= result[2] && old[3] <= result[3]) continue;
    const [pipe, cycles, valuAge, transAge] = old ?? result;
    known.set(slot, [pipe, Math.max(cycles, result[1]), Math.min(valuAge, result[2]), Math.min(transAge, result[3])]);
    isChanged = true;
  }
  return isChanged;
}

export class InFlight {
  /** Of what `take` has found since `forgetTaken`: the youngest of each pipe, or 0. */
  valu = 0;
  trans = 0;
  saluCycles = 0;
  /** How many VALU instructions have followed that transcendental one. */
  valuAfterTrans = Infinity;

  /** By slot: the pipe of its result, the cycle in which that is ready, and the counts below when it was issued. */
  private readonly pipes = new Uint8Array(SLOTS);
  private readonly ready = new Int32Array(SLOTS);
  private readonly valuBefore = new Int32Array(SLOTS);
  private readonly transBefore = new Int32Array(SLOTS);
  private cycle = 0;
  private valuCount = 0;
  private transCount = 0;
  /** The VALU results up to this count are known to be ready. */
  private valuDone = 0;
  /** The slots that have been written since it was last cleared, and the last cycle in which one is ready. */
  private readonly written: number[] = [];
  private writtenCount = 0;
  private lastReady = 0;

  clear(): void {
    this.cycle = Math.max(this.cycle, this.lastReady);
    this.writtenCount = 0;
  }

  restore(boundary: Boundary): void {
    this.clear();
    // No age in a boundary goes further back.
    this.valuDone = this.valuCount;
    this.valuCount += 2 * VALU_REACH;
    for (const [slot, [pipe, cycles, valuAge, transAge]] of boundary) this.put(slot, pipe, cycles, valuAge, transAge);
  }

  save(): Boundary {
    const boundary: Boundary = new Map();
    for (const slot of this.written.slice(0, this.writtenCount)) {
      if (!this.isPending(slot)) continue;
      const [valuAge, transAge] = [this.valuCount - this.valuBefore[slot], this.transCount - this.transBefore[slot]];
      boundary.set(slot, [
        this.pipes[slot],
        this.ready[slot] - this.cycle,
        Math.min(valuAge, VALU_REACH + 1),
        transAge,
      ]);
    }
    return boundary;
  }

  forgetTaken(): void {
    this.valu = this.trans = this.saluCycles = 0;
    this.valuAfterTrans = Infinity;
  }

  /** Notes the results in some registers as needed. After that wait they are ready. */
  take(access: number): void {
    const halves = halvesOf(access);
    for (let slot = 2 * firstOf(access), end = slot + 2 * widthOf(access); slot < end; slot++) {
      if (!((halves >> (slot & 1)) & 1) || !this.isPending(slot)) continue;
      const valuAge = this.valuCount - this.valuBefore[slot];
      if (this.pipes[slot] === Pipe.salu) this.saluCycles = Math.max(this.saluCycles, this.ready[slot] - this.cycle);
      else if (this.pipes[slot] === Pipe.valu) this.valu = Math.min(this.valu || valuAge, valuAge);
      else {
        const transAge = this.transCount - this.transBefore[slot];
        this.trans = Math.min(this.trans || transAge, transAge);
        this.valuAfterTrans = Math.min(this.valuAfterTrans, valuAge);
      }
      this.ready[slot] = 0;
    }
  }

  start(access: number, pipe: Pipe, latency: number): void {
    const halves = halvesOf(access);
    const cycles = pipe === Pipe.salu ? Math.min(latency, SALU_REACH + 1) : latency;
    for (let slot = 2 * firstOf(access), end = slot + 2 * widthOf(access); slot < end; slot++) {
      if ((halves >> (slot & 1)) & 1) this.put(slot, pipe, cycles, 0, 0);
    }
  }

  /** The VALU finishes in order, so what is as old as the result in a register is ready with it. */
  finishUpTo(register: number): void {
    const slot = 2 * register;
    if (this.pipes[slot] === Pipe.valu && this.isPending(slot)) this.valuDone = this.valuBefore[slot] + 1;
  }

  issue(pipe: Pipe, cycles: number): void {
    this.cycle += cycles;
    if (pipe === Pipe.valu) this.valuCount++;
    else if (pipe === Pipe.trans) this.transCount++;
  }

  private isPending(slot: number): boolean {
    if (this.ready[slot] <= this.cycle) return false;
    if (this.pipes[slot] === Pipe.trans) return this.transCount - this.transBefore[slot] <= TRANS_REACH;
    const before = this.valuBefore[slot];
    return this.pipes[slot] === Pipe.salu || (before >= this.valuDone && this.valuCount - before <= VALU_REACH);
  }

  private put(slot: number, pipe: Pipe, cycles: number, valuAge: number, transAge: number): void {
    this.pipes[slot] = pipe;
    this.lastReady = Math.max(this.lastReady, (this.ready[slot] = this.cycle + cycles));
    this.valuBefore[slot] = this.valuCount - valuAge;
    this.transBefore[slot] = this.transCount - transAge;
    this.written[this.writtenCount++] = slot;
  }
}
