/* Each check gives the bits to store, or a negative number. */
import {
  HIGH,
  REFUSED,
  TRAIT_INLINE,
  TRAIT_LITERAL,
  TRAIT_ODD,
  TRAIT_UPPER,
  TRAIT_V,
  VECTOR,
  WIDTH_SHIFT,
} from '../../generated/engine/constants';
import { OperandSort, OperandSyntax, SpellingSyntax, ValueSort } from '../../src/engine/protocol';
import { widthsOf } from '../base/forms';
import { listedAt, ModifierRecord, OperandRecord, widthBit } from '../base/statement';
import { Kind, Spelling } from '../base/tables';
import { constantBits } from './constants';
import { EncoderWarning, EncoderWarnings } from './warnings';

function integer(value: i64, least: i32, most: i32, mask: i32): i32 {
  return value >= least && value <= most ? (<i32>value) & mask : REFUSED;
}

/** The result's width is that of the whole list. Only the last address of a full one may be a tuple. */
function checkAddresses(length: i32, kind: Kind): i32 {
  const groups = kind.groups;
  if (groups ? length != groups.length : length < kind.least || length > kind.most) return REFUSED;
  let total = 0;
  for (let index = 0; index < length; index++) {
    const address = listedAt(index);
    const widths = groups ? widthBit(groups.at(index)) : index == kind.most - 1 ? kind.widths : widthBit(1);
    if (address.traits & ~(TRAIT_V | TRAIT_ODD | TRAIT_UPPER) || !(address.widths & widths)) return REFUSED;
    total += address.width;
  }
  return VECTOR | (groups ? 0 : total << WIDTH_SHIFT);
}

function checkOther(operand: OperandRecord, kind: Kind): i32 {
  const sort = operand.sort;
  switch (kind.syntax) {
    case OperandSyntax.register:
      return kind.accepts & (TRAIT_INLINE | TRAIT_LITERAL) ? constantBits(operand, kind.accepts, kind.type!) : REFUSED;
    case OperandSyntax.symbolic:
      return sort == OperandSort.symbolic ? integer(operand.value, 0, kind.most, kind.most) : REFUSED;
    case OperandSyntax.choice:
      return sort == OperandSort.choice ? <i32>operand.value : REFUSED;
    case OperandSyntax.attribute:
      return sort == OperandSort.attribute && operand.value >> 2 <= kind.most ? <i32>operand.value : REFUSED;
    case OperandSyntax.list:
      return sort == OperandSort.list ? checkAddresses(<i32>operand.value, kind) : REFUSED;
    default:
      // The distance to a label is filled in afterwards.
      if (sort == OperandSort.deferred && kind.syntax == OperandSyntax.branch) return 0;
      if (kind.signExtends && operand.value > kind.mask >> 1) EncoderWarnings.raised |= EncoderWarning.signedImmediate;
      return sort == OperandSort.integer && operand.flags == 0
        ? integer(operand.value, kind.least, kind.most, kind.mask)
        : REFUSED;
  }
}

// @inline
export function checkOperand(operand: OperandRecord, kind: Kind): i32 {
  if (operand.sort != OperandSort.register) return checkOther(operand, kind);
  if ((operand.traits | operand.flags) & ~kind.accepts || !(operand.widths & widthsOf(kind))) return REFUSED;
  const bits = operand.bits | operand.flags;
  // A 32-bit encoding selects the high half with the top bit of the register's number.
  return bits | ((kind.halfInNumber & i32((bits & HIGH) != 0)) << 7);
}

function checkChoice(modifier: ModifierRecord, spelling: Spelling): i32 {
  for (let index = 0; index < spelling.choices.length; index++) {
    const choice = spelling.choices.at(index);
    const matches =
      choice.label < 0
        ? modifier.sort == ValueSort.label && choice.name.is(modifier.label, modifier.label + modifier.length)
        : modifier.sort == ValueSort.number && modifier.value == choice.label;
    if (matches) return choice.value;
  }
  return REFUSED;
}

export function checkModifier(modifier: ModifierRecord, spelling: Spelling): i32 {
  const sort = modifier.sort;
  const value = modifier.value;
  switch (spelling.syntax) {
    case SpellingSyntax.choice:
      return checkChoice(modifier, spelling);
    case SpellingSyntax.integer:
      if (sort != ValueSort.number || value < spelling.least || value > spelling.most) return REFUSED;
      return ((<i32>value) & spelling.mask) + spelling.base;
    case SpellingSyntax.symbolic:
      return sort == ValueSort.number ? integer(value, 0, spelling.mask, spelling.mask) : REFUSED;
    case SpellingSyntax.list:
      // Of single bits, those that are left out are 0, and so must be those that are too many.
      if (sort != ValueSort.list || (spelling.itemSize > 1 && <i32>modifier.length != spelling.length)) return REFUSED;
      return value >> (spelling.length * spelling.itemSize) == 0 ? <i32>value : REFUSED;
    case SpellingSyntax.word:
      return sort == ValueSort.flag && value == 1 ? spelling.base : REFUSED;
    default:
      if (sort != ValueSort.flag || (spelling.must >= 0 && value != spelling.must)) return REFUSED;
      return <i32>value + spelling.base;
  }
}
