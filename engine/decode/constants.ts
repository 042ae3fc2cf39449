/* From the code or the literal of a source to the constant that gives it back. */
import {
  FIRST_INLINE_FLOAT,
  INLINE_MINUS_ZERO,
  INLINE_ZERO,
  LIT,
  LIT64,
  TRAIT_ALWAYS_WIDE,
  TRAIT_INLINE,
  TRAIT_WIDE_LITERAL,
} from '../../generated/engine/constants';
import { FloatFormat, OperandSort, Plain } from '../../src/engine/protocol';
import { OperandRecord } from '../base/statement';
import { Kind, ValueType } from '../base/tables';
import { fits32Bits, inlineCode, isInlineInteger } from '../encode/constants';
import { Decoding } from './words';

const LAST_INLINE_INTEGER = INLINE_MINUS_ZERO + 16;

export function decodeInline(operand: OperandRecord, code: i32, type: ValueType): bool {
  if (code >= INLINE_ZERO && code <= LAST_INLINE_INTEGER) {
    operand.set(OperandSort.integer, code <= INLINE_MINUS_ZERO ? code - INLINE_ZERO : INLINE_MINUS_ZERO - code, 0);
    return true;
  }
  if (<u32>(code - FIRST_INLINE_FLOAT) >= <u32>type.inlineFloats.length) return false;
  const float = type.inlineFloats.at(code - FIRST_INLINE_FLOAT);
  // Where an inline float fills both halves, only its bits can ask for it.
  if (type.plain != Plain.float && type.format < FloatFormat.f32 && float.bits >> 16 != 0) {
    operand.set(OperandSort.integer, <u32>float.bits, 0);
  } else {
    operand.set(OperandSort.float, reinterpret<i64>(float.value), 0);
    operand.text = float.text;
  }
  return true;
}

/** It is under `lit()` where it would otherwise become an inline constant. */
function setShort(operand: OperandRecord, word: i32, kind: Kind): void {
  const type = kind.type!;
  const unsigned = <i64>(<u32>word);
  if (type.size == 64) {
    const isInline =
      inlineCode(unsigned, type) != 0 || (type.plain == Plain.float && inlineCode(unsigned << 32, type) != 0);
    return operand.set(OperandSort.integer, unsigned, isInline ? LIT : 0);
  }
  const flags = kind.accepts & TRAIT_INLINE && inlineCode(word, type) != 0 ? LIT : 0;
  if (type.size == 16 && word >>> 16 != 0 && type.signExtends) {
    if (word >> 15 == -1) return operand.set(OperandSort.integer, word, flags);
    const float = <f64>reinterpret<f32>(word);
    if (type.format == FloatFormat.f32 && isFinite(float))
      return operand.set(OperandSort.float, reinterpret<i64>(float), flags);
  }
  operand.set(OperandSort.integer, unsigned, flags);
}

/** It is under `lit64()` where it would otherwise be encoded in fewer bits. */
function setWide(operand: OperandRecord, value: i64, kind: Kind): void {
  const type = kind.type!;
  const high = value >>> 32;
  const isAlwaysWide = (kind.accepts & TRAIT_ALWAYS_WIDE) != 0;
  const takesInline = (kind.accepts & TRAIT_INLINE) != 0;
  const isInline = takesInline && inlineCode(value, type) != 0;
  if (isAlwaysWide && !isInline && <i32>value == 0 && high != 0 && !(takesInline && inlineCode(high, type) != 0)) {
    return operand.set(OperandSort.integer, high, 0);
  }
  const isNeeded = type.plain == Plain.float ? !fits32Bits(value) && (<i32>value != 0 || isAlwaysWide) : high != 0;
  operand.set(OperandSort.integer, value, isNeeded && kind.accepts & TRAIT_WIDE_LITERAL && !isInline ? 0 : LIT64);
}

export function decodeLiteral(operand: OperandRecord, kind: Kind, isWide: bool): void {
  if (isWide) setWide(operand, load<i64>(Decoding.literal), kind);
  else setShort(operand, load<i32>(Decoding.literal), kind);
  operand.literalWords = isWide ? 2 : 1;
  Decoding.literalWords = max(Decoding.literalWords, operand.literalWords);
}

/** Under a source modifier there is no `lit()`, and the literal of a double must be written as a float. */
export function modifyConstant(operand: OperandRecord, flags: i32, type: ValueType): void {
  const value = operand.value;
  operand.flags = flags;
  if (type.size != 64 || type.plain != Plain.float || operand.sort != OperandSort.integer) return;
  if (isInlineInteger(value) || value >> 32 != 0 || !isFinite(reinterpret<f64>(value << 32))) return;
  operand.sort = OperandSort.float;
  operand.value = value << 32;
}
