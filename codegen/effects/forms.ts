/* Applies the rules of `effects.json` to the forms of one generation. */

import { cached } from '../../src/core/cached';
import {
  type Effect,
  type EffectTree,
  type FieldBits,
  HIGH_HALF,
  IMPLICIT_REGISTERS,
  LOW_HALF,
  READS,
  type Use,
  WRITES,
} from '../../src/flow/effect';
import { below, type InstructionDefinition, listOf, type Placed } from '../definitions';
import type { ResolvedSignature } from '../resolve/classes';
import { conditionNames } from '../resolve/expression';
import { type Bits, bitsOf } from '../resolve/formats';
import type { ResolvedInstruction } from '../resolve/instructions';
import { type Context, Scope, whereHolds } from '../resolve/scope';
import { bitsOfField, type SymbolDefinitions } from '../symbols';
import { effectClassesOf } from './classes';
import { type EffectDefinitions, type EffectRule, type FieldValues, PLAIN_KEYS, wordsOf } from './definitions';
import { Numbering } from './numbering';

const MODES = { reads: READS, writes: WRITES, updates: READS | WRITES, ignores: 0 } as const;
const HALVES = { low: LOW_HALF, high: HIGH_HALF } as const;
const IMPLICIT_ROLE = 'implicit';
/** An operand of this name is the word that follows the instruction's fields. */
const LITERAL_OPERAND = 'imm32';
/** What the operands of each half of a pair have after their names. */
const PAIR_SUFFIXES = ['X', 'Y'];

interface Rule extends EffectRule {
  readonly index: number;
  readonly scope: Scope;
  readonly patterns: Readonly<Record<'family' | 'format', RegExp>>;
}

/** A rule, for a whole instruction or for the half whose operands have this suffix. */
type Applied = readonly [rule: Rule, suffix: string];

interface Test {
  readonly bits: FieldBits;
  readonly least: number;
  readonly most: number;
}

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

function wholly(scope: Scope, pattern: string): RegExp {
  try {
    return new RegExp(`^(?:${pattern})$`);
  } catch {
    return scope.fail(`"${pattern}" is no regular expression`);
  }
}

const namesIn = ({ reads, writes, updates, ignores, merges, low, high, has, roles, banks }: EffectRule): string[] => [
  ...[reads, writes, updates, ignores, merges, low, high, has].flatMap(wordsOf),
  ...Object.keys({ ...roles, ...banks }),
];

export class FormEffects {
  /** Those of all generations. */
  readonly kinds: ReadonlySet<string>;
  readonly roles: ReadonlySet<string>;
  private readonly rules: readonly Rule[];
  private readonly selections = new Map<string, readonly Rule[]>();
  private readonly waitLayouts = new Map<string, string>();
  private readonly known = new Map<ResolvedSignature, Map<string, EffectTree>>();

  constructor(
    private readonly context: Context,
    { value, place }: Placed<EffectDefinitions>,
    private readonly symbols: SymbolDefinitions,
  ) {
    const classes = [...context.definitions.classes.values()];
    const names = new Set([
      ...IMPLICIT_REGISTERS,
      ...classes.flatMap((each) => Object.keys(each.value.operands ?? {})),
    ]);
    this.kinds = new Set(Object.keys(value.kinds));
    this.roles = new Set([IMPLICIT_ROLE, ...value.effects.flatMap(({ roles = {} }) => Object.values(roles))]);
    this.rules = value.effects.flatMap((rule, index): Rule[] => {
      const scope = new Scope(context, below(place, 'effects', index), []);
      const unknown = [...wordsOf(rule.is), ...wordsOf(rule.not)].find((kind): boolean => !this.kinds.has(kind));
      if (unknown !== undefined) scope.fail(`unknown kind "${unknown}"`);
      const stray = namesIn(rule).find((name): boolean => !names.has(name));
      if (stray !== undefined) scope.fail(`"${stray}" is neither an operand nor an implicit register`);
      const ways = whereHolds(context, scope.place, rule.if);
      if (ways.some((needs): boolean => needs.length > 0)) scope.fail('its condition must hold for whole generations');
      const patterns = {
        family: wholly(scope, rule.family ?? '.*'),
        format: wholly(scope, rule.format ?? '.*'),
      };
      const unnamed = conditionNames(rule.for ?? '').find(
        (name): boolean => !Object.hasOwn(value.classes, name) && !context.definitions.flags.has(name),
      );
      if (unnamed !== undefined) scope.fail(`"${unnamed}" is neither a class of effects nor a flag`);
      return ways.length === 0 ? [] : [{ ...rule, index, scope, patterns }];
    });
  }

