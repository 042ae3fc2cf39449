/* What can be said of the integers in registers, going once through the code in its order. */

import { Constant } from '../core/constant';
import { firstOf, useOf, widthOf } from './accesses';
import { decodeInstruction } from '../decode/decoder';
import { type Arithmetic, type Effect, READS, WRITES } from './effect';
import type { InstructionList } from './instruction-list';
import { RegisterNumber } from '../engine/protocol';

/** An unsigned 32-bit integer, which may differ from lane to lane. */
export interface Value {
  /** What it is in the first work-item, where that is known. */
  readonly first: number | undefined;
  /** Its bounds in all work-items. */
  readonly least: number;
  readonly most: number;
}

const LARGEST = 2 ** 32 - 1;
const LANES_PER_MASK = 32;
export const UNKNOWN: Value = { first: undefined, least: 0, most: LARGEST };
const WORKITEM_ID: Value = { ...UNKNOWN, first: 0 };

const isExact = ({ least, most }: Value): boolean => least === most;
/** The largest number with no more bits than the larger of two values has. */
const allBitsOf = (one: Value, other: Value): number => 2 ** (32 - Math.clz32(one.most | other.most)) - 1;

/** Bounds that overflow say nothing. */
function combine(
  one: Value,
  other: Value,
  exactly: (x: number, y: number) => number,
  least: number,
  most: number,
): Value {
  const first =
    one.first === undefined || other.first === undefined ? undefined : exactly(one.first, other.first) >>> 0;
  if (first !== undefined && isExact(one) && isExact(other)) return { first, least: first, most: first };
  return most > LARGEST ? { ...UNKNOWN, first } : { first, least, most };
}

const add = (a: Value, b: Value): Value => combine(a, b, (x, y) => x + y, a.least + b.least, a.most + b.most);
const shiftLeft = (a: Value, b: Value): Value =>
  combine(a, b, (x, y) => x << y, a.least * 2 ** b.least, b.most < 32 ? a.most * 2 ** b.most : Infinity);
const shiftRight = (a: Value, b: Value): Value =>
  combine(a, b, (x, y) => x >>> y, b.most < 32 ? a.least >>> b.most : 0, b.most < 32 ? a.most >>> b.least : a.most);

/** Each takes as many of an instruction's last operands as it has parameters. */
const ARITHMETIC: Readonly<Record<Arithmetic, (...sources: Value[]) => Value>> = {
  copy: (a) => a,
  add,
  // One of these instructions takes only 24 bits of each factor.
  multiply: (a, b) =>
    combine(a, b, Math.imul, Math.max(a.most, b.most) < 2 ** 24 ? a.least * b.least : 0, a.most * b.most),
  and: (a, b) => combine(a, b, (x, y) => x & y, 0, Math.min(a.most, b.most)),
  or: (a, b) => combine(a, b, (x, y) => x | y, Math.max(a.least, b.least), allBitsOf(a, b)),
  xor: (a, b) => combine(a, b, (x, y) => x ^ y, 0, allBitsOf(a, b)),
  shiftLeft,
  shiftLeftReversed: (amount, a) => shiftLeft(a, amount),
  shiftRight,
  shiftRightReversed: (amount, a) => shiftRight(a, amount),
  shiftLeftAdd: (a, amount, b) => add(shiftLeft(a, amount), b),
  countLanes: (_mask, base) => add(base, { first: 0, least: 0, most: LANES_PER_MASK }),
};

function constantOf(operand: unknown): Value {
  const isBits = operand instanceof Constant && operand.kind === 'bits';
  const number = isBits ? operand.low : operand;
  if (!Number.isInteger(number)) return UNKNOWN;
  const bits = (number as number) >>> 0;
  return { first: bits, least: bits, most: bits };
}

const uses = ({ uses: all }: Effect, name: string, mode: number): boolean =>
  all.some((use): boolean => use.register === name && (use.mode & mode) === mode);

/** A callee may write any register, and so may an instruction that reaches registers through M0. */
export const mayWriteAnything = (effect: Effect): boolean =>
  effect.flow === 'call' ||
  uses(effect, 'm0', READS | WRITES) ||
  (uses(effect, 'm0', READS) && (effect.kinds.includes('valu') || effect.kinds.includes('relative')));

