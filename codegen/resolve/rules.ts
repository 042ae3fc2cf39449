/* Turns the rules of a class into conditions on its checked operands. A rule that cannot be broken is left out. */

import type jsep from 'jsep';
import { BUS, CODE, LITERAL, WIDTH_SHIFT } from '../../src/core/operand-bits';
import * as ruleFunctions from '../../src/core/rules';
import { camelCase } from '../../src/core/names';
import { type Definitions, listOf } from '../definitions';
import { codeOf, ExpressionError, type Folded, foldNode, isKnown, type Names } from './expression';
import { valueIn } from './generations';
import type { ResolvedModifier } from './modifiers';
import type { ResolvedOperand } from './operands';
import type { Scope } from './scope';

export interface ResolvedRule {
  readonly id: string;
  /** TypeScript that is true where the rule is broken. */
  readonly condition: string;
  readonly message: string;
  readonly at: readonly string[];
  readonly sized?: { readonly operand: number; readonly width: string };
}

export interface RuleSubject {
  readonly operands: readonly ResolvedOperand[];
  readonly modifiers: readonly ResolvedModifier[];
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

/** Flags are written as numbers: V8 would load a named constant in every call. */
const BUS_BIT = `0x${BUS.toString(16)}`;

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
    if (this.subject.operands.some((operand): boolean => operand.name === name)) return { code: `${name}Bits` };
    if (this.subject.modifiers.some((modifier): boolean => modifier.name === name)) return { code: `given.${name}` };
    const named = this.subject.names.get(name);
    if (named !== undefined) return named[0].expression(named[1], this);
    const register = definitions.registers.get(name)?.value;
    if (register !== undefined)
      return ((valueIn(generation, register.code) ?? 0) & CODE) | (listOf(register.width)[0] << WIDTH_SHIFT) | BUS;
    if (!isDeclared(definitions, name)) throw new ExpressionError(`"${name}" is no operand, modifier or register`);
    return 0;
  }

  call(name: string, parameters: readonly jsep.Expression[]): Folded {
    const callee = (ruleFunctions as Record<string, unknown>)[name];
    if (typeof callee !== 'function' || name === 'breaks')
      throw new ExpressionError(`"${name}" is no function of src/core/rules.ts`);
    // A test of a few bits comes first, so that the usual instruction makes no call.
    if (name === 'overflowsBus') {
      const limit = Number(foldNode(parameters[0], this));
      const reads = (sources: string[]): string =>
        `${sources.map((each): string => `(${each} & ${BUS_BIT})`).join(' + ')} > ${limit === 1 ? '' : `${limit} * `}${BUS_BIT}`;
      return this.overSources(
        (sources) => `${reads(sources)} && ${name}(${limit}, ${sources.join(', ')})`,
        parameters.slice(1),
        mayReadBus,
        limit,
      );
    }
    if (name === 'literalsDiffer')
      return this.overSources(
        (sources) => `(${sources.join(' | ')}) & 0x${LITERAL.toString(16)} && ${name}(${sources.join(', ')})`,
        parameters,
        mayBeLiteral,
        1,
      );
    if (name === 'mixesFiles')
      return this.overSources((sources) => `${name}(${sources.join(', ')})`, parameters, mayBeAcc, 1);
    const values = parameters.map((parameter): Folded => foldNode(parameter, this));
    if (values.every(isKnown)) return callee(...values) as Folded;
    // An operand that the form lacks overlaps nothing and contradicts nothing.
    if (values[0] === 0 || (values[1] === 0 && name !== 'contradicts')) return false;
    return { code: `${name}(${values.map(codeOf).join(', ')})` };
  }

  lookup(table: string, index: Folded): Folded {
    const values = this.scope.context.definitions.tables.get(table)?.value;
    if (values === undefined) throw new ExpressionError(`unknown table "${table}"`);
    return isKnown(index) ? values[Number(index)] : { code: `tables.${table}[${index.code}]` };
  }

  /** Leaves out the sources that cannot count, and the whole check where too few remain to break it. */
  private overSources(
    check: (sources: string[]) => string,
    parameters: readonly jsep.Expression[],
    counts: (operand: ResolvedOperand) => boolean,
    limit: number,
  ): Folded {
    const sources = parameters.flatMap((parameter): [string, Folded][] => {
      const folded = foldNode(parameter, this);
      const operand = this.subject.operands.find(
        ({ name }): boolean => !isKnown(folded) && folded.code === `${name}Bits`,
      );
      return folded === 0 || (operand !== undefined && !counts(operand)) ? [] : [[operand?.name ?? '', folded]];
    });
    if (sources.length <= limit) return false;
    this.blamed = sources.map(([name]): string => name);
    return { code: check(sources.map(([, folded]): string => codeOf(folded))) };
  }
}

/** An expression over the values of modifiers, as TypeScript. */
export const overModifiers = (scope: Scope, subject: RuleSubject, source: string): string =>
  codeOf(scope.expression(source, new RuleNames(scope, subject)));

export function resolveRule(user: Scope, id: string, subject: RuleSubject): ResolvedRule | undefined {
  const { value, place } = user.context.definitions.rules.get(id) ?? user.fail(`unknown rule "${id}"`);
  const scope = user.at(place);
  const rule = scope.pick(value);
  if (rule === undefined) return undefined;
  const operand = subject.operands.findIndex(({ name }): boolean => name === rule.sizeOf);
  if (rule.sizeOf !== undefined && operand < 0) return undefined;
  const names = new RuleNames(scope, subject);
  const folded = scope.expression(
    rule.refuse ?? `width(${rule.sizeOf}) != (${rule.is}) && !(${rule.unless ?? false})`,
    names,
  );
  if (isKnown(folded))
    return folded
      ? scope.fail(`it refuses every instruction of a form in ${scope.context.generation.name}`)
      : undefined;
  const sized = rule.is === undefined ? undefined : { operand, width: overModifiers(scope, subject, rule.is) };
  return { id, condition: folded.code, message: scope.text(rule.message), at: names.blamed ?? [rule.at ?? ''], sized };
}
