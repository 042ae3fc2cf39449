/* Prints the tree of an expression as TypeScript. */

import { BUS, LITERAL } from '../../src/core/operand-bits';
import type { Tree } from '../resolve/expression';
import { hex } from './source-text';

/** What the code at hand calls the values that an expression names. */
export interface Variables {
  operand(name: string): string;
  modifier(name: string): string;
}

/** A test of a few bits goes before the costly checks, so that the usual instruction makes no call. */
function guardOf(callee: string, parameters: readonly string[]): string | undefined {
  if (callee === 'literalsDiffer') return `(${parameters.join(' | ')}) & ${hex(LITERAL)}`;
  if (callee !== 'overflowsBus') return undefined;
  const [limit, ...sources] = parameters;
  return `${sources.map((source): string => `(${source} & ${hex(BUS)})`).join(' + ')} > ${hex(Number(limit) * BUS)}`;
}

/** Every operation is in parentheses, of which Prettier keeps those that are needed. */
export function expressionText(tree: Tree, variables: Variables): string {
  const text = (child: Tree): string => expressionText(child, variables);
  switch (tree.kind) {
    case 'number':
      return tree.value < 0 ? `(${tree.value})` : String(tree.value);
    case 'operand':
      return variables.operand(tree.name);
    case 'modifier':
      return variables.modifier(tree.name);
    case 'unary':
      return `(${tree.operator}${text(tree.operand)})`;
    case 'binary': {
      const strict = tree.operator === '==' || tree.operator === '!=' ? '=' : '';
      return `(${text(tree.left)} ${tree.operator}${strict} ${text(tree.right)})`;
    }
    case 'conditional':
      return `(${text(tree.test)} ? ${text(tree.yes)} : ${text(tree.no)})`;
    case 'lookup':
      return `tables.${tree.table}[${text(tree.index)}]`;
    case 'call': {
      const parameters = tree.parameters.map(text);
      const call = `${tree.name}(${parameters.join(', ')})`;
      const guard = guardOf(tree.name, parameters);
      return guard === undefined ? call : `(${guard} && ${call})`;
    }
  }
}

export const IN_ROUTINE: Variables = {
  operand: (name): string => `${name}Bits`,
  modifier: (name): string => `given.${name}`,
};
