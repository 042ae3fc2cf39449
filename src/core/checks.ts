/* The checks that generated code calls. Each gives the bits to store, or a negative number. */

import { type CodeBuffer, Label, reaches } from './code-buffer';
import { Constant, WRITTEN } from './constant';
import { constantBits, type ValueType } from './constant-bits';
import type { Isa } from './isa';
import { HIGH, REFUSED, TRAITS, VECTOR, WIDTH_SHIFT } from './operand-bits';
import { Register } from './register';

function isVgprs(operand: unknown, widths: number): operand is Register {
  const accepts = TRAITS.v | TRAITS.odd | TRAITS.upper;
  if (!(operand instanceof Register)) return false;
  operand.borrower?.noteUse(operand);
  return (operand.traits & ~accepts) === 0 && (operand.widths & widths) !== 0;
}

/**
 * The whole check of a register or a constant. Generated code settles the usual ones itself, and leaves the rest to it.
 *
 * @param accepts A set of traits.
 * @param widths As bits of `Register.widths`.
 * @param type None, where no constant can stand.
 */
export function operandBits(isa: Isa, operand: unknown, accepts: number, widths: number, type?: ValueType): number {
  if (!(operand instanceof Register)) return type === undefined ? REFUSED : constantBits(operand, accepts, type);
  operand.borrower?.noteUse(operand);
  const fits = (operand.traits & ~accepts) === 0 && (operand.widths & widths) !== 0;
  return fits ? operand.bits + isa.codes[operand.slot] : REFUSED;
}

/** A 32-bit encoding selects the high half with the top bit of the register's number. */
export const halfInNumber = (bits: number): number => (bits & HIGH ? bits | 0x80 : bits);

/** An integer from `min` to `max`, where neither is negative. */
export function natural(value: unknown, min: number, max: number): number {
  return typeof value === 'number' && (value | 0) === value && value >= min && value <= max ? value | 0 : REFUSED;
}

/** An integer from `min` to `max`, in two's complement of so many bits. */
export function integer(value: unknown, min: number, max: number, bits: number): number {
  const isInRange = typeof value === 'number' && (value | 0) === value && value >= min && value <= max;
  return isInRange ? value & (-1 >>> (32 - bits)) : REFUSED;
}

export function immediate(operand: unknown, min: number, max: number, bits: number): number {
  const isBits = operand instanceof Constant && operand.kind === 'bits' && (operand.flags & ~WRITTEN) === 0;
  return integer(isBits ? operand.value : operand, min, max, bits);
}

export function flag(value: unknown): number {
  return value === true ? 1 : value === false ? 0 : REFUSED;
}

export const plus = (checked: number, base: number): number => (checked < 0 ? REFUSED : checked + base);

/** The value of a modifier that has not been met yet. Where it is required, it stays a refusal. */
export const UNSET = -0x3fffffff;

/** Of a modifier's spellings, only one may be given. */
export const once = (before: number, checked: number): number => (before === UNSET ? checked : REFUSED);

export function choice(value: unknown, values: ReadonlyMap<unknown, number>): number {
  return values.get(value) ?? REFUSED;
}

/** A list of `length` numbers of `size` bits each, the first in the lowest bits. */
export function list(value: unknown, length: number, size: number): number {
  if (!Array.isArray(value) || value.length !== length) return REFUSED;
  const max = (1 << size) - 1;
  let packed = 0;
  for (let index = 0; index < length; index++) packed |= natural(value[index], 0, max) << (index * size);
  return packed;
}

/** As in assembly, items that are left out are 0, and there may be up to four where those too many are 0. */
export function bitList(value: unknown, length: number): number {
  if (!Array.isArray(value) || value.length === 0 || value.length > 4) return REFUSED;
  const packed = list(value, value.length, 1);
  return packed >> length === 0 ? packed : REFUSED;
}

/** A distance in words. That of a label or a symbol is filled in afterwards. */
export function branchTarget(code: CodeBuffer | undefined, operand: unknown): number {
  if (operand instanceof Label) return code !== undefined && reaches(code, operand) ? 0 : REFUSED;
  return operand instanceof Constant && operand.kind === 'deferred' ? 0 : immediate(operand, -0x8000, 0xffff, 16);
}

export const CHANNELS: readonly unknown[] = ['x', 'y', 'z', 'w'];

/** The attribute's number, above two bits for its channel. */
export function attribute(operand: unknown, max: number): number {
  if (typeof operand !== 'object' || operand === null) return REFUSED;
  for (const key of Object.keys(operand)) if (key !== 'attr' && key !== 'channel') return REFUSED;
  const { attr, channel } = operand as Record<string, unknown>;
  return (natural(attr, 0, max) << 2) | CHANNELS.indexOf(channel);
}

/**
 * A list of `min` to `max` VGPRs, whose last may be a tuple where `lastWidths` allows and the list is full.
 * The result's width is that of the whole list.
 */
export function addressList(operand: unknown, min: number, max: number, lastWidths: number): number {
  if (!Array.isArray(operand) || operand.length < min || operand.length > max) return REFUSED;
  let total = 0;
  for (let index = 0; index < operand.length; index++) {
    const part: unknown = operand[index];
    if (!isVgprs(part, index === max - 1 ? lastWidths : 2)) return REFUSED;
    total += part.width;
  }
  return VECTOR | (total << WIDTH_SHIFT);
}

/** A list of VGPR tuples with exactly these widths. */
export function addressGroups(operand: unknown, widths: readonly number[]): number {
  if (!Array.isArray(operand) || operand.length !== widths.length) return REFUSED;
  for (let index = 0; index < widths.length; index++) if (!isVgprs(operand[index], 1 << widths[index])) return REFUSED;
  return VECTOR;
}

/** The number of the register at a position of an address list that has been checked, or 0 past its end. */
export function listedRegister(list: unknown, position: number): number {
  const registers = list as readonly Register[];
  return position < registers.length ? registers[position].bits & 0xff : 0;
}

/** Whether an operand is a constant of any sort, whatever its value. */
export const isConstant = (operand: unknown): boolean =>
  typeof operand === 'number' || typeof operand === 'bigint' || operand instanceof Constant;

/** Whether an argument is an operand, in a place where another form has its modifiers. */
export const isOperand = (given: unknown): boolean =>
  given instanceof Register || isConstant(given) || Array.isArray(given);
