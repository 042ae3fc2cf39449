/* Gives each distinct thing one name, so that it is generated once, and names it for what tells it from its namesakes. */

import { createHash } from 'node:crypto';
import { groupBy } from '../../src/core/group';

/** A respect in which a thing may differ from others, and the word for it. */
export type Facet = readonly [respect: string, word: string];

export interface Wording {
  readonly stem: string;
  /** The most telling come first. */
  readonly facets?: readonly Facet[];
  readonly ending?: string;
}

export interface Entry<T> {
  readonly name: string;
  /** The first of the things that have the name. */
  readonly value: T;
  readonly all: readonly T[];
}

interface Candidate {
  readonly key: string;
  readonly facets: ReadonlyMap<string, string>;
  readonly stem: string;
  readonly ending: string;
  /** What tells it from its namesakes. */
  words: string[];
}

/** A longer name keeps only the words that it cannot do without. */
const COMFORTABLE_LENGTH = 32;

/** Any text as part of a name: `gfx10-3-insts` is `Gfx10And3Insts`, since `_3` would look like a counter. */
export function pascalCase(text: string): string {
  return text
    .split(/[^a-z\d]+/i)
    .reduce(
      (name, part): string =>
        name + (/\d$/.test(name) && /^\d/.test(part) ? 'And' : '') + part.charAt(0).toUpperCase() + part.slice(1),
      '',
    );
}

export const wordsIn = (name: string): string[] => name.split(/(?=[A-Z])/);

export const upperSnakeCase = (name: string): string => wordsIn(name).join('_').replace(/\W/g, '_').toUpperCase();

/** `-4096` to `4095` is `I13`, `0` to `255` is `U8`, and `1` to `15` is `From1To15`. */
export function rangeWord([min, max]: readonly [number, number]): string {
  const bits = Math.log2(max + 1);
  if (Number.isInteger(bits) && (min === 0 || min === -max - 1)) return min === 0 ? `U${bits}` : `I${bits + 1}`;
  return min === 0 ? `UpTo${max}` : `${min < 0 ? `Minus${-min}` : `From${min}`}To${max}`;
}

/** `SmemOffset` with `OffsetU8` is `SmemOffsetU8`. */
function extended(name: string, word: string): string {
  const [first] = wordsIn(word);
  return name.endsWith(first) && first !== word ? name + word.slice(first.length) : name + word;
}

const nameOf = ({ stem, words, ending }: Candidate): string => words.reduce(extended, stem) + ending;

/** Adds the words of the first facet in which namesakes differ, and goes on with those that are still alike. */
function tellApart(namesakes: readonly Candidate[], facets: readonly string[]): void {
  for (const facet of namesakes.length > 1 ? facets : []) {
    const groups = groupBy(namesakes, (each): string => each.facets.get(facet) ?? '');
    if (groups.size === 1) continue;
    for (const [word, group] of groups) {
      for (const each of word === '' ? [] : group) each.words.push(word);
      tellApart(group, facets);
    }
    return;
  }
}

/** Words can run together into one name by chance. The last facet is then added, and failing that a digest. */
function settleClashes(candidates: readonly Candidate[]): void {
  const lastFacet = ({ facets }: Candidate): string => [...facets.values()].at(-1) ?? '';
  const digest = ({ key }: Candidate): string => `Hashed${createHash('sha256').update(key).digest('hex').slice(0, 8)}`;
  for (const wordOf of [lastFacet, digest]) {
    for (const [, ...clashing] of groupBy(candidates, nameOf).values())
      for (const each of clashing) each.words.push(wordOf(each));
  }
}

/** Drops words from long names, the longest first, wherever no other name is the result. */
function shorten(candidates: readonly Candidate[]): void {
  const taken = new Set(candidates.map(nameOf));
  for (const candidate of candidates) {
    for (const word of candidate.words.toSorted((a, b): number => b.length - a.length)) {
      const shorter = { ...candidate, words: candidate.words.filter((each): boolean => each !== word) };
      if (nameOf(candidate).length <= COMFORTABLE_LENGTH || taken.has(nameOf(shorter))) continue;
      candidate.words = shorter.words;
      taken.add(nameOf(candidate));
    }
  }
}

export class Named<T extends object> {
  readonly entries: readonly Entry<T>[];
  private readonly names: ReadonlyMap<string, string>;
  private readonly keys = new Map<T, string>();

  /** @param keyOf Equal for things that are generated alike. */
  constructor(
    items: Iterable<T>,
    private readonly keyOf: (item: T) => string,
    wordingOf: (first: T, all: readonly T[]) => Wording,
  ) {
    const groups = groupBy(items, (item): string => this.key(item));
    const candidates = [...groups].map(([key, all]): Candidate => {
      const { stem, facets = [], ending = '' } = wordingOf(all[0], all);
      return { key, facets: new Map(facets), stem, ending, words: [] };
    });
    for (const namesakes of groupBy(candidates, nameOf).values()) {
      const ranked = namesakes.flatMap(({ facets }) => [...facets.keys()].map((facet, rank) => ({ facet, rank })));
      // A facet ranks where it comes latest, so that one which is last for all stays last.
      ranked.sort((a, b): number => b.rank - a.rank);
      tellApart(namesakes, [...new Set(ranked.map(({ facet }): string => facet))].reverse());
    }
    settleClashes(candidates);
    shorten(candidates);
    this.names = new Map(candidates.map((each) => [each.key, nameOf(each)]));
    this.entries = [...groups].map(([key, all]) => ({ name: this.names.get(key)!, value: all[0], all }));
  }

  of(item: T): string {
    return this.names.get(this.key(item))!;
  }

  private key(item: T): string {
    if (!this.keys.has(item)) this.keys.set(item, this.keyOf(item));
    return this.keys.get(item)!;
  }
}
