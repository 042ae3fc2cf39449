/* One instruction, from its bytes to its text and to the values that `emit` takes. */

import {
  FormFields,
  KindFields,
  ModifierRecordFields,
  OperandRecordFields,
  SignatureFields,
  SlotFields,
  SpellingFields,
  ValueTypeFields,
} from '../../generated/engine/layout';
import { floatConstant, integerConstant, LIT, LIT64 } from '../core/constant';
import { roundFloat } from '../core/float';
import { TRAITS } from '../core/operand-bits';
import type { SymbolicKind } from '../core/symbolic';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { FloatFormat, OperandSort, Plain, Suffix, Symbolic, Verdict } from '../engine/protocol';
import { symbolic } from '../print/host';
import type { InstructionSet } from '../target/instruction-set';
import type { Instruction, Operand } from './instruction';
import { mnemonicNameAt, modifierIn, operandIn, positionOfForm } from './values';
import { showCode } from './window';

/** More than any instruction has, with its literal. */
export const MOST_BYTES = 32;
const NO_MODIFIERS: Readonly<Record<string, unknown>> = Object.freeze({});

function symbolicValue(set: InstructionSet, kind: Symbolic, bits: number): unknown {
  return Object.freeze(symbolic().decodeSymbolic(Symbolic[kind] as SymbolicKind, set.symbols, bits));
}

/** A plain number wherever the operand's type reads it rightly. */
function constantIn(engine: Engine, record: Address, type: Address, isDoubted: boolean): unknown {
  const flags = engine.int(record + OperandRecordFields.flags);
  const plain: Plain = engine.int(type + ValueTypeFields.plain);
  const isFloat = engine.int(record + OperandRecordFields.sort) === OperandSort.float;
  const value = isFloat
    ? engine.double(record + OperandRecordFields.value)
    : engine.long(record + OperandRecordFields.value);
  const isWide = engine.int(record + OperandRecordFields.literalWords) === 2;
  const format = FloatFormat[engine.int(type + ValueTypeFields.format)] as keyof typeof FloatFormat;
  // A typed call takes a constant that the hardware misreads only as bits.
  if (isFloat && isDoubted && format === 'bf16') return integerConstant(roundFloat(Number(value), format), flags);
  if (plain === (isFloat ? Plain.float : Plain.integer) && !isWide && !(flags & (LIT | LIT64))) {
    const isSigned = engine.int(type + ValueTypeFields.size) === 64 && engine.int(type + ValueTypeFields.signExtends);
    return flags !== 0 ? floatConstant('plain', Number(value), flags) : isSigned ? Number(value) | 0 : value;
  }
  if (!isFloat) return integerConstant(value, flags);
  return floatConstant(isWide ? 'plain' : format, Number(value), flags);
}

function typedOperand(
  engine: Engine,
  set: InstructionSet,
  position: number,
  kind: Address,
  isDoubted: boolean,
): unknown {
  const record = engine.exports.operandAt(position);
  const sort: OperandSort = engine.int(record + OperandRecordFields.sort);
  const type = engine.int(kind + KindFields.type);
  if (type !== 0 && sort !== OperandSort.register) return constantIn(engine, record, type, isDoubted);
  const value = operandIn(engine, record);
  return sort === OperandSort.symbolic
    ? symbolicValue(set, engine.int(kind + KindFields.symbolic), value as number)
    : value;
}

function typedModifiers(engine: Engine, set: InstructionSet, printsSuffix: boolean): Readonly<Record<string, unknown>> {
  let modifiers: Record<string, unknown> = NO_MODIFIERS;
  for (let index = 0; index < engine.exports.modifierCount(); index++) {
    const record = engine.exports.modifierAt(index);
    // Without a suffix, the modifiers that are always printed are what picks this form.
    if (printsSuffix && engine.int(record + ModifierRecordFields.isDefault)) continue;
    const { key, value } = modifierIn(engine, record);
    const kind: Symbolic = engine.int(engine.int(record + ModifierRecordFields.spelling) + SpellingFields.symbolic);
    if (modifiers === NO_MODIFIERS) modifiers = {};
    modifiers[key] = kind === Symbolic.none ? value : symbolicValue(set, kind, value as number);
  }
  return modifiers;
}

/** The instruction at `offset`, which must end by `end`. It takes an exact reading if there is one, else the best. */
export function decodeInstruction(
  set: InstructionSet,
  code: Uint8Array,
  offset: number,
  end: number = code.length,
): Instruction | undefined {
  const { engine, size: available } = showCode(set, code.subarray(offset, Math.min(end, offset + MOST_BYTES)));
  const { exports } = engine;
  const verdict = exports.decodeWindow(available);
  if (verdict === Verdict.none) return undefined;

  const form = exports.decodedForm();
  const signature = engine.int(form + FormFields.signature);
  const slots = engine.int(signature + SignatureFields.slots);
  const kinds = Array.from({ length: exports.operandCount() }, (_, at) =>
    engine.int(engine.item(slots, at) + SlotFields.kind),
  );
  const caution = verdict === Verdict.inexact ? 0 : exports.decodedCaution();
  const operands = kinds.map((kind, position) => typedOperand(engine, set, position, kind, caution !== 0) as Operand);
  const printsSuffix = engine.int(signature + SignatureFields.printsSuffix) === 1;
  const needsSuffix = verdict === Verdict.exactWithSuffix;
  const suffix: Suffix = printsSuffix || needsSuffix ? engine.int(signature + SignatureFields.suffix) : Suffix.none;
  const stem = mnemonicNameAt(engine, exports.mnemonic());
  const size = exports.decodedSize();
  const formatSize = engine.int(signature + SignatureFields.size);
  const isBranch = exports.isBranch() === 1;
  const text = engine.printed(exports.printInstruction(needsSuffix, false));
  return {
    mnemonic: suffix === Suffix.none ? stem : stem + Suffix[suffix],
    operands,
    modifiers: typedModifiers(engine, set, printsSuffix),
    offset,
    size,
    exact: verdict !== Verdict.inexact,
    literalOffset: size > formatSize ? offset + formatSize : undefined,
    branchTarget: isBranch ? offset + 4 + 4 * (((operands.at(-1) as number) << 16) >> 16) : undefined,
    ...(caution === 0 ? undefined : { warning: engine.textAt(caution) }),
    text,
    template: isBranch || size > formatSize ? engine.printed(exports.printInstruction(needsSuffix, true)) : text,
    stem,
    formPosition: positionOfForm(engine, form),
    takesWideLiteral: kinds.some((kind): boolean => (engine.int(kind + KindFields.accepts) & TRAITS.wideLiteral) !== 0),
  };
}

/** The text of each operand of an instruction, and of the modifiers that a listing shows, by their places in its form. */
export function partsOf(set: InstructionSet, bytes: Uint8Array): { operands: string[]; modifiers: string[] } {
  const { engine, size } = showCode(set, bytes);
  const { exports } = engine;
  exports.decodeWindow(size);
  const modifiers: string[] = [];
  for (let index = 0; index < exports.modifierCount(); index++) {
    const record = exports.modifierAt(index);
    if (!engine.int(record + ModifierRecordFields.isPrinted)) continue;
    modifiers[engine.int(record + ModifierRecordFields.position)] = engine.printed(exports.printModifier(index));
  }
  const operands = Array.from({ length: exports.operandCount() }, (_, at) => engine.printed(exports.printOperand(at)));
  return { operands, modifiers };
}
