/* The functions that a rule in `defs/` can call. Their arguments are checked operands, or plain numbers. */

import { firstBeyondBus, firstOfOtherFile, firstOtherLiteral } from './offending-operand';
import { ACC, BUS, CODE, CONSTANT, HIGH, LOW, OFF, VECTOR, WIDTH, WIDTH_SHIFT } from './operand-bits';

export const width = (operand: number): number => (operand & WIDTH) >> WIDTH_SHIFT;
export const codeOf = (operand: number): number => operand & CODE;
export const index = (operand: number): number => operand & 0xff;
export const isVector = (operand: number): boolean => (operand & VECTOR) !== 0;
export const isOff = (operand: number): boolean => (operand & OFF) !== 0;
export const readsRegisterOnBus = (operand: number): boolean => (operand & (BUS | CONSTANT)) === BUS;

export function bitCount(mask: number): number {
  return (mask & 1) + ((mask >> 1) & 1) + ((mask >> 2) & 1) + ((mask >> 3) & 1);
}

/** Whether two vector operands share a register. */
export function overlaps(first: number, second: number): boolean {
  if (!(first & second & VECTOR) || (first ^ second) & ACC) return false;
  return index(first) < index(second) + width(second) && index(second) < index(first) + width(first);
}

/** Whether two operands are VGPRs with a bank in common. `mask` gives the bank of a register's number. */
export function sameBank(first: number, second: number, mask: number): boolean {
  if (!(first & second & VECTOR)) return false;
  return ((second - first) & mask) < width(first) || ((first - second) & mask) < width(second);
}

/** Source modifiers aside. */
export const sameRegister = (first: number, second: number): boolean => ((first ^ second) & (CODE | WIDTH)) === 0;

/** Whether some operands are AGPRs and others are not. */
export function mixesFiles(a: number, b: number, c?: number): boolean {
  return firstOfOtherFile(a, b, c) >= 0;
}

/** Whether a register's `.l` or `.h` says otherwise than its bit of `op_sel`. */
export function contradicts(operand: number, selected: number): boolean {
  return (operand & (selected & 1 ? LOW : HIGH)) !== 0;
}

/** Whether the sources read more than `limit` different scalar values. A literal is one. */
export function overflowsBus(
  limit: number,
  a: number,
  b: number,
  c?: number,
  d?: number,
  e?: number,
  f?: number,
): boolean {
  return firstBeyondBus(limit, a, b, c, d, e, f) >= 0;
}

/** Whether the sources need more than the one literal that an instruction can have. */
export function literalsDiffer(a: number, b: number, c?: number, d?: number): boolean {
  return firstOtherLiteral(a, b, c, d) >= 0;
}
