/* What the parser knows of a mnemonic: the forms to try, and how their operands and modifiers are written. */

import type { Encoder, Form, ModifierSet, OperandKind, Spelling } from '../core/form';
import { availableForms } from '../core/isa';
import { PAIR_SEPARATOR, splitSuffix } from '../core/names';
import { NameTable } from '../syntax/name-table';
import { formsOf, type InstructionSet, resolveAlias } from '../target/load';
import { impliedRegister } from './operand-decoder';

/** A modifier's name in assembly. `noglc` has the number of `glc`. */
export interface ModifierWord {
  readonly number: number;
  readonly key: string;
  readonly negated: boolean;
}

/** A set of modifiers by the numbers of their words. */
interface ModifierIndex {
  readonly spellings: (Spelling | undefined)[];
  /** -1 for a word that is not in the set. */
  readonly ranks: Int8Array;
}

const MOST_WORDS = 128;

/** One form, with all its operands or without those that assembly may leave out. */
export interface Attempt extends ModifierIndex {
  readonly form: Form;
  /** How many operands are written. */
  readonly count: number;
  /** By operand: the value of one that is left out. Nothing, where all are written. */
  readonly implied: readonly unknown[] | undefined;
  /** Made when first needed. */
  encode: Encoder | undefined;
}

export class Mnemonic {
  readonly attempts: Attempt[] = [];
  /** By position: the operands that have a syntax of their own. */
  readonly specials: (OperandKind | undefined)[] = [];
  /** Before this many operands, a name is a symbol and not a modifier. */
  fewest: number = 0;
  /** Where the old spelling of a buffer format may stand, or -1. */
  leadingFormat: number = -1;
  /** For the first half of a dual-issue pair: the pairs, by their second half. */
  pairs: NameTable<Mnemonic> | undefined = undefined;

  constructor(
    /** With any alias resolved, and without a suffix. */
    readonly name: string,
    readonly suffix: string,
    readonly forms: readonly Form[],
  ) {}

  /** How a modifier is written, preferably in a form with that many operands. */
  spelling(word: ModifierWord, count: number): Spelling | undefined {
    const attempts = this.attempts;
    let other: Spelling | undefined;
    for (let index = 0; index < attempts.length; index++) {
      const spelling = attempts[index].spellings[word.number];
      if (spelling !== undefined && attempts[index].count === count) return spelling;
      other ??= spelling;
    }
    return other;
  }
}

/** As in llvm-mc, `_e32` may follow a mnemonic that has only one encoding. */
export const withSuffix = (forms: readonly Form[], suffix: string): Form[] =>
  forms.filter(([signature]): boolean => suffix === '' || (signature.encoding.suffix || '_e32') === suffix);

/** Fills as mnemonics are met, so that a short file pays only for those that it has. */
export class Mnemonics {
  readonly known: NameTable<Mnemonic> = new NameTable();
  readonly words: NameTable<ModifierWord> = new NameTable();
  private readonly numbers = new Map<string, number>();
  private readonly indexes = new Map<ModifierSet, ModifierIndex>();
  private halves: Set<string> | undefined;

  constructor(private readonly set: InstructionSet) {}

  /** @param written In any case, perhaps an alias, perhaps with a suffix. */
  find(written: string): Mnemonic | undefined {
    const [stem, suffix] = splitSuffix(written.toLowerCase());
    const name = resolveAlias(this.set.generation, stem);
    let mnemonic = this.make(name, suffix);
    if (mnemonic === undefined && (suffix === '' || suffix === '_e32') && this.firstHalves().has(name)) {
      mnemonic = new Mnemonic(name, suffix, []);
      mnemonic.pairs = new NameTable();
    }
    if (mnemonic !== undefined) this.known.set(written, mnemonic);
    return mnemonic;
  }

  findPair(first: Mnemonic, written: string): Mnemonic | undefined {
    const pair = this.make(first.name + PAIR_SEPARATOR + resolveAlias(this.set.generation, written.toLowerCase()), '');
    if (pair !== undefined) first.pairs!.set(written, pair);
    return pair;
  }

  private firstHalves(): Set<string> {
    const { isa, generation } = this.set;
    const pairs = (): string[] =>
      generation.tables.flatMap((table): string[] =>
        Object.keys(table).filter(
          (name): boolean => name.includes(PAIR_SEPARATOR) && availableForms(isa, table[name]).length > 0,
        ),
      );
    return (this.halves ??= new Set(pairs().map((name): string => name.split(PAIR_SEPARATOR)[0])));
  }

  private make(name: string, suffix: string): Mnemonic | undefined {
    const forms = withSuffix(availableForms(this.set.isa, formsOf(this.set.generation, name)), suffix);
    if (forms.length === 0) return undefined;
    const mnemonic = new Mnemonic(name, suffix, forms);
    for (const form of forms) {
      const { operands, modifiers } = form[0];
      const { spellings, ranks } = this.indexOf(modifiers);
      mnemonic.attempts.push({ form, count: operands.length, implied: undefined, spellings, ranks, encode: undefined });
      let omitted = 0;
      for (let position = 0; position < operands.length; position++) {
        const { kind, optional } = operands[position];
        if (optional) omitted++;
        if (kind.syntax !== 'register' && kind.syntax !== 'immediate' && kind.syntax !== 'branch')
          mnemonic.specials[position] = kind;
      }
      if (omitted > 0) {
        const implied = operands.map(({ kind, optional }): unknown =>
          !optional ? undefined : kind.syntax === 'register' ? impliedRegister(this.set, kind) : 0,
        );
        mnemonic.attempts.push({
          form,
          count: operands.length - omitted,
          implied,
          spellings,
          ranks,
          encode: undefined,
        });
      }
      if (modifiers.list.some(({ spellings: [{ symbolic }] }): boolean => symbolic === 'bufferFormat'))
        mnemonic.leadingFormat = operands.length - 1;
    }
    mnemonic.fewest = Math.min(...mnemonic.attempts.map(({ count }): number => count));
    return mnemonic;
  }

  private indexOf(set: ModifierSet): ModifierIndex {
    if (!this.indexes.has(set)) {
      const index: ModifierIndex = {
        spellings: new Array<undefined>(MOST_WORDS).fill(undefined),
        ranks: new Int8Array(MOST_WORDS).fill(-1),
      };
      for (const [position, { spellings }] of set.list.entries()) {
        for (const spelling of spellings) {
          const number = this.numberOf(spelling);
          index.spellings[number] = spelling;
          index.ranks[number] = set.ranks[position];
        }
      }
      this.indexes.set(set, index);
    }
    return this.indexes.get(set)!;
  }

  private numberOf({ name, key, syntax }: Spelling): number {
    if (!this.numbers.has(name)) {
      const number = this.numbers.size;
      this.numbers.set(name, number);
      this.words.set(name, { number, key, negated: false });
      if (syntax === 'flag') this.words.set(`no${name}`, { number, key, negated: true });
    }
    return this.numbers.get(name)!;
  }
}

const bySet = new WeakMap<InstructionSet, Mnemonics>();

export function mnemonicsOf(set: InstructionSet): Mnemonics {
  if (!bySet.has(set)) bySet.set(set, new Mnemonics(set));
  return bySet.get(set)!;
}
