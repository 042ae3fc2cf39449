/* What users call to say a constant's bits outright, and to put source modifiers on an operand. */

import { Constant, fits64Bits, floatConstant, integerConstant, LIT, LIT64 } from './constant';
import { EncodeError, show } from './errors';
import { type FloatFormat, OUT_OF_RANGE, roundFloat } from './float';
import { ABS, NEG, SEXT } from './operand-bits';
import type { ExplicitValue, Extended, NamedRegister, Signed, Value64 } from './operand-types';
import { Register } from './register';

function float(format: FloatFormat, value: number): ExplicitValue {
  if (typeof value !== 'number' || value !== value) {
    throw new EncodeError('invalid-constant', `${format}(${show(value)}): not a number; give a NaN with bits()`);
  }
  if (format !== 'f64' && roundFloat(value, format) === OUT_OF_RANGE) {
    throw new EncodeError('invalid-constant', `${format}(${value}): the value overflows or underflows ${format}`);
  }
  return floatConstant(format, value, 0) as unknown as ExplicitValue;
}

/** A half-precision float. In a packed operand it is the low half. */
export const f16 = (value: number): ExplicitValue => float('f16', value);
/** A bfloat16. In a packed operand it is the low half. */
export const bf16 = (value: number): ExplicitValue => float('bf16', value);
/** A single-precision float: `emit.vMovB32(code, v(0), f32(1))` moves 0x3f800000. */
export const f32 = (value: number): ExplicitValue => float('f32', value);
/** A double. */
export const f64 = (value: number): ExplicitValue => float('f64', value);

/** Raw bits, as an integer in assembly gives them. In an `f64` operand, a value of 32 bits is the high half. */
export function bits(value: number | bigint): ExplicitValue {
  if (typeof value === 'bigint' ? !fits64Bits(value) : !Number.isSafeInteger(value)) {
    throw new EncodeError('invalid-constant', `bits(${show(value)}): not a safe integer or a bigint of 64 bits`);
  }
  return integerConstant(value, 0) as unknown as ExplicitValue;
}

/** A plain number has no type until it meets an operand, so it keeps that freedom under a modifier. */
function asConstant(call: string, value: unknown): Constant {
  if (value instanceof Constant) return value;
  if (typeof value === 'number') return floatConstant('plain', value, 0);
  if (typeof value === 'bigint' && fits64Bits(value)) return integerConstant(value, 0);
  throw new EncodeError('invalid-operand', `${call}(${show(value)}): not an operand that takes this modifier`);
}

function literal(call: string, value: Value64, flag: number): ExplicitValue {
  const constant = asConstant(call, value);
  if (constant.flags & (NEG | ABS | SEXT))
    throw new EncodeError('invalid-operand', `${call}(${constant}): a forced literal takes no source modifier`);
  return constant.modified(flag) as unknown as ExplicitValue;
}

/** Makes a value a literal even where an inline constant has it, so that it can be patched. */
export const lit = (value: Value64): ExplicitValue => literal('lit', value, LIT);
/** Makes a value a 64-bit literal, on gfx1250. */
export const lit64 = (value: Value64): ExplicitValue => literal('lit64', value, LIT64);

function modify(call: string, source: unknown, clear: number, flip: number): unknown {
  const operand = source instanceof Register ? source : asConstant(call, source);
  const before = operand instanceof Register ? operand.traits & (NEG | ABS | SEXT) : operand.flags;
  const after = (before & ~clear) ^ flip;
  if (after & SEXT && after & (NEG | ABS)) {
    throw new EncodeError('invalid-operand', `${call}(${operand}): sext does not go with neg or abs`);
  }
  if (operand instanceof Constant && after & (LIT | LIT64)) {
    throw new EncodeError('invalid-operand', `${call}(${operand}): a forced literal takes no source modifier`);
  }
  return operand.modified(after);
}

type Source = NamedRegister | Value64;
type Unsigned<Operand> = Operand extends Signed<infer Inner> ? Inner : Operand;

/** `-x`, for a floating-point source. */
export const neg = <Operand extends Source | Signed<Source>>(source: Operand): Signed<Unsigned<Operand>> =>
  modify('neg', source, 0, NEG) as Signed<Unsigned<Operand>>;

/** `|x|`, for a floating-point source. */
export const abs = <Operand extends Source | Signed<Source>>(source: Operand): Signed<Unsigned<Operand>> =>
  modify('abs', source, NEG | ABS, ABS) as Signed<Unsigned<Operand>>;

/** Sign-extends the byte or word that SDWA selects from an integer source. */
export const sext = <Operand extends Source>(source: Operand): Extended<Operand> =>
  modify('sext', source, SEXT, SEXT) as Extended<Operand>;
