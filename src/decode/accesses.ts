/* The registers that an instruction reads and writes, as integers. `Access` has their layout. */

import { scalarCodes } from '../../generated/effects';
import { Access, RegisterNumber } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { HIGH_HALF, LOW_HALF, type ScalarCodes } from './effect';

export const BOTH_HALVES = LOW_HALF | HIGH_HALF;
export const VGPRS_PER_BANK = 256;
const LANE_MASKS = ['vcc', 'exec'];

export const firstOf = (access: number): number => access & Access.firstMask;
export const widthOf = (access: number): number => (access >> Access.widthShift) & Access.widthMask;
export const halvesOf = (access: number): number => (access >> Access.halvesShift) & BOTH_HALVES;
/** Its place among its effect's `uses`. */
export const useOf = (access: number): number => access >> Access.useShift;
/** The registers alone, whatever operand has them. */
export const registersOf = (access: number): number => access & ((1 << Access.useShift) - 1);

export const accessTo = (first: number, width: number, halves: number = BOTH_HALVES, use: number = 0): number =>
  first | (width << Access.widthShift) | (halves << Access.halvesShift) | (use << Access.useShift);

export function overlap(one: number, other: number): boolean {
  const gap = firstOf(other) - firstOf(one);
  return gap < widthOf(one) && -gap < widthOf(other) && halvesOf(one & other) !== 0;
}

/** The registers that two overlapping accesses have in common. */
export function common(one: number, other: number): number {
  const first = Math.max(firstOf(one), firstOf(other));
  const end = Math.min(firstOf(one) + widthOf(one), firstOf(other) + widthOf(other));
  return accessTo(first, end - first);
}

/** Between a target's register numbers and their names. */
export class RegisterNames {
  private readonly codes: ScalarCodes;
  /** By name, without `src_`: where a register or a file starts, and how many numbers it has. */
  private readonly ranges: ReadonlyMap<string, readonly [first: number, count: number]>;

  constructor(private readonly set: InstructionSet) {
    this.codes = JSON.parse(scalarCodes[set.target.processor.generation]) as ScalarCodes;
    this.ranges = new Map([
      ...this.codes.specials.map(([name, code, width]) => [name.replace(/^src_/, ''), [code, width]] as const),
      ['v', [RegisterNumber.v, RegisterNumber.a - RegisterNumber.v]],
      ['a', [RegisterNumber.a, RegisterNumber.hwreg - RegisterNumber.a]],
      ['hwreg', [RegisterNumber.hwreg, RegisterNumber.mode - RegisterNumber.hwreg]],
      ['mode', [RegisterNumber.mode, 1]],
      ['lds', [RegisterNumber.lds, 1]],
      ['any', [0, RegisterNumber.end]],
    ]);
  }

  /** An implicit register. Of `hwreg` it is the first. */
  implicit(name: string, use: number): number {
    const width = LANE_MASKS.includes(name) ? this.set.target.waveSize / 32 : 1;
    return accessTo(this.ranges.get(name)![0], width, BOTH_HALVES, use);
  }

  /** 1 for each number in some files and registers. `s` has every plain scalar register, those for traps too. */
  membersOf(names: readonly string[]): Uint8Array {
    const members = new Uint8Array(RegisterNumber.end);
    const fill = (name: string, value: number): void => {
      const [first, count] = this.ranges.get(name) ?? [0, 0];
      members.fill(value, first, first + count);
    };
    if (names.includes('s')) {
      members.fill(1, 0, this.ranges.get('exec')![0]);
      for (const name of ['vcc', 'm0']) fill(name, 0);
    }
    for (const name of names) fill(name, 1);
    return members;
  }

  /** As assembly writes it. VGPRs count on through their banks. */
  nameOf(access: number): string {
    const [first, width] = [firstOf(access), widthOf(access)];
    const tuple = (file: string, start: number): string =>
      width === 1 ? `${file}${first - start}` : `${file}[${first - start}:${first - start + width - 1}]`;
    if (first >= RegisterNumber.mode) return first === RegisterNumber.mode ? 'mode' : 'lds';
    if (first >= RegisterNumber.hwreg) return `hwreg(${first - RegisterNumber.hwreg})`;
    if (first >= RegisterNumber.a) return tuple('a', RegisterNumber.a);
    if (first >= RegisterNumber.v) return tuple('v', RegisterNumber.v) + ['', '.l', '.h', ''][halvesOf(access)];
    if (first < this.set.target.processor.registers.s) return tuple('s', 0);
    const named = this.codes.specials.filter(([, code]): boolean => code === first);
    const special = named.find(([, , size]): boolean => size === width) ?? named[0];
    return special?.[0].replace(/^src_(?=scc)/, '') ?? tuple('ttmp', this.codes.firstTtmp);
  }
}
