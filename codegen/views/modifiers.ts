/* The checks of the values of modifiers, the view of `spellings.ts`, and the words that tell sets of modifiers apart. */

import { groupBy } from '../../src/core/group';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedModifier, ResolvedSpelling } from '../resolve/modifiers';
import { type Facet, Named, pascalCase, rangeWord, upperSnakeCase, type Wording } from './naming';
import { titleCase } from './signature-names';
import { capitalized, either, hex, literal } from './source-text';

/** What a spelling takes, for messages and hover text. */
export function allowedValues({ syntax, range, must, values, length, size = 1, symbolic }: ResolvedSpelling): string {
  if (syntax === 'integer') return range!.join(' to ');
  if (syntax === 'choice') return either(values!.map(([label]) => label));
  if (syntax === 'list') return `a list of ${length} numbers, each ${size === 1 ? '0 or 1' : `0 to ${2 ** size - 1}`}`;
  if (syntax === 'symbolic') return `a ${symbolic} value`;
  return String(must ?? (syntax === 'word' || 'true or false'));
}

/** The word that most labels of a choice have, beside the modifier's name: `Atomic` for `TH_ATOMIC_NT` and its like. */
function choiceWord({ name, values = [] }: ResolvedSpelling): string {
  const words = values.flatMap(([label]): string[] => String(label).toLowerCase().split('_'));
  const groups = [...groupBy(words, (word): string => word).values()].filter(([word]): boolean => word !== name);
  return pascalCase(groups.sort((a, b): number => b.length - a.length)[0]?.[0] ?? '');
}

interface SpellingUse {
  readonly spelling: ResolvedSpelling;
  readonly modifier: ResolvedModifier;
}

/** @param choices What the table of a choice is called. */
export function checkText({ spelling, modifier }: SpellingUse, choices: string): string {
  const { syntax, range: [min, max] = [0, 0], base = 0, must } = spelling;
  if (must !== undefined) return `value === ${must} ? ${Number(must)} : REFUSED`;
  if (syntax === 'word') return `value === true ? ${hex(base)} : REFUSED`;
  if (syntax === 'choice') return `checks.choice(value, ${choices})`;
  if (syntax === 'list' && spelling.size === 1) return `checks.bitList(value, ${spelling.length})`;
  if (syntax === 'list') return `checks.list(value, ${spelling.length}, ${spelling.size})`;
  if (syntax === 'symbolic') return `symbolic.encode${capitalized(spelling.symbolic!)}(isa.symbols, value)`;
  const size = modifier.bits.length;
  const integer =
    min < 0 || max >= 2 ** size
      ? `integer(value, ${min}, ${max}, /* bits */ ${size})`
      : `natural(value, ${min}, ${max})`;
  const check = `checks.${syntax === 'integer' ? integer : 'flag(value)'}`;
  return base === 0 ? check : `checks.plus(${check}, /* base */ ${hex(base)})`;
}

function checkWording({ spelling, modifier }: SpellingUse): Wording {
  const { syntax, key, must, base, range, length, size } = spelling;
  if (must !== undefined) return { stem: must ? 'checkSet' : 'checkClear' };
  if (syntax === 'list' && size === 1) return { stem: `checkListOf${length}Bits` };
  if ((syntax === 'flag' || syntax === 'switch') && !base) return { stem: 'checkFlag' };
  const facets = {
    key: pascalCase(key),
    labels: choiceWord(spelling),
    needed: modifier.default === undefined ? 'Required' : '',
    count: spelling.values ? `Of${spelling.values.length}Choices` : '',
    id: `As${pascalCase(modifier.id)}`,
    size: `In${modifier.bits.length}Bits`,
  };
  if (syntax === 'integer' && !base) return { stem: `check${rangeWord(range!)}`, facets: [['size', facets.size]] };
  return { stem: `check${facets.key}`, facets: Object.entries(facets) };
}

export class Modifiers {
  private readonly checks: Named<SpellingUse>;

  constructor(signatures: readonly ResolvedSignature[]) {
    this.checks = new Named(
      signatures.flatMap(({ modifiers }) =>
        modifiers.flatMap((modifier) => modifier.spellings.map((spelling) => ({ spelling, modifier }))),
      ),
      (use): string => checkText(use, literal(use.spelling.values)),
      checkWording,
    );
  }

  checkOf(modifier: ResolvedModifier, spelling: ResolvedSpelling): string {
    return this.checks.of({ spelling, modifier });
  }

  /** The name of a choice's table. */
  tableOf(use: SpellingUse): string {
    return `${upperSnakeCase(this.checks.of(use).replace(/^check|Choices/g, ''))}_VALUES`;
  }

  spellingsView(): object {
    return {
      checks: this.checks.entries.map(({ name, value: use }) => {
        const table = this.tableOf(use);
        return { name, table, choices: literal(use.spelling.values), check: checkText(use, table) };
      }),
    };
  }
}

export const wordsWithModifiers = (modifiers: readonly ResolvedModifier[]): number[] =>
  [...new Set(modifiers.flatMap(({ bits }) => bits.map((bit): number => bit >> 5)))].sort();

/** The respects in which two modifiers of one name can differ, each with its word. The most telling come first. */
const RESPECTS: Readonly<
  Record<string, (modifier: ResolvedModifier, first: ResolvedSpelling, name: string) => string>
> = {
  presence: (_, { must, length }, name) => (must === false ? 'No' : '') + name + (length ? `Of${length}` : ''),
  labels: (_, first) => choiceWord(first),
  need: (modifier, _, name) => (modifier.default === undefined ? `Needing${name}` : ''),
  range: (_, { range }, name) => (range ? name + rangeWord(range) : ''),
  definition: ({ id }) => pascalCase(id),
  keys: ({ spellings }) => `With${pascalCase(spellings.at(-1)!.key)}`,
  count: (_, { values }, name) => (values ? `${name}Of${values.length}Choices` : ''),
  preset: (modifier, _, name) => (modifier.default ? `${name}Preset${modifier.default}` : ''),
  place: ({ bits }, _, name) => `${name}AtBit${bits.at(-1)}`,
};

export const modifierFacets = (modifiers: readonly ResolvedModifier[]): Facet[] =>
  Object.entries(RESPECTS).flatMap(([respect, wordOf]) =>
    modifiers.map((each): Facet => [`${respect} ${each.name}`, wordOf(each, each.spellings[0], pascalCase(each.name))]),
  );

/** The format, then what tells the set from the format's others. */
export const modifiersWording = ({ layout, modifiers, className }: ResolvedSignature): Wording => ({
  stem: titleCase(layout.name),
  facets: [...modifierFacets(modifiers), ['class', `Of${titleCase(className)}`]],
  ending: 'Modifiers',
});
