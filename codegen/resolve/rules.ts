/* Turns the rules of a class into conditions on its checked operands. A rule that cannot be broken is left out. */

import type jsep from 'jsep';
import { FLOAT_LITERAL } from '../../src/core/constant-bits';
import { BUS, CODE, WIDTH_SHIFT } from '../../src/core/operand-bits';
import * as ruleFunctions from '../../src/core/rules';
import { camelCase } from '../../src/core/names';
import { type Definitions, listOf } from '../definitions';
import { ExpressionError, type Folded, foldNode, isKnown, type Names, type Tree, treeOf } from './expression';
import { valueIn } from './generations';
import type { PendingModifier } from './modifiers';
import type { ResolvedOperand } from './operands';
import type { Scope } from './scope';

export interface ResolvedRule {
  readonly id: string;
  /** Not 0 where the rule is broken. */
  readonly condition: Tree;
  readonly message: string;
  readonly at: readonly string[];
  /** It is broken by what is encoded all the same, with a warning. */
  readonly warns?: boolean;
  readonly sized?: { readonly operand: number; readonly width: Tree };
}

export interface RuleSubject {
  readonly operands: readonly ResolvedOperand[];
  readonly modifiers: readonly PendingModifier[];
  /** Further names, each with the scope of the class that gave it. */
  readonly names: ReadonlyMap<string, readonly [Scope, string]>;
}

const declaredNames = new WeakMap<Definitions, RegExp>();

/** A name that some class has counts as 0 in a form that lacks it. Any other is a slip. */
function isDeclared(definitions: Definitions, name: string): boolean {
  if (!declaredNames.has(definitions)) {
    const ofClasses = [...definitions.classes.values()].flatMap(({ value }): string[] =>
      Object.keys({ ...value.operands, ...value.names }),
    );
    const ofModifiers = [...definitions.modifiers].flatMap(([id, { value }]): string[] =>
      listOf(value).map((each): string => camelCase(each.name ?? id)),
    );
    declaredNames.set(
      definitions,
      new RegExp(`^(${[...ofClasses, ...ofModifiers].join('|').replace(/\$\w+/g, '\\w*')})$`),
    );
  }
  return declaredNames.get(definitions)!.test(name);
}

const SCALAR_TRAITS = ['s', 'vcc', 'm0', 'exec', 'readOnly', 'literal'];
const mayReadBus = ({ kind }: ResolvedOperand): boolean =>
  kind.traits.some((trait): boolean => SCALAR_TRAITS.includes(trait));
const mayBeAcc = ({ kind }: ResolvedOperand): boolean => kind.traits.includes('a');
const mayBeLiteral = ({ kind }: ResolvedOperand): boolean => kind.traits.includes('literal');

