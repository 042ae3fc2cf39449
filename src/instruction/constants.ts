/* From the code or the literal of a source to the typed value that encodes it, and from that value to assembly. */

import { Constant, floatConstant, integerConstant, LIT, LIT64, wordsConstant } from '../core/constant';
import {
  FIRST_INLINE_FLOAT,
  INLINE_MINUS_ZERO,
  INLINE_ZERO,
  inlineCode,
  inlineCode64,
  isInlineInteger,
  type ValueType,
} from '../core/constant-bits';
import { doubleOfHighWord, floatOfBits } from '../core/float';
import type { OperandKind } from '../core/form';
import { ABS, NEG, SEXT, TRAITS } from '../core/operand-bits';
import { hex } from './fields';

export type DecodedValue = number | Constant;

const LAST_INLINE_INTEGER = INLINE_MINUS_ZERO + 16;

/** A plain number wherever the operand's type reads it rightly. */
const integer = (value: number, type: ValueType): DecodedValue =>
  type.plain === 'integer' ? value : integerConstant(value, 0);

export function inlineValue(code: number, type: ValueType): DecodedValue | undefined {
  if (code >= INLINE_ZERO && code <= LAST_INLINE_INTEGER) {
    return integer(code <= INLINE_MINUS_ZERO ? code - INLINE_ZERO : INLINE_MINUS_ZERO - code, type);
  }
  const value = type.inlineValues[code - FIRST_INLINE_FLOAT];
  if (value === undefined || type.plain === 'float') return value;
  // Where an inline float fills both halves, only its bits can ask for it.
  const bits = type.inlineBits[code - FIRST_INLINE_FLOAT];
  return type.float.endsWith('16') && bits >>> 16 !== 0
    ? integerConstant(bits >>> 0, 0)
    : floatConstant(type.float, value, 0);
}

/** The value of a 32-bit literal, under `lit()` where it would otherwise become an inline constant. */
export function literalValue(word: number, { type, accepts }: OperandKind): DecodedValue {
  const takesInline = (accepts! & TRAITS.inline) !== 0;
  if (type!.size === 64) {
    const inline =
      inlineCode64(word, 0, type!) !== 0 || (type!.plain === 'float' && inlineCode64(0, word, type!) !== 0);
    return inline ? integerConstant(word >>> 0, LIT) : integer(word >>> 0, type!);
  }
  const forced = takesInline && inlineCode(word, type!) !== 0;
  if (type!.size === 16 && word >>> 16 !== 0 && type!.signExtends) {
    if (word >> 15 === -1) return forced ? integerConstant(word, LIT) : integer(word, type!);
    if (type!.float === 'f32' && Number.isFinite(floatOfBits(word)))
      return floatConstant('f32', floatOfBits(word), forced ? LIT : 0);
  }
  return forced ? integerConstant(word >>> 0, LIT) : integer(word >>> 0, type!);
}

/** The value of a 64-bit literal, under `lit64()` where it would otherwise be encoded in fewer bits. */
export function wideLiteralValue(low: number, high: number, { type, accepts }: OperandKind): DecodedValue {
  const always = (accepts! & TRAITS.alwaysWide) !== 0;
  const short = high === 0 || (high === -1 && low < 0);
  const inline = accepts! & TRAITS.inline && inlineCode64(low, high, type!) !== 0;
  if (
    always &&
    !inline &&
    low === 0 &&
    high !== 0 &&
    (inlineCode64(high, 0, type!) === 0 || !(accepts! & TRAITS.inline))
  )
    return integerConstant(high >>> 0, 0);
  const needed = type!.plain === 'float' ? !short && (low !== 0 || always) : high !== 0;
  const natural = needed && accepts! & TRAITS.wideLiteral && !inline;
  return wordsConstant(low, high, natural ? 0 : LIT64);
}

/** Under a source modifier there is no `lit()`, and the literal of a double must be written as a float. */
export function withModifiers(value: DecodedValue, flags: number, type: ValueType): DecodedValue {
  if (typeof value === 'number') return floatConstant('plain', value, flags);
  const isDouble = type.size === 64 && value.kind === 'bits' && !isInlineInteger(value.value) && value.high === 0;
  const double = isDouble ? doubleOfHighWord(value.low) : NaN;
  return Number.isFinite(double) ? floatConstant('plain', double, flags) : value.modified(flags);
}

function floatText(value: number): string {
  const text = Object.is(value, -0) ? '-0' : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

function integerText(value: number, kind: OperandKind, forced: boolean): string {
  const small = isInlineInteger(value) && !forced && (kind.print === 'auto' || kind.accepts! & TRAITS.inline);
  if (small) return String(value);
  if (kind.print === 'auto' && isInlineInteger(value | 0)) return String(value | 0);
  return hex(value);
}

function wideText({ low, high }: Constant): string {
  return `0x${(high >>> 0).toString(16)}${(low >>> 0).toString(16).padStart(8, '0')}`;
}

function constantText(constant: Constant, kind: OperandKind): string {
  const { value, flags, high } = constant;
  const forced = (flags & (LIT | LIT64)) !== 0;
  const isInteger = constant.kind === 'bits' || (constant.kind === 'plain' && kind.type!.plain === 'integer');
  const wide = kind.type!.size === 64 && high !== 0 && (forced || !isInlineInteger(value));
  const text = !isInteger ? floatText(value) : wide ? wideText(constant) : integerText(value, kind, forced);
  return forced ? `${flags & LIT ? 'lit' : 'lit64'}(${text})` : text;
}

/** `symbol` stands for the value, where there is one. */
export function valueText(value: DecodedValue, kind: OperandKind, symbol: string | undefined): string {
  if (typeof value === 'number')
    return symbol ?? (kind.type!.plain === 'float' ? floatText(value) : integerText(value, kind, false));
  const text = symbol ?? constantText(value, kind);
  const { flags } = value;
  if (flags & SEXT) return `sext(${text})`;
  if (flags & ABS) return `${flags & NEG ? '-' : ''}|${text}|`;
  // `-1` would be another constant.
  return flags & NEG ? `neg(${text})` : text;
}
