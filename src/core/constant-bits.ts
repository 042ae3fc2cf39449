/* Turns a constant into an inline code or a literal, by the rules of the operand's type. */

import { Constant, fits64Bits, highWordOfInteger, integerConstant, LIT, LIT64, WRITTEN } from './constant';
import { type FloatFormat, highWordOf, lowWordOf, OUT_OF_RANGE, roundFloat } from './float';
import { keepLiteral } from './literals';
import {
  ABS,
  ACC,
  CONSTANT,
  DEFERRED,
  LITERAL,
  NEG,
  REFUSED,
  SEXT,
  TRAITS,
  WIDE_LITERAL,
  WIDTH_SHIFT,
} from './operand-bits';

/** A row of `defs/types.json`. */
export interface ValueType {
  readonly name: string;
  readonly size: 16 | 32 | 64;
  /** What a plain JavaScript number means: nothing, in a packed operand. */
  readonly plain: 'integer' | 'float' | 'none';
  /** The format that a floating-point number takes. */
  readonly float: FloatFormat;
  /** Whether a negative 16-bit integer has all 32 bits in its literal; whether a 64-bit operand extends a literal's sign. */
  readonly signExtends: boolean;
  readonly unsigned: boolean;
  /** Whether small integers are inline constants. */
  readonly inlineIntegers: boolean;
  /** The inline floats from `FIRST_INLINE_FLOAT` on: their values, their bits, and for 64 bits the low words too. */
  readonly inlineValues: readonly number[];
  readonly inlineFormat: FloatFormat;
  readonly inlineBits: readonly number[];
  readonly inlineLowBits: readonly number[];
}

export const INLINE_ZERO = 128;
export const INLINE_MINUS_ZERO = 192;
export const FIRST_INLINE_FLOAT = 240;
export const WIDE_LITERAL_CODE = 254;
export const LITERAL_CODE = 255;
/** Marks a 16-bit literal that was given as a float, and not as bits. It is no AGPR, so it has that flag to spare. */
export const FLOAT_LITERAL: number = ACC;

const INLINE = TRAITS.inline;
const TAKES_LITERAL = TRAITS.literal;
const FORCED = LIT | LIT64;
/** A flag beside a constant's own: it comes from `bits()`, so it may be the literal itself. */
const AS_BITS = 8;
const SIGN = 1 << 31;

export const isInlineInteger = (value: number): boolean => value >= -16 && value <= 64;
const inlineInteger = (value: number): number =>
  CONSTANT | (value >= 0 ? INLINE_ZERO + value : INLINE_MINUS_ZERO - value);

/** Whether a 64-bit integer is a signed or an unsigned one of 32 bits. */
const fits32Bits = (low: number, high: number): boolean => high === 0 || (high === -1 && low < 0);

function literal(word: number, accepts: number, width: number): number {
  return accepts & TAKES_LITERAL ? keepLiteral(word, 0) | (width << WIDTH_SHIFT) | LITERAL_CODE : REFUSED;
}

function wideLiteral(low: number, high: number): number {
  return keepLiteral(low, high) | WIDE_LITERAL | (2 << WIDTH_SHIFT) | WIDE_LITERAL_CODE;
}

/** The code of the inline constant with these bits, in an operand of 16 or 32 bits; else 0. */
export function inlineCode(word: number, type: ValueType): number {
  const integer = type.size === 16 && !type.signExtends ? (word << 16) >> 16 : word;
  if (isInlineInteger(integer)) return type.inlineIntegers ? inlineInteger(integer) : 0;
  const patterns = type.inlineBits;
  for (let index = 0; index < patterns.length; index++) {
    if (patterns[index] === word) return CONSTANT | (FIRST_INLINE_FLOAT + index);
  }
  return 0;
}

export function inlineCode64(low: number, high: number, type: ValueType): number {
  if (high === low >> 31 && isInlineInteger(low)) return inlineInteger(low);
  const index = type.inlineBits.indexOf(high);
  return index >= 0 && type.inlineLowBits[index] === low ? CONSTANT | (FIRST_INLINE_FLOAT + index) : 0;
}

function fromWord(word: number, flags: number, accepts: number, type: ValueType): number {
  return (flags & FORCED || !(accepts & INLINE) ? 0 : inlineCode(word, type)) || literal(word, accepts, 1);
}

