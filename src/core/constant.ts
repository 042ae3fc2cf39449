import type { FloatFormat } from './float';
import { ABS, NEG, SEXT } from './operand-bits';

/**
 * - `bits`: an integer, as assembly means one: the bits of the operand, whatever its type.
 * - `float`: a floating-point number in assembly, which takes the operand's format.
 * - `plain`: a JavaScript number under a modifier, which is a value of the operand's type.
 * - `deferred`: an expression that the assembler fills in later.
 */
export type ConstantKind = 'bits' | 'float' | 'plain' | 'deferred' | FloatFormat;

/** Flags beside `NEG`, `ABS` and `SEXT`: the value is to be a literal, even where an inline constant has it. */
export const LIT = 1;
export const LIT64 = 2;
/** It stands in assembly, where the engine looks for a value that the hardware misreads after all other faults. */
export const WRITTEN = 4;

const WORD = 2 ** 32;

export class Constant {
  constructor(
    readonly kind: ConstantKind,
    /** A float's value. For an integer, the nearest number. */
    readonly value: number,
    /** An integer's two words. */
    readonly low: number,
    readonly high: number,
    readonly flags: number,
  ) {}

  modified(flags: number): Constant {
    return new Constant(this.kind, this.value, this.low, this.high, flags);
  }

  /** An integer's digits. A negative one keeps its sign, so that it reads back as the same 64 bits. */
  private integerText(): string {
    if (Math.abs(this.value) <= 64) return String(this.value);
    const exact = (BigInt(this.high) << 32n) | BigInt(this.low >>> 0);
    return this.value < 0 && this.value >= -WORD
      ? `-0x${(-exact).toString(16)}`
      : `0x${BigInt.asUintN(64, exact).toString(16)}`;
  }

  /** The call that makes it. Assembly is printed elsewhere. */
  toString(): string {
    const { kind, flags } = this;
    let text = kind === 'bits' ? this.integerText() : Object.is(this.value, -0) ? '-0' : String(this.value);
    if (kind === 'deferred') text = 'a symbol';
    else if (kind === 'bits') text = `bits(${text}${Number.isSafeInteger(this.value) ? '' : 'n'})`;
    else if (kind !== 'float' && kind !== 'plain') text = `${kind}(${text})`;
    if (flags & (LIT | LIT64)) text = `${flags & LIT ? 'lit' : 'lit64'}(${text})`;
    if (flags & ABS) text = `abs(${text})`;
    if (flags & NEG) text = `neg(${text})`;
    return flags & SEXT ? `sext(${text})` : text;
  }
}

export const highWordOfInteger = (value: number): number => Math.floor(value / WORD) | 0;

/** `value` is a safe integer, or a bigint that fits 64 bits. */
export function integerConstant(value: number | bigint, flags: number): Constant {
  if (typeof value === 'number') return new Constant('bits', value, value | 0, highWordOfInteger(value), flags);
  const signed = BigInt.asIntN(64, value);
  return new Constant('bits', Number(signed), Number(BigInt.asIntN(32, signed)), Number(signed >> 32n), flags);
}

export function wordsConstant(low: number, high: number, flags: number): Constant {
  return new Constant('bits', high * WORD + (low >>> 0), low, high, flags);
}

export const floatConstant = (kind: ConstantKind, value: number, flags: number): Constant =>
  new Constant(kind, value, 0, 0, flags);

export const fits64Bits = (value: bigint): boolean => value >= -(2n ** 63n) && value < 2n ** 64n;
