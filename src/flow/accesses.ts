/* The registers that an instruction reads and writes, as integers. `Access` has their layout. */

import { Access } from '../engine/protocol';
import { HIGH_HALF, LOW_HALF } from './effect';

export const BOTH_HALVES = LOW_HALF | HIGH_HALF;

export const firstOf = (access: number): number => access & Access.firstMask;
export const widthOf = (access: number): number => (access >> Access.widthShift) & Access.widthMask;
export const halvesOf = (access: number): number => (access >> Access.halvesShift) & BOTH_HALVES;
/** Its place among its effect's `uses`. */
export const useOf = (access: number): number => access >> Access.useShift;
/** The registers alone, whatever operand has them. */
export const registersOf = (access: number): number => access & ((1 << Access.useShift) - 1);

export const accessTo = (first: number, width: number, halves: number = BOTH_HALVES, use: number = 0): number =>
  first | (width << Access.widthShift) | (halves << Access.halvesShift) | (use << Access.useShift);

/** One expression, since a search of a whole kernel often ends before V8 has inlined anything. */
export const covers = (access: number, register: number): boolean =>
  (register - (access & Access.firstMask)) >>> 0 < ((access >> Access.widthShift) & Access.widthMask);

export function overlap(one: number, other: number): boolean {
  const gap = firstOf(other) - firstOf(one);
  return gap < widthOf(one) && -gap < widthOf(other) && halvesOf(one & other) !== 0;
}

/** The registers that two overlapping accesses have in common. */
export function common(one: number, other: number): number {
  const first = Math.max(firstOf(one), firstOf(other));
  const end = Math.min(firstOf(one) + widthOf(one), firstOf(other) + widthOf(other));
  return accessTo(first, end - first);
}