/** A 32-bit literal is the high half of a double. */
function fromDouble(low: number, high: number, flags: number, accepts: number, type: ValueType): number {
  const inline = flags & FORCED || !(accepts & INLINE) ? 0 : inlineCode64(low, high, type);
  if (inline !== 0) return inline;
  if (
    flags & FORCED ? accepts & TRAITS.forcedWideLiteral : accepts & (low === 0 ? TRAITS.alwaysWide : TRAITS.wideLiteral)
  ) {
    return wideLiteral(low, high);
  }
  return low === 0 ? literal(high, accepts, 2) : REFUSED;
}

function fromInteger64(low: number, high: number, flags: number, accepts: number, type: ValueType): number {
  if (flags & LIT64) return wideLiteral(low, high);
  const inline = flags & FORCED || !(accepts & INLINE) ? 0 : inlineCode64(low, high, type);
  if (inline !== 0) return inline;
  const short = fits32Bits(low, high);
  if (type.plain === 'float') return fromDouble(short ? 0 : low, short ? low : high, flags, accepts, type);
  // Only below 2^31 does it not matter how the hardware extends a 32-bit literal.
  if (flags & LIT && accepts & TRAITS.forcedWideLiteral) return high === 0 ? wideLiteral(low, 0) : REFUSED;
  if (accepts & TRAITS.wideLiteral && (high !== 0 || low < 0)) return wideLiteral(low, high);
  const isExact = type.signExtends ? high === low >> 31 || flags & AS_BITS : high === 0;
  return short && (isExact || flags & WRITTEN) ? literal(low, accepts, 2) : REFUSED;
}

function fromInteger(low: number, high: number, flags: number, accepts: number, type: ValueType): number {
  // It is unclear which bit of an integer would be the sign of a double.
  if (type.size === 64) return flags & (NEG | ABS) ? REFUSED : fromInteger64(low, high, flags, accepts, type);
  if (!fits32Bits(low, high) || (type.unsigned && high !== 0)) return REFUSED;
  // Of two 16-bit floats, the low one takes the sign, as it takes a float.
  const sign = type.float === 'f32' ? SIGN : 0x8000;
  if (type.size === 32) return fromWord(applySign(low, flags, sign), flags, accepts, type);
  if (high === 0 ? low >>> 0 > 0xffff : low < -0x8000) return REFUSED;
  return fromWord(type.signExtends ? low : applySign(low & 0xffff, flags, 0x8000), flags, accepts, type);
}

const applySign = (word: number, flags: number, sign: number): number =>
  (flags & ABS ? word & ~sign : word) ^ (flags & NEG ? sign : 0);

function fromFloat(given: number, flags: number, accepts: number, type: ValueType): number {
  if (given !== given || type.unsigned) return REFUSED;
  const magnitude = flags & ABS ? Math.abs(given) : given;
  const value = flags & NEG ? -magnitude : magnitude;
  if (type.size === 64) {
    if (type.plain === 'float') return fromDouble(lowWordOf(value), highWordOf(value), flags, accepts, type);
    return (flags & FORCED ? 0 : inlineCode64(lowWordOf(value), highWordOf(value), type)) || REFUSED;
  }
  if (type.inlineFormat !== type.float && !(flags & FORCED) && accepts & INLINE) {
    const index = type.inlineValues.indexOf(value);
    if (index >= 0) return CONSTANT | (FIRST_INLINE_FLOAT + index);
  }
  const word = roundFloat(value, type.float);
  if (word === OUT_OF_RANGE) return REFUSED;
  if (type.size === 32) return fromWord(word, flags, accepts, type);
  // A 16-bit integer operand would get half the bits of a 32-bit float.
  if (word >>> 16 !== 0 && !(flags & WRITTEN)) return REFUSED;
  const bits = fromWord(word, flags, accepts, type);
  return bits & LITERAL ? bits | FLOAT_LITERAL : bits;
}

function fromNumber(value: number, flags: number, accepts: number, type: ValueType): number {
  if (type.plain === 'float') return fromFloat(value, flags, accepts, type);
  if (type.plain === 'none' || !Number.isSafeInteger(value)) return REFUSED;
  return fromInteger(value | 0, highWordOfInteger(value), flags, accepts, type);
}

