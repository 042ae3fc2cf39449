/* Encodes by walking the descriptions, bit by bit. It shares no choice of form and no packing with the typed functions. */

import { CodeBuffer, put1, putLiteral } from '../../src/core/code-buffer';
import type { BitRuns, Form, OperandSlot } from '../../src/core/form';
import type { Isa } from '../../src/core/isa';
import { FLAG_POSITIONS, LITERAL } from '../../src/core/operand-bits';
import type { Register } from '../../src/core/register';

/** Sets the bits of `runs` from its bit `first` on. */
function deposit(words: number[], runs: BitRuns, value: number, first = 0): void {
  for (let run = 0, position = -first; run < runs.length; run += 2) {
    for (let bit = runs[run]; bit < runs[run] + runs[run + 1]; bit++, position++)
      if (position >= 0 && position < 32) words[bit >> 5] |= ((value >>> position) & 1) << bit;
  }
}

function depositOperand(words: number[], slot: OperandSlot, operand: unknown, bits: number): void {
  if (slot.repeats) return;
  if (slot.kind.syntax === 'list')
    return (operand as Register[]).forEach(({ index }, at) => deposit(words, slot.bits, index, 8 * at));
  deposit(words, slot.bits, bits >> (slot.shift ?? 0));
  for (const part of ['neg', 'abs', 'sext', 'high', 'acc'] as const)
    if (slot[part] !== undefined) deposit(words, [slot[part], 1], bits >> FLAG_POSITIONS[part]);
  if (slot.scalar !== undefined) deposit(words, [slot.scalar, 1], ~bits >> FLAG_POSITIONS.vector);
  if (slot.enabled !== undefined) deposit(words, slot.enabled, -((~bits >> FLAG_POSITIONS.off) & 1));
}

function encodeForm(isa: Isa, [signature, opcode, opcode2 = 0]: Form, given: unknown[]): Uint8Array | undefined {
  const { encoding, operands, modifiers, rules } = signature;
  if (given.slice(operands.length + 1).some((each) => each !== undefined)) return undefined;
  const checked = Int32Array.from(operands.map(({ kind }, at) => kind.check(isa, given[at])));
  const values = checked.some((bits) => bits < 0) ? undefined : modifiers.read(isa, given[operands.length]);
  if (values === undefined || rules.some((rule) => rule.isBroken(checked, values))) return undefined;

  const words = encoding.fixedBits.map((bits, at) => bits | encoding.fillBits[at]);
  words[0] |= opcode;
  words[encoding.format.opcode2?.word ?? 0] |= opcode2;
  operands.forEach((slot, at) => depositOperand(words, slot, given[at], checked[at]));
  for (const { name, bits } of modifiers.list) deposit(words, bits, values[name]);
  const code = new CodeBuffer(32);
  for (const word of words) put1(code, word);
  const literal = checked.find((bits, at) => operands[at].kind.syntax === 'register' && (bits & LITERAL) !== 0);
  if (literal !== undefined) putLiteral(code, literal);
  return code.bytes();
}

/** The bytes of the first form that accepts these operands and the modifiers after them. A branch takes no label. */
export function encodeByDescription(isa: Isa, forms: readonly Form[], given: unknown[]): Uint8Array | undefined {
  for (const form of forms) {
    const bytes = encodeForm(isa, form, given);
    if (bytes !== undefined) return bytes;
  }
  return undefined;
}
