/*
 * A form that some words may have. The decoder has no rules of its own: a reading is exact when the encoder accepts it
 * and gives the same bits back. The encoder need not be run where that follows from what it has said before.
 */

import { chain } from '../core/api';
import { CHECKED, handover } from '../core/checks';
import { CodeBuffer } from '../core/code-buffer';
import type { Encoder, Form, Rule } from '../core/form';
import type { Isa } from '../core/isa';
import { BitPattern } from './fields';
import { type Parts, printedMnemonic, type SignatureDecoder } from './form-decoder';
import { NO_MODIFIERS } from './modifier-set-decoder';
import { rivalsOf } from './rivals';

const scratch = new CodeBuffer(64);
const refuse: Encoder = (): void => {};

/** Leaves what the encoder makes of the operands in `scratch`. A call of the right length is the quickest. */
function encodeParts(encode: Encoder, { operands, operandCount }: Parts, modifiers: unknown): void {
  scratch.end = 0;
  switch (operandCount) {
    case 2:
      return encode(scratch, operands[0].value, operands[1].value, modifiers, undefined);
    case 3:
      return encode(scratch, operands[0].value, operands[1].value, operands[2].value, modifiers, undefined);
    case 4:
      return encode(
        scratch,
        operands[0].value,
        operands[1].value,
        operands[2].value,
        operands[3].value,
        modifiers,
        undefined,
      );
  }
  for (let index = 0; index < operandCount; index++) call[index] = operands[index].value;
  call[operandCount] = modifiers;
  call[operandCount + 1] = undefined;
  encode(scratch, call[0], call[1], call[2], call[3], call[4], call[5], call[6], call[7], call[8], call[9]);
}

/** The arguments of an encoder: the longest instruction's operands, its modifiers, and one that must be undefined. */
const call = new Array<unknown>(10).fill(undefined);

function cameBack({ values, size }: Parts): boolean {
  if (scratch.end !== size) return false;
  for (let at = 0; at < size; at += 4) if (scratch.data.getInt32(at, true) !== values[at >> 2]) return false;
  return true;
}

const chainIfAny = (isa: Isa, forms: readonly Form[]): Encoder | undefined =>
  forms.length === 0 ? undefined : chain(isa, forms, refuse);

const countBits = (word: number): number => (word === 0 ? 0 : 1 + countBits(word & (word - 1)));

/** Longer forms, and those with more fixed bits, go first: DPP is a 32-bit form with a special source. */
export const precedence = ([{ encoding }]: Form): number =>
  100 * encoding.format.size + encoding.fixedMask.reduce((sum, word): number => sum + countBits(word | 0), 0);

/** The bits that tell a form from the others that have its first word's opcode. */
export function patternOf([{ encoding }, , opcode2 = 0]: Form): BitPattern {
  const { format, fixedMask, fixedBits } = encoding;
  const mask = [0, 0, 0, 0];
  const bits = [0, 0, 0, 0];
  for (let word = 0; word < fixedMask.length; word++) {
    const hasOpcode = word === format.opcode2?.word;
    mask[word] = fixedMask[word] | (hasOpcode ? format.opcode2!.mask : 0);
    bits[word] = fixedBits[word] | (hasOpcode ? opcode2 : 0);
  }
  return new BitPattern(mask, bits);
}

export enum Verdict {
  inexact,
  exact,
  /** A listing leaves the suffix out, and without it another form would take the text. */
  exactWithSuffix,
}

export class Candidate {
  readonly printed: string;
  private readonly encode: Encoder;
  /** The forms that the assembler would try on the printed text before this one. */
  private readonly rivals: Encoder | undefined;
  /** Those of them that it would still try, given the suffix. */
  private readonly alike: Encoder | undefined;
  private readonly suffixHelps: boolean;
  private readonly rules: readonly Rule[];
  /** What the encoder writes outside operands and modifiers, once it has been seen to. */
  private frame: BitPattern | undefined = undefined;

  constructor(
    isa: Isa,
    mnemonic: string,
    readonly form: Form,
    siblings: readonly Form[],
    readonly decoder: SignatureDecoder,
  ) {
    const signature = form[0];
    const { suffix, printsSuffix } = signature.encoding;
    const earlier = rivalsOf(form, siblings);
    const alike = earlier.filter((other): boolean => other[0].encoding.suffix === suffix);
    this.printed = printedMnemonic(mnemonic, signature);
    this.encode = signature.routine(isa, refuse, form[1] | 0, form[2]! | 0);
    this.rules = signature.rules;
    this.alike = chainIfAny(isa, alike);
    this.suffixHelps = !printsSuffix && alike.length < earlier.length;
    this.rivals = this.suffixHelps ? chainIfAny(isa, earlier) : this.alike;
  }

  get hasRivals(): boolean {
    return this.rivals !== undefined;
  }

  /** Whether the text of what this form has read assembles to the same words. */
  judge(parts: Parts): Verdict {
    if (this.encodesBack(this.rivals, parts)) return Verdict.exact;
    return this.suffixHelps && this.encodesBack(this.alike, parts) ? Verdict.exactWithSuffix : Verdict.inexact;
  }

  private encodesBack(rivals: Encoder | undefined, parts: Parts): boolean {
    if (rivals !== undefined) {
      const { modifiers } = parts.combination;
      encodeParts(rivals, parts, modifiers === NO_MODIFIERS ? undefined : modifiers);
      if (scratch.end > 0) return cameBack(parts);
    }
    const isSure = parts.doubt === 0 && parts.literalWords === 0 && this.frame?.matches(parts.values);
    return isSure ? this.keepsRules(parts) : this.encodeAndCompare(parts);
  }

  private keepsRules({ checked, combination }: Parts): boolean {
    const { rules } = this;
    for (let index = 0; index < rules.length; index++)
      if (rules[index].isBroken(checked, combination.values)) return false;
    return true;
  }

  private encodeAndCompare(parts: Parts): boolean {
    const { values, accepted } = parts.combination;
    if (!accepted) return false;
    handover.values = values;
    encodeParts(this.encode, parts, CHECKED);
    if (!cameBack(parts)) return false;
    this.frame ??= new BitPattern(this.decoder.frame, parts.values);
    return true;
  }
}
