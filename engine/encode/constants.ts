/*
 * Turns a constant into an inline code or a literal, by the rules of the operand's type. `src/core/constant-bits.ts`
 * does the same for typed calls, and the recorded vectors hold both to llvm-mc's bytes.
 */
import {
  ABS,
  BUS,
  CONSTANT,
  DEFERRED,
  FIRST_INLINE_FLOAT,
  FLOAT_LITERAL,
  INLINE_MINUS_ZERO,
  INLINE_ZERO,
  LIT,
  LIT64,
  LITERAL,
  LITERAL_CODE,
  NEG,
  REFUSED,
  SEXT,
  SLOT_SHIFT,
  TRAIT_ALWAYS_WIDE,
  TRAIT_FOLD_SEXT,
  TRAIT_FOLD_SIGN,
  TRAIT_FORCED_WIDE_LITERAL,
  TRAIT_INLINE,
  TRAIT_LITERAL,
  TRAIT_SYMBOL,
  TRAIT_WIDE_LITERAL,
  WIDE_LITERAL,
  WIDE_LITERAL_CODE,
  WIDTH_SHIFT,
} from '../../generated/engine/constants';
import { FloatFormat, OperandSort, Plain } from '../../src/engine/protocol';
import { OperandRecord } from '../base/statement';
import { ValueType } from '../base/tables';
import { EncoderWarning, EncoderWarnings } from './warnings';

const FORCED = LIT | LIT64;
const SIGN = 1 << 31;
/** No float has these bits, since NaN cannot be written. */
export const OUT_OF_RANGE = -1;
/** How assembly spells 1/(2π). */
const INVERSE_TWO_PI = 0.15915494;

/** The value of a literal waits here between the check of its operand and the store of its instruction. */
const SLOTS = 8;
const literals = memory.data(8 * SLOTS, 8);
let nextSlot = 0;

export function literalOf(bits: i32): i64 {
  return load<i64>(((bits >> SLOT_SHIFT) & (SLOTS - 1)) << 3, literals);
}

function keep(value: i64): i32 {
  nextSlot = (nextSlot + 1) & (SLOTS - 1);
  store<i64>(nextSlot << 3, value, literals);
  return CONSTANT | LITERAL | BUS | (nextSlot << SLOT_SHIFT);
}

function literal(word: i32, accepts: i32, width: i32): i32 {
  return accepts & TRAIT_LITERAL ? keep(<u32>word) | (width << WIDTH_SHIFT) | LITERAL_CODE : REFUSED;
}

function wideLiteral(value: i64): i32 {
  return keep(value) | WIDE_LITERAL | (2 << WIDTH_SHIFT) | WIDE_LITERAL_CODE;
}

export function isInlineInteger(value: i64): bool {
  return value >= -16 && value <= 64;
}

/** Whether a 64-bit integer is a signed or an unsigned one of 32 bits. */
export function fits32Bits(value: i64): bool {
  return value >= i32.MIN_VALUE && value <= <i64>u32.MAX_VALUE;
}

/** The inline constant with these bits, or 0. A word of up to 32 bits is sign-extended. */
export function inlineCode(bits: i64, type: ValueType): i32 {
  const integer = type.size == 16 && !type.signExtends ? <i64>(<i16>bits) : bits;
  if (isInlineInteger(integer)) {
    return type.inlineIntegers
      ? CONSTANT | (<i32>(integer >= 0 ? INLINE_ZERO + integer : INLINE_MINUS_ZERO - integer))
      : 0;
  }
  const floats = type.inlineFloats;
  for (let index = 0; index < floats.length; index++) {
    if (floats.at(index).bits == bits) return CONSTANT | (FIRST_INLINE_FLOAT + index);
  }
  return 0;
}

function inlineIfAllowed(bits: i64, flags: i32, accepts: i32, type: ValueType): i32 {
  return flags & FORCED || !(accepts & TRAIT_INLINE) ? 0 : inlineCode(bits, type);
}

