/* The functions of a generation's typed API, each with the forms that it picks from. */

import { functionName } from '../../src/core/names';
import { type Configuration, satisfies } from '../resolve/generations';
import type { ResolvedForm, ResolvedInstruction } from '../resolve/instructions';
import type { Context } from '../resolve/scope';
import { groupBy } from './naming';

export interface TypedFunction {
  readonly name: string;
  /** With its suffix. */
  readonly mnemonic: string;
  readonly suffix: string;
  /** The mnemonics of its aliases. */
  readonly aliases: readonly string[];
  readonly family: string;
  /** In the order in which they are tried. */
  readonly forms: readonly ResolvedForm[];
}

/** The typed API always takes `.l` and `.h`. */
export const typedTargets = ({ generation }: Context): Configuration[] =>
  generation.configurations.filter(({ features }): boolean => features.has('true16') === features.has('real-true16'));

/** For each mnemonic, the function without a suffix and then one for each suffix. */
export function typedFunctions(
  context: Context,
  instructions: readonly ResolvedInstruction[],
  aliases: Readonly<Record<string, string>>,
): TypedFunction[] {
  const targets = typedTargets(context);
  const alwaysHalves = targets.every(({ features }): boolean => features.has('real-true16'));
  const aliasesOf = groupBy(Object.keys(aliases), (alias): string => aliases[alias]);
  return instructions.flatMap(({ mnemonic, family, forms: all }): TypedFunction[] => {
    const forms = all
      .filter(({ needs }): boolean => targets.some(({ features }): boolean => satisfies(features, needs)))
      .map((form) => ({ ...form, needs: form.needs.filter((need) => !alwaysHalves || need !== 'real-true16') }));
    if (forms.length === 0) return [];
    const bySuffix = groupBy(forms, ({ signature }): string => signature.suffix);
    return [...new Map([['', forms], ...[...bySuffix].filter(([suffix]) => suffix !== '')])].map(([suffix, group]) => ({
      name: functionName(mnemonic + suffix),
      mnemonic: mnemonic + suffix,
      suffix,
      aliases: (aliasesOf.get(mnemonic) ?? []).map((alias): string => alias + suffix),
      family,
      forms: group,
    }));
  });
}

/** The features that all forms of a function need, so that no call has to ask for them. */
export const commonNeeds = (forms: readonly ResolvedForm[]): string[] =>
  forms[0].needs.filter((need): boolean => forms.every(({ needs }): boolean => needs.includes(need)));
