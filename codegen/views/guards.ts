/*
 * Works out what tells a form from those after it. Every test here holds for all calls that its form accepts, so a
 * form is passed over only where it would refuse, and the first form that accepts is the one that encodes.
 */

import { type Trait, TRAITS, WIDEST_SHAPE } from '../../src/core/operand-bits';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedModifier } from '../resolve/modifiers';
import type { ResolvedKind } from '../resolve/operands';
import { listLengths, takesConstants } from './kinds';

export type Test =
  /** The operand at a position is of the sort that the form takes there, whatever a constant's value. */
  | { readonly kind: 'fits'; readonly position: number }
  /** The options have a key of this modifier, or have none of it. */
  | { readonly kind: 'has' | 'lacks'; readonly modifier: string }
  | { readonly kind: 'noKeys' };

export interface Guard {
  readonly tests: readonly Test[];
  /** No later form accepts a call that passes the tests. Else a rule or a constant's value can still send it on. */
  readonly decides: boolean;
}

/** By the name of a modifier, the keys of all its spellings in a generation. */
export type KeysByModifier = ReadonlyMap<string, ReadonlySet<string>>;

/** Every register has exactly one of these traits. */
const FILES: readonly Trait[] = [
  'v',
  'a',
  'half',
  's',
  'vcc',
  'm0',
  'exec',
  'execHi',
  'null',
  'readOnly',
  'ldsDirect',
  'off',
];
const VECTOR_FILES: readonly Trait[] = ['v', 'a', 'half'];

/** Those that a `fits` test can judge. Any other takes objects or nothing, as the modifiers do. */
const isTestable = ({ syntax, print }: ResolvedKind): boolean =>
  syntax === 'register' || syntax === 'list' || (syntax === 'immediate' && print !== 'optional');

const takesNumbers = (kind: ResolvedKind): boolean => kind.syntax === 'immediate' || takesConstants(kind);

function shareRegisters(first: ResolvedKind, second: ResolvedKind): boolean {
  const files = FILES.filter((file): boolean => first.traits.includes(file) && second.traits.includes(file));
  // A named scalar register may stand for several widths.
  if (files.some((file): boolean => !VECTOR_FILES.includes(file))) return true;
  const [these, those] = [first.widths ?? [1, 2], second.widths ?? [1, 2]];
  return files.length > 0 && those.some((width): boolean => width > WIDEST_SHAPE || these.includes(width));
}

/** Whether an operand that fits `kind` is sure to be refused by `other`, which is missing where the operands have ended. */
function excludes(kind: ResolvedKind, other: ResolvedKind | undefined): boolean {
  if (other === undefined) return true;
  if (!isTestable(other) || (takesNumbers(kind) && takesNumbers(other))) return false;
  if (kind.syntax !== 'list' || other.syntax !== 'list') return !shareRegisters(kind, other);
  return listLengths(kind)[1] < listLengths(other)[0] || listLengths(other)[1] < listLengths(kind)[0];
}

/** Whether `other` takes a sort of operand that `kind` does not. */
function isNarrower(kind: ResolvedKind, other: ResolvedKind): boolean {
  const isExtra = (trait: Trait): boolean => TRAITS[trait] < TRAITS.inline && !kind.traits.includes(trait);
  const wider = other.widths?.some((width): boolean => !kind.widths?.includes(width)) ?? kind.widths !== undefined;
  return other.traits.some(isExtra) || wider || (takesNumbers(other) && !takesNumbers(kind));
}

/** A key whose value is `false` counts as left out, so that a flag which must be clear does not count as taken. */
const keysTaken = ({ modifiers }: ResolvedSignature): string[] =>
  modifiers.flatMap(({ spellings }) => spellings.filter(({ must }) => must !== false).map(({ key }): string => key));

const needsKey = ({ default: fallback, spellings }: ResolvedModifier): boolean =>
  fallback === undefined && spellings.every(({ syntax, must }) => must ?? (syntax !== 'flag' && syntax !== 'switch'));

class Comparison {
  constructor(
    private readonly form: ResolvedSignature,
    private readonly later: ResolvedSignature,
    private readonly keys: KeysByModifier,
  ) {}

  /** The tests of which each alone rules the later form out. */
  excluding(): Test[] {
    const { form, later } = this;
    return [
      ...this.operandTests(excludes),
      ...this.keyTests([
        ...form.modifiers
          .filter((each): boolean => needsKey(each) && this.isForeignTo(later, each))
          .map(({ name }): Test => ({ kind: 'has', modifier: name })),
        ...this.lacking(later.modifiers.filter(needsKey)),
      ]),
    ];
  }

  /** The tests that fail for the usual calls which only the later form accepts. */
  narrowing(): Test[] {
    const taken = keysTaken(this.later);
    const modifiers = this.later.modifiers.filter(({ spellings }) => spellings.some(({ key }) => taken.includes(key)));
    return [
      ...this.keyTests(this.lacking(modifiers)),
      ...this.operandTests((kind, other): boolean => other !== undefined && isNarrower(kind, other)),
    ];
  }

  private operandTests(tells: (kind: ResolvedKind, other: ResolvedKind | undefined) => boolean): Test[] {
    return this.form.operands.flatMap(({ kind }, position): Test[] =>
      isTestable(kind) && tells(kind, this.later.operands[position]?.kind) ? [{ kind: 'fits', position }] : [],
    );
  }

  /** Forms with other numbers of operands have their modifiers in other arguments. */
  private keyTests(tests: Test[]): Test[] {
    return this.form.operands.length === this.later.operands.length ? tests : [];
  }

  private isForeignTo(signature: ResolvedSignature, { name }: ResolvedModifier): boolean {
    return !keysTaken(signature).some((key): boolean => this.keys.get(name)!.has(key));
  }

  private lacking(modifiers: readonly ResolvedModifier[]): Test[] {
    return modifiers
      .filter((each): boolean => this.isForeignTo(this.form, each))
      .map(({ name }): Test =>
        keysTaken(this.form).length === 0 ? { kind: 'noKeys' } : { kind: 'lacks', modifier: name },
      );
  }
}

/** @param later The forms that are tried after this one. None has more operands. */
export function guardOf(form: ResolvedSignature, later: readonly ResolvedSignature[], keys: KeysByModifier): Guard {
  const tests = new Map<string, Test>();
  let decides = true;
  for (const comparison of later.map((other) => new Comparison(form, other, keys))) {
    const excluding = comparison.excluding();
    if (excluding.some((test): boolean => tests.has(JSON.stringify(test)))) continue;
    decides &&= excluding.length > 0;
    for (const test of excluding.length > 0 ? [excluding[0]] : comparison.narrowing())
      tests.set(JSON.stringify(test), test);
  }
  return { tests: [...tests.values()], decides };
}
