/* Reads an instruction's words as one given form. */

import type { Form, Modifier, ModifierSet, ModifierValues, OperandSlot, Signature } from '../core/form';
import type { InstructionSet } from '../target/load';
import { type DecodedOperand, Words } from './decoded-operand';
import type { Instruction, Operand } from './instruction';
import { ModifierDecoder } from './modifier-decoder';
import { type Combination, ModifierSetDecoder, NO_MODIFIERS } from './modifier-set-decoder';
import { OperandDecoder } from './operand-decoder';

export type Draft = { -readonly [Key in keyof Instruction]: Instruction[Key] };

export const printedMnemonic = (mnemonic: string, { encoding: { suffix, printsSuffix } }: Signature): string =>
  printsSuffix ? mnemonic + suffix : mnemonic;

/** An instruction's words and what they were last read as. It is reused, so that decoding allocates nothing. */
export class Parts extends Words {
  /** The first `operandCount` are this instruction's. */
  readonly operands: DecodedOperand[] = [];
  /** What their checks gave. */
  readonly checked: Int32Array = new Int32Array(16);
  operandCount: number = 0;
  combination!: Combination;
  /** In bytes, with any literal. */
  size: number = 0;

  /** An `Instruction` that is the caller's to keep. */
  draft(mnemonic: string, form: Form, offset: number, exact: boolean): Draft {
    const { modifiers, text } = this.combination;
    const operands = new Array<Operand>(this.operandCount);
    let branchTarget: number | undefined;
    for (let index = 0; index < operands.length; index++) {
      const { value, kind } = this.operands[index];
      operands[index] = value as Operand;
      if (kind.syntax === 'branch') branchTarget = offset + 4 + 4 * (((value as number) << 16) >> 16);
    }
    return {
      mnemonic,
      operands,
      modifiers: modifiers === NO_MODIFIERS ? modifiers : { ...modifiers },
      offset,
      size: this.size,
      exact,
      literalOffset: this.literalWords > 0 ? offset + 4 * this.literalAt : undefined,
      branchTarget,
      form,
      modifierText: text,
    };
  }
}

/** Works out an operand's width from the modifiers. */
export type Width = (values: ModifierValues) => number;

export class SignatureDecoder {
  /** By word: the bits that tell the form, and all others that no operand or modifier is read from. */
  readonly frame: readonly number[];
  /** By operand. Nothing, where the modifiers size none. */
  readonly widths: readonly (Width | undefined)[] | undefined;
  private readonly size: number;

  constructor(
    { rules, encoding }: Signature,
    readonly operands: readonly OperandDecoder[],
    readonly modifiers: ModifierSetDecoder,
  ) {
    this.widths = rules.some(({ sized }): boolean => sized !== undefined)
      ? operands.map((_, index) => rules.find(({ sized }): boolean => sized?.operand === index)?.sized!.width)
      : undefined;
    this.size = encoding.format.size;
    this.frame = modifiers.reads.map((ofModifiers, word): number => {
      const read = operands.reduce((all, { reads }): number => all | reads[word], ofModifiers);
      const fixed = encoding.fixedMask[word] | (word === 0 ? encoding.format.identity : 0);
      return 4 * word < this.size ? fixed | ~read : 0;
    });
  }

  /** False, where a field holds what no operand or modifier of this form can be. */
  decode(parts: Parts): boolean {
    const { operands, widths } = this;
    const combination = this.modifiers.read(parts.values);
    if (combination === undefined) return false;
    parts.literalAt = this.size >> 2;
    parts.literalWords = 0;
    parts.doubt = combination.doubt;
    for (let index = 0; index < operands.length; index++) {
      const width = widths?.[index];
      const operand = operands[index].decode(parts, width === undefined ? -1 : width(combination.values));
      if (operand === undefined) return false;
      parts.operands[index] = operand;
      parts.checked[index] = operand.checked;
    }
    parts.operandCount = operands.length;
    parts.combination = combination;
    parts.size = this.size + 4 * parts.literalWords;
    return true;
  }
}

/** A function that makes each of its results once. */
function remembering<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const made = new Map<Key, Value>();
  return (key): Value => made.get(key) ?? made.set(key, make(key)).get(key)!;
}

/** Makes each decoder of an instruction set when it is first needed. */
export class SignatureDecoders {
  readonly of: (signature: Signature) => SignatureDecoder;

  constructor(set: InstructionSet) {
    const ofSlot = remembering((slot: OperandSlot) => new OperandDecoder(set, slot));
    const ofModifier = remembering((modifier: Modifier) => new ModifierDecoder(modifier, set.isa.symbols));
    const [withSuffix, withoutSuffix] = [true, false].map((printsSuffix) =>
      remembering(
        (modifiers: ModifierSet) =>
          new ModifierSetDecoder(set.isa, modifiers, modifiers.list.map(ofModifier), printsSuffix),
      ),
    );
    this.of = remembering((signature: Signature): SignatureDecoder => {
      const { operands, modifiers, encoding } = signature;
      const ofSet = encoding.printsSuffix ? withSuffix : withoutSuffix;
      return new SignatureDecoder(signature, operands.map(ofSlot), ofSet(modifiers));
    });
  }
}