class RuleNames implements Names {
  /** The operands that a check over several was given, in order. */
  blamed: string[] | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly subject: RuleSubject,
  ) {}

  value(name: string): Folded {
    const { definitions, generation } = this.scope.context;
    if (this.subject.operands.some((operand): boolean => operand.name === name)) return { kind: 'operand', name };
    if (this.subject.modifiers.some((modifier): boolean => modifier.name === name)) return { kind: 'modifier', name };
    const named = this.subject.names.get(name);
    if (named !== undefined) return named[0].expression(named[1], this);
    const register = definitions.registers.get(name)?.value;
    if (register !== undefined)
      return ((valueIn(generation, register.code) ?? 0) & CODE) | (listOf(register.width)[0] << WIDTH_SHIFT) | BUS;
    if (!isDeclared(definitions, name)) throw new ExpressionError(`"${name}" is no operand, modifier or register`);
    return 0;
  }

  call(name: string, parameters: readonly jsep.Expression[]): Folded {
    if (name === 'isFloatLiteral') return this.isFloatLiteral(foldNode(parameters[0], this));
    const callee = (ruleFunctions as Record<string, unknown>)[name];
    if (typeof callee !== 'function') throw new ExpressionError(`"${name}" is no function of src/core/rules.ts`);
    if (name === 'overflowsBus') {
      const limit = Number(foldNode(parameters[0], this));
      return this.overSources(name, [treeOf(limit)], parameters.slice(1), mayReadBus, limit);
    }
    if (name === 'literalsDiffer') return this.overSources(name, [], parameters, mayBeLiteral, 1);
    if (name === 'mixesFiles') return this.overSources(name, [], parameters, mayBeAcc, 1);
    const values = parameters.map((parameter): Folded => foldNode(parameter, this));
    if (values.every(isKnown)) return callee(...values) as Folded;
    // An operand that the form lacks overlaps nothing and contradicts nothing.
    if (values[0] === 0 || (values[1] === 0 && name !== 'contradicts')) return false;
    return { kind: 'call', name, parameters: values.map(treeOf) };
  }

  lookup(table: string, index: Folded): Folded {
    const values = this.scope.context.definitions.tables.get(table)?.value;
    if (values === undefined) throw new ExpressionError(`unknown table "${table}"`);
    return isKnown(index) ? values[Number(index)] : { kind: 'lookup', table, index };
  }

  private isFloatLiteral(source: Folded): Folded {
    if (isKnown(source) || source.kind !== 'operand') return false;
    if (!this.subject.operands.some((each): boolean => each.name === source.name && mayBeLiteral(each))) return false;
    return { kind: 'binary', operator: '&', left: source, right: treeOf(FLOAT_LITERAL) };
  }

  /** Leaves out the sources that cannot count, and the whole check where too few remain to break it. */
  private overSources(
    callee: string,
    leading: readonly Tree[],
    parameters: readonly jsep.Expression[],
    counts: (operand: ResolvedOperand) => boolean,
    limit: number,
  ): Folded {
    const sources = parameters.flatMap((parameter): [string, Folded][] => {
      const folded = foldNode(parameter, this);
      const operand = this.subject.operands.find(
        ({ name }): boolean => !isKnown(folded) && folded.kind === 'operand' && folded.name === name,
      );
      return folded === 0 || (operand !== undefined && !counts(operand)) ? [] : [[operand?.name ?? '', folded]];
    });
    if (sources.length <= limit) return false;
    this.blamed = sources.map(([name]): string => name);
    return {
      kind: 'call',
      name: callee,
      parameters: [...leading, ...sources.map(([, folded]): Tree => treeOf(folded))],
    };
  }
}

/** An expression over the values of modifiers. */
export const overModifiers = (scope: Scope, subject: RuleSubject, source: string): Tree =>
  treeOf(scope.expression(source, new RuleNames(scope, subject)));

export function resolveRule(user: Scope, id: string, subject: RuleSubject): ResolvedRule | undefined {
  const { value, place } = user.context.definitions.rules.get(id) ?? user.fail(`unknown rule "${id}"`);
  const scope = user.at(place);
  const rule = scope.pick(value);
  if (rule === undefined) return undefined;
  const operand = subject.operands.findIndex(({ name }): boolean => name === rule.sizeOf);
  if (rule.sizeOf !== undefined && operand < 0) return undefined;
  const names = new RuleNames(scope, subject);
  const folded = scope.expression(
    rule.refuse ?? rule.warn ?? `width(${rule.sizeOf}) != (${rule.is}) && !(${rule.unless ?? false})`,
    names,
  );
  if (isKnown(folded))
    return folded
      ? scope.fail(`it refuses every instruction of a form in ${scope.context.generation.name}`)
      : undefined;
  const sized = rule.is === undefined ? undefined : { operand, width: overModifiers(scope, subject, rule.is) };
  const at = names.blamed ?? [rule.at ?? ''];
  // An operand that the hardware misreads is refused, also where the definitions ask only for a warning.
  const warns = rule.warn !== undefined && !subject.operands.some(({ name }): boolean => name === rule.at);
  return { id, condition: folded, message: scope.text(rule.message), at, sized, ...(warns && { warns }) };
}
