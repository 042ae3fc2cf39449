/* The view of one straight-line routine: its checks, and the expression for each word that it stores. */

import { FLAG_POSITIONS, LITERAL } from '../../src/core/operand-bits';
import type { ResolvedSignature } from '../resolve/classes';
import { type Bits, runsOf } from '../resolve/formats';
import type { ResolvedOperand } from '../resolve/operands';
import { expressionText, IN_ROUTINE } from './expression-text';
import type { Parts } from './parts';
import { capitalized, hex, word } from './source-text';

export interface RoutineView {
  readonly name: string;
  readonly routine: string;
  readonly doc: string;
  readonly opcodes: string;
  readonly parameters: string;
  readonly reader: string;
  readonly operands: readonly { bits: string; check: string }[];
  readonly anyRefused: string;
  readonly refusal: string;
  readonly stores: readonly string[];
  readonly descriptor: string;
}

/** The opcode's bits in a word after the first. */
export function laterOpcode({ opcodeFields }: ResolvedSignature): { word: number; mask: number } | undefined {
  const bits = opcodeFields.flat().filter((bit): boolean => bit >= 32);
  return bits.length === 0
    ? undefined
    : { word: bits[0] >> 5, mask: bits.reduce((mask, bit): number => mask | (1 << bit), 0) };
}

class Words {
  readonly terms: string[][];

  constructor(count: number) {
    this.terms = Array.from({ length: count }, (): string[] => []);
  }

  /** Moves the bits of `value` from bit `from` on to `bits`. `exact` is a value that has no others. */
  add(value: string, from: number, bits: Bits, exact: boolean = false): void {
    const runs = runsOf(bits);
    for (let run = 0; run < runs.length; from += runs[run + 1], run += 2) {
      const [lowest, count] = [runs[run] & 31, runs[run + 1]];
      const masked = exact && runs.length === 2 ? value : `(${value} & ${hex((2 ** count - 1) * 2 ** from)})`;
      const shifted =
        lowest === from ? masked : `(${masked} ${lowest > from ? '<<' : '>>'} ${Math.abs(lowest - from)})`;
      this.terms[runs[run] >> 5].push(shifted);
    }
  }
}

function addOperand(words: Words, { name, kind, bits, shift = 0, parts, enabled = [] }: ResolvedOperand): void {
  const value = `${name}Bits`;
  if (kind.syntax === 'list') {
    const length = Math.min(kind.groups?.length ?? kind.range![1], bits.length / 8);
    for (let index = 0; index < length; index++)
      words.add(`listed[${index}]`, 0, bits.slice(8 * index, 8 * index + 8), true);
    return;
  }
  words.add(value, shift, bits, kind.syntax !== 'register');
  for (const part of ['neg', 'abs', 'sext', 'high', 'acc'] as const) {
    if (parts[part] !== undefined) words.add(value, FLAG_POSITIONS[part], [parts[part]]);
  }
  if (parts.scalar !== undefined) words.add(`~${value}`, FLAG_POSITIONS.vector, [parts.scalar]);
  for (const bit of enabled) words.add(`~${value}`, FLAG_POSITIONS.off, [bit]);
}

function storesOf(signature: ResolvedSignature): string[] {
  const { operands, modifiers, fixedBits, fillBits } = signature;
  const words = new Words(fixedBits.length);
  words.terms[0].push('opcode');
  const later = laterOpcode(signature);
  if (later) words.terms[later.word].push('opcode2');
  for (let index = 1; index < fixedBits.length; index++) {
    if (fixedBits[index] | fillBits[index]) words.terms[index].push(word(fixedBits[index] | fillBits[index]));
  }
  for (const operand of operands.filter(({ repeats }): boolean => !repeats)) addOperand(words, operand);
  for (const modifier of modifiers)
    words.add(`given.${modifier.name}`, 0, modifier.bits, modifier.decode === undefined);

  const values = words.terms.map((terms): string => terms.join(' | ') || '0');
  const stores: string[] = [];
  while (values.length > 0) {
    const batch = values.splice(0, values.length === 4 ? 2 : 3);
    stores.push(`put${batch.length}(code, ${batch.join(', ')});`);
  }
  const literals = operands
    .filter(({ kind }): boolean => kind.traits.includes('literal'))
    .map(({ name }): string => `${name}Bits`);
  if (literals.length > 0) {
    const any = literals.length > 1 ? `(${literals.join(' | ')})` : literals[0];
    stores.push(
      `if (${any} & ${hex(LITERAL)}) putLiteral(code, ${literals.reduce((first, second): string => `eitherLiteral(${first}, ${second})`)});`,
    );
  }
  for (const { name } of operands.filter(({ kind }): boolean => kind.syntax === 'branch'))
    stores.push(`linkBranch(code, ${name});`);
  return stores;
}

export function routineView(name: string, example: string, signature: ResolvedSignature, parts: Parts): RoutineView {
  const { kinds, sets } = parts;
  const { operands, rules, layout } = signature;
  const routine = `encode${capitalized(name)}`;
  const modifiers = sets.nameOf(signature);
  const checked = operands.map(({ name: operand }): string => `${operand}Bits`);
  const refusals = [
    'given === undefined',
    ...rules.map(({ condition }, index): string => `(${expressionText(condition, IN_ROUTINE)} && breaks(${index}))`),
  ];
  return {
    name,
    routine,
    doc: `${layout.name}, as in \`${example}\`.`,
    opcodes: laterOpcode(signature) ? 'opcode, opcode2' : 'opcode',
    parameters: ['code', ...operands.map((operand): string => operand.name), 'modifiers', 'extra'].join(', '),
    reader: `sets.read${capitalized(modifiers)}`,
    operands: operands.map(({ name: operand, kind }, index) => ({
      bits: checked[index],
      check: `kinds.check${capitalized(kinds.nameOf(kind))}(isa, ${operand}${kind.syntax === 'branch' ? ', code' : ''})`,
    })),
    anyRefused: [...(checked.length > 0 ? [`(${checked.join(' | ')}) < 0`] : []), 'extra !== undefined'].join(' || '),
    refusal: refusals.join(' || '),
    stores: storesOf(signature),
    descriptor: parts.describe(signature, routine),
  };
}
