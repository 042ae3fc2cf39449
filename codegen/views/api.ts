/*
 * The view of a generation's `api.ts`: the types of `emit` and `encode`. A function is declared once, in an interface
 * for just the targets that have it in that form, and each target's interface extends those that it is among.
 */

import { aliasesByMnemonic } from '../../src/core/api';
import { camelCase, functionName } from '../../src/core/names';
import type { ResolvedSignature } from '../resolve/classes';
import { type Configuration, satisfies } from '../resolve/generations';
import type { ResolvedInstruction } from '../resolve/instructions';
import type { ResolvedModifier } from '../resolve/modifiers';
import type { Context } from '../resolve/scope';
import { assemblyForm, modifierType, operandType } from './api-types';
import { allowedValues, type ModifierSets } from './modifiers';
import { capitalized, comment, Interned } from './source-text';

interface Member {
  readonly name: string;
  readonly overloads: readonly { doc: string; parameters: string }[];
  readonly aliases: readonly { name: string; doc: string }[];
}

export interface ApiView {
  readonly options: readonly {
    name: string;
    members: readonly { doc: string; key: string; optional: boolean; type: string }[];
  }[];
  readonly parameters: readonly { name: string; list: string }[];
  readonly groups: readonly { name: string; doc: string; members: readonly Member[] }[];
  readonly targets: readonly { name: string; bases: string }[];
}

export const targetTypeName = ({ processor, waveSize }: Configuration): string =>
  capitalized(camelCase(processor.name.replaceAll('-', '_'))) +
  (waveSize === processor.waveSizes[0] ? '' : `Wave${waveSize}`);

/** The typed API always takes `.l` and `.h`. */
export const typedTargets = ({ generation }: Context): Configuration[] =>
  generation.configurations.filter(({ features }): boolean => features.has('true16') === features.has('real-true16'));

const isRequired = (modifier: ResolvedModifier): boolean =>
  modifier.default === undefined && modifier.spellings.length === 1;

/** Forms are one overload where they have as many operands, and need the same flags (`tfe`, `lds`, `glc`). */
function overloadKey({ operands, modifiers }: ResolvedSignature): string {
  return [
    operands.length,
    ...modifiers.filter(({ spellings: [{ must }] }): boolean => must === true).map(({ name }): string => name),
  ].join();
}

function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

class Declarations {
  readonly options = new Interned<ApiView['options'][number]['members']>();
  readonly parameters = new Interned<string>();

  constructor(
    private readonly context: Context,
    private readonly sets: ModifierSets,
  ) {}

  /** The function without a suffix, then one for each suffix. */
  membersOf(mnemonic: string, aliases: readonly string[], signatures: readonly ResolvedSignature[]): Member[] {
    const suffixed = groupBy(
      signatures.filter(({ suffix }): boolean => suffix !== ''),
      ({ suffix }): string => suffix,
    );
    return [['', signatures] as const, ...suffixed].map(([suffix, group]): Member => ({
      name: functionName(mnemonic + suffix),
      overloads: [...groupBy(group, overloadKey).values()].map((overload) => ({
        doc: comment(assemblyForm(mnemonic + suffix, overload)),
        parameters: this.parametersOf(overload),
      })),
      aliases: aliases.map((alias) => ({
        name: functionName(alias + suffix),
        doc: `\`${alias + suffix}\` is \`${mnemonic + suffix}\`.`,
      })),
    }));
  }

  private optionsOf(signature: ResolvedSignature): string {
    const members = signature.modifiers.flatMap((modifier) =>
      modifier.spellings.map((spelling) => ({
        doc: comment(`\`${spelling.name}\`${spelling.syntax === 'choice' ? '' : `: ${allowedValues(spelling)}`}`),
        key: spelling.key,
        optional: !isRequired(modifier),
        type: modifierType(spelling),
      })),
    );
    return this.options.name(JSON.stringify(members), members, (): string =>
      capitalized(this.sets.nameOf(signature)).replace(/_\d+$/, ''),
    );
  }

  private parametersOf(signatures: readonly ResolvedSignature[]): string {
    const [{ operands, className }] = signatures;
    const list = operands.map(
      ({ name, kind }, position): string =>
        `${name}${kind.print === 'optional' ? '?' : ''}: ${operandType(
          this.context,
          signatures.map((each) => each.operands[position].kind),
        )}`,
    );
    const options = new Set(
      signatures.filter(({ modifiers }): boolean => modifiers.length > 0).map((each): string => this.optionsOf(each)),
    );
    const required = signatures.every(({ modifiers }): boolean =>
      modifiers.some((each): boolean => each.default === undefined),
    );
    if (options.size > 0) list.push(`modifiers${required ? '' : '?'}: ${[...options].join(' | ')}`);
    const text = ['...Sink', ...list].join(', ');
    return this.parameters.name(text, text, (): string => `${capitalized(camelCase(className))}Call`);
  }
}

export function apiView(
  context: Context,
  instructions: readonly ResolvedInstruction[],
  aliases: Record<string, string>,
  sets: ModifierSets,
): ApiView {
  const declarations = new Declarations(context, sets);
  const targets = typedTargets(context);
  const aliasesOf = aliasesByMnemonic(aliases);
  const groups = new Map<string, Member[]>();
  for (const { mnemonic, forms } of instructions) {
    const byForms = groupBy(targets, ({ features }): string =>
      forms.map(({ needs }): number => Number(satisfies(features, needs))).join(''),
    );
    for (const [present, sharing] of byForms) {
      const signatures = forms.filter((_, index): boolean => present[index] === '1').map(({ signature }) => signature);
      if (signatures.length === 0) continue;
      const key = sharing.map(targetTypeName).join(', ');
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)!.push(...declarations.membersOf(mnemonic, aliasesOf.get(mnemonic) ?? [], signatures));
    }
  }
  const named = [...groups].map(([key, members], index) => ({
    name: `Shared${index + 1}`,
    sharing: key.split(', '),
    doc: key,
    members,
  }));
  return {
    groups: named,
    targets: targets.map((target) => ({
      name: targetTypeName(target),
      bases: named
        .filter(({ sharing }): boolean => sharing.includes(targetTypeName(target)))
        .map(({ name }): string => `${name}<Sink, Result, ${target.waveSize / 32}>`)
        .join(', '),
    })),
    options: declarations.options.entries.map(({ name, value }) => ({ name, members: value })),
    parameters: declarations.parameters.entries.map(({ name, value }) => ({ name, list: value })),
  };
}
