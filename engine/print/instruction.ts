/* Prints the instruction that was last decoded. */
import { ABS, LIT, LIT64, NEG, SEXT } from '../../generated/engine/constants';
import {
  MOST_OPERANDS,
  OperandSort,
  Plain,
  Radix,
  SpellingSyntax,
  Suffix,
  Symbolic,
  ValueSort,
} from '../../src/engine/protocol';
import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, SPACE } from '../../src/syntax/characters';
import { copyText } from '../base/memory';
import { modifierAt, ModifierRecord, operandAt, OperandRecord, Statement } from '../base/statement';
import { Form, Kind, putText } from '../base/tables';
import { put, putByte, putDecimal, putSignedHex, putSmall } from '../base/text';
import { decodeAs, Decoded, encodesBack, needsSuffix } from '../decode/decoder';
import { Encoded, words } from '../encode/encoder';
import { putOperand } from './operands';
import { putSymbolic } from './symbolic';

/** Several times what any instruction needs. */
export const LONGEST_LINE = 1024;

function putItems(to: usize, modifier: ModifierRecord): usize {
  const size = modifier.spelling.itemSize;
  let at = to;
  for (let index = 0; index < <i32>modifier.length; index++) {
    at = putByte(at, index == 0 ? OPEN_BRACKET : COMMA);
    at = putSmall(at, (<i32>(modifier.value >> (index * size))) & ((1 << size) - 1));
  }
  return putByte(at, CLOSE_BRACKET);
}

export function putModifier(to: usize, modifier: ModifierRecord): usize {
  const spelling = modifier.spelling;
  const value = modifier.value;
  let at = putText(to, spelling.name);
  if (spelling.syntax == SpellingSyntax.flag || spelling.syntax == SpellingSyntax.word) return at;
  at = putByte(at, COLON);
  if (spelling.syntax == SpellingSyntax.symbolic) return putSymbolic(at, spelling.symbolic, <i32>value);
  if (modifier.sort == ValueSort.list) return putItems(at, modifier);
  if (modifier.sort == ValueSort.label) return copyText(putText(at, spelling.prefix), modifier.label, modifier.length);
  const isHex = spelling.radix == Radix.hex || (spelling.radix == Radix.large && value > 10);
  return isHex ? putSignedHex(at, value) : putDecimal(at, value);
}

function putSuffix(to: usize, suffix: Suffix): usize {
  if (suffix == Suffix._e32) return put(to, '_e32');
  if (suffix == Suffix._e64) return put(to, '_e64');
  if (suffix == Suffix._dpp) return put(to, '_dpp');
  return suffix == Suffix._sdwa ? put(to, '_sdwa') : suffix == Suffix._e64_dpp ? put(to, '_e64_dpp') : to;
}

/** @param hasSymbol Whether a placeholder is to stand for the literal or the branch target. */
export function putInstruction(to: usize, withSuffix: bool, hasSymbol: bool): usize {
  const mnemonic = Decoded.form.mnemonic;
  const signature = Decoded.form.signature;
  let at = putText(to, mnemonic.name);
  if (signature.printsSuffix || withSuffix) at = putSuffix(at, signature.suffix);
  let needsComma = false;
  for (let position = 0; position < signature.slots.length; position++) {
    const kind = signature.slots.at(position).kind;
    if (position == signature.firstHalf) {
      at = putText(put(at, ' :: '), mnemonic.second!.name);
      needsComma = false;
    }
    const start = putByte(needsComma ? putByte(at, COMMA) : at, SPACE);
    const end = putOperand(start, operandAt(position), kind, hasSymbol);
    if (end > start) at = end;
    needsComma = kind.symbolic != Symbolic.exportTarget;
  }
  for (let index = 0; index < Statement.modifierCount; index++) {
    if (modifierAt(index).isPrinted) at = putModifier(putByte(at, SPACE), modifierAt(index));
  }
  return at;
}

const written = memory.data(MOST_OPERANDS * offsetof<OperandRecord>(), 8);

function writtenAt(position: i32): OperandRecord {
  return changetype<OperandRecord>(written + position * offsetof<OperandRecord>());
}

/** A listing keeps `lit()` and the width of a tuple as they were written, and shows a 16-bit literal by its low half, as llvm-mc's does. */
function keepAsWritten(decoded: OperandRecord, source: OperandRecord, kind: Kind): void {
  if (source.sort == OperandSort.register) {
    if (decoded.sort == OperandSort.register && source.index == decoded.index) decoded.copy(source);
    return;
  }
  const type = kind.type;
  if (!type || source.sort == OperandSort.deferred || decoded.sort != OperandSort.integer) return;
  if (type.plain == Plain.integer && decoded.flags & (NEG | ABS | SEXT)) return;
  const forced = source.flags & (LIT | LIT64);
  if (forced) decoded.flags = (decoded.flags & ~(LIT | LIT64)) | forced;
  if (type.size == 16 && decoded.value < -16) decoded.value &= 0xffff;
}

function hasListModifier(): bool {
  for (let index = 0; index < Statement.modifierCount; index++)
    if (modifierAt(index).sort == ValueSort.list) return true;
  return false;
}

/** A copy of the encoder's words, which checking a listing overwrites. */
const assembled = memory.data(32, 8);

/** Makes the statement that llvm-mc lists. Only in the long encodings does it spell out the `op_sel` that 16-bit halves imply. */
function decodeAsListed(form: Form): void {
  const count = Statement.operandCount;
  const slots = form.signature.slots;
  for (let position = 0; position < count; position++) writtenAt(position).copy(operandAt(position));
  const listsOpSel = form.signature.suffix != Suffix.none || hasListModifier();
  decodeAs(form, assembled);
  for (let index = 0; index < Statement.modifierCount && !listsOpSel; index++) {
    const modifier = modifierAt(index);
    if (modifier.sort == ValueSort.list && !modifier.isDefault) modifier.isPrinted = 0;
  }
  for (let position = 0, next = 0; position < slots.length; position++) {
    const slot = slots.at(position);
    if (count == slots.length || !slot.optional) keepAsWritten(operandAt(position), writtenAt(next++), slot.kind);
  }
}

/** The instruction that was last assembled: as llvm-mc lists it if that gives the same bits, and else as it is disassembled. */
export function putListing(to: usize): usize {
  const form = Encoded.form;
  const size = Encoded.size;
  memory.copy(assembled, words, 32);
  decodeAsListed(form);
  let hasSuffix: bool = false;
  if (!encodesBack(form, form.signature.printsSuffix != 0)) {
    if (!encodesBack(form, true)) decodeAs(form, assembled);
    hasSuffix = needsSuffix();
  }
  Encoded.size = size;
  return putInstruction(to, hasSuffix, Statement.term != 0);
}
