/* An operand's registers in one integer. `Access` has its layout. */
import { Access } from '../../src/engine/protocol';

/** Stands for the registers of what concerns none. */
export const NO_REGISTERS = 0;
export const BOTH_HALVES = 3 << Access.halvesShift;

export function accessTo(first: i32, width: i32): i32 {
  return first | (width << Access.widthShift) | BOTH_HALVES;
}

export function firstOf(access: i32): i32 {
  return access & Access.firstMask;
}

export function endOf(access: i32): i32 {
  return firstOf(access) + ((access >> Access.widthShift) & Access.widthMask);
}

/** Its place among its effect's uses. */
export function useOf(access: i32): i32 {
  return access >> Access.useShift;
}

/** The registers alone, whatever operand has them. */
export function registersOf(access: i32): i32 {
  return access & ((1 << Access.useShift) - 1);
}

export function overlap(one: i32, other: i32): bool {
  return firstOf(one) < endOf(other) && firstOf(other) < endOf(one) && (one & other & BOTH_HALVES) != 0;
}

export function wholePairs(access: i32): i32 {
  const first = firstOf(access) & ~1;
  return accessTo(first, ((endOf(access) + 1) & ~1) - first);
}