/** A double in assembly is checked without its low half. The engine says what the loss of that means. */
function fromAssemblyFloat(constant: Constant, flags: number, accepts: number, type: ValueType): number {
  const bits = fromFloat(constant.value, flags, accepts, type);
  const isTruncated = bits < 0 && type.size === 64 && type.plain === 'float' && (accepts & TAKES_LITERAL) !== 0;
  return isTruncated ? fromDouble(0, applySign(highWordOf(constant.value), flags, SIGN), flags, accepts, type) : bits;
}

function fromConstant(constant: Constant, flags: number, accepts: number, type: ValueType): number {
  const { kind, value } = constant;
  if (kind === 'bits') return fromInteger(constant.low, constant.high, flags | AS_BITS, accepts, type);
  if (kind === 'float') return fromAssemblyFloat(constant, flags, accepts, type);
  if (kind === 'plain') return fromNumber(value, flags, accepts, type);
  if (kind === 'deferred') {
    if (flags & (NEG | ABS) || !(accepts & TRAITS.symbol)) return REFUSED;
    if (type.size === 64 && accepts & TRAITS.wideLiteral) return wideLiteral(0, 0) | DEFERRED;
    return literal(0, accepts, type.size === 64 ? 2 : 1) | DEFERRED;
  }
  if (kind === type.float) return fromFloat(value, flags, accepts, type);
  // A float of another format is just bits, which only an integer operand takes.
  if (type.plain === 'float' || kind === 'f64' || type.size === 64 || (kind === 'f32' && type.size === 16))
    return REFUSED;
  return fromInteger(roundFloat(value, kind), 0, flags, accepts, type);
}

function fromModified(constant: Constant, accepts: number, type: ValueType): number {
  const encoded = constant.flags & accepts & (NEG | ABS | SEXT);
  const folded = constant.flags & ~encoded;
  if (folded & (NEG | ABS) && !(accepts & TRAITS.foldSign)) return REFUSED;
  if (folded & SEXT && !(accepts & TRAITS.foldSext)) return REFUSED;
  if (folded & LIT64 && !(accepts & TRAITS.forcedWideLiteral) && (type.size === 64 || !(folded & WRITTEN)))
    return REFUSED;
  // llvm-mc's rule holds for modifiers that have bits too, so that both encodings mean the same.
  if (encoded && type.size === 64 && constant.kind === 'bits' && inlineCode64(constant.low, constant.high, type) === 0)
    return REFUSED;
  return fromConstant(constant, folded, accepts, type) | encoded;
}

/** Every inline float of 32 bits has a larger pattern than this. */
const BELOW_INLINE_FLOATS = 0x3e000000;

/* Generated code calls one of the next two for a plain number. They are short, to be inlined. */

export function integerBits(value: number, accepts: number, type: ValueType): number {
  const isSmall = (value & 127) === value && value <= 64 && accepts & INLINE;
  return isSmall ? CONSTANT | (INLINE_ZERO + value) : largeIntegerBits(value, accepts, type);
}

export function floatBits(value: number, accepts: number, type: ValueType): number {
  const values = type.inlineValues;
  for (let index = accepts & INLINE ? 0 : values.length; index < values.length; index++) {
    if (values[index] === value) return CONSTANT | (FIRST_INLINE_FLOAT + index);
  }
  return fromFloat(value, 0, accepts, type);
}

function largeIntegerBits(value: number, accepts: number, type: ValueType): number {
  const isLiteral = type.size === 32 && (value | 0) === value && value > 64 && value < BELOW_INLINE_FLOATS;
  return isLiteral ? literal(value, accepts, 1) : fromNumber(value, 0, accepts, type);
}

/** The checked operand for anything but a register. `accepts` is a set of traits. */
export function constantBits(operand: unknown, accepts: number, type: ValueType): number {
  if (operand instanceof Constant) return fromModified(operand, accepts, type);
  if (typeof operand === 'number' && type.plain !== 'none')
    return type.plain === 'float' ? floatBits(operand, accepts, type) : integerBits(operand, accepts, type);
  if (typeof operand !== 'bigint' || type.plain !== 'integer' || !fits64Bits(operand)) return REFUSED;
  const { low, high } = integerConstant(operand, 0);
  return type.size < 64 && operand >= 2n ** 32n ? REFUSED : fromInteger(low, high, 0, accepts, type);
}
