import type { OperandKind } from '../core/form';
import type { Isa } from '../core/isa';
import { NEG } from '../core/operand-bits';
import { Register } from '../core/register';
import { type DecodedValue, withModifiers } from './constants';

const MOST_WORDS = 5;

/** The words of the instruction being decoded, and what its operands have shown so far. */
export class Words {
  /** The longest instruction, and room for a literal. */
  readonly values: Int32Array = new Int32Array(8);
  literalAt: number = 0;
  literalWords: number = 0;
  /** 0 while each operand and modifier is known to pass its check and to give back the bits that it came from. */
  doubt: number = 0;

  load(view: DataView, offset: number, available: number): void {
    const count = Math.min(available >> 2, MOST_WORDS);
    for (let index = 0; index < count; index++) this.values[index] = view.getInt32(offset + 4 * index, true);
  }
}

/** An operand of some kind. One that needs no literal is made once, and shared by all instructions that have it. */
export class DecodedOperand {
  /** By source modifiers. */
  private variants: (DecodedOperand | undefined)[] | undefined = undefined;

  constructor(
    readonly value: unknown,
    readonly kind: OperandKind,
    /** What its kind's check gives. */
    readonly checked: number,
  ) {}

  /** With these of `NEG`, `ABS` and `SEXT`. */
  modified(isa: Isa, flags: number): DecodedOperand {
    return ((this.variants ??= [])[flags / NEG] ??= this.makeVariant(isa, flags));
  }

  private makeVariant(isa: Isa, flags: number): DecodedOperand {
    const { value, kind } = this;
    const modified =
      value instanceof Register ? value.modified(flags) : withModifiers(value as DecodedValue, flags, kind.type!);
    return new DecodedOperand(modified, kind, kind.check(isa, modified));
  }
}
