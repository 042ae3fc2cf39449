import { scalarCodes } from '../../generated/behaviours';
import { RegisterNumber } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { firstOf, halvesOf, widthOf } from './accesses';
import type { ScalarCodes } from './effect';
import { RegisterNumbers } from './register-numbers';

/** The names of a target's register numbers. */
export class RegisterNames {
  private readonly codes: ScalarCodes;
  private numbers: RegisterNumbers | undefined = undefined;

  constructor(private readonly set: InstructionSet) {
    this.codes = JSON.parse(scalarCodes[set.target.processor.generation]) as ScalarCodes;
  }

  get firstTtmp(): number {
    return this.codes.firstTtmp;
  }

  /** The access to an implicit register. */
  implicit(name: string, use: number): number {
    return (this.numbers ??= new RegisterNumbers(this.codes)).implicit(name, use, this.set.target.waveSize);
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