  /** One for each form. */
  of({ mnemonic, family, forms }: ResolvedInstruction): EffectTree[] {
    return forms.map(({ signature, lines }): EffectTree => {
      const candidates = lines
        .flatMap((line, half) =>
          this.rulesFor(family, line).map((rule): Applied => [rule, lines.length > 1 ? PAIR_SUFFIXES[half] : '']),
        )
        .sort(([one], [other]): number => one.index - other.index);
      for (const [{ waitLayout }] of candidates) if (waitLayout) this.waitLayouts.set(mnemonic, waitLayout);
      const applied = candidates.filter(
        ([{ patterns, has }]): boolean =>
          patterns.format.test(signature.layout.name) &&
          (has === undefined || signature.operands.some(({ name }): boolean => name === has)),
      );
      const trees = cached(this.known, signature, () => new Map());
      const key = applied.map(([{ index }, suffix]): string => index + suffix).join();
      return cached(trees, key, () => this.treeOf(signature, applied));
    });
  }

  /** The fields of a layout in `symbols.json` that this generation has. */
  waitFields(scope: Scope, layout: string): SymbolDefinitions['layouts'][string]['fields'] {
    const { fields } = this.symbols.layouts[layout] ?? scope.fail(`unknown layout "${layout}"`);
    return fields.filter((field): boolean => whereHolds(this.context, scope.place, field.if).length > 0);
  }

  /** The layout in `symbols.json` by which a mnemonic that `of` has seen spells its counts, if it has one. */
  waitLayoutOf(mnemonic: string): string | undefined {
    return this.waitLayouts.get(mnemonic);
  }

  private rulesFor(family: string, line: InstructionDefinition): readonly Rule[] {
    const key = [family, line.class, line.with, line.effects].join();
    if (!this.selections.has(key)) {
      const names = new Set([...effectClassesOf(this.context.definitions, line), ...wordsOf(line.with)]);
      const selects = (rule: Rule): boolean =>
        rule.patterns.family.test(family) && rule.scope.decides(rule.for, (name): boolean => names.has(name));
      this.selections.set(key, this.rules.filter(selects));
    }
    return this.selections.get(key)!;
  }

  /** Splits at each test of a field in turn, unless the effect is the same on both sides. */
  private treeOf(signature: ResolvedSignature, applied: readonly Applied[]): EffectTree {
    const tests = new Numbering<Test>('tests');
    /** By rule: the ways in which it holds, each as the numbers of the tests that must pass. */
    const conditions = applied.map(([{ when = {}, scope }]): number[][] =>
      listOf(when).flatMap((values) =>
        testsOf(scope, signature, values).map((way) => way.map((test) => tests.of(test))),
      ),
    );
    // Equal trees are one object, so that they are quick to compare.
    const distinct = new Numbering<EffectTree>('trees');
    const interned = (tree: EffectTree): EffectTree => distinct.items[distinct.of(tree)];
    const leaves = new Map<string, EffectTree>();
    const split = (answers: readonly boolean[]): EffectTree => {
      if (answers.length === tests.items.length) {
        const holds = conditions.map((ways): boolean => ways.some((way) => way.every((test) => answers[test])));
        const holding = (): Applied[] => applied.filter((_, index): boolean => holds[index]);
        return cached(leaves, holds.join(), () => interned(this.effectOf(signature, holding())));
      }
      const [within, outside] = [split([...answers, true]), split([...answers, false])];
      return within === outside ? within : interned({ ...tests.items[answers.length], within, outside });
    };
    return split([]);
  }

