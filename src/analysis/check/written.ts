/* Which registers the code may have written when an instruction first runs. */

import { RegisterNumber } from '../../engine/protocol';
import { covers, firstOf, useOf, widthOf } from '../../flow/accesses';
import type { Block, Routine } from '../../flow/control-flow';
import { Dominators } from '../../flow/dominators';
import { isWritten, reachesAnyRegister, usesWhere } from '../../flow/use-masks';

const WORDS = Math.ceil(RegisterNumber.end / 32);
/** For each instruction, how many all searches through loops together may pass. */
const STEPS_PER_INSTRUCTION = 32;
const LEAST_STEPS = 2 ** 18;

/** By width. An access has at most 32 registers, so its bits lie in two words. */
const LOW_BITS = Int32Array.from({ length: 33 }, (_, width): number => 2 ** width - 1);
const bitsInFirstWord = (access: number): number => LOW_BITS[widthOf(access)] << (firstOf(access) & 31);
const bitsInSecondWord = (access: number): number => (LOW_BITS[widthOf(access)] >>> 1) >> (31 - (firstOf(access) & 31));

/** By instruction: the registers whose value a program gives up after it. */
export type Releases = readonly (readonly number[] | undefined)[];

/** It goes once through the blocks. That covers all paths but those round a loop, which are searched where they matter. */
export class WrittenRegisters {
  private readonly writes: Int32Array;
  private readonly writesAny: Int32Array;
  /** A bit for each register: at the end of each block, and so far in the present one. */
  private readonly sets: Int32Array;
  private base = 0;
  private block!: Block;
  private dominators: Dominators | undefined = undefined;
  private readonly hasLoops: boolean;
  private steps = LEAST_STEPS;
  /** By a block's index: by register, 1 where it is released in that block. */
  private readonly released: (Uint8Array | undefined)[] = [];

  constructor(
    private readonly routine: Routine,
    private readonly releases: Releases | undefined,
  ) {
    const { instructions, blocks } = routine;
    this.writes = usesWhere(instructions, isWritten);
    this.writesAny = instructions.byOperation(reachesAnyRegister);
    this.sets = new Int32Array(blocks.length * WORDS);
    this.hasLoops = blocks.some((block) => block.successors.some(({ index }): boolean => index <= block.index));
    for (const { first, end } of blocks) this.steps += STEPS_PER_INSTRUCTION * (end - first);
  }

  /** The blocks must come in their order. */
  enter(block: Block): void {
    const { sets } = this;
    const base = (this.base = block.index * WORDS);
    this.block = block;
    for (const { index } of block.predecessors) {
      for (let word = 0; index < block.index && word < WORDS; word++) sets[base + word] |= sets[index * WORDS + word];
    }
  }

  /** Adds what an instruction of the present block writes. */
  pass(instruction: number): void {
    const { accesses, starts, operations } = this.routine.instructions;
    const writes = this.writes[operations[instruction]];
    if (this.writesAny[operations[instruction]]) this.sets.fill(-1, this.base, this.base + WORDS);
    for (let at = starts[instruction], end = starts[instruction + 1]; at < end; at++) {
      if ((writes >> useOf(accesses[at])) & 1) this.add(accesses[at]);
    }
    const released = this.releases?.[instruction];
    if (released === undefined) return;
    for (const register of released) {
      this.sets[this.base + (register >> 5)] &= ~(1 << register);
      (this.released[this.block.index] ??= new Uint8Array(RegisterNumber.end))[register] = 1;
    }
  }

  add(access: number): void {
    const word = this.base + (firstOf(access) >> 5);
    this.sets[word] |= bitsInFirstWord(access);
    const rest = bitsInSecondWord(access);
    if (rest !== 0) this.sets[word + 1] |= rest;
  }

  /** The quick answer for a whole access. */
  hasAll(access: number): boolean {
    const word = this.base + (firstOf(access) >> 5);
    const rest = bitsInSecondWord(access);
    return (bitsInFirstWord(access) & ~this.sets[word]) === 0 && (rest === 0 || (rest & ~this.sets[word + 1]) === 0);
  }

  /** The quick answer, which leaves loops out. */
  has(register: number): boolean {
    return ((this.sets[this.base + (register >> 5)] >> register) & 1) === 1;
  }

  /** Whether it is certain that nothing has written a register when the next instruction of the present block first runs. */
  lacks(register: number): boolean {
    return !this.has(register) && !(this.hasLoops && this.comesRoundLoop(register));
  }

  /** A block that the present one dominates runs only after it. */
  private comesRoundLoop(register: number): boolean {
    const dominators = (this.dominators ??= new Dominators(this.routine));
    const met = new Set<Block>([this.block]);
    for (const block of met) {
      if (this.released[block.index]?.[register]) continue;
      for (const earlier of block.predecessors) {
        if (--this.steps < 0) return true;
        if (dominators.dominates(this.block, earlier)) continue;
        if (earlier.index < this.block.index ? this.endsWith(earlier, register) : this.isWrittenIn(earlier, register))
          return true;
        met.add(earlier);
      }
    }
    return false;
  }

  private endsWith({ index }: Block, register: number): boolean {
    return ((this.sets[index * WORDS + (register >> 5)] >> register) & 1) === 1;
  }

  private isWrittenIn({ first, end }: Block, register: number): boolean {
    const { accesses, starts, operations } = this.routine.instructions;
    this.steps -= end - first;
    for (let instruction = first; instruction < end; instruction++) {
      if (this.writesAny[operations[instruction]]) return true;
      for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
        const isWrite = (this.writes[operations[instruction]] >> useOf(accesses[at])) & 1;
        if (isWrite && covers(accesses[at], register)) return true;
      }
    }
    return false;
  }
}