function fromWord(word: i32, flags: i32, accepts: i32, type: ValueType): i32 {
  return inlineIfAllowed(word, flags, accepts, type) || literal(word, accepts, 1);
}

/** A 32-bit literal is the high half of a double. */
function fromDouble(bits: i64, flags: i32, accepts: i32, type: ValueType): i32 {
  const code = inlineIfAllowed(bits, flags, accepts, type);
  if (code != 0) return code;
  const isShort = <i32>bits == 0;
  const wide = flags & FORCED ? TRAIT_FORCED_WIDE_LITERAL : isShort ? TRAIT_ALWAYS_WIDE : TRAIT_WIDE_LITERAL;
  if (accepts & wide) return wideLiteral(bits);
  return isShort ? literal(<i32>(bits >> 32), accepts, 2) : REFUSED;
}

function fromInteger64(value: i64, flags: i32, accepts: i32, type: ValueType): i32 {
  if (flags & LIT64) return wideLiteral(value);
  const code = inlineIfAllowed(value, flags, accepts, type);
  if (code != 0) return code;
  if (type.plain == Plain.float) return fromDouble(fits32Bits(value) ? value << 32 : value, flags, accepts, type);
  // Only below 2^31 does it not matter how the hardware extends a 32-bit literal.
  if (flags & LIT && accepts & TRAIT_FORCED_WIDE_LITERAL) return value >> 32 == 0 ? wideLiteral(value) : REFUSED;
  if (accepts & TRAIT_WIDE_LITERAL && value >> 31 != 0) return wideLiteral(value);
  if (value != (type.signExtends ? <i64>(<i32>value) : <i64>(<u32>value)))
    EncoderWarnings.raised |= EncoderWarning.extended;
  return fits32Bits(value) ? literal(<i32>value, accepts, 2) : REFUSED;
}

function applySign(word: i32, flags: i32, sign: i32): i32 {
  return (flags & ABS ? word & ~sign : word) ^ (flags & NEG ? sign : 0);
}

function fromInteger(value: i64, flags: i32, accepts: i32, type: ValueType): i32 {
  // It is unclear which bit of an integer would be the sign of a double.
  if (type.size == 64) return flags & (NEG | ABS) ? REFUSED : fromInteger64(value, flags, accepts, type);
  if (!fits32Bits(value) || (type.unsigned && value < 0)) return REFUSED;
  const word = <i32>value;
  // Of two 16-bit floats, the low one takes the sign, as it takes a float.
  const sign = type.format < FloatFormat.f32 ? 0x8000 : SIGN;
  if (type.size == 32) return fromWord(applySign(word, flags, sign), flags, accepts, type);
  if (value > 0xffff || value < -0x8000) return REFUSED;
  return fromWord(type.signExtends ? word : applySign(word & 0xffff, flags, 0x8000), flags, accepts, type);
}

function roundToSingle(value: f64): i32 {
  const rounded = <f32>value;
  const isLost = <f64>rounded != value && (!isFinite(rounded) || abs(rounded) < f32.MIN_NORMAL_VALUE);
  return isLost ? OUT_OF_RANGE : reinterpret<i32>(rounded);
}

function roundTo16Bits(value: f64, mantissaBits: i32): i32 {
  const bias = (1 << (14 - mantissaBits)) - 1;
  const infinity = (2 * bias + 1) << mantissaBits;
  const high = <i32>(reinterpret<i64>(value) >> 32);
  const sign = high < 0 ? 0x8000 : 0;
  if (!isFinite(value)) return sign | infinity;
  const exponent = max(((high >>> 20) & 0x7ff) - 1023, 1 - bias);
  const exact = abs(value) * reinterpret<f64>((<i64>(1023 + mantissaBits - exponent)) << 52);
  const mantissa = nearest(exact);
  // The hidden bit, and any carry out of the mantissa, add into the exponent.
  const bits = ((exponent + bias - 1) << mantissaBits) + <i32>mantissa;
  return bits >= infinity || (bits < 1 << mantissaBits && mantissa != exact) ? OUT_OF_RANGE : sign | bits;
}

