/* The checks that generated code calls. Each gives the bits to store, or a negative number. */

import { type CodeBuffer, Label, reaches } from './code-buffer';
import { Constant } from './constant';
import type { ModifierValues } from './form';
import { HIGH, REFUSED, TRAITS, VECTOR, WIDTH_SHIFT } from './operand-bits';
import { Register } from './register';

function vgprs(operand: unknown, widths: number): number {
  const accepts = TRAITS.v | TRAITS.odd | TRAITS.upper;
  return operand instanceof Register && (operand.traits & ~accepts) === 0 && (operand.widths & widths) !== 0
    ? operand.bits
    : REFUSED;
}

/** A 32-bit encoding selects the high half with the top bit of the register's number. */
export const halfInNumber = (bits: number): number => (bits & HIGH ? bits | 0x80 : bits);

/** An integer from `min` to `max`, in two's complement under `mask`. */
export function integer(value: unknown, min: number, max: number, mask: number): number {
  return typeof value === 'number' && (value | 0) === value && value >= min && value <= max ? value & mask : REFUSED;
}

export function immediate(operand: unknown, min: number, max: number, mask: number): number {
  const isBits = operand instanceof Constant && operand.kind === 'bits' && operand.flags === 0;
  return integer(isBits ? operand.value : operand, min, max, mask);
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
  for (let index = 0; index < length; index++) packed |= integer(value[index], 0, max, max) << (index * size);
  return packed;
}

/** As in assembly, items that are left out are 0, and there may be up to four where those too many are 0. */
export function bitList(value: unknown, length: number): number {
  if (!Array.isArray(value) || value.length === 0 || value.length > 4) return REFUSED;
  const packed = list(value, value.length, 1);
  return packed >> length === 0 ? packed : REFUSED;
}

/** The assembler checks modifiers one by one, with the checks of their spellings, and passes this in their place. */
export const CHECKED: unique symbol = Symbol('checked modifiers');
export const handover: { values: ModifierValues | undefined } = { values: undefined };

/** What a reader of modifiers makes of anything but an object. */
export const handedOver = (modifiers: unknown): ModifierValues | undefined =>
  modifiers === CHECKED ? handover.values : undefined;

/** A distance in words. That of a label or a symbol is filled in afterwards. */
export function branchTarget(code: CodeBuffer | undefined, operand: unknown): number {
  if (operand instanceof Label) return code !== undefined && reaches(code, operand) ? 0 : REFUSED;
  return operand instanceof Constant && operand.kind === 'deferred' ? 0 : immediate(operand, -0x8000, 0xffff, 0xffff);
}

export const CHANNELS: readonly unknown[] = ['x', 'y', 'z', 'w'];

/** The attribute's number, above two bits for its channel. */
export function attribute(operand: unknown, max: number): number {
  if (typeof operand !== 'object' || operand === null) return REFUSED;
  const { attr, channel } = operand as Record<string, unknown>;
  return (integer(attr, 0, max, 0xff) << 2) | CHANNELS.indexOf(channel);
}

/** The register numbers of the last address list that was checked, then zeros. */
export const listed = new Uint8Array(16);

/**
 * A list of `min` to `max` VGPRs, whose last may be a tuple where `lastWidths` allows and the list is full.
 * The result's width is that of the whole list.
 */
export function addressList(operand: unknown, min: number, max: number, lastWidths: number): number {
  if (!Array.isArray(operand) || operand.length < min || operand.length > max) return REFUSED;
  let total = 0;
  listed.fill(0);
  for (let index = 0; index < operand.length; index++) {
    const part: unknown = operand[index];
    const bits = vgprs(part, index === max - 1 ? lastWidths : 2);
    if (bits < 0) return REFUSED;
    listed[index] = bits;
    total += (part as Register).width;
  }
  return VECTOR | (total << WIDTH_SHIFT);
}

/** A list of VGPR tuples with exactly these widths. */
export function addressGroups(operand: unknown, widths: readonly number[]): number {
  if (!Array.isArray(operand) || operand.length !== widths.length) return REFUSED;
  listed.fill(0);
  for (let index = 0; index < widths.length; index++) {
    const bits = vgprs(operand[index], 1 << widths[index]);
    if (bits < 0) return REFUSED;
    listed[index] = bits;
  }
  return VECTOR;
}

/** Whether a value can be an instruction's modifiers: a surplus operand must not pass for them. */
export function isModifiers(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  return !(value instanceof Register || value instanceof Constant || value instanceof Label || Array.isArray(value));
}
