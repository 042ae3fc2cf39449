/* The functions that a rule in `defs/` can call. Their arguments are checked operands, or plain numbers. */

import { sameLiteral } from './literals';
import { ACC, BUS, CODE, CONSTANT, HIGH, LITERAL, LOW, OFF, VECTOR, WIDTH, WIDTH_SHIFT } from './operand-bits';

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
export function mixesFiles(a: number, b: number, c: number = b): boolean {
  return (a ^ b) & ACC ? blame(1) : ((a ^ c) & ACC) !== 0 && blame(2);
}

/** Whether a register's `.l` or `.h` says otherwise than its bit of `op_sel`. */
export function contradicts(operand: number, selected: number): boolean {
  return (operand & (selected & 1 ? LOW : HIGH)) !== 0;
}

const IDENTITY = CODE | WIDTH | BUS;

const busReads = new Int32Array(6);

/** Whether the sources read more than `limit` different scalar values. A literal is one. */
export function overflowsBus(
  limit: number,
  a: number,
  b: number,
  c: number = 0,
  d: number = 0,
  e: number = 0,
  f: number = 0,
): boolean {
  busReads[0] = a;
  busReads[1] = b;
  busReads[2] = c;
  busReads[3] = d;
  busReads[4] = e;
  busReads[5] = f;
  for (let source = 0, reads = 0; source < busReads.length; source++) {
    const read = (busReads[source] &= IDENTITY);
    let repeated = (read & BUS) === 0;
    for (let earlier = 0; earlier < source; earlier++) repeated ||= busReads[earlier] === read;
    if (!repeated && ++reads > limit) return blame(source);
  }
  return false;
}

function differs(operand: number, earlier: number): boolean {
  return (operand & earlier & LITERAL) !== 0 && !sameLiteral(operand, earlier);
}

/** Whether the sources need more than the one literal that an instruction can have. */
export function literalsDiffer(a: number, b: number, c: number = 0, d: number = 0): boolean {
  if (differs(b, a)) return blame(1);
  if (differs(c, a) || differs(c, b)) return blame(2);
  return (differs(d, a) || differs(d, b) || differs(d, c)) && blame(3);
}
