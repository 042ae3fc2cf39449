/* Prints a decoded instruction as llvm-mc does, wherever that text reads back as the same bits. */

import type { OperandKind } from '../core/form';
import { PAIR_SEPARATOR } from '../core/names';
import { LITERAL, TRAITS } from '../core/operand-bits';
import type { Attribute } from '../core/operand-types';
import { Register } from '../core/register';
import type { InstructionSet } from '../target/load';
import { type DecodedValue, valueText } from './constants';
import { hex } from './fields';
import type { Instruction } from './instruction';
import { printSymbolic } from './symbolic';

const LAST_DECIMAL = 64;

function immediateText(value: number, { print }: OperandKind): string {
  if (print === 'optional' && value === 0) return '';
  return print === 'hex' || (print === 'auto' && value > LAST_DECIMAL) ? hex(value) : String(value);
}

/** Whether a decoded value came from the literal, and not from an inline code. */
function isLiteral({ isa }: InstructionSet, operand: unknown, kind: OperandKind): boolean {
  return (kind.accepts! & TRAITS.literal) !== 0 && (kind.check(isa, operand) & LITERAL) !== 0;
}

export function operandText(set: InstructionSet, operand: unknown, kind: OperandKind, symbol?: string): string {
  if (operand instanceof Register) return operand.unmodified === undefined ? operand.name : operand.toString();
  switch (kind.syntax) {
    case 'register':
      return valueText(
        operand as DecodedValue,
        kind,
        symbol !== undefined && isLiteral(set, operand, kind) ? symbol : undefined,
      );
    case 'immediate':
      return immediateText(operand as number, kind);
    case 'branch':
      return symbol ?? String(operand);
    case 'symbolic':
      return printSymbolic(
        kind.symbolic!,
        set.isa.symbols,
        typeof operand === 'number' ? operand : kind.check(set.isa, operand),
      );
    case 'choice':
      return String(operand);
    case 'attribute':
      return `attr${(operand as Attribute).attr}.${(operand as Attribute).channel}`;
    case 'list':
      return (operand as Register[]).length === 1 ? String(operand) : `[${(operand as Register[]).join(', ')}]`;
  }
}

/** @param symbol Text to stand for the literal or the branch target. */
export function printInstruction(set: InstructionSet, instruction: Instruction, symbol?: string): string {
  const { mnemonic, operands, modifierText } = instruction;
  const slots = instruction.form[0].operands;
  const split = slots.length > 3 ? mnemonic.indexOf(PAIR_SEPARATOR) : -1;
  let text = split < 0 ? mnemonic : mnemonic.slice(0, split);
  let separator = ' ';
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (split >= 0 && slots[index].separator !== undefined) separator = `${mnemonic.slice(split)} `;
    if (operand instanceof Register && operand.unmodified === undefined) {
      text += separator + operand.name;
      separator = ', ';
      continue;
    }
    const { kind } = slots[index];
    const written = operandText(set, operand, kind, symbol);
    if (written !== '') text += separator + written;
    separator = kind.symbolic === 'exportTarget' ? ' ' : ', ';
  }
  return text + modifierText;
}
