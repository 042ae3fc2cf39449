/* How the words of an instruction divide into pieces that each have their own text. */

import type { Rule, Signature } from '../core/form';
import type { BitPattern } from '../instruction/fields';
import type { SignatureDecoder, Width } from '../instruction/form-decoder';

/** The bits of one part of an instruction of up to three words. */
export interface Piece {
  /** Tells its records from those of other pieces. The next `WIDTHS` tags are its own too. */
  readonly tag: number;
  readonly mask0: number;
  readonly mask1: number;
  readonly mask2: number;
}

/** An operand that the modifiers size has a tag for each width. */
const WIDTHS = 64;

/** The pieces of all instructions of one signature. */
export interface LinePlan {
  readonly index: number;
  /** Without a literal. */
  readonly size: number;
  /** The opcode, and all bits that are neither an operand nor a modifier. */
  readonly frame: Piece;
  readonly modifiers: Piece;
  readonly operands: readonly Piece[];
  readonly widths: readonly (Width | undefined)[] | undefined;
  readonly rules: readonly Rule[] | undefined;
  /** Words that match one of these may be another form's, which the decoder would try first. */
  readonly shadows: BitPattern[];
  /** One bit for each operand that a comma comes before. */
  readonly commas: number;
  /** The operand that the second mnemonic of a dual-issue pair comes before, or -1. */
  readonly secondAt: number;
}

export class LinePlans {
  readonly all: LinePlan[] = [];
  private readonly bySignature = new Map<Signature, LinePlan>();
  /** Signatures share the decoders of their operands and modifiers, and so their pieces. */
  private readonly pieces = new Map<readonly number[], Piece>();

  of(signature: Signature, decoder: SignatureDecoder): LinePlan {
    return this.bySignature.get(signature) ?? this.make(signature, decoder);
  }

  private make(signature: Signature, decoder: SignatureDecoder): LinePlan {
    const { operands: slots, rules } = signature;
    const secondAt = slots.findIndex(({ separator }) => separator !== undefined);
    let commas = 0;
    for (let index = 1; index < slots.length; index++)
      if (index !== secondAt && slots[index - 1].kind.symbolic !== 'exportTarget') commas |= 1 << index;
    const plan: LinePlan = {
      index: this.all.length,
      size: signature.encoding.format.size,
      frame: this.pieceOf(decoder.frame),
      modifiers: this.pieceOf(decoder.modifiers.reads),
      operands: decoder.operands.map(({ reads }) => this.pieceOf(reads)),
      widths: decoder.widths,
      rules: rules.length > 0 ? rules : undefined,
      shadows: [],
      commas,
      secondAt,
    };
    this.all.push(plan);
    this.bySignature.set(signature, plan);
    return plan;
  }

  private pieceOf(mask: readonly number[]): Piece {
    if (!this.pieces.has(mask))
      this.pieces.set(mask, { tag: WIDTHS * (this.pieces.size + 1), mask0: mask[0], mask1: mask[1], mask2: mask[2] });
    return this.pieces.get(mask)!;
  }
}