/** Rounds to nearest, ties to even. As in LLVM, precision may be lost, but overflow and underflow are refused. */
export function roundFloat(value: f64, format: FloatFormat): i32 {
  if (format == FloatFormat.f32) return roundToSingle(value);
  if (format == FloatFormat.f16) return roundTo16Bits(value, 10);
  // The hardware's bf16 constant is the f32 one cut short, which is not the nearest.
  return value == INVERSE_TWO_PI ? roundToSingle(value) >>> 16 : roundTo16Bits(value, 7);
}

function fromFloat64(bits: i64, flags: i32, accepts: i32, type: ValueType): i32 {
  if (type.plain != Plain.float) return (flags & FORCED ? 0 : inlineCode(bits, type)) || REFUSED;
  const whole = fromDouble(bits, flags, accepts, type);
  if (whole >= 0 || !(accepts & TRAIT_LITERAL)) return whole;
  EncoderWarnings.raised |= EncoderWarning.truncated;
  return fromDouble((bits >> 32) << 32, flags, accepts, type);
}

function fromFloat(given: f64, flags: i32, accepts: i32, type: ValueType): i32 {
  if (type.unsigned) return REFUSED;
  const magnitude = flags & ABS ? abs(given) : given;
  const value = flags & NEG ? -magnitude : magnitude;
  if (type.size == 64) return fromFloat64(reinterpret<i64>(value), flags, accepts, type);
  if (type.borrowsInline && !(flags & FORCED) && accepts & TRAIT_INLINE) {
    for (let index = 0; index < type.inlineFloats.length; index++) {
      if (type.inlineFloats.at(index).value == value) return CONSTANT | (FIRST_INLINE_FLOAT + index);
    }
  }
  const word = roundFloat(value, type.format);
  if (word == OUT_OF_RANGE) return REFUSED;
  const bits = fromWord(word, flags, accepts, type);
  if (type.size == 32) return bits;
  if (word >>> 16 != 0) EncoderWarnings.raised |= EncoderWarning.halvedFloat;
  return bits & LITERAL ? bits | FLOAT_LITERAL : bits;
}

function fromDeferred(flags: i32, accepts: i32, type: ValueType): i32 {
  if (flags & (NEG | ABS) || !(accepts & TRAIT_SYMBOL)) return REFUSED;
  if (type.size == 64 && accepts & TRAIT_WIDE_LITERAL) return wideLiteral(0) | DEFERRED;
  return literal(0, accepts, type.size == 64 ? 2 : 1) | DEFERRED;
}

/** The checked operand for anything but a register. `accepts` is a set of traits. */
export function constantBits(operand: OperandRecord, accepts: i32, type: ValueType): i32 {
  const encoded = operand.flags & accepts & (NEG | ABS | SEXT);
  const folded = operand.flags & ~encoded;
  if (folded & (NEG | ABS) && !(accepts & TRAIT_FOLD_SIGN)) return REFUSED;
  if (folded & SEXT && !(accepts & TRAIT_FOLD_SEXT)) return REFUSED;
  if (folded & LIT64 && !(accepts & TRAIT_FORCED_WIDE_LITERAL)) {
    if (type.size == 64) return REFUSED;
    EncoderWarnings.raised |= EncoderWarning.narrowLiteral;
  }
  if (operand.sort == OperandSort.float) return fromFloat(operand.float, folded, accepts, type) | encoded;
  if (operand.sort == OperandSort.deferred) return fromDeferred(folded, accepts, type) | encoded;
  if (operand.sort != OperandSort.integer) return REFUSED;
  // llvm-mc's rule holds for modifiers that have bits too, so that both encodings mean the same.
  if (encoded && type.size == 64 && inlineCode(operand.value, type) == 0) return REFUSED;
  return fromInteger(operand.value, folded, accepts, type) | encoded;
}
