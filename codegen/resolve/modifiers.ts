/* Resolves the modifiers of a class. One whose field a generation lacks does not exist there. */

import type { Spelling } from '../../src/core/form';
import { camelCase } from '../../src/core/names';
import type { ModifierDefinition, SpellingDefinition } from '../definitions';
import type { Tree } from './expression';
import { type Bits, bitsOf, type Layout } from './formats';
import type { Scope } from './scope';

export interface ResolvedSpelling extends Omit<Spelling, 'check' | 'allowed' | 'values' | 'symbolic'> {
  readonly values?: readonly (readonly [string | number, number])[];
  readonly symbolic?: string;
  /** The only value that a flag may have in this form. */
  readonly must?: boolean;
  /** Other names that assembly takes. */
  readonly aliases?: readonly string[];
}

export interface ResolvedModifier {
  /** The name in `defs/`. */
  readonly id: string;
  /** What rules call its value. */
  readonly name: string;
  readonly spellings: readonly ResolvedSpelling[];
  readonly bits: Bits;
  readonly default?: number;
  readonly unprinted?: number;
  readonly rank: number;
  readonly message?: string;
  readonly decode?: Tree;
}

/** `decode` may name the other modifiers of its form, so it stays text until all of them are known. */
export type PendingModifier = Omit<ResolvedModifier, 'decode'> & { readonly decode?: string };

function resolveSpelling(
  scope: Scope,
  name: string,
  definition: SpellingDefinition,
  fieldSize: number,
): ResolvedSpelling {
  const { syntax = 'flag', base, must, prefix, numbered, symbolic, hex, zeroIsOn, aliases, invalid } = definition;
  const common = {
    name,
    key: camelCase(name),
    syntax,
    base,
    must,
    prefix,
    numbered,
    symbolic,
    hex,
    zeroIsOn,
    aliases,
    message: invalid && scope.text(invalid),
  };
  if (syntax === 'integer') {
    const [min, max] = definition.range?.map((bound): number => scope.number(bound)) ?? [0, 2 ** fieldSize - 1];
    if (max + (base ?? 0) >= 2 ** fieldSize)
      scope.fail(`the range ${min} to ${max} does not fit a field of ${fieldSize} bits`);
    return { ...common, range: [min, max] };
  }
  if (syntax === 'list') {
    const size = definition.size ?? 1;
    return { ...common, size, length: scope.number(definition.length ?? fieldSize / size) };
  }
  if (syntax !== 'choice') return common;
  const values = Object.entries(definition.values ?? scope.fail('a choice needs "values"')).flatMap(
    ([guarded, value]): [string | number, number][] => {
      const label = scope.guarded(guarded);
      return label === undefined ? [] : [[/^\d+$/.test(label) ? Number(label) : label, value]];
    },
  );
  return { ...common, values };
}

function resolveModifier(
  scope: Scope,
  layout: Layout,
  id: string,
  definition: ModifierDefinition,
  rank: number,
): PendingModifier | undefined {
  const name = definition.name ?? id;
  const bits = bitsOf(scope, layout, scope.all(definition.field ?? camelCase(name)));
  if (bits === undefined) return undefined;
  const written = Object.entries(definition.spellings ?? { [name]: { ...definition, if: undefined } }).filter(
    ([, each]): boolean => scope.holds(each.if),
  );
  const required = definition.required === true || definition.must === true;
  const fallback = required ? undefined : scope.number(definition.default ?? 0);
  return {
    id,
    name: camelCase(name),
    spellings: written.map(([spelling, each]): ResolvedSpelling => resolveSpelling(scope, spelling, each, bits.length)),
    bits,
    default: fallback,
    unprinted:
      definition.unprinted === null
        ? undefined
        : definition.unprinted === undefined
          ? fallback
          : scope.number(definition.unprinted),
    rank,
    message: definition.missing ?? (definition.must ? definition.invalid : undefined),
    decode: definition.decode,
  };
}

export function resolveModifiers(layout: Layout, uses: readonly [Scope, string][]): PendingModifier[] {
  const resolved: PendingModifier[] = [];
  let group: string | undefined;
  for (const [user, id] of uses) {
    const { value, place } = user.context.definitions.modifiers.get(id) ?? user.fail(`unknown modifier "${id}"`);
    const scope = user.at(place);
    const definition = scope.pick(value);
    const previous = resolved.at(-1)?.rank ?? -1;
    const rank = definition?.group !== undefined && definition.group === group ? previous : previous + 1;
    const modifier = definition && resolveModifier(scope, layout, id, definition, rank);
    if (modifier === undefined) continue;
    if (resolved.some(({ name }): boolean => name === modifier.name))
      user.fail(`the modifier ${modifier.name} is there twice`);
    resolved.push(modifier);
    group = definition!.group;
  }
  return resolved;
}
