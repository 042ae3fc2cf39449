/* The modifiers of assembly by number, so that a line needs no options object and no lookup by name. */

import type { Modifier, ModifierSet, Spelling } from '../core/form';
import type { Isa } from '../core/isa';
import { NameTable } from '../syntax/name-table';

/** A modifier's name in assembly. `noglc` has the number of `glc`. */
export interface ModifierWord {
  readonly number: number;
  readonly key: string;
  readonly negated: boolean;
}

const MOST_WORDS = 128;

const labelTables = new WeakMap<object, NameTable<string>>();

function labelsOf({ values, prefix = '' }: Spelling): NameTable<string> | undefined {
  if (values === undefined || typeof [...values.keys()][0] !== 'string') return undefined;
  if (!labelTables.has(values)) {
    const table = new NameTable<string>();
    for (const label of values.keys())
      for (const name of [String(label), prefix + String(label)]) table.set(name, String(label));
    labelTables.set(values, table);
  }
  return labelTables.get(values);
}

/** A spelling as one set has it. All have one shape, which the generated descriptions do not. */
export class SpellingUse {
  readonly syntax: Spelling['syntax'];
  readonly check: Spelling['check'];
  /** Of a choice whose labels are names. */
  readonly labels: NameTable<string> | undefined;
  readonly variable: string;
  readonly fallback: number;

  constructor(
    readonly spelling: Spelling,
    modifier: Modifier,
    /** One bit, for its modifier's position in the set. */
    readonly bit: number,
    readonly rank: number,
  ) {
    this.syntax = spelling.syntax;
    this.check = spelling.check;
    this.labels = labelsOf(spelling);
    this.variable = modifier.name;
    this.fallback = modifier.default ?? 0;
  }
}

/** What a line has said of its modifiers. */
export interface WrittenModifiers {
  readonly modifierCount: number;
  readonly words: readonly ModifierWord[];
  readonly values: readonly unknown[];
}

export class ModifierIndex {
  /** By the number of a word. */
  readonly uses: (SpellingUse | undefined)[] = new Array<undefined>(MOST_WORDS).fill(undefined);
  /** The defaults, except between `apply` and `restore`. */
  readonly values: Record<string, number>;
  required: number = 0;
  private applied: number = 0;

  constructor({ list }: ModifierSet) {
    this.values = Object.fromEntries(list.map(({ name, default: fallback = 0 }): [string, number] => [name, fallback]));
  }

  /** Whether the set has these modifiers, in this order, with these values, and needs no other. */
  apply(isa: Isa, { modifierCount, words, values }: WrittenModifiers): boolean {
    let seen = 0;
    for (let index = 0, rank = 0; index < modifierCount; index++) {
      const use = this.uses[words[index].number];
      if (use === undefined || use.rank < rank || seen & use.bit) return false;
      seen |= use.bit;
      rank = use.rank;
    }
    if (this.required & ~seen) return false;
    for (let index = 0; index < modifierCount; index++) {
      const use = this.uses[words[index].number]!;
      const number = use.check(isa, values[index]);
      if (number < 0) return false;
      this.values[use.variable] = number;
      this.applied = index + 1;
    }
    return true;
  }

  restore({ words }: WrittenModifiers): void {
    while (this.applied > 0) {
      const use = this.uses[words[--this.applied].number]!;
      this.values[use.variable] = use.fallback;
    }
  }
}

/** Fills as sets are met. */
export class ModifierIndexes {
  readonly words: NameTable<ModifierWord> = new NameTable();
  private readonly byName = new Map<string, ModifierWord>();
  private readonly bySet = new Map<ModifierSet, ModifierIndex>();

  of(set: ModifierSet): ModifierIndex {
    return this.bySet.get(set) ?? this.make(set);
  }

  wordFor({ name, key, syntax }: Spelling): ModifierWord {
    if (!this.byName.has(name)) {
      const word: ModifierWord = { number: this.byName.size, key, negated: false };
      this.byName.set(name, word);
      this.words.set(name, word);
      if (syntax === 'flag') this.words.set(`no${name}`, { number: word.number, key, negated: true });
    }
    return this.byName.get(name)!;
  }

  private make(set: ModifierSet): ModifierIndex {
    const index = new ModifierIndex(set);
    set.list.forEach((modifier, position): void => {
      if (modifier.default === undefined) index.required |= 1 << position;
      for (const spelling of modifier.spellings) {
        index.uses[this.wordFor(spelling).number] = new SpellingUse(
          spelling,
          modifier,
          1 << position,
          set.ranks[position],
        );
      }
    });
    this.bySet.set(set, index);
    return index;
  }
}
