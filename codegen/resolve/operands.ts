/* Resolves one operand of a class: what it takes, and which bits it goes to. */

import type { OperandSyntax } from '../../src/core/form';
import { type Trait, TRAITS } from '../../src/core/operand-bits';
import { type FlagPart, listOf, type OperandDefinition, type OperandKindDefinition } from '../definitions';
import { type Bits, bitsOf, type Layout } from './formats';
import { lineageOf } from './generations';
import type { Scope } from './scope';

export interface ResolvedKind {
  /** The name in `defs/`. */
  readonly base: string;
  readonly syntax: OperandSyntax;
  readonly traits: readonly Trait[];
  /** None for a lane mask, whose width depends on the wave size. */
  readonly widths?: readonly number[];
  readonly type?: string;
  readonly halfInNumber?: boolean;
  readonly range?: readonly [number, number];
  /** How many bits an immediate has. */
  readonly size?: number;
  readonly signExtends?: boolean;
  readonly print?: string;
  readonly symbolic?: string;
  readonly values?: Readonly<Record<string, number>>;
  readonly groups?: readonly number[];
  readonly refusals: Readonly<Record<string, string>>;
}

export interface ResolvedOperand {
  readonly name: string;
  readonly kind: ResolvedKind;
  readonly bits: Bits;
  readonly shift?: number;
  readonly parts: Readonly<Partial<Record<FlagPart, number>>>;
  readonly enabled?: Bits;
  readonly optional?: boolean;
  readonly repeats?: boolean;
  readonly oppositeTo?: string;
  readonly separator?: string;
}

const FLAG_PARTS: readonly FlagPart[] = ['neg', 'abs', 'sext', 'high', 'acc', 'scalar'];
const CONSTANT_TRAITS: readonly Trait[] = [
  'inline',
  'literal',
  'wideLiteral',
  'forcedWideLiteral',
  'alwaysWide',
  'symbol',
  'foldSign',
  'foldSext',
];

function collectTraits(layers: readonly [Scope, Pick<OperandKindDefinition, 'accepts' | 'except'>][]): Set<Trait> {
  const traits = new Set<Trait>();
  for (const [scope, { accepts, except }] of layers) {
    const check = (name: string): Trait =>
      Object.hasOwn(TRAITS, name) ? (name as Trait) : scope.fail(`unknown trait "${name}"`);
    for (const name of scope.all(accepts)) traits.add(check(name));
    for (const name of scope.all(except)) traits.delete(check(name));
  }
  return traits;
}

/** Drops the traits that cannot matter, so that kinds which behave alike are generated once. */
function relevant(traits: Set<Trait>, widths: readonly number[] | undefined, size: number | undefined): Trait[] {
  const dropped: Trait[] = [];
  const vector = traits.has('v') || traits.has('a') || traits.has('half');
  if (!vector) dropped.push('upper');
  if (!vector || !widths?.some((width): boolean => width > 1)) dropped.push('odd', 'overhang');
  if (size === undefined) dropped.push(...CONSTANT_TRAITS);
  if (size !== 64 || !traits.has('literal')) dropped.push('wideLiteral', 'forcedWideLiteral', 'alwaysWide');
  if (!traits.has('literal')) dropped.push('symbol');
  if (!widths?.includes(1)) dropped.push('ldsDirect');
  return (Object.keys(TRAITS) as Trait[]).filter((trait): boolean => traits.has(trait) && !dropped.includes(trait));
}

