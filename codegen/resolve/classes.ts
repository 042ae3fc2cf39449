/* Flattens a class with all that it inherits into a signature: one encoding's operands, modifiers and rules. */

import {
  below,
  type ClassDefinition,
  type Computed,
  type Guarded,
  listOf,
  type OperandDefinition,
  type Placed,
} from '../definitions';
import { type Bits, bitsOf, deposit, type Layout, resolveLayout } from './formats';
import { type ResolvedModifier, resolveModifiers } from './modifiers';
import { type ResolvedOperand, resolveOperand } from './operands';
import { overModifiers, type ResolvedRule, resolveRule, type RuleSubject } from './rules';
import type { Scope } from './scope';

export interface ResolvedSignature {
  readonly className: string;
  readonly layout: Layout;
  readonly suffix: string;
  readonly printsSuffix: boolean;
  /** Its opcodes belong to another mnemonic. */
  readonly synonym: boolean;
  readonly operands: readonly ResolvedOperand[];
  readonly modifiers: readonly ResolvedModifier[];
  readonly rules: readonly ResolvedRule[];
  /** The rules that only warn. */
  readonly cautions: readonly ResolvedRule[];
  /** By word: the bits that tell this form from others, their values, and the values of fields that are not used. */
  readonly fixedMask: readonly number[];
  readonly fixedBits: readonly number[];
  readonly fillBits: readonly number[];
  /** One opcode field, or two for a pair. */
  readonly opcodeFields: readonly Bits[];
}

/** A class in the chain of inheritance, with the parameters that it sees. */
export type Layer = readonly [Scope, ClassDefinition];

/** `Name<a, b>`. */
export function parseReference(scope: Scope, reference: string): [name: string, values: string[]] {
  const [, name, list] =
    /^(\w+)(?:<(.*)>)?$/.exec(scope.text(reference)) ?? scope.fail(`"${reference}" is no class reference`);
  return [name, list === undefined ? [] : list.split(',').map((value): string => value.trim())];
}

/** Binds `params`, which may have defaults as in `c=none`. A class sees those of the classes that use it, too. */
export function bind(
  scope: Scope,
  name: string,
  values: readonly string[],
  { value, place }: Placed<{ params?: readonly string[] }>,
): Scope {
  const params = value.params ?? [];
  if (values.length > params.length) scope.fail(`${name} takes ${params.length} parameters, not ${values.length}`);
  const bound = params.map((param, index): [string, string] => {
    const [key, fallback] = param.split('=');
    return [key, values[index] ?? fallback ?? scope.fail(`${name} needs the parameter ${key}`)];
  });
  return scope.binding(Object.fromEntries(bound)).at(place);
}

/** The class after all its ancestors. */
export function flatten(user: Scope, reference: string, users: readonly string[] = []): Layer[] {
  const [name, values] = parseReference(user, reference);
  const found = user.context.definitions.classes.get(name) ?? user.fail(`unknown class "${name}"`);
  if (users.includes(name)) user.fail(`the class ${name} is cyclic: ${[...users, name].join(' -> ')}`);
  const bound = bind(user, name, values, found);
  const scope = bound.flagged(bound.all(found.value.with));
  const parent = scope.at(below(found.place, 'extends'));
  return [
    ...parent.all(found.value.extends).flatMap((each): Layer[] => flatten(parent, each, [...users, name])),
    [scope, found.value],
  ];
}

/** The last class to say it has the say. */
export function latest(
  layers: readonly Layer[],
  key: 'format' | 'suffix' | 'half' | 'opcodeField',
): string | undefined {
  return layers
    .map(([scope, definition]): string | undefined => scope.all(definition[key])[0])
    .findLast((value): boolean => value !== undefined);
}

/** The entries of a map that classes add to and override. An entry keeps the position where it first stood. */
function merged<T>(layers: readonly Layer[], key: 'operands' | 'names' | 'set' | 'fill'): Map<string, [Scope, T]> {
  const entries = new Map<string, [Scope, T]>();
  for (const [scope, definition] of layers) {
    for (const [guarded, value] of Object.entries(definition[key] ?? {})) {
      const name = scope.guarded(guarded);
      if (name !== undefined) entries.set(name, [scope.at(below(scope.place, key, guarded)), value as T]);
    }
  }
  return entries;
}

function uses(layers: readonly Layer[], key: 'modifiers' | 'rules'): [Scope, string][] {
  return layers.flatMap(([outer, definition]): [Scope, string][] => {
    const scope = outer.at(below(outer.place, key));
    return scope.all(definition[key] as readonly Guarded[] | undefined).map((id): [Scope, string] => [scope, id]);
  });
}