/** For one kernel or function. Only what is written before its first branch or label is still known after a label. */
export class IntegerValues {
  private readonly known = new Map<number, Value>();
  /** By register: the last instruction that writes it, so far and in all the code. */
  private readonly lastWrites = new Map<number, number>();
  private readonly finalWrites = new Map<number, number>();
  /** The VGPRs that were written after EXEC was, and so perhaps only in some lanes. */
  private readonly partial = new Set<number>();
  private hasExecChanged = false;
  /** Its low half. */
  private readonly exec: number;
  /** The first instruction that may run more than once, or not at all. */
  private readonly prologueEnd: number;

  /**
   * @param writesAnything By instruction: `mayWriteAnything`.
   * @param start With `end`, its instructions.
   */
  constructor(
    private readonly instructions: InstructionList,
    private readonly writesAnything: Uint8Array,
    private readonly start: number,
    end: number,
    isKernel: boolean,
  ) {
    let prologueEnd = end;
    for (let instruction = start; instruction < end; instruction++) {
      const { effect } = instructions.operationOf(instruction);
      if (effect.flow !== undefined || instructions.flow.isBranchTarget(instruction))
        prologueEnd = Math.min(prologueEnd, instruction);
      if (writesAnything[instruction]) prologueEnd = -Infinity;
      this.forEachWritten(instruction, (register) => this.finalWrites.set(register, instruction));
    }
    this.prologueEnd = prologueEnd;
    this.exec = firstOf(instructions.catalogue.names.implicit('exec', 0));
    if (isKernel) this.known.set(RegisterNumber.v, WORKITEM_ID);
  }

  valueOf(register: number): Value {
    return this.known.get(register) ?? UNKNOWN;
  }

  /** The instruction that has given a register its value for good, -1 if it keeps its first one, or else nothing. */
  finalWriteOf(register: number): number | undefined {
    const last = this.lastWrites.get(register) ?? -1;
    return last === (this.finalWrites.get(register) ?? -1) && last < this.prologueEnd ? last : undefined;
  }

  /** Takes the state from the end of the instruction before to the start of this one. */
  arriveAt(instruction: number): void {
    const { flow } = this.instructions;
    if ((instruction === this.start || flow.isFallenInto(instruction)) && !flow.isBranchTarget(instruction)) return;
    this.forgetPartial();
    for (const register of this.known.keys()) {
      if (this.finalWriteOf(register) === undefined) this.known.delete(register);
    }
  }

  run(instruction: number): void {
    const { effect } = this.instructions.operationOf(instruction);
    const result = effect.computes ? this.resultOf(instruction, effect) : UNKNOWN;
    if (this.writesAnything[instruction]) this.known.clear();
    let isResult = result !== UNKNOWN;
    this.forEachWritten(instruction, (register): void => {
      this.lastWrites.set(register, instruction);
      if (isResult) this.known.set(register, result);
      else this.known.delete(register);
      if (isResult && this.hasExecChanged && register >= RegisterNumber.v) this.partial.add(register);
      isResult = false;
      if (register !== this.exec && register !== this.exec + 1) return;
      this.hasExecChanged = true;
      this.forgetPartial();
    });
  }

  private forgetPartial(): void {
    for (const register of this.partial) this.known.delete(register);
    if (this.partial.size > 0) this.partial.clear();
  }

  private forEachWritten(instruction: number, visit: (register: number) => void): void {
    const { accesses, starts } = this.instructions;
    const { effect } = this.instructions.operationOf(instruction);
    for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
      const access = accesses[at];
      if (!(effect.uses[useOf(access)].mode & WRITES)) continue;
      for (let part = 0; part < widthOf(access); part++) visit(firstOf(access) + part);
    }
  }

  private resultOf(instruction: number, effect: Effect): Value {
    const { accesses, starts, offsets, code, catalogue } = this.instructions;
    const operate = ARITHMETIC[effect.computes!];
    const end = effect.uses.filter(({ register }): boolean => register === undefined).length;
    const sources = new Array<Value | undefined>(operate.length).fill(undefined);
    for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
      const place = useOf(accesses[at]) - (end - sources.length);
      if (place >= 0 && place < sources.length) sources[place] = this.valueOf(firstOf(accesses[at]));
    }
    // Only a mask makes something of a value that is not known, and decoding is slow.
    if (effect.kinds.includes('dpp') || (sources.includes(UNKNOWN) && effect.computes !== 'and')) return UNKNOWN;
    const { operands, modifiers } = decodeInstruction(catalogue.set, code, offsets[instruction]) ?? {};
    if (!operands || Object.keys(modifiers!).length > 0) return UNKNOWN;
    return operate(...sources.map((value, place) => value ?? constantOf(operands[end - sources.length + place])));
  }
}