function resolveKind(
  scope: Scope,
  operand: OperandDefinition,
  parts: ResolvedOperand['parts'],
  size: number,
): ResolvedKind {
  const { operandKinds, types } = scope.context.definitions;
  const base = scope.text(operand.kind);
  if (!operandKinds.has(base)) scope.fail(`unknown operand kind "${base}"`);
  const typeName = scope.parameters.type;
  const type = types.get(typeName)?.value ?? scope.fail(`unknown type "${typeName}"`);
  const chain = lineageOf(operandKinds, base, 'extends')
    .reverse()
    .map((name) => operandKinds.get(name)!);
  const kind: OperandKindDefinition = Object.assign({}, ...chain.map(({ value }) => value));
  const numbers = (values: readonly (string | number)[]): number[] =>
    values.map((value): number => scope.number(value));

  const traits = collectTraits([
    ...chain.map(({ value, place }): [Scope, OperandKindDefinition] => [scope.at(place), value]),
    [scope, operand],
  ]);
  for (const part of ['neg', 'abs', 'sext'] as const) if (parts[part] !== undefined) traits.add(part);
  const [least, most] = numbers(operand.widthRange ?? [1, 0]);
  const ranged = Array.from({ length: most - least + 1 }, (_, index): number => least + index);
  const widths = kind.laneMask
    ? undefined
    : [...new Set([...ranged, ...numbers(listOf(operand.width ?? (operand.widthRange ? [] : type.width)))])];
  const kept = relevant(traits, widths, type.size);
  const refusals: Record<string, string> = {};
  for (const [trait, messages] of new Map(chain.flatMap(({ value }) => Object.entries(value.refusals ?? {})))) {
    const [text] = scope.all(messages);
    if (text !== undefined && !kept.includes(trait as Trait)) refusals[trait] = text;
  }

  const syntax = kind.syntax ?? 'register';
  const range = (operand.range ?? kind.range) && (numbers(operand.range ?? kind.range!) as [number, number]);
  if (syntax === 'register') {
    const takesConstants =
      kept.includes('inline') || kept.includes('literal') || ('inline' in refusals && type.size !== undefined);
    const halfInNumber = (kept.includes('half') && scope.holds(operand.halfInNumber ?? 'false')) || undefined;
    if (halfInNumber && kept.includes('upper'))
      scope.fail('where the half is the top bit of the number, the kind must not accept "upper"');
    return {
      base,
      syntax,
      traits: kept,
      widths,
      type: takesConstants ? typeName : undefined,
      halfInNumber,
      print: kind.print,
      refusals,
    };
  }
  if (syntax === 'list')
    return {
      base,
      syntax,
      traits: [],
      widths,
      range,
      groups: operand.groups && numbers(operand.groups).filter(Boolean),
      refusals,
    };
  if (syntax === 'immediate' && range !== undefined && (range[1] >= 2 ** size || range[0] < -(2 ** (size - 1)))) {
    scope.fail(`the range ${range.join(' to ')} does not fit a field of ${size} bits`);
  }
  return {
    base,
    syntax,
    traits: [],
    range: range ?? [0, 2 ** size - 1],
    size,
    signExtends: kind.signExtends,
    print: kind.print,
    symbolic: kind.symbolic,
    values: kind.values,
    refusals,
  };
}

export function resolveOperand(
  outer: Scope,
  layout: Layout,
  name: string,
  operand: OperandDefinition,
): ResolvedOperand {
  const scope = outer.binding({ type: outer.text(operand.type ?? 'b32') });
  const need = (fields: readonly string[]): Bits =>
    bitsOf(scope, layout, fields) ??
    scope.fail(`${layout.name} lacks the field ${fields.join(', ')} in ${scope.context.generation.name}`);
  const bits = need(operand.field === undefined ? [name] : scope.all(operand.field));
  const parts: Partial<Record<FlagPart, number>> = {};
  for (const part of FLAG_PARTS) {
    const bit = bitsOf(scope, layout, scope.all(operand[part]))?.[0];
    if (bit !== undefined) parts[part] = bit;
  }
  const kind = resolveKind(scope, operand, parts, bits.length);
  if (!kind.traits.includes('half')) delete parts.high;
  if (!kind.traits.includes('a')) delete parts.acc;
  return {
    name,
    kind,
    bits,
    shift: operand.shift,
    parts,
    enabled: operand.enabled && need(operand.enabled),
    optional: scope.holds(String(operand.optional ?? false)) || undefined,
    repeats: operand.repeats,
    oppositeTo: operand.oppositeTo,
  };
}
