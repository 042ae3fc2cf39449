/* One instruction as far as its text needs it. Its typed operands would load the registers' objects. */

import {
  FormFields,
  KindFields,
  MnemonicFields,
  OperandRecordFields,
  SignatureFields,
  SlotFields,
} from '../../generated/engine/layout';
import { PAIR_SEPARATOR } from '../core/names';
import { TRAITS } from '../core/operand-bits';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { Suffix, Verdict } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import type { Instruction } from './instruction';
import { showCode } from './window';

/** More than any instruction has, with its literal. */
export const MOST_BYTES = 32;

export type Outline = Omit<Instruction, 'operands' | 'modifiers' | 'warning' | 'formPosition'>;

/** A pair is `v_dual_x :: v_dual_y`. */
export function mnemonicNameAt(engine: Engine, mnemonic: Address): string {
  const name = engine.textAt(engine.int(mnemonic + MnemonicFields.name));
  const second = engine.int(mnemonic + MnemonicFields.second);
  return second === 0 ? name : name + PAIR_SEPARATOR + mnemonicNameAt(engine, second);
}

/** The kind of each operand of the instruction that was last decoded. */
export function decodedKinds(engine: Engine): Address[] {
  const slots = engine.int(engine.int(engine.exports.decodedForm() + FormFields.signature) + SignatureFields.slots);
  return Array.from({ length: engine.exports.operandCount() }, (_, at) =>
    engine.int(engine.item(slots, at) + SlotFields.kind),
  );
}

/** It leaves the instruction in the idle engine's records. */
export function readOutline(set: InstructionSet, code: Uint8Array, offset: number, end: number): Outline | undefined {
  const { engine, size: available } = showCode(set, code.subarray(offset, Math.min(end, offset + MOST_BYTES)));
  const { exports } = engine;
  const verdict = exports.decodeWindow(available);
  if (verdict === Verdict.none) return undefined;

  const signature = engine.int(exports.decodedForm() + FormFields.signature);
  const kinds = decodedKinds(engine);
  const needsSuffix = verdict === Verdict.inexact ? exports.needsSuffix() === 1 : verdict === Verdict.exactWithSuffix;
  const hasSuffix = needsSuffix || engine.int(signature + SignatureFields.printsSuffix) === 1;
  const suffix: Suffix = hasSuffix ? engine.int(signature + SignatureFields.suffix) : Suffix.none;
  const stem = mnemonicNameAt(engine, exports.mnemonic());
  const size = exports.decodedSize();
  const formatSize = engine.int(signature + SignatureFields.size);
  const isBranch = exports.isBranch() === 1;
  const distance = isBranch ? engine.int(exports.operandAt(kinds.length - 1) + OperandRecordFields.value) : 0;
  const text = engine.printed(exports.printInstruction(needsSuffix, false));
  return {
    mnemonic: suffix === Suffix.none ? stem : stem + Suffix[suffix],
    offset,
    size,
    exact: verdict !== Verdict.inexact,
    literalOffset: size > formatSize ? offset + formatSize : undefined,
    branchTarget: isBranch ? offset + 4 + 4 * ((distance << 16) >> 16) : undefined,
    text,
    template: isBranch || size > formatSize ? engine.printed(exports.printInstruction(needsSuffix, true)) : text,
    stem,
    takesWideLiteral: kinds.some((kind): boolean => (engine.int(kind + KindFields.accepts) & TRAITS.wideLiteral) !== 0),
  };
}
