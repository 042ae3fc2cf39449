/* Prints the tree of an expression as TypeScript. */

import { FLOAT_LITERAL } from '../../src/core/constant-bits';
import { BUS, CODE, WIDTH_SHIFT } from '../../src/core/operand-bits';
import { listOf } from '../definitions';
import { foldCondition, nodesOf, type Tree, treeOf } from '../resolve/expression';
import { valueIn } from '../resolve/generations';
import type { Context } from '../resolve/scope';
import { comment, hex, literal } from './source-text';

/** What the code at hand calls the values that an expression names. */
export interface Variables {
  operand(name: string): string;
  modifier(name: string): string;
  /** The numbers that stand for a special register, with its name. */
  readonly registers?: ReadonlyMap<number, string>;
}

/** A test of a few bits goes before the costly checks, so that the usual instruction makes no call. */
function guardOf(callee: string, parameters: readonly string[]): string | undefined {
  if (callee === 'literalsDiffer') return `(${parameters.join(' | ')}) & LITERAL`;
  if (callee !== 'overflowsBus') return undefined;
  const [limit, ...sources] = parameters;
  return `${sources.map((source): string => `(${source} & BUS)`).join(' + ')} > ${limit === '1' ? '' : `${limit} * `}BUS`;
}

/** Every operation is in parentheses, of which Prettier keeps those that are needed. */
export function expressionText(tree: Tree, variables: Variables): string {
  const text = (child: Tree): string => expressionText(child, variables);
  switch (tree.kind) {
    case 'number':
      if (variables.registers?.has(tree.value))
        return `/* ${variables.registers.get(tree.value)} */ ${hex(tree.value)}`;
      return tree.value < 0 ? `(${tree.value})` : String(tree.value);
    case 'operand':
      return variables.operand(tree.name);
    case 'modifier':
      return variables.modifier(tree.name);
    case 'unary':
      return `(${tree.operator}${text(tree.operand)})`;
    case 'binary': {
      if (tree.left.kind === 'operand' && tree.right.kind === 'number' && tree.right.value === FLOAT_LITERAL)
        return `(${text(tree.left)} ${tree.operator} /* FLOAT_LITERAL */ ${hex(FLOAT_LITERAL)})`;
      const strict = tree.operator === '==' || tree.operator === '!=' ? '=' : '';
      return `(${text(tree.left)} ${tree.operator}${strict} ${text(tree.right)})`;
    }
    case 'conditional':
      return `(${text(tree.test)} ? ${text(tree.yes)} : ${text(tree.no)})`;
    case 'lookup':
      return `tables.${tree.table}[${text(tree.index)}]`;
    case 'call': {
      const parameters = tree.parameters.map(text);
      const call = `rules.${tree.name}(${parameters.join(', ')})`;
      const guard = guardOf(tree.name, parameters);
      return guard === undefined ? call : `(${guard} && ${call})`;
    }
  }
}

const OFFENDER_FINDERS: Readonly<Record<string, string>> = {
  overflowsBus: 'firstBeyondBus',
  literalsDiffer: 'firstOtherLiteral',
  mixesFiles: 'firstOfOtherFile',
};

/** The call that says which operand fails a condition's last check over several. */
export function offendingOperandText(condition: Tree, variables: Variables): string | undefined {
  const call = nodesOf(condition).findLast(
    (node): boolean => node.kind === 'call' && Object.hasOwn(OFFENDER_FINDERS, node.name),
  );
  if (call?.kind !== 'call') return undefined;
  return `offenders.${OFFENDER_FINDERS[call.name]}(${call.parameters.map((each) => expressionText(each, variables)).join(', ')})`;
}

export const IN_ENCODER: Variables = {
  operand: (name): string => `${name}Bits`,
  modifier: (name): string => `given.${name}`,
};

/** The same, for a reader of the code. */
export function inEncoderOf({ definitions, generation }: Context): Variables {
  const registers = [...definitions.registers].map(([name, { value }]): [number, string] => [
    ((valueIn(generation, value.code) ?? 0) & CODE) | (listOf(value.width)[0] << WIDTH_SHIFT) | BUS,
    comment(name),
  ]);
  return { ...IN_ENCODER, registers: new Map(registers.reverse()) };
}

/** A condition as a test of a set of `features`, which stand where a rule has its operands. */
export function featureTestText(condition: string): string {
  const tree = treeOf(foldCondition(condition, (name): Tree => ({ kind: 'operand', name })));
  return expressionText(tree, { ...IN_ENCODER, operand: (name): string => `features.has(${literal(name)})` });
}
