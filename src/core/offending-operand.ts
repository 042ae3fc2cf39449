/*
 * The checks over several operands. Each gives the position of the first one at fault, or -1. A rule asks only
 * whether there is one, and a message names it.
 */

import { sameLiteral } from './literals';
import { ACC, BUS, CODE, LITERAL, WIDTH } from './operand-bits';

/** The first that is an AGPR where `a` is none, or the reverse. */
export function firstOfOtherFile(a: number, b: number, c: number = b): number {
  return (a ^ b) & ACC ? 1 : (a ^ c) & ACC ? 2 : -1;
}

const IDENTITY = CODE | WIDTH | BUS;

const busReads = new Int32Array(6);

/** The first source past `limit` different scalar values. A literal is one. */
export function firstBeyondBus(
  limit: number,
  a: number,
  b: number,
  c: number = 0,
  d: number = 0,
  e: number = 0,
  f: number = 0,
): number {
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
    if (!repeated && ++reads > limit) return source;
  }
  return -1;
}

function differs(operand: number, earlier: number): boolean {
  return (operand & earlier & LITERAL) !== 0 && !sameLiteral(operand, earlier);
}

/** The first source that needs a second literal. */
export function firstOtherLiteral(a: number, b: number, c: number = 0, d: number = 0): number {
  if (differs(b, a)) return 1;
  if (differs(c, a) || differs(c, b)) return 2;
  return differs(d, a) || differs(d, b) || differs(d, c) ? 3 : -1;
}
