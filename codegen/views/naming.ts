/* Gives each distinct thing one name, so that it is generated once, and names it for what tells it from its namesakes. */

import { createHash } from 'node:crypto';

export interface Wording {
  readonly stem: string;
  /** For each respect in which it may differ from others of its stem, the word for it. The most telling come first. */
  readonly facets?: readonly (readonly [facet: string, word: string])[];
  readonly ending?: string;
}

export interface Entry<T> {
  readonly name: string;
  readonly value: T;
}

interface Candidate {
  readonly key: string;
  readonly facets: ReadonlyMap<string, string>;
  readonly ending: string;
  name: string;
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return groups;
}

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

/** `-4096` to `4095` is `Minus4096To4095`. */
export const rangeWord = ([min, max]: readonly [number, number]): string =>
  min === 0 ? `UpTo${max}` : `${min < 0 ? `Minus${-min}` : `From${min}`}To${max}`;

/** `SmemOffset` with `OffsetUpTo255` is `SmemOffsetUpTo255`. */
function extended(name: string, word: string): string {
  const [first] = word.split(/(?=[A-Z])/);
  return name.endsWith(first) && first !== word ? name + word.slice(first.length) : name + word;
}

/** Adds the words of the first facet in which namesakes differ, and goes on with those that are still alike. */
function tellApart(namesakes: readonly Candidate[], facets: readonly string[]): void {
  for (const facet of namesakes.length > 1 ? facets : []) {
    const groups = groupBy(namesakes, (each): string => each.facets.get(facet) ?? '');
    if (groups.size === 1) continue;
    for (const [word, group] of groups) {
      for (const each of group) each.name = extended(each.name, word);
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
    for (const [, ...clashing] of groupBy(candidates, ({ name, ending }): string => name + ending).values())
      for (const each of clashing) each.name += wordOf(each);
  }
}

export class Named<T extends object> {
  /** The first of each key. */
  readonly entries: readonly Entry<T>[];
  private readonly names: ReadonlyMap<string, string>;
  private readonly keys = new Map<T, string>();

  /** @param keyOf Equal for things that are generated alike. */
  constructor(
    items: Iterable<T>,
    private readonly keyOf: (item: T) => string,
    wordingOf: (item: T) => Wording,
  ) {
    const groups = groupBy(items, (item): string => this.key(item));
    const candidates = [...groups].map(([key, [item]]): Candidate => {
      const { stem, facets = [], ending = '' } = wordingOf(item);
      return { key, facets: new Map(facets), ending, name: stem };
    });
    for (const namesakes of groupBy(candidates, ({ name }): string => name).values()) {
      const ranked = namesakes.flatMap(({ facets }) => [...facets.keys()].map((facet, rank) => ({ facet, rank })));
      // A facet ranks where it comes latest, so that one which is last for all stays last.
      ranked.sort((a, b): number => b.rank - a.rank);
      tellApart(namesakes, [...new Set(ranked.map(({ facet }): string => facet))].reverse());
    }
    settleClashes(candidates);
    this.names = new Map(candidates.map(({ key, name, ending }) => [key, name + ending]));
    this.entries = [...groups].map(([key, [value]]) => ({ name: this.names.get(key)!, value }));
  }

  of(item: T): string {
    return this.names.get(this.key(item))!;
  }

  private key(item: T): string {
    if (!this.keys.has(item)) this.keys.set(item, this.keyOf(item));
    return this.keys.get(item)!;
  }
}
