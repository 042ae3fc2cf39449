/* The view of `catalogue.ts`: who has which mnemonic and modifier, for messages about what a processor lacks. */

import { PAIR_SEPARATOR } from '../../src/core/names';
import { DefinitionError, type Definitions, listOf, type Placed } from '../definitions';
import { satisfies } from '../resolve/generations';
import type { ResolvedInstruction } from '../resolve/instructions';
import type { Context } from '../resolve/scope';
import { type FormerNames, formerNamesView } from './former-names';
import { literal } from './source-text';

export interface Resolved {
  readonly context: Context;
  readonly instructions: readonly ResolvedInstruction[];
  readonly aliases: Record<string, string>;
}

class Owners {
  private readonly byName = new Map<string, Set<string>>();

  add(name: string, processors: readonly string[]): void {
    if (!this.byName.has(name)) this.byName.set(name, new Set());
    for (const processor of processors) this.byName.get(name)!.add(processor);
  }

  /** Names that the same processors have share a row. */
  rows(): string[] {
    const rows = new Map<string, string[]>();
    for (const [name, processors] of this.byName) {
      const key = [...processors].sort().join(' ');
      if (!rows.has(key)) rows.set(key, []);
      rows.get(key)!.push(name);
    }
    return [...rows].map(([processors, names]): string => literal([processors, names.join(' ')]));
  }
}

function knownMnemonics({ instructions }: Definitions, { value, place }: Placed<readonly string[]>): readonly string[] {
  const unknown = value.find((name): boolean => !instructions.has(name));
  if (unknown !== undefined) throw new DefinitionError(place, `"${unknown}" is no instruction`);
  return value;
}

/** `alias=mnemonic`, but for an alias that was another instruction before, as the width of its result shows. */
function renamesIn({ aliases }: Definitions, generations: readonly Resolved[]): string[] {
  const widths = new Map<string, number[]>();
  for (const { mnemonic, forms } of generations.flatMap(({ instructions }) => instructions)) {
    const here = forms.flatMap(({ signature }) => signature.operands[0]?.kind.widths ?? [0]);
    widths.set(mnemonic, [...(widths.get(mnemonic) ?? []), ...here]);
  }
  const pairs = [...aliases.values()]
    .flatMap(({ value }) => Object.entries(value))
    .filter(([alias, name]): boolean => widths.get(alias)?.some((width) => widths.get(name)?.includes(width)) ?? true);
  return [...new Set(pairs.map((pair): string => pair.join('=')))];
}

export function catalogueView(
  definitions: Definitions,
  generations: readonly Resolved[],
  formerNames: FormerNames,
): object {
  const mnemonics = new Owners();
  const modifiers = new Owners();
  for (const { context, instructions, aliases } of generations) {
    const owners = new Map<string, string[]>();
    for (const { mnemonic, forms } of instructions) {
      for (const { needs, signature } of forms) {
        const having = context.generation.configurations.filter(({ features }): boolean => satisfies(features, needs));
        const processors = [...new Set(having.map(({ processor }): string => processor.name))];
        for (const half of mnemonic.split(PAIR_SEPARATOR))
          owners.set(half, [...new Set([...(owners.get(half) ?? []), ...processors])]);
        for (const { name, must } of signature.modifiers.flatMap(({ spellings }) => spellings)) {
          if (must !== false) modifiers.add(name, processors);
        }
      }
    }
    for (const name of [...owners.keys(), ...Object.keys(aliases)])
      mnemonics.add(name, owners.get(name) ?? owners.get(aliases[name])!);
  }
  const wordings = (key: 'unsupported' | 'repeated' | 'lacking'): [string, unknown][] =>
    [...definitions.modifiers].flatMap(([id, { value }]) =>
      listOf(value).flatMap((each): [string, unknown][] => (each[key] ? [[each.name ?? id, each[key]]] : [])),
    );
  return {
    mnemonics: mnemonics.rows(),
    modifiers: modifiers.rows(),
    unsupported: literal(
      Object.fromEntries([
        ...wordings('unsupported'),
        ...[...definitions.registers].map(([name, { value }]) => [name, value.missing]),
      ]),
    ),
    repeated: literal(Object.fromEntries(wordings('repeated'))),
    lacking: literal(Object.fromEntries(wordings('lacking'))),
    renames: literal(renamesIn(definitions, generations).join(' ')),
    equivalents: literal([...definitions.equivalents.values()].map((group) => knownMnemonics(definitions, group))),
    formerNames: formerNamesView(formerNames),
    successors: literal(Object.fromEntries([...definitions.successors].map(([name, { value }]) => [name, value]))),
  };
}
