/* Reads one operand out of an instruction's words. Each function is false where no operand of the form has such bits. */
import {
  ABS,
  ACC,
  CODE,
  HIGH,
  INLINE_VALUE,
  LITERAL_CODE,
  NEG,
  OFF,
  SEXT,
  TRAIT_FORCED_WIDE_LITERAL,
  TRAIT_HALF,
  TRAIT_LITERAL,
  TRAIT_NULL,
  TRAIT_V,
  TRAIT_WIDE_LITERAL,
  VECTOR,
  WIDE_LITERAL_CODE,
} from '../../generated/engine/constants';
import { OperandSort, OperandSyntax, RegisterFile } from '../../src/engine/protocol';
import { setImplied, setOff } from '../base/forms';
import { isTuple, listedAt, OperandRecord, widthBit } from '../base/statement';
import { Choice, Kind, List, Slot, tables } from '../base/tables';
import { holds, Target } from '../base/target';
import { decodeInline, decodeLiteral, modifyConstant } from './constants';
import { bitsFrom, withSign } from './words';

function decodeTuple(operand: OperandRecord, file: RegisterFile, first: i32, width: i32): bool {
  if (!isTuple(file, first, width)) return false;
  operand.setTuple(file, first, width);
  return true;
}

function decodeScalar(operand: OperandRecord, code: i32, width: i32): bool {
  if (code < Target.sgprs) return decodeTuple(operand, RegisterFile.s, code, width);
  const ttmp = code - tables().firstTtmp;
  if (<u32>ttmp < <u32>Target.ttmps) return decodeTuple(operand, RegisterFile.ttmp, ttmp, width);
  const specials = tables().specials;
  for (let index = 1; index < specials.length; index++) {
    const special = specials.at(index);
    if (special.code != code || !(special.widths & (widthBit(width) | INLINE_VALUE)) || !holds(special.condition))
      continue;
    operand.setSpecial(special);
    return true;
  }
  return false;
}

/** @param isFlagged Whether its `acc` or `high` bit is set. */
// @inline
function decodeVector(operand: OperandRecord, number: i32, isFlagged: bool, width: i32, kind: Kind): bool {
  if (!(kind.accepts & TRAIT_HALF)) {
    return decodeTuple(
      operand,
      isFlagged || !(kind.accepts & TRAIT_V) ? RegisterFile.a : RegisterFile.v,
      number,
      width,
    );
  }
  operand.setTuple(RegisterFile.v, kind.halfInNumber ? number & 0x7f : number, 1);
  operand.halve(kind.halfInNumber ? number > 0x7f : isFlagged);
  return true;
}

function decodeCode(operand: OperandRecord, code: i32, width: i32, slot: Slot): bool {
  const kind = slot.kind;
  const type = kind.type;
  if (type) {
    if (code == LITERAL_CODE || (code == WIDE_LITERAL_CODE && kind.accepts & TRAIT_FORCED_WIDE_LITERAL)) {
      if (!(kind.accepts & TRAIT_LITERAL)) return false;
      decodeLiteral(operand, kind, code == WIDE_LITERAL_CODE);
      return true;
    }
    if (decodeInline(operand, code, type)) return true;
  }
  if (decodeScalar(operand, code, width)) return true;
  // `null` may have an odd code, whose low bit a field of pairs leaves out.
  return slot.halved != 0 && decodeScalar(operand, code + 1, width) && operand.traits == TRAIT_NULL;
}

function decodeSource(operand: OperandRecord, slot: Slot, field: i32, width: i32): bool {
  const kind = slot.kind;
  let bits = field;
  if (width == 0 || bits & OFF) setOff(operand);
  else if (slot.size > 0) {
    bits |= slot.vectorOnly * VECTOR;
    if (slot.opposite >= 0) bits |= ~bitsFrom(slot.opposite) & 1;
    const isSound =
      bits & VECTOR
        ? decodeVector(operand, bits & 0xff, (bits & (HIGH | ACC)) != 0, width, kind)
        : decodeCode(operand, bits & CODE, width, slot);
    if (!isSound) return false;
    const flags = bits & (NEG | ABS | SEXT);
    if (operand.sort == OperandSort.register) operand.flags = flags;
    else if (flags != 0) modifyConstant(operand, flags, kind.type!);
  } else if (kind.accepts & TRAIT_LITERAL) decodeLiteral(operand, kind, (kind.accepts & TRAIT_WIDE_LITERAL) != 0);
  else setImplied(operand, kind);
  return true;
}

function decodeAddresses(operand: OperandRecord, slot: Slot, total: i32): bool {
  const kind = slot.kind;
  const groups = kind.groups;
  const wanted = groups ? groups.length : total < 0 ? kind.most : max(kind.least, min(kind.most, total));
  const length = min(wanted, slot.moves.length);
  for (let index = 0; index < length; index++) {
    const width = groups ? groups.at(index) : index == wanted - 1 ? max(1, total - index) : 1;
    if (!decodeTuple(listedAt(index), RegisterFile.v, bitsFrom(slot.moves.at(index).to) & 0xff, width)) return false;
  }
  operand.set(OperandSort.list, length, 0);
  return true;
}

export function choiceFor(choices: List<Choice>, value: i32): Choice | null {
  for (let index = 0; index < choices.length; index++) if (choices.at(index).value == value) return choices.at(index);
  return null;
}

/**
 * @param field A checked operand's bits, as far as the instruction holds them.
 * @param sized The width that the modifiers give it, or -1.
 */
// @inline
export function decodeOperand(operand: OperandRecord, slot: Slot, field: i32, sized: i32): bool {
  const kind = slot.kind;
  const syntax = kind.syntax;
  if (syntax == OperandSyntax.register) {
    return decodeSource(operand, slot, field, sized >= 0 ? sized : kind.width >= 0 ? kind.width : Target.maskWidth);
  }
  if (syntax == OperandSyntax.list) return decodeAddresses(operand, slot, sized);
  if (syntax == OperandSyntax.symbolic) operand.set(OperandSort.symbolic, field, 0);
  else if (syntax == OperandSyntax.attribute) operand.set(OperandSort.attribute, field, 0);
  else if (syntax != OperandSyntax.choice) operand.set(OperandSort.integer, withSign(field, kind.most, kind.mask), 0);
  else {
    const choice = choiceFor(kind.choices, field);
    if (!choice) return false;
    operand.set(OperandSort.choice, field, 0);
    operand.text = choice.name;
  }
  return true;
}
