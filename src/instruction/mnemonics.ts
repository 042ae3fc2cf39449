/* What the parser knows of a mnemonic: the forms to try, and how their operands and modifiers are written. */

import type { Encoder, Form, OperandKind, Signature } from '../core/form';
import { availableForms } from '../core/isa';
import { PAIR_SEPARATOR, prefixOf, splitSuffix } from '../core/names';
import { NameTable } from '../syntax/name-table';
import { formsOf, type InstructionSet, resolveAlias } from '../target/load';
import { type ModifierIndex, ModifierIndexes, type ModifierWord, type SpellingUse } from './modifier-index';
import { impliedRegister } from './operand-decoder';

/** One form, with all its operands or without those that assembly may leave out. */
export class Attempt {
  /** Made when first needed. */
  encode: Encoder | undefined = undefined;
  next: Attempt | undefined = undefined;

  constructor(
    /** How many operands are written. */
    readonly count: number,
    readonly modifiers: ModifierIndex,
    /** By operand: the value of one that is left out. Nothing, where all are written. */
    readonly implied: readonly unknown[] | undefined,
    readonly form: Form,
  ) {}
}

/** How a signature is written. Many mnemonics share one. */
interface Outline {
  readonly modifiers: ModifierIndex;
  readonly implied: readonly unknown[] | undefined;
  readonly fewest: number;
  readonly specials: readonly (OperandKind | undefined)[];
  readonly leadingFormat: ModifierWord | undefined;
  readonly firstHalf: number;
}

export class Mnemonic {
  /** The first of a chain: a line walks it, and one object less to fetch is time saved. */
  first: Attempt | undefined = undefined;
  /** Before this many operands, a name is a symbol and not a modifier. */
  fewest: number = 0;
  /** One bit for each position that may hold something else than a register or a constant. */
  unusual: number = 0;
  /** By position: the operands that have a syntax of their own. */
  readonly specials: (OperandKind | undefined)[] = [];
  /** For one whose `format` has an old spelling, before the last operand. */
  leadingFormat: ModifierWord | undefined = undefined;
  /** For the first half of a dual-issue pair: the pairs, by their second half. */
  pairs: NameTable<Mnemonic> | undefined = undefined;
  /** For a pair: one bit for each count of operands that its first half can have. */
  firstHalfCounts: number = 0;

  constructor(
    /** With any alias resolved, and without a suffix. */
    readonly name: string,
    readonly suffix: string,
    readonly forms: readonly Form[],
  ) {}

  /** How a modifier is written, preferably in a form with that many operands. */
  use(word: ModifierWord, count: number): SpellingUse | undefined {
    let other: SpellingUse | undefined;
    for (let attempt = this.first; attempt !== undefined; attempt = attempt.next) {
      const use = attempt.modifiers.uses[word.number];
      if (use !== undefined && attempt.count === count) return use;
      other ??= use;
    }
    return other;
  }

  /** The form that has this many operands once some are left out. */
  shortened(count: number): Attempt | undefined {
    let attempt = this.first;
    while (attempt !== undefined && (attempt.count !== count || attempt.implied === undefined)) attempt = attempt.next;
    return attempt;
  }

  /** Puts a form before those that it has. */
  prepend(form: Form, { modifiers, implied, fewest, specials, leadingFormat, firstHalf }: Outline): void {
    if (implied !== undefined) this.link(new Attempt(fewest, modifiers, implied, form));
    this.link(new Attempt(form[0].operands.length, modifiers, undefined, form));
    for (let position = 0; position < specials.length; position++) {
      if (specials[position] === undefined) continue;
      this.specials[position] = specials[position];
      this.unusual |= 1 << position;
    }
    this.leadingFormat = leadingFormat;
    if (leadingFormat !== undefined) this.unusual |= 1 << (fewest - 1);
    if (firstHalf >= 0) this.firstHalfCounts |= 1 << firstHalf;
  }

  private link(attempt: Attempt): void {
    this.fewest = this.first === undefined ? attempt.count : Math.min(this.fewest, attempt.count);
    attempt.next = this.first;
    this.first = attempt;
  }
}

/** As in llvm-mc, `_e32` may follow a mnemonic that has only one encoding. */
export const withSuffix = (forms: readonly Form[], suffix: string): Form[] =>
  forms.filter(([signature]): boolean => suffix === '' || (signature.encoding.suffix || '_e32') === suffix);

/** Fills as mnemonics are met, so that a short file pays only for those that it has. */
export class Mnemonics {
  readonly known: NameTable<Mnemonic> = new NameTable();
  readonly modifiers: ModifierIndexes = new ModifierIndexes();
  private readonly outlines = new Map<Signature, Outline>();

  constructor(private readonly set: InstructionSet) {}

  /** @param written In any case, perhaps an alias, perhaps with a suffix. */
  find(written: string): Mnemonic | undefined {
    const [stem, suffix] = splitSuffix(written.toLowerCase());
    const name = resolveAlias(this.set.generation, stem);
    let mnemonic = this.make(name, suffix);
    if (mnemonic === undefined && (suffix === '' || suffix === '_e32') && this.isFirstHalf(name)) {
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

  private isFirstHalf(name: string): boolean {
    const { isa, generation } = this.set;
    const tables = generation.families
      .filter(({ prefixes }): boolean => prefixes.includes(prefixOf(name)))
      .map(({ table }) => table());
    const start = name + PAIR_SEPARATOR;
    return tables.some((table): boolean =>
      Object.keys(table).some((each): boolean => each.startsWith(start) && availableForms(isa, table[each]).length > 0),
    );
  }

  private make(name: string, suffix: string): Mnemonic | undefined {
    const forms = withSuffix(availableForms(this.set.isa, formsOf(this.set.generation, name)), suffix);
    if (forms.length === 0) return undefined;
    const mnemonic = new Mnemonic(name, suffix, forms);
    for (let index = forms.length - 1; index >= 0; index--) {
      const [signature] = forms[index];
      mnemonic.prepend(forms[index], this.outlines.get(signature) ?? this.outline(signature));
    }
    return mnemonic;
  }

  private outline(signature: Signature): Outline {
    const { operands, modifiers } = signature;
    const fewest = operands.filter(({ optional }): boolean => !optional).length;
    const implied = operands.map(({ kind, optional }): unknown =>
      !optional ? undefined : kind.syntax === 'register' ? impliedRegister(this.set, kind) : 0,
    );
    const format = modifiers.list
      .map(({ spellings }) => spellings[0])
      .find(({ symbolic }): boolean => symbolic === 'bufferFormat');
    const outline: Outline = {
      modifiers: this.modifiers.of(modifiers),
      implied: fewest < operands.length ? implied : undefined,
      fewest,
      specials: operands.map(({ kind }) =>
        ['register', 'immediate', 'branch'].includes(kind.syntax) ? undefined : kind,
      ),
      leadingFormat: format && this.modifiers.wordFor(format),
      firstHalf: operands.findIndex(({ separator }): boolean => separator !== undefined),
    };
    this.outlines.set(signature, outline);
    return outline;
  }
}

const bySet = new WeakMap<InstructionSet, Mnemonics>();

export function mnemonicsOf(set: InstructionSet): Mnemonics {
  if (!bySet.has(set)) bySet.set(set, new Mnemonics(set));
  return bySet.get(set)!;
}
