/* The forms that a statement's mnemonic has on a target. */

import type { Signature, Spelling } from '../core/form';
import { availableForms } from '../core/isa';
import { PAIR_SEPARATOR, splitSuffix } from '../core/names';
import { formsOf, type InstructionSet, resolveAlias } from '../target/instruction-set';
import { tableMnemonics } from '../inspect/lists';
import type { Statement } from './syntax/statements';

/** What can follow a mnemonic in a dual-issue pair. */
export const secondHalves = (set: InstructionSet, first: string): string[] =>
  tableMnemonics(set)
    .filter((name): boolean => name.startsWith(first + PAIR_SEPARATOR))
    .map((name): string => name.split(PAIR_SEPARATOR)[1]);

export const secondMnemonicOf = ({ operands }: Statement): string | undefined =>
  operands.find((_, index): boolean => operands[index - 1]?.text === '::')?.text.toLowerCase();

/** Half a dual-issue pair has the forms of the first pair that it starts. */
export function signaturesOf(set: InstructionSet, statement: Statement): Signature[] {
  const [stem, suffix] = splitSuffix(statement.keyword);
  const first = resolveAlias(set.generation, stem);
  const second = secondMnemonicOf(statement);
  const of = (name: string): Signature[] =>
    availableForms(set.isa, formsOf(set.generation, name)).map(([each]) => each);
  const whole = of(second === undefined ? first : first + PAIR_SEPARATOR + resolveAlias(set.generation, second));
  const all = whole.length > 0 ? whole : of(first + PAIR_SEPARATOR + secondHalves(set, first)[0]);
  const asked = all.filter(({ encoding }): boolean => encoding.suffix === suffix);
  return suffix !== '' && asked.length > 0 ? asked : all;
}

export const spellingsOf = ({ modifiers }: Signature): Spelling[] =>
  modifiers.list.flatMap(({ spellings }) => spellings);

/** `glc`, or `offset:`. */
export const modifierLabel = ({ name, syntax }: Spelling): string =>
  syntax === 'flag' || syntax === 'word' ? name : `${name}:`;

/** The descriptions have the typed API's booleans. */
export const modifierValues = ({ syntax, allowed }: Spelling): string =>
  syntax === 'flag' || syntax === 'word' ? 'no value' : syntax === 'switch' ? '0 or 1' : allowed;
