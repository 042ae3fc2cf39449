/* For each set of modifiers in one family, the function that reads an object of them. */

import type { ResolvedSignature } from '../resolve/classes';
import { namesIn } from '../resolve/expression';
import type { ResolvedModifier } from '../resolve/modifiers';
import { lineComment } from './layout-text';
import { checkText, modifiersWording, type Modifiers, wordsWithModifiers } from './modifiers';
import { Named } from './naming';
import { literal, signedWord } from './source-text';
import { depositedWords, Words } from './words';

/** Without the messages and the order in assembly, which do not matter to a reader. */
const behaviourOf = ({ layout, modifiers }: ResolvedSignature): string =>
  JSON.stringify([
    layout.name,
    modifiers.map((modifier) => [
      modifier.name,
      modifier.bits,
      modifier.default,
      modifier.spellings.map((spelling) => [spelling.key, checkText({ spelling, modifier }, literal(spelling.values))]),
    ]),
  ]);

const hasDefaults = ({ modifiers }: ResolvedSignature): boolean =>
  modifiers.every((modifier): boolean => modifier.default !== undefined);

const hasSpellings = (modifier: ResolvedModifier): boolean => modifier.spellings.length > 1;

export class Readers {
  private readonly named: Named<ResolvedSignature>;

  constructor(
    signatures: readonly ResolvedSignature[],
    private readonly modifiers: Modifiers,
  ) {
    const users = signatures.filter((each): boolean => each.modifiers.length > 0);
    this.named = new Named(users, behaviourOf, modifiersWording);
  }

  /** What an encoder does with its modifiers. Most calls have none, and need no reader. */
  readingOf(signature: ResolvedSignature): string {
    const name = this.named.of(signature);
    const call = `read${name}(isa, modifiers)`;
    return hasDefaults(signature) ? `modifiers === undefined ? default${name} : ${call}` : call;
  }

  /** The readers of some signatures, and the tables of choices that they use. */
  view(signatures: readonly ResolvedSignature[]): { readers: object[]; tables: object[] } {
    const wanted = new Set(signatures);
    const entries = this.named.entries.filter(({ all }): boolean => all.some((each): boolean => wanted.has(each)));
    const uses = entries.flatMap(({ value }) =>
      value.modifiers.flatMap((modifier) => modifier.spellings.map((spelling) => ({ spelling, modifier }))),
    );
    const tables = uses
      .filter(({ spelling }): boolean => spelling.values !== undefined)
      .map((use) => [this.modifiers.tableOf(use), literal(use.spelling.values)] as const);
    return {
      readers: entries.map(({ name, all }): object => this.reader(name, all)),
      tables: [...new Map(tables)].map(([name, choices]) => ({ name, choices })),
    };
  }

  private reader(name: string, users: readonly ResolvedSignature[]): object {
    const [{ modifiers, layout }] = users;
    const ruled = new Set(users.flatMap(({ rules }) => rules.flatMap((each) => namesIn(each.condition, 'modifier'))));
    const words = new Words(layout);
    for (const each of modifiers) words.add(each.name, 0, each.bits, each.decode === undefined);
    const defaults = depositedWords(
      layout.size / 4,
      modifiers.map((each) => [each.bits, each.default ?? 0]),
    );
    const results = [
      ...wordsWithModifiers(modifiers).map((at) => ({
        name: `word${at}`,
        assignment: words.assignment(at, `given.word${at}`),
        initial: signedWord(defaults[at]),
      })),
      ...modifiers
        .filter((each): boolean => ruled.has(each.name))
        .map((each) => ({ name: each.name, assignment: `given.${each.name} = ${each.name};`, initial: each.default })),
    ];
    const presets = modifiers
      .filter((each): boolean => Boolean(each.default))
      .map((each) => `${each.name} = ${each.default}`);
    return {
      name,
      results,
      hasDefaults: hasDefaults(users[0]),
      presets: presets.length > 0 && lineComment(presets.join(', '), ''),
      // A modifier with several spellings stays unset until the loop ends, so that a second spelling is noticed.
      variables: modifiers.map((each) => ({
        name: each.name,
        initial: hasSpellings(each) || each.default === undefined ? 'UNSET' : String(each.default),
      })),
      cases: modifiers.flatMap((modifier) =>
        modifier.spellings.map((spelling) => {
          const check = checkText({ spelling, modifier }, this.modifiers.tableOf({ spelling, modifier }));
          return {
            key: spelling.key,
            variable: modifier.name,
            check: hasSpellings(modifier) ? `checks.once(${modifier.name}, ${check})` : check,
          };
        }),
      ),
      fallbacks: modifiers
        .filter((each): boolean => hasSpellings(each) && each.default !== undefined)
        .map((each) => ({ name: each.name, value: each.default! })),
      anyNegative: `(${modifiers.map((each): string => each.name).join(' | ')}) < 0`,
    };
  }
}
