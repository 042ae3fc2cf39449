/* A rule's tree as the engine's nodes. */

import { Operation, Operator, OPERATOR_SPELLINGS } from '../../src/engine/protocol';
import type { Definitions } from '../definitions';
import type { ResolvedSignature } from '../resolve/classes';
import type { Tree } from '../resolve/expression';
import type { Image, Pointer } from './image';

export function addRule(image: Image, { tables }: Definitions, signature: ResolvedSignature, root: Tree): Pointer {
  const positionIn = (parts: readonly { name: string }[], wanted: string): number =>
    parts.findIndex(({ name }): boolean => name === wanted);
  const node = (operation: Operation, value: number, parameters: readonly Tree[] = []): Pointer =>
    image.record('Rule', { operation, value, parameters: image.list(parameters.map(add)) });

  function add(tree: Tree): Pointer {
    switch (tree.kind) {
      case 'number':
        return node(Operation.number, tree.value);
      case 'operand':
        return node(Operation.operand, positionIn(signature.operands, tree.name));
      case 'modifier':
        return node(Operation.modifier, positionIn(signature.modifiers, tree.name));
      case 'unary':
        return node(tree.operator === '!' ? Operation.not : Operation.negate, 0, [tree.operand]);
      case 'binary':
        return node(Operation.binary, OPERATOR_SPELLINGS.indexOf(tree.operator) as Operator, [tree.left, tree.right]);
      case 'conditional':
        return node(Operation.conditional, 0, [tree.test, tree.yes, tree.no]);
      case 'call':
        return node(Operation[tree.name as keyof typeof Operation], 0, tree.parameters);
      case 'lookup': {
        const values = tables.get(tree.table)!.value.map((value): Tree => ({ kind: 'number', value }));
        return node(Operation.lookup, 0, [tree.index, ...values]);
      }
    }
  }
  return add(root);
}