function operandsOf(layers: readonly Layer[], layout: Layout): ResolvedOperand[] {
  return [...merged<OperandDefinition | OperandDefinition[] | null>(layers, 'operands')].flatMap(
    ([name, [scope, value]]): ResolvedOperand[] => {
      const operand = scope.pick(value);
      return operand === undefined ? [] : [resolveOperand(scope, layout, name, operand)];
    },
  );
}

function depositAll(
  layers: readonly Layer[],
  key: 'set' | 'fill',
  layout: Layout,
  words: number[],
  mask: number[],
): void {
  for (const [field, [scope, computed]] of merged<Computed>(layers, key)) {
    const bits = bitsOf(scope, layout, [field]);
    if (bits === undefined) continue;
    const value = scope.number(computed);
    if (value >= 2 ** bits.length) scope.fail(`${value} does not fit the ${bits.length} bits of ${field}`);
    deposit(words, bits, value);
    deposit(mask, bits, -1);
  }
}

/** Two things may share a bit only where both say the same: a register's half and `op_sel`, or one register file. */
function checkDisjoint(scope: Scope, signature: ResolvedSignature): void {
  const owners = new Map<number, string>();
  const claims: [string, Bits][] = [
    ...signature.opcodeFields.map((bits): [string, Bits] => ['the opcode', bits]),
    ...signature.operands
      .filter(({ repeats }): boolean => !repeats)
      .map(({ name, bits, parts: { neg, abs, sext } }): [string, Bits] => [
        name,
        [...bits, neg ?? -1, abs ?? -1, sext ?? -1],
      ]),
    ...signature.modifiers.map(({ name, bits }): [string, Bits] => [name, [...new Set(bits)]]),
  ];
  for (const [name, bits] of claims) {
    for (const bit of bits.filter((each): boolean => each >= 0)) {
      const fixed = (signature.fixedMask[bit >> 5] >>> (bit & 31)) & 1;
      if (fixed || owners.has(bit))
        scope.fail(`${name} overlaps ${owners.get(bit) ?? 'a fixed field'} at bit ${bit} of ${signature.layout.name}`);
      owners.set(bit, name);
    }
  }
}

/** @param halves The layers of one class, or of the two halves of a dual-issue pair. */
export function resolveSignature(className: string, halves: readonly (readonly Layer[])[]): ResolvedSignature {
  const layers = halves.flat();
  const [scope] = layers.at(-1)!;
  const layout = resolveLayout(scope, latest(layers, 'format') ?? scope.fail('the class has no format'));
  const operands = halves.flatMap((half, index): ResolvedOperand[] =>
    operandsOf(half, layout).map((operand, position) =>
      index > 0 && position === 0 ? { ...operand, separator: '::' } : operand,
    ),
  );
  const subject: RuleSubject = {
    operands,
    modifiers: resolveModifiers(layout, uses(layers, 'modifiers')),
    names: merged<string>(layers, 'names'),
  };
  const ruleUses = new Map(uses(layers, 'rules').map(([user, id]): [string, Scope] => [id, user]));
  const rules = [...ruleUses].flatMap(
    ([id, user]): ResolvedRule[] => listOf(resolveRule(user, id, subject)) as ResolvedRule[],
  );

  const [fixedMask, fixedBits, fillBits, unused] = [0, 1, 2, 3].map((): number[] =>
    new Array<number>(layout.size / 4).fill(0),
  );
  for (const [field, value] of Object.entries(layout.constants)) {
    deposit(fixedBits, layout.fields[field], value);
    deposit(fixedMask, layout.fields[field], -1);
  }
  depositAll(layers, 'set', layout, fixedBits, fixedMask);
  depositAll(layers, 'fill', layout, fillBits, unused);

  const bare = layers.findLast(([, definition]): boolean => definition.bare !== undefined);
  const signature: ResolvedSignature = {
    className,
    layout,
    suffix: latest(layers, 'suffix') ?? '',
    printsSuffix: bare === undefined || !bare[0].holds(bare[1].bare),
    synonym: layers.some(([, definition]): boolean => definition.synonym === true),
    operands,
    modifiers: subject.modifiers.map((each) => ({
      ...each,
      decode: each.decode === undefined ? undefined : overModifiers(scope, subject, each.decode),
    })),
    rules: rules.filter(({ warns }): boolean => warns !== true),
    cautions: rules.filter(({ warns }): boolean => warns === true),
    fixedMask,
    fixedBits,
    fillBits,
    opcodeFields: halves.map((half): Bits => layout.fields[latest(half, 'opcodeField') ?? 'op'] ?? []),
  };
  checkDisjoint(scope, signature);
  return signature;
}
