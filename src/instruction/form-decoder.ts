/* Reads an instruction's words as one given form. */

import type { Form, Modifier, ModifierValues, Signature } from '../core/form';
import type { InstructionSet } from '../target/load';
import { readBits } from './fields';
import type { Instruction, Operand } from './instruction';
import { ModifierDecoder } from './modifier-decoder';
import { OperandDecoder, type Words } from './operand-decoder';

export type Draft = { -readonly [Key in keyof Instruction]: Instruction[Key] };

export const NO_MODIFIERS: Readonly<Record<string, unknown>> = Object.freeze({});

export const printedMnemonic = (mnemonic: string, { encoding: { suffix, printsSuffix } }: Signature): string =>
  printsSuffix ? mnemonic + suffix : mnemonic;

export class SignatureDecoder {
  private readonly operands: readonly OperandDecoder[];
  /** By operand: what works out its width from the modifiers. */
  private readonly widths: readonly (((values: ModifierValues) => number) | undefined)[];
  private readonly needsValues: boolean;
  private readonly values: Record<string, number>;
  private readonly branch: number;
  private readonly printsSuffix: boolean;
  private readonly size: number;

  constructor(
    set: InstructionSet,
    signature: Signature,
    private readonly modifiers: readonly ModifierDecoder[],
  ) {
    const { operands, rules, encoding } = signature;
    this.operands = operands.map((slot): OperandDecoder => new OperandDecoder(set, slot));
    this.widths = operands.map(
      (_, index) => rules.find(({ sized }): boolean => sized?.operand === index)?.sized!.width,
    );
    this.needsValues = this.widths.some(Boolean) || modifiers.some(({ adjust }): boolean => adjust !== undefined);
    this.values = Object.fromEntries(modifiers.map(({ name }): [string, number] => [name, 0]));
    this.branch = operands.findIndex(({ kind }): boolean => kind.syntax === 'branch');
    this.printsSuffix = encoding.printsSuffix;
    this.size = encoding.format.size;
  }

  /** Nothing, where a field holds what no operand or modifier of this form can be. */
  decode(words: Words, mnemonic: string, form: Form, offset: number): Draft | undefined {
    const { values, modifiers: decoders } = this;
    if (this.needsValues) for (const { name, bits } of decoders) values[name] = readBits(words.values, bits);
    let modifiers: Record<string, unknown> = NO_MODIFIERS;
    let modifierText = '';
    for (let index = 0; index < decoders.length; index++) {
      const decoder = decoders[index];
      const number = decoder.adjust === undefined ? readBits(words.values, decoder.bits) : decoder.adjust(values);
      const reading = decoder.read(number);
      if (reading === undefined) return undefined;
      modifierText += reading.text;
      // Without a suffix, the modifiers that are always printed are what picks this form.
      if (number === decoder.default && (this.printsSuffix || reading.text === '')) continue;
      if (modifiers === NO_MODIFIERS) modifiers = {};
      modifiers[reading.key] = reading.value;
    }

    words.literalAt = this.size >> 2;
    words.literalWords = 0;
    const operands = new Array<Operand>(this.operands.length);
    for (let index = 0; index < operands.length; index++) {
      const width = this.widths[index];
      const operand = this.operands[index].decode(words, width === undefined ? -1 : width(values));
      if (operand === undefined) return undefined;
      operands[index] = operand as Operand;
    }
    return {
      mnemonic,
      operands,
      modifiers,
      offset,
      size: this.size + 4 * words.literalWords,
      exact: false,
      literalOffset: words.literalWords > 0 ? offset + this.size : undefined,
      branchTarget: this.branch < 0 ? undefined : offset + 4 + 4 * (((operands[this.branch] as number) << 16) >> 16),
      form,
      modifierText,
    };
  }
}

/** Makes each decoder of an instruction set when it is first needed. */
export class SignatureDecoders {
  private readonly bySignature = new Map<Signature, SignatureDecoder>();
  private readonly byModifier = new Map<Modifier, ModifierDecoder>();

  constructor(private readonly set: InstructionSet) {}

  of(signature: Signature): SignatureDecoder {
    if (!this.bySignature.has(signature)) {
      const modifiers = signature.modifiers.list.map((modifier): ModifierDecoder => {
        if (!this.byModifier.has(modifier))
          this.byModifier.set(modifier, new ModifierDecoder(modifier, this.set.isa.symbols));
        return this.byModifier.get(modifier)!;
      });
      this.bySignature.set(signature, new SignatureDecoder(this.set, signature, modifiers));
    }
    return this.bySignature.get(signature)!;
  }
}
