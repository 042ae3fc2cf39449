/* Follows code from its entries, and tells what a wave can meet there. */

import { roles } from '../../generated/processors';
import { firstOf, widthOf } from './accesses';
import { catalogueOf, InstructionList, type Operation } from './instruction-list';
import { registerUse } from './register-use';
import { RegisterNumber } from '../engine/protocol';
import type { HighestRegisters } from '../object/descriptor';
import type { InstructionSet } from '../target/instruction-set';

export interface Reachability {
  /** Up to the highest register of each file that a reachable instruction names. */
  readonly counts: Record<'sgprs' | 'vgprs' | 'agprs', number>;
  /** What can be reached, each with an offset where it is. */
  readonly operations: ReadonlyMap<Operation, number>;
  /** The ranges that nothing leads to. */
  readonly data: readonly (readonly [start: number, end: number])[];
  /** Whether some path ends the wave, or goes where it cannot be followed. */
  readonly mayEnd: boolean;
  /** The offset of an instruction after which a wave leaves the code. */
  readonly runsOff: number | undefined;
  /** The offset of a reachable word that is no instruction. */
  readonly undecoded: number | undefined;
}

const WORD = 4;
const LONGEST_INSTRUCTION = 32;
const [INSIDE, START] = [1, 2];

class Walk {
  readonly operations = new Map<Operation, number>();
  /** By word: whether a reachable instruction starts there, or goes on. */
  readonly marks: Uint8Array;
  counts = { sgprs: 0, vgprs: 0, agprs: 0 };
  mayEnd = false;
  /** Whether it has met a jump or a call whose target is in a register. */
  isOpen = false;
  runsOff: number | undefined = undefined;
  /** Whether it leaves the code at its end, without a branch. */
  fallsOff = false;
  undecoded: number | undefined = undefined;
  private readonly instructions: InstructionList;
  private readonly pending: number[];
  /** By an operation's index. */
  private readonly isMet: boolean[] = [];

  constructor(
    private readonly set: InstructionSet,
    private readonly code: Uint8Array,
    entries: readonly number[],
    private readonly callsLeave: boolean,
    instructions: InstructionList | undefined,
  ) {
    this.instructions =
      instructions ?? new InstructionList(catalogueOf(set), code.subarray(0, code.length - (code.length % WORD)));
    this.marks = new Uint8Array(Math.ceil(code.length / WORD));
    this.pending = entries.filter((entry): boolean => entry < code.length);
    while (this.pending.length > 0) this.follow(this.pending.pop()!);
  }

  private follow(start: number): void {
    const { instructions, marks, code } = this;
    for (let offset = start; marks[offset / WORD] !== START;) {
      if (offset + WORD > code.length) return void (this.undecoded ??= offset);
      const index = instructions.find(offset);
      // Data before an instruction can put the list out of step with it.
      const local =
        index < 0
          ? new InstructionList(
              instructions.catalogue,
              instructions.code.subarray(offset, offset + LONGEST_INSTRUCTION),
            )
          : instructions;
      const first = Math.max(index, 0);
      const base = offset - local.offsets[first];
      const last = this.markRun(local, base, first, index < 0 ? 0 : instructions.count - 1);
      this.count(local, first, last);
      if (!this.passes(local, last, base)) return;
      offset = base + local.offsets[last + 1];
      if (offset < code.length) continue;
      this.fallsOff = true;
      return void (this.runsOff ??= base + local.offsets[last]);
    }
  }

  /** Notes instructions up to one that changes the flow, or that is followed by a known one. It returns that. */
  private markRun(
    { offsets, operations, catalogue }: InstructionList,
    base: number,
    first: number,
    last: number,
  ): number {
    const { marks, isMet } = this;
    const known = catalogue.operations;
    for (let at = first, word = (base + offsets[first]) >> 2; ; at++) {
      const index = operations[at];
      const operation = known[index];
      if (isMet[index] !== true) {
        isMet[index] = true;
        this.operations.set(operation, word * WORD);
      }
      const end = (base + offsets[at + 1]) >> 2;
      for (marks[word++] = START; word < end; word++) marks[word] ||= INSIDE;
      if (operation.flows || at === last || marks[word] === START) return at;
    }
  }

