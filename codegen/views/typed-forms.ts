/* The functions of a generation's typed API, each with the forms that it picks from. */

import { groupBy } from '../../src/core/group';
import { functionName } from '../../src/core/names';
import type { ResolvedSignature } from '../resolve/classes';
import { type Configuration, satisfies } from '../resolve/generations';
import type { ResolvedForm, ResolvedInstruction } from '../resolve/instructions';
import type { Context } from '../resolve/scope';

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
    const suffixed = [...groupBy(forms, ({ signature }): string => signature.suffix)].filter(([each]) => each !== '');
    const names = [mnemonic, ...(aliasesOf.get(mnemonic) ?? [])];
    const functionOf = (suffix: string, group: ResolvedForm[], alike: readonly string[] = []): TypedFunction => ({
      name: functionName(mnemonic + suffix),
      mnemonic: mnemonic + suffix,
      suffix,
      aliases: [suffix, ...alike].flatMap((each) => names.map((name): string => name + each)).slice(1),
      family,
      forms: group,
    });
    // A suffix that all forms have pins nothing.
    if (suffixed[0]?.[1].length === forms.length) return [functionOf('', forms, [suffixed[0][0]])];
    return [functionOf('', forms), ...suffixed.map(([suffix, group]) => functionOf(suffix, group))];
  });
}

/** The features that all forms of a function need, so that no call has to ask for them. */
export const commonNeeds = (forms: readonly ResolvedForm[]): string[] =>
  forms[0].needs.filter((need): boolean => forms.every(({ needs }): boolean => needs.includes(need)));

export const signaturesOf = (owners: readonly { forms: readonly ResolvedForm[] }[]): ResolvedSignature[] => [
  ...new Set(owners.flatMap(({ forms }) => forms.map(({ signature }) => signature))),
];