  private effectOf(signature: ResolvedSignature, applied: readonly Applied[]): Effect {
    const [kinds, counters] = [new Set<string>(), new Set<string>()];
    const effect: Mutable<Effect> = { kinds: [], uses: usesOf(signature, applied, this.hasBanks()) };
    for (const [rule] of applied) {
      const field = (name: string): FieldBits | undefined => bitsOf(rule.scope, signature.layout, [name]);
      for (const kind of wordsOf(rule.is)) kinds.add(kind);
      for (const kind of wordsOf(rule.not)) kinds.delete(kind);
      for (const counter of wordsOf(rule.raises)) counters.add(counter);
      for (const counter of wordsOf(rule.spares)) counters.delete(counter);
      for (const key of PLAIN_KEYS) Object.assign(effect, { [key]: rule[key] ?? effect[key] });
      if (rule.coherence !== undefined) effect.coherence = wordsOf(rule.coherence).flatMap((name) => field(name) ?? []);
      if (rule.offsets !== undefined)
        effect.offsets = wordsOf(rule.offsets).map((names) => names.split('+').flatMap((name) => field(name) ?? []));
      for (const key of ['waitStates', 'hardwareRegister', 'setsBanks', 'clauseLength'] as const) {
        if (rule[key] !== undefined) effect[key] = field(rule[key]);
      }
      const waits = [
        ...Object.entries(rule.waits ?? {}).map(([counter, name]) => [counter, field(name)] as const),
        ...(rule.waitLayout === undefined ? [] : this.waitFields(rule.scope, rule.waitLayout)).map(
          (each) => [each.key, bitsOfField(each).map((bit): number => signature.operands[0].bits[bit])] as const,
        ),
      ];
      for (const [counter, bits] of waits) if (bits) effect.waits = { ...effect.waits, [counter]: bits };
    }
    if (signature.operands.at(-1)?.kind.syntax === 'branch') effect.hasTarget = true;
    if (counters.size > 0) effect.raises = [...counters].sort();
    return { ...effect, kinds: [...kinds].sort() };
  }

  private hasBanks(): boolean {
    const { roles, instructions } = this.context.definitions;
    return (roles.get('setVgprBanks')?.value ?? []).some((mnemonic): boolean =>
      listOf(instructions.get(mnemonic)?.value).some((line): boolean =>
        this.context.generation.lineage.some((name): boolean => name in line),
      ),
    );
  }
}

/** None where the form lacks one of the fields. */
function testsOf(scope: Scope, { layout, operands }: ResolvedSignature, values: FieldValues): Test[][] {
  const tests: Test[] = [];
  const literal = (): Bits => Array.from({ length: 32 }, (_, bit): number => 8 * layout.size + bit);
  for (const [field, range] of Object.entries(values)) {
    const isLiteral = field.startsWith(`${LITERAL_OPERAND}[`);
    if (isLiteral && !operands.some(({ name }): boolean => name === LITERAL_OPERAND)) return [];
    const bits = bitsOf(scope, isLiteral ? { ...layout, fields: { [LITERAL_OPERAND]: literal() } } : layout, [field]);
    if (bits === undefined) return [];
    const [least, most = least] = listOf(range);
    tests.push({ bits, least, most });
  }
  return [tests];
}

function usesOf({ operands }: ResolvedSignature, applied: readonly Applied[], hasBanks: boolean): Use[] {
  const uses = new Map<string, Mutable<Use>>(operands.map(({ name }) => [name, { mode: READS }]));
  for (const [rule, suffix] of applied) {
    const change = (name: string, values: Partial<Use>): void => {
      const isImplicit = IMPLICIT_REGISTERS.includes(name);
      if (isImplicit && !uses.has(name)) uses.set(name, { mode: 0, register: name, role: IMPLICIT_ROLE });
      Object.assign(uses.get(isImplicit ? name : name + suffix) ?? {}, values);
    };
    for (const [key, mode] of Object.entries(MODES)) {
      for (const name of wordsOf(rule[key as keyof typeof MODES])) change(name, { mode });
    }
    for (const [key, half] of Object.entries(HALVES)) {
      for (const name of wordsOf(rule[key as keyof typeof HALVES])) change(name, { half });
    }
    for (const name of wordsOf(rule.merges)) {
      if (uses.get(name)?.mode === MODES.updates) change(name, { isMerged: true });
    }
    for (const [name, role] of Object.entries(rule.roles ?? {})) change(name, { role });
    if (hasBanks) for (const [name, bank] of Object.entries(rule.banks ?? {})) change(name, { bank });
  }
  const explicit = operands.map(({ name, kind, bits }): Use => {
    const isRegister = kind.syntax === 'list' || (kind.syntax === 'register' && kind.traits.length > 0);
    if (!isRegister) return { mode: 0 };
    return bits.length === 0 && kind.syntax !== 'list' ? { ...uses.get(name)!, isImplied: true } : uses.get(name)!;
  });
  return [...explicit, ...IMPLICIT_REGISTERS.flatMap((name): Use[] => (uses.get(name)?.mode ? [uses.get(name)!] : []))];
}