  private count({ accesses, starts }: InstructionList, firstInstruction: number, last: number): void {
    const numbered = this.set.target.processor.registers.s;
    const { v, a, hwreg } = RegisterNumber;
    let { sgprs, vgprs, agprs } = this.counts;
    for (let at = starts[firstInstruction], stop = starts[last + 1]; at < stop; at++) {
      const access = accesses[at];
      const first = firstOf(access);
      const end = first + widthOf(access);
      if (first < v) {
        if (end > sgprs && first < numbered) sgprs = end;
      } else if (first < a) {
        if (end - v > vgprs) vgprs = end - v;
      } else if (first < hwreg) agprs = Math.max(agprs, end - a);
    }
    this.counts = { sgprs, vgprs, agprs };
  }

  /** Notes where an instruction leads, and returns whether the next one may follow it. */
  private passes(instructions: InstructionList, instruction: number, base: number): boolean {
    const { mnemonic, effect } = instructions.operationOf(instruction);
    const offset = base + instructions.offsets[instruction];
    if (effect.flow === undefined) return true;
    if (mnemonic === '') {
      this.undecoded = Math.min(this.undecoded ?? offset, offset);
      this.mayEnd = this.isOpen = true;
      return true;
    }
    if (effect.flow === 'end') {
      if (roles.codeEnd?.includes(mnemonic)) this.runsOff ??= offset;
      else this.mayEnd = true;
    } else if (effect.hasTarget) {
      const target = base + instructions.flow.targetOffsetOf(instruction)!;
      if (target >= 0 && target < this.code.length) this.pending.push(target);
      else this.runsOff ??= offset;
    } else if (effect.flow !== 'call' || !this.callsLeave) this.mayEnd = this.isOpen = true;
    return instructions.flow.fallsThrough(instruction);
  }
}

/**
 * The highest registers of the instructions that branches lead to from the start, where data cannot be taken for code.
 * After a word that does not decode nothing is certain, and none are counted.
 */
export function reachableRegisters(set: InstructionSet, code: Uint8Array): HighestRegisters {
  const { counts, undecoded } = new Walk(set, code, [0], true, undefined);
  if (undecoded !== undefined) return { s: -1, v: -1, a: -1 };
  return { s: counts.sgprs - 1, v: counts.vgprs - 1, a: counts.agprs - 1 };
}

/** Whether a wave that starts at one of the entries can run on into whatever follows the code. */
export const fallsOffEnd = (set: InstructionSet, code: Uint8Array, entries: readonly number[]): boolean =>
  new Walk(set, code, entries, true, undefined).fallsOff;

function unmarked(marks: Uint8Array, size: number): [number, number][] {
  const ranges: [number, number][] = [];
  for (let start = marks.indexOf(0); start >= 0;) {
    let end = start;
    while (marks[end] === 0) end++;
    ranges.push([start * WORD, Math.min(end * WORD, size)]);
    start = marks.indexOf(0, end);
  }
  return ranges;
}

function without(code: Uint8Array, ranges: Reachability['data']): Uint8Array {
  if (ranges.length === 0) return code;
  const kept = new Uint8Array(code.length);
  let [from, size] = [0, 0];
  for (const [start, end] of [...ranges, [code.length, code.length]]) {
    kept.set(code.subarray(from, start), size);
    [from, size] = [end, size + start - from];
  }
  return kept.subarray(0, size);
}

/**
 * Where a jump goes through a register, all that decodes is taken to be reachable.
 *
 * @param callsLeave Whether a call through a register is known to go to other code.
 * @param instructions Of the code, if there is one already.
 */
export function findReachable(
  set: InstructionSet,
  code: Uint8Array,
  entries: readonly number[],
  callsLeave: boolean,
  instructions?: InstructionList,
): Reachability {
  const { counts, operations, marks, mayEnd, isOpen, runsOff, undecoded } = new Walk(
    set,
    code,
    entries,
    callsLeave,
    instructions,
  );
  const data = isOpen ? [] : unmarked(marks, code.length);
  // Which bank of VGPRs an instruction meets can depend on the path to it, so then the highest counts for all.
  if (isOpen || [...operations.keys()].some(({ effect }): boolean => effect.setsBanks !== undefined)) {
    const use = registerUse(set, without(code, data));
    for (const file of ['s', 'v', 'a'] as const) counts[`${file}gprs`] = Math.max(counts[`${file}gprs`], use[file] + 1);
  }
  return { counts, operations, data, mayEnd, runsOff, undecoded };
}
