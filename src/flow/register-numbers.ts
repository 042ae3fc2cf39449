/* Where one generation's registers lie among the numbers that analysis gives them. */

import { RegisterNumber } from '../engine/protocol';
import { accessTo, BOTH_HALVES } from './accesses';
import type { ScalarCodes } from './effect';

export const NUMBERED_SGPR = /^s\d+$/;
const LANE_MASKS = ['vcc', 'exec'];

export class RegisterNumbers {
  /** By name, without `src_`: where a register or a file starts, and how many numbers it has. */
  private readonly ranges: ReadonlyMap<string, readonly [first: number, count: number]>;

  constructor({ specials }: ScalarCodes) {
    this.ranges = new Map([
      ...specials.map(([name, code, width]) => [name.replace(/^src_/, ''), [code, width]] as const),
      ['v', [RegisterNumber.v, RegisterNumber.a - RegisterNumber.v]],
      ['a', [RegisterNumber.a, RegisterNumber.hwreg - RegisterNumber.a]],
      ['hwreg', [RegisterNumber.hwreg, RegisterNumber.mode - RegisterNumber.hwreg]],
      ['mode', [RegisterNumber.mode, 1]],
      ['lds', [RegisterNumber.lds, 1]],
      ['any', [0, RegisterNumber.end]],
    ]);
  }

  /** The access to an implicit register. Of `hwreg` it is the first. */
  implicit(name: string, use: number, waveSize: number): number {
    return accessTo(this.ranges.get(name)![0], LANE_MASKS.includes(name) ? waveSize / 32 : 1, BOTH_HALVES, use);
  }

  /** Whether a file or a register has a number. `s` has every plain scalar register, those for traps too. */
  has(name: string, number: number): boolean {
    if (name === 's')
      return number < this.ranges.get('exec')![0] && !this.has('vcc', number) && !this.has('m0', number);
    if (NUMBERED_SGPR.test(name)) return number === Number(name.slice(1));
    const [first, count] = this.ranges.get(name) ?? [0, 0];
    return number >= first && number < first + count;
  }
}
