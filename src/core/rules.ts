/* The functions that a rule in `defs/` can call. Their arguments are checked operands, or plain numbers. */

import { sameLiteral } from './literals';
import { ABS, ACC, BUS, CODE, CONSTANT, HIGH, LITERAL, LOW, OFF, VECTOR, WIDTH, WIDTH_SHIFT } from './operand-bits';

/** Which rule of its form the last refused instruction broke, and which argument of a check below was at fault. */
export const broken = { rule: -1, argument: 0 };

/** Notes the rule for the cold path, which works out the message. */
export function breaks(rule: number): true {
  broken.rule = rule;
  return true;
}

function blame(argument: number): true {
  broken.argument = argument;
  return true;
}

export const width = (operand: number): number => (operand & WIDTH) >> WIDTH_SHIFT;
export const index = (operand: number): number => operand & 0xff;
export const isVector = (operand: number): boolean => (operand & VECTOR) !== 0;
export const isAcc = (operand: number): boolean => (operand & ACC) !== 0;
export const isConstant = (operand: number): boolean => (operand & CONSTANT) !== 0;
export const isOff = (operand: number): boolean => (operand & OFF) !== 0;
export const readsBus = (operand: number): boolean => (operand & BUS) !== 0;
export const hasAbs = (operand: number): boolean => (operand & ABS) !== 0;

export function bitCount(mask: number): number {
  return (mask & 1) + ((mask >> 1) & 1) + ((mask >> 2) & 1) + ((mask >> 3) & 1);
}

/** Whether two vector operands share a register. */
export function overlaps(first: number, second: number): boolean {
  if (!(first & second & VECTOR) || (first ^ second) & ACC) return false;
  return index(first) < index(second) + width(second) && index(second) < index(first) + width(first);
}

/** Whether two operands are VGPRs whose numbers agree under `mask`. */
export function sameBank(first: number, second: number, mask: number): boolean {
  return (first & second & VECTOR) !== 0 && ((first ^ second) & mask) === 0;
}

/** Whether a register's `.l` or `.h` says otherwise than its bit of `op_sel`. */
export function contradicts(operand: number, selected: number): boolean {
  return (operand & (selected & 1 ? LOW : HIGH)) !== 0;
}

const IDENTITY = CODE | WIDTH | BUS;

/** Whether the sources read more than `limit` different scalar values. A literal is one. */
export function overflowsBus(limit: number, a: number, b: number, c: number = 0, d: number = 0): boolean {
  const first = a & IDENTITY;
  const second = b & IDENTITY;
  const third = c & IDENTITY;
  const fourth = d & IDENTITY;
  let reads = first & BUS ? 1 : 0;
  if (second & BUS && second !== first && ++reads > limit) return blame(1);
  if (third & BUS && third !== first && third !== second && ++reads > limit) return blame(2);
  return (fourth & BUS) !== 0 && fourth !== first && fourth !== second && fourth !== third && reads >= limit && blame(3);
}

function differs(operand: number, earlier: number): boolean {
  return (operand & earlier & LITERAL) !== 0 && !sameLiteral(operand, earlier);
}

/** Whether the sources need more than the one literal that an instruction can have. */
export function literalsDiffer(a: number, b: number, c: number = 0, d: number = 0): boolean {
  if (((a | b | c) & LITERAL) === 0) return false;
  if (differs(b, a)) return blame(1);
  if (differs(c, a) || differs(c, b)) return blame(2);
  return (differs(d, a) || differs(d, b) || differs(d, c)) && blame(3);
}
