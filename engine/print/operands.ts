/* Prints an operand as llvm-mc does, wherever that text reads back as the same bits. */
import { ABS, HIGH, LIT, LIT64, NEG, SEXT, TRAIT_HALF, TRAIT_INLINE } from '../../generated/engine/constants';
import { OperandSort, OperandSyntax, PLACEHOLDER, Radix, RegisterFile } from '../../src/engine/protocol';
import { BAR, CLOSE, CLOSE_BRACKET, COLON, DOT, MINUS, OPEN_BRACKET } from '../../src/syntax/characters';
import { quote } from '../base/faults';
import * as host from '../base/host';
import { listedAt, OperandRecord } from '../base/statement';
import { Kind, putText } from '../base/tables';
import { LAST_DECIMAL, put, putByte, putDecimal, putHex, putSignedHex, putSmall } from '../base/text';
import { isInlineInteger } from '../encode/constants';
import { putSymbolic } from './symbolic';

export const CHANNELS = 'xyzw';
const quoted = memory.data(128);

function putRegister(to: usize, operand: OperandRecord): usize {
  const file = operand.file;
  if (file == RegisterFile.special) return putText(to, operand.text!);
  let at = file == RegisterFile.ttmp ? put(to, 'ttmp') : putByte(to, load<u16>(changetype<usize>('sva') + 2 * file));
  if (operand.width > 1) {
    at = putByte(putSmall(putByte(at, OPEN_BRACKET), operand.index), COLON);
    return putByte(putSmall(at, operand.index + operand.width - 1), CLOSE_BRACKET);
  }
  at = putSmall(at, operand.index);
  return operand.traits & TRAIT_HALF ? put(at, operand.bits & HIGH ? '.h' : '.l') : at;
}

export function quoteRegister(operand: OperandRecord): void {
  quote(quoted, putRegister(quoted, operand));
}

function putInteger(to: usize, value: i64, kind: Kind, isForced: bool): usize {
  const isSmall = isInlineInteger(value) && !isForced;
  if (kind.type!.size == 64 && value >> 32 != 0 && !isSmall) return putHex(to, value);
  if (isSmall && kind.accepts & TRAIT_INLINE) return putDecimal(to, value);
  if (kind.radix == Radix.auto && isInlineInteger(<i32>value)) return putDecimal(to, <i32>value);
  return putSignedHex(to, value);
}

function putConstant(to: usize, operand: OperandRecord, kind: Kind): usize {
  const forced = operand.flags & (LIT | LIT64);
  const text = operand.text;
  let at = forced ? put(to, forced == LIT ? 'lit(' : 'lit64(') : to;
  if (operand.sort == OperandSort.integer) at = putInteger(at, operand.value, kind, forced != 0);
  else at = text ? putText(at, text) : host.printFloat(operand.float, at);
  return forced ? putByte(at, CLOSE) : at;
}

function putSource(to: usize, operand: OperandRecord, kind: Kind, hasSymbol: bool): usize {
  const isRegister = operand.sort == OperandSort.register;
  const flags = operand.flags;
  if (isRegister && flags == 0) return putRegister(to, operand);
  // `-1` would be another constant.
  const isCall = (flags & SEXT) != 0 || (!isRegister && (flags & (NEG | ABS)) == NEG);
  const hasBars = !isCall && (flags & ABS) != 0;
  let at = isCall ? put(to, flags & SEXT ? 'sext(' : 'neg(') : flags & NEG ? putByte(to, MINUS) : to;
  if (hasBars) at = putByte(at, BAR);
  if (isRegister) at = putRegister(at, operand);
  else at = hasSymbol && operand.literalWords > 0 ? putByte(at, PLACEHOLDER) : putConstant(at, operand, kind);
  return isCall ? putByte(at, CLOSE) : hasBars ? putByte(at, BAR) : at;
}

function putAddresses(to: usize, length: i32): usize {
  if (length == 1) return putRegister(to, listedAt(0));
  let at = to;
  for (let index = 0; index < length; index++) at = putRegister(put(at, index == 0 ? '[' : ', '), listedAt(index));
  return putByte(at, CLOSE_BRACKET);
}

function putImmediate(to: usize, value: i64, radix: Radix): usize {
  if (radix == Radix.optional && value == 0) return to;
  return radix == Radix.hex || (radix == Radix.auto && value > LAST_DECIMAL)
    ? putSignedHex(to, value)
    : putDecimal(to, value);
}

/** @param hasSymbol Whether a placeholder is to stand for a literal or a branch target. */
export function putOperand(to: usize, operand: OperandRecord, kind: Kind, hasSymbol: bool): usize {
  const value = <i32>operand.value;
  switch (kind.syntax) {
    case OperandSyntax.register:
      return putSource(to, operand, kind, hasSymbol);
    case OperandSyntax.immediate:
      return putImmediate(to, value, kind.radix);
    case OperandSyntax.branch:
      return hasSymbol ? putByte(to, PLACEHOLDER) : putDecimal(to, value);
    case OperandSyntax.symbolic:
      return putSymbolic(to, kind.symbolic, value);
    case OperandSyntax.choice:
      return putText(to, operand.text!);
    case OperandSyntax.attribute:
      return putByte(putByte(putSmall(put(to, 'attr'), value >> 2), DOT), CHANNELS.charCodeAt(value & 3));
    default:
      return putAddresses(to, value);
  }
}
