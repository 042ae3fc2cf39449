/* The line that a listing shows for an instruction that was just assembled. */

import type { CodeBuffer } from '../core/code-buffer';
import { Constant, integerConstant, LIT, LIT64 } from '../core/constant';
import type { OperandKind } from '../core/form';
import { Register } from '../core/register';
import type { InstructionSet } from '../target/load';
import { decodeAs } from './decoder';
import { SignatureDecoders } from './form-decoder';
import type { Deferred } from './host';
import type { Operand } from './instruction';
import type { Attempt } from './mnemonics';
import { printInstruction } from './printer';
import { type Statement, withImplied } from './statement';

/** A listing keeps `lit()` and the width of a tuple as they were written, and shows a 16-bit literal by its low half, as llvm-mc's does. */
function listed(decoded: Operand, written: unknown, { type }: OperandKind): Operand {
  if (written instanceof Register && decoded instanceof Register && written.index === decoded.index) return written;
  if (!(written instanceof Constant) || type === undefined || written.kind === 'deferred') return decoded;
  const forced = written.flags & (LIT | LIT64);
  const value =
    decoded instanceof Constant
      ? decoded
      : typeof decoded === 'number' && type.plain === 'integer'
        ? integerConstant(decoded, 0)
        : undefined;
  if (value === undefined || value.kind !== 'bits') return decoded;
  const flags = forced === 0 ? value.flags : (value.flags & ~(LIT | LIT64)) | forced;
  return type.size === 16 && value.value < -16 ? integerConstant(value.low & 0xffff, flags) : value.modified(flags);
}

export class Lister {
  private readonly decoders: SignatureDecoders;

  constructor(private readonly set: InstructionSet) {
    this.decoders = new SignatureDecoders(set);
  }

  list(
    { mnemonic, operands }: Statement,
    { form, implied }: Attempt,
    code: CodeBuffer,
    offset: number,
    deferred: Deferred | undefined,
  ): string {
    const instruction = decodeAs(this.decoders, mnemonic.name, form, code, offset);
    const written = implied === undefined ? operands : withImplied(operands, implied);
    instruction.operands = instruction.operands.map((operand, index): Operand =>
      listed(operand, written[index], form[0].operands[index].kind),
    );
    return printInstruction(this.set, instruction, deferred?.toString());
  }
}
