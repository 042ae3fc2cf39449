/*
 * Expressions in definitions are a small part of JavaScript: numbers, names, operators, calls and table lookups.
 * They are parsed and folded into trees, which each back end prints once, so nothing but those reaches generated code.
 */

import jsep from 'jsep';

/**
 * What is left of an expression when all that one form knows is folded. An operand stands for its checked bits, and a
 * call names a function of `src/core/rules.ts`. Truth is 0 or 1, but `&&` and `||` give one of their sides.
 */
export type Tree =
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'operand'; readonly name: string }
  | { readonly kind: 'modifier'; readonly name: string }
  | { readonly kind: 'unary'; readonly operator: '!' | '-'; readonly operand: Tree }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Tree; readonly right: Tree }
  | { readonly kind: 'conditional'; readonly test: Tree; readonly yes: Tree; readonly no: Tree }
  | { readonly kind: 'call'; readonly name: string; readonly parameters: readonly Tree[] }
  | { readonly kind: 'lookup'; readonly table: string; readonly index: Tree };

export type Constant = number | boolean;
/** A known value, or the tree that works it out. `x || true` can be folded where `x || 1` cannot. */
export type Folded = Constant | Tree;

export interface Names {
  value(name: string): Folded;
  call(name: string, parameters: readonly jsep.Expression[]): Folded;
  lookup(table: string, index: Folded): Folded;
}

/** Whoever evaluates an expression knows where it stands, and says so. */
export class ExpressionError extends Error {}

const BINARY: Readonly<Record<string, (a: number, b: number) => Constant>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a << b,
  '>>': (a, b) => a >> b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export const isKnown = (folded: Folded): folded is Constant => typeof folded !== 'object';
export const treeOf = (folded: Folded): Tree => (isKnown(folded) ? { kind: 'number', value: Number(folded) } : folded);

/** A tree and all below it, in the order in which they are written. */
export function nodesOf(tree: Tree): Tree[] {
  const children = Object.values(tree).flatMap((value): Tree[] => (typeof value === 'object' ? [value].flat() : []));
  return [tree, ...children.flatMap(nodesOf)];
}

export const namesIn = (tree: Tree, kind: 'operand' | 'modifier'): string[] =>
  nodesOf(tree).flatMap((node): string[] => (node.kind === kind ? [node.name] : []));

function logical(operator: string, left: Folded, right: () => Folded): Folded {
  const decides = operator === '||';
  if (isKnown(left)) return Boolean(left) === decides ? left : right();
  const second = right();
  if (isKnown(second) && !second) return decides ? left : false;
  if (second === true) return decides ? true : left;
  return { kind: 'binary', operator, left, right: treeOf(second) };
}

function binary(operator: string, left: Folded, right: Folded): Folded {
  if (!Object.hasOwn(BINARY, operator)) throw new ExpressionError(`the operator ${operator} is not supported`);
  if (isKnown(left) && isKnown(right)) return BINARY[operator](Number(left), Number(right));
  const [a, b] = [left, right].map((side): Folded => (isKnown(side) ? Number(side) : side));
  if (b === 0 && ['+', '-', '|', '>>'].includes(operator)) return a;
  if (a === 0 && ['+', '|'].includes(operator)) return b;
  if ((a === 0 || b === 0) && ['*', '&'].includes(operator)) return 0;
  return { kind: 'binary', operator, left: treeOf(a), right: treeOf(b) };
}

function nameOf(node: jsep.Expression): string {
  if (node.type !== 'Identifier') throw new ExpressionError('a name is expected before ( or [');
  return (node as jsep.Identifier).name;
}

export function foldNode(expression: jsep.Expression, names: Names): Folded {
  const node = expression as jsep.CoreExpression;
  const fold = (child: jsep.Expression): Folded => foldNode(child, names);
  if (node.type === 'Literal' && (typeof node.value === 'number' || typeof node.value === 'boolean')) return node.value;
  if (node.type === 'Identifier') return names.value(node.name);
  if (node.type === 'CallExpression') return names.call(nameOf(node.callee), node.arguments);
  if (node.type === 'MemberExpression' && node.computed) return names.lookup(nameOf(node.object), fold(node.property));
  if (node.type === 'UnaryExpression' && (node.operator === '!' || node.operator === '-')) {
    const argument = fold(node.argument);
    if (isKnown(argument)) return node.operator === '!' ? !argument : -argument;
    return { kind: 'unary', operator: node.operator, operand: argument };
  }
  if (node.type === 'BinaryExpression') {
    if (node.operator === '&&' || node.operator === '||')
      return logical(node.operator, fold(node.left), (): Folded => fold(node.right));
    return binary(node.operator, fold(node.left), fold(node.right));
  }
  if (node.type === 'ConditionalExpression') {
    const test = fold(node.test);
    if (isKnown(test)) return fold(test ? node.consequent : node.alternate);
    const [yes, no] = [fold(node.consequent), fold(node.alternate)];
    return yes === no ? yes : { kind: 'conditional', test, yes: treeOf(yes), no: treeOf(no) };
  }
  throw new ExpressionError('only numbers, names, operators, calls and table lookups can stand in an expression');
}

// Here `null` is the register.
jsep.removeLiteral('null');

const parsed = new Map<string, jsep.Expression>();

export function fold(text: string, names: Names): Folded {
  if (!parsed.has(text)) {
    try {
      parsed.set(text, jsep(text.replace(/\b0x[\da-f]+\b/gi, (digits): string => String(Number(digits)))));
    } catch (error) {
      throw new ExpressionError((error as Error).message);
    }
  }
  return foldNode(parsed.get(text)!, names);
}

/** For expressions that know names, or nothing at all. */
export function onlyNames(value: (name: string) => Folded): Names {
  const refuse = (name: string): never => {
    throw new ExpressionError(`${name} cannot be called or indexed here`);
  };
  return { value, call: refuse, lookup: refuse };
}

const CONDITION_NAME = /\b(?!true\b|false\b)(?:[a-z]|\d+-[a-z]|\d+[a-wyz])[\w-]*\+?/gi;

/** Each with its names taken out. */
const conditions = new Map<string, [text: string, names: string[]]>();

export const conditionNames = (condition: string): string[] => condition.match(CONDITION_NAME) ?? [];

/** The names in a condition may have `-` and `+`, as `dot1-insts` and `gfx10+` do, which the parser must not see. */
export function foldCondition(condition: string, value: (name: string) => Folded): Folded {
  if (!conditions.has(condition)) {
    const found: string[] = [];
    conditions.set(condition, [condition.replace(CONDITION_NAME, (name) => `n${found.push(name) - 1}`), found]);
  }
  const [text, names] = conditions.get(condition)!;
  return fold(
    text,
    onlyNames((placeholder): Folded => value(names[Number(placeholder.slice(1))])),
  );
}
