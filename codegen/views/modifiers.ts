/* The views of `spellings.ts` and `modifiers.ts`: a check for each sort of value, and a reader for each set of modifiers. */

import type { ResolvedSignature } from '../resolve/classes';
import { namesIn } from '../resolve/expression';
import type { ResolvedModifier, ResolvedSpelling } from '../resolve/modifiers';
import { groupBy, Named, pascalCase, rangeWord, type Wording } from './naming';
import { capitalized, either, hex, literal, signedWord } from './source-text';
import { depositedWords, Words } from './words';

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

function checkText({ spelling, modifier }: SpellingUse, choices: string): string {
  const { syntax, range: [min, max] = [0, 0], base = 0, must } = spelling;
  if (must !== undefined) return `value === ${must} ? ${Number(must)} : REFUSED`;
  if (syntax === 'word') return `value === true ? ${hex(base)} : REFUSED`;
  if (syntax === 'choice') return `choice(value, ${choices})`;
  if (syntax === 'list' && spelling.size === 1) return `bitList(value, ${spelling.length})`;
  if (syntax === 'list') return `list(value, ${spelling.length}, ${spelling.size})`;
  if (syntax === 'symbolic') return `symbolic.encode${capitalized(spelling.symbolic!)}(isa.symbols, value)`;
  const mask = hex(2 ** modifier.bits.length - 1);
  const check = syntax === 'integer' ? `integer(value, ${min}, ${max}, ${mask})` : 'flag(value)';
  return base === 0 ? check : `plus(${check}, ${hex(base)})`;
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

/** Without the messages and the order in assembly, which do not matter to a reader. */
const behaviourOf = (modifiers: readonly ResolvedModifier[]): unknown[] =>
  modifiers.map((modifier) => [
    modifier.name,
    modifier.bits,
    modifier.default,
    modifier.spellings.map((spelling) => [spelling.key, checkText({ spelling, modifier }, literal(spelling.values))]),
  ]);

export class Modifiers {
  private readonly checks: Named<SpellingUse>;
  private readonly readers: Named<ResolvedSignature>;
  /** By reader: the modifiers whose values some rule looks at. */
  private readonly ruled = new Map<string, Set<string>>();

  /** @param typed The signatures that typed functions use. */
  constructor(all: readonly ResolvedSignature[], typed: readonly ResolvedSignature[]) {
    this.checks = new Named(
      all.flatMap(({ modifiers }) =>
        modifiers.flatMap((modifier) => modifier.spellings.map((spelling) => ({ spelling, modifier }))),
      ),
      (use): string => checkText(use, literal(use.spelling.values)),
      checkWording,
    );
    const users = typed.filter(({ modifiers }): boolean => modifiers.length > 0);
    this.readers = new Named(
      users,
      ({ modifiers }): string => JSON.stringify(behaviourOf(modifiers)),
      modifiersWording,
    );
    for (const signature of users) {
      const name = this.readers.of(signature);
      const named = signature.rules.flatMap(({ condition }): string[] => namesIn(condition, 'modifier'));
      this.ruled.set(name, new Set([...(this.ruled.get(name) ?? []), ...named]));
    }
  }

  checkOf(modifier: ResolvedModifier, spelling: ResolvedSpelling): string {
    return this.checks.of({ spelling, modifier });
  }

  /** What an encoder does with its modifiers, and the names that it uses. Most calls have none, and need no reader. */
  readingOf(signature: ResolvedSignature): { text: string; uses: string[] } {
    const [reader, defaults] = ['read', 'default'].map((prefix): string => prefix + this.readers.of(signature));
    const call = `${reader}(isa, options)`;
    if (signature.modifiers.some((modifier): boolean => modifier.default === undefined))
      return { text: call, uses: [reader] };
    return { text: `options === undefined ? ${defaults} : ${call}`, uses: [defaults, reader] };
  }

  spellingsView(): object {
    return {
      checks: this.checks.entries.map(({ name, value: use }) => {
        const table = `tableOf${name.slice('check'.length)}`;
        return { name, table, choices: literal(use.spelling.values), check: checkText(use, table) };
      }),
    };
  }

  readersView(): object {
    const readers = this.readers.entries.map(({ name, value }) => this.reader(name, value));
    return { readers, checks: [...new Set(readers.flatMap(({ checks }): string[] => checks))].join(', ') };
  }

  private reader(
    name: string,
    { modifiers, layout }: ResolvedSignature,
  ): { checks: string[] } & Record<string, unknown> {
    const several = (modifier: ResolvedModifier): boolean => modifier.spellings.length > 1;
    const words = new Words(layout.size / 4);
    for (const each of modifiers) words.add(each.name, 0, each.bits, each.decode === undefined);
    const defaults = depositedWords(
      layout.size / 4,
      modifiers.map((each) => [each.bits, each.default ?? 0]),
    );
    const results = [
      ...wordsWithModifiers(modifiers).map((at) => ({
        name: `word${at}`,
        value: words.text(at),
        initial: signedWord(defaults[at]),
      })),
      ...modifiers
        .filter((each): boolean => this.ruled.get(name)!.has(each.name))
        .map((each) => ({ name: each.name, value: each.name, initial: String(each.default ?? 0) })),
    ];
    return {
      name,
      results,
      hasDefault: modifiers.every((modifier): boolean => modifier.default !== undefined),
      checks: modifiers.flatMap((modifier) => modifier.spellings.map((each) => this.checkOf(modifier, each))),
      // A modifier with several spellings stays unset until the loop ends, so that a second spelling is noticed.
      variables: modifiers.map((each) => ({
        name: each.name,
        initial: several(each) || each.default === undefined ? 'UNSET' : String(each.default),
      })),
      cases: modifiers.flatMap((modifier) =>
        modifier.spellings.map((spelling) => {
          const check = `${this.checkOf(modifier, spelling)}(isa, value)`;
          return {
            key: spelling.key,
            variable: modifier.name,
            check: several(modifier) ? `once(${modifier.name}, ${check})` : check,
          };
        }),
      ),
      fallbacks: modifiers
        .filter((each): boolean => several(each) && each.default !== undefined)
        .map((each) => ({ name: each.name, value: each.default! })),
      anyNegative: `(${modifiers.map((each): string => each.name).join(' | ')}) < 0`,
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

export const modifierFacets = (modifiers: readonly ResolvedModifier[]): [string, string][] =>
  Object.entries(RESPECTS).flatMap(([respect, wordOf]) =>
    modifiers.map((each): [string, string] => [
      `${respect} ${each.name}`,
      wordOf(each, each.spellings[0], pascalCase(each.name)),
    ]),
  );

/** The format, then what tells the set from the format's others. */
export const modifiersWording = ({ layout, modifiers, className }: ResolvedSignature): Wording => ({
  stem: pascalCase(layout.name.toLowerCase()),
  facets: [...modifierFacets(modifiers), ['class', `Of${className}`]],
  ending: 'Modifiers',
});
