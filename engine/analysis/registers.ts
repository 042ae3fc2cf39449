/* A pass over a window of code that lists the form and the registers of each instruction as integers. */
import { CODE, HIGH, LOW, TRAIT_NULL, TRAIT_OFF, TRAIT_READ_ONLY } from '../../generated/engine/constants';
import { Access, OperandSort, RegisterFile, RegisterNumber, Verdict } from '../../src/engine/protocol';
import { listedAt, MOST_LISTED, MOST_OPERANDS, operandAt, OperandRecord, Statement } from '../base/statement';
import { decode, Decoded } from '../decode/decoder';
import { lastStart, Pass, startPass, text, TEXT_SIZE, window } from '../print/code';

const LONGEST_RECORD = 4 * (2 + MOST_OPERANDS + MOST_LISTED);

function putAccess(to: usize, operand: OperandRecord, position: i32): usize {
  if (operand.sort != OperandSort.register || operand.traits & (TRAIT_NULL | TRAIT_OFF) || operand.bits < 0) return to;
  let first = operand.bits & CODE;
  if (operand.file == RegisterFile.v) first = RegisterNumber.v + operand.index;
  else if (operand.file == RegisterFile.a) first = RegisterNumber.a + operand.index;
  const width = operand.traits & TRAIT_READ_ONLY ? 1 : operand.width;
  const halves = operand.bits & LOW ? 1 : operand.bits & HIGH ? 2 : 3;
  store<i32>(to, first | (width << Access.widthShift) | (halves << Access.halvesShift) | (position << Access.useShift));
  return to + 4;
}

/**
 * Writes a record for each instruction where text would go: its form, or 0 for a word that is none; its size in the
 * low byte and its number of accesses above that; and then an `Access` for each register operand.
 */
export function listRegisters(size: i32): Pass {
  const pass = startPass();
  const last = lastStart(size);
  let at = window;
  let record = text;
  while (at <= last && record < text + TEXT_SIZE - LONGEST_RECORD) {
    const isKnown = decode(at, window + size, false) != Verdict.none;
    let to = record + 8;
    for (let position = 0; isKnown && position < Statement.operandCount; position++) {
      const operand = operandAt(position);
      if (operand.sort != OperandSort.list) to = putAccess(to, operand, position);
      else for (let index = 0; index < operand.value; index++) to = putAccess(to, listedAt(index), position);
    }
    const taken = isKnown ? Decoded.size : 4;
    store<usize>(record, isKnown ? changetype<usize>(Decoded.form) : 0);
    store<i32>(record, taken | ((<i32>(to - record - 8)) << 6), 4);
    at += taken;
    record = to;
  }
  pass.size = <i32>(at - window);
  pass.textSize = <i32>(record - text);
  return pass;
}
