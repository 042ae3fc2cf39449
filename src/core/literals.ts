/*
 * The value of a literal waits here between the check of its operand and the store of its instruction. No getter of a
 * caller runs in between: an encoder reads the arguments that can have one first.
 */

import { BUS, CONSTANT, DEFERRED, LITERAL, SLOT_SHIFT, WIDE_LITERAL } from './operand-bits';

/** More than any instruction has sources, so a ring never needs clearing. Two words a slot. */
const SLOTS = 8;
const words = new Int32Array(2 * SLOTS + 1);
const NEXT = 2 * SLOTS;

/** The operand bits of a literal with this value, but for its code and width. */
export function keepLiteral(low: number, high: number): number {
  const slot = (words[NEXT] = (words[NEXT] + 1) & (SLOTS - 1));
  words[2 * slot] = low;
  words[2 * slot + 1] = high;
  return CONSTANT | LITERAL | BUS | (slot << SLOT_SHIFT);
}

const firstWordOf = (bits: number): number => 2 * ((bits >> SLOT_SHIFT) & (SLOTS - 1));

export function sameLiteral(first: number, second: number): boolean {
  if ((first | second) & DEFERRED) return false;
  const x = firstWordOf(first);
  const y = firstWordOf(second);
  return words[x] === words[y] && words[x + 1] === words[y + 1] && !((first ^ second) & WIDE_LITERAL);
}

/** Of two checked operands, the one whose literal goes after the instruction. */
export const eitherLiteral = (first: number, second: number): number => (first & LITERAL ? first : second);

/** @param word 1 for the high one. */
export const literalWord = (bits: number, word: 0 | 1): number => words[firstWordOf(bits) + word];
