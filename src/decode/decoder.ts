/* One instruction, from its bytes to its text and to the values that `emit` takes. */

import {
  FormFields,
  KindFields,
  ModifierRecordFields,
  OperandRecordFields,
  SignatureFields,
  SpellingFields,
  ValueTypeFields,
} from '../../generated/engine/layout';
import { floatConstant, integerConstant, LIT, LIT64 } from '../core/constant';
import type { SymbolicKind } from '../core/symbolic';
import type { Engine } from '../engine/engine';
import type { Address } from '../engine/exports';
import { idleEngine } from '../engine/pool';
import { FloatFormat, OperandSort, Plain, Symbolic } from '../engine/protocol';
import { symbolic } from '../print/host';
import type { InstructionSet } from '../target/instruction-set';
import type { Instruction, Operand } from './instruction';
import { decodedKinds, readOutline } from './outline';
import { modifierIn, operandIn, positionOfForm } from './values';
import { showCode } from './window';

const NO_MODIFIERS: Readonly<Record<string, unknown>> = Object.freeze({});

function symbolicValue(set: InstructionSet, kind: Symbolic, bits: number): unknown {
  return Object.freeze(symbolic().decodeSymbolic(Symbolic[kind] as SymbolicKind, set.symbols, bits));
}

/** A plain number wherever the operand's type reads it rightly. */
function constantIn(engine: Engine, record: Address, type: Address): unknown {
  const flags = engine.int(record + OperandRecordFields.flags);
  const plain: Plain = engine.int(type + ValueTypeFields.plain);
  const isFloat = engine.int(record + OperandRecordFields.sort) === OperandSort.float;
  const value = isFloat
    ? engine.double(record + OperandRecordFields.value)
    : engine.long(record + OperandRecordFields.value);
  const isWide = engine.int(record + OperandRecordFields.literalWords) === 2;
  const format = FloatFormat[engine.int(type + ValueTypeFields.format)] as keyof typeof FloatFormat;
  if (plain === (isFloat ? Plain.float : Plain.integer) && !isWide && !(flags & (LIT | LIT64))) {
    const isSigned = engine.int(type + ValueTypeFields.size) === 64 && engine.int(type + ValueTypeFields.signExtends);
    return flags !== 0 ? floatConstant('plain', Number(value), flags) : isSigned ? Number(value) | 0 : value;
  }
  if (!isFloat) return integerConstant(value, flags);
  return floatConstant(isWide ? 'plain' : format, Number(value), flags);
}

function typedOperand(engine: Engine, set: InstructionSet, position: number, kind: Address): unknown {
  const record = engine.exports.operandAt(position);
  const sort: OperandSort = engine.int(record + OperandRecordFields.sort);
  const type = engine.int(kind + KindFields.type);
  if (type !== 0 && sort !== OperandSort.register) return constantIn(engine, record, type);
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
  const outline = readOutline(set, code, offset, end);
  if (outline === undefined) return undefined;
  const engine = idleEngine();
  const form = engine.exports.decodedForm();
  const printsSuffix = engine.int(engine.int(form + FormFields.signature) + SignatureFields.printsSuffix) === 1;
  const caution = outline.exact ? engine.exports.decodedCaution() : 0;
  return {
    mnemonic: outline.mnemonic,
    operands: decodedKinds(engine).map((kind, at) => typedOperand(engine, set, at, kind) as Operand),
    modifiers: typedModifiers(engine, set, printsSuffix),
    offset,
    size: outline.size,
    exact: outline.exact,
    literalOffset: outline.literalOffset,
    branchTarget: outline.branchTarget,
    ...(caution === 0 ? undefined : { warning: engine.textAt(caution) }),
    text: outline.text,
    template: outline.template,
    stem: outline.stem,
    formPosition: positionOfForm(engine, form),
    takesWideLiteral: outline.takesWideLiteral,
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
