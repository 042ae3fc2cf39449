/* From an instruction's words to the accesses of its operands. Each function returns where they end, or 0 for no instruction. */
import {
  ACC,
  CODE,
  FILE_SIZE_V,
  HIGH,
  LOW,
  OFF,
  TRAIT_HALF,
  TRAIT_NULL,
  TRAIT_OFF,
  TRAIT_READ_ONLY,
  TRAIT_V,
  VECTOR,
} from '../../generated/engine/constants';
import { Access, OperandSort, RegisterFile, RegisterNumber, Verdict } from '../../src/engine/protocol';
import { listedAt, operandAt, OperandRecord, Statement } from '../base/statement';
import { Form, List, Slot } from '../base/tables';
import { Target } from '../base/target';
import { decode, Decoded, soleForm, startDecoding } from '../decode/decoder';
import { decodeOperand } from '../decode/operands';
import { Decoding, gather } from '../decode/words';

function put(to: usize, first: i32, width: i32, halves: i32, position: i32): usize {
  store<i32>(to, first | (width << Access.widthShift) | (halves << Access.halvesShift) | (position << Access.useShift));
  return to + 4;
}

function putRegister(to: usize, operand: OperandRecord, position: i32): usize {
  if (operand.sort != OperandSort.register || operand.traits & (TRAIT_NULL | TRAIT_OFF) || operand.bits < 0) return to;
  let first = operand.bits & CODE;
  if (operand.file == RegisterFile.v) first = RegisterNumber.v + operand.index;
  else if (operand.file == RegisterFile.a) first = RegisterNumber.a + operand.index;
  const width = operand.traits & TRAIT_READ_ONLY ? 1 : operand.width;
  return put(to, first, width, operand.bits & LOW ? 1 : operand.bits & HIGH ? 2 : 3, position);
}

function putDecoded(start: usize, position: i32): usize {
  const operand = operandAt(position);
  if (operand.sort != OperandSort.list) return putRegister(start, operand, position);
  let to = start;
  for (let index = 0; index < operand.value; index++) to = putRegister(to, listedAt(index), position);
  return to;
}

/** The number of the first register, for whole VGPRs or aligned SGPRs, as most operands are. Else it is -1. */
// @inline
function plainRegister(slot: Slot, bits: i32): i32 {
  const width = slot.plainWidth;
  if (width == 0 || bits & (OFF | HIGH | ACC)) return -1;
  if (slot.vectorOnly || bits & VECTOR) {
    const isPlain = (slot.kind.accepts & (TRAIT_V | TRAIT_HALF)) == TRAIT_V && (bits & 0xff) + width <= FILE_SIZE_V;
    return isPlain ? RegisterNumber.v + (bits & 0xff) : -1;
  }
  const code = bits & CODE;
  return code + width <= Target.sgprs && !(code & ((width > 2 ? 4 : width) - 1)) ? code : -1;
}

/** Where no width depends on them, it passes over the modifiers, and makes no record of a plain register. */
function putOfForm(start: usize, form: Form, words: usize, end: usize): usize {
  const slots = form.signature.slots;
  let to = start;
  startDecoding(form, words);
  for (let position = 0, count = slots.length; position < count; position++) {
    const slot = slots.at(position);
    const bits = gather(slot.moves);
    const first = plainRegister(slot, bits);
    if (first >= 0) to = put(to, first, slot.plainWidth, 3, position);
    else if (decodeOperand(operandAt(position), slot, bits, -1)) to = putDecoded(to, position);
    else return 0;
  }
  Decoded.form = form;
  Decoded.size = form.signature.size + 4 * Decoding.literalWords;
  return words + Decoded.size <= end ? to : 0;
}

/** Of the instruction at `words`, which must end by `end`. `Decoded` then has its form and size. */
export function putOperands(start: usize, forms: List<Form> | null, words: usize, end: usize): usize {
  const form = soleForm(forms, words);
  if (form && !form.signature.widths) return putOfForm(start, form, words, end);
  if (decode(words, end, false) == Verdict.none) return 0;
  let to = start;
  for (let position = 0; position < Statement.operandCount; position++) to = putDecoded(to, position);
  return to;
}
