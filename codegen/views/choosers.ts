/* For each list of forms, the function that looks at a call's arguments and picks one. */

import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedForm } from '../resolve/instructions';
import type { ResolvedKind } from '../resolve/operands';
import { bodyType, type Encoders, opcodesOf } from './encoders';
import { guardOf, type KeysByModifier, type Test } from './guards';
import type { Kinds } from './kinds';
import { groupBy, Named, pascalCase } from './naming';
import { capitalized, hex, literal } from './source-text';
import { commonNeeds, type TypedFunction } from './typed-forms';

const operandCount = ({ signature }: ResolvedForm): number => signature.operands.length;

/** A name for each argument after the buffer. Where forms differ in what stands there, it says both. */
export function parameterNames(forms: readonly ResolvedForm[]): string[] {
  const counts = [...groupBy(forms, operandCount)].sort(([a], [b]): number => b - a);
  const lists = counts.map(([, [{ signature }]]): string[] => [
    ...signature.operands.map(({ name }) => name),
    'options',
  ]);
  return lists[0].map((_, position): string =>
    [...new Set(lists.flatMap((names): string[] => names.slice(position, position + 1)))]
      .map((name, index): string => (index === 0 ? name : capitalized(name)))
      .join('Or'),
  );
}

/** The distinct opcode constants of some forms, each named for the first format that has it. */
function constantsOf(forms: readonly ResolvedForm[]): { values: number[]; names: string[]; uses: string[][] } {
  const names = new Map<string, string>();
  const values: number[] = [];
  const uses = forms.map((form): string[] =>
    opcodesOf(form).map((value, word): string => {
      const key = `${word} ${value}`;
      if (!names.has(key)) {
        let name = `${word === 0 ? 'opcode' : 'laterOpcode'}${pascalCase(form.signature.layout.name.toLowerCase())}`;
        while ([...names.values()].includes(name)) name = `other${capitalized(name)}`;
        names.set(key, name);
        values.push(value);
      }
      return names.get(key)!;
    }),
  );
  return { values, names: [...names.values()], uses };
}

/** The bit of `keysOf` for any key that has none of its own. */
const OTHER_KEY = 1;
const MOST_BITS = 30;

const constantName = (modifier: string): string => modifier.replace(/[A-Z]/g, '_$&').toUpperCase();

const featureName = (need: string): string => `HAS_${need.replace('!', '').replace(/\W/g, '_').toUpperCase()}`;

interface Step {
  /** The statement that finds the keys of the options, before the first test of them. */
  readonly scan: string | undefined;
  readonly condition: string;
  readonly call: string;
  readonly decides: boolean;
  /** The names from `guards.ts` that it uses. */
  readonly guards: readonly string[];
}

interface Chooser {
  readonly name: string;
  readonly example: string;
  readonly formats: string;
  readonly type: string;
  readonly parameters: string;
  readonly steps: readonly Step[];
}

export class Choosers {
  /** Those that some chooser asks about, in the order of their bits. */
  readonly features: string[] = [];
  private readonly named: Named<TypedFunction>;
  private readonly keys: KeysByModifier;
  private readonly choosers: readonly Chooser[];
  /** The modifiers and the kinds that some test asks about. */
  private readonly telling = new Set<string>();
  private readonly tested: ResolvedKind[] = [];

  constructor(
    functions: readonly TypedFunction[],
    private readonly kinds: Kinds,
    private readonly encoders: Encoders,
  ) {
    const signatures = new Set(functions.flatMap(({ forms }) => forms.map(({ signature }) => signature)));
    const modifiers = groupBy(
      [...signatures].flatMap((each) => each.modifiers),
      ({ name }): string => name,
    );
    this.keys = new Map(
      [...modifiers].map(([name, all]) => [
        name,
        new Set(all.flatMap(({ spellings }) => spellings.map(({ key }) => key))),
      ]),
    );
    this.named = new Named(
      functions.filter(({ forms }): boolean => forms.length > 1),
      ({ forms }): string => this.keyOf(forms),
      ({ name }) => ({ stem: `chooseLike${capitalized(name)}` }),
    );
    this.choosers = this.named.entries.map(({ name, value }): Chooser => this.chooserOf(name, value));
  }

  /** What an opcode's function calls, and the constants that it passes. */
  calleeOf(typed: TypedFunction): { callee: string; constants: number[] } {
    const { forms } = typed;
    const callee = forms.length > 1 ? this.named.of(typed) : this.encoders.of(forms[0].signature);
    return { callee, constants: constantsOf(forms).values };
  }

  /** The choosers of some functions, with the guards that they use. */
  view(functions: readonly TypedFunction[]): { choosers: object[]; guards: string[] } {
    const used = new Set(functions.filter(({ forms }) => forms.length > 1).map((each): string => this.named.of(each)));
    const choosers = this.choosers.filter(({ name }): boolean => used.has(name));
    return { choosers, guards: choosers.flatMap(({ steps }) => steps.flatMap(({ guards }) => guards)) };
  }

  /** The view of `guards.ts`. */
  guardsView(): object {
    if (Math.max(this.telling.size + 1, this.features.length) > MOST_BITS)
      throw new Error('too many modifiers or features tell forms apart for one set of bits');
    const telling = [...this.telling];
    const keys = [...new Set(telling.flatMap((modifier): string[] => [...this.keys.get(modifier)!]))];
    const bitsOf = (key: string): string =>
      telling
        .filter((modifier): boolean => this.keys.get(modifier)!.has(key))
        .map(constantName)
        .join(' | ');
    return {
      featureBits: this.features.map((feature, index) => ({ name: featureName(feature), value: hex(1 << index) })),
      otherKey: OTHER_KEY,
      keyBits: telling.map((modifier, index) => ({ name: constantName(modifier), value: hex(2 << index) })),
      keyCases: [...groupBy(keys, bitsOf)].map(([bits, group]) => ({ bits, keys: group.map(literal) })),
      tests: this.kinds.fitsView(this.tested),
    };
  }

  private keyOf(forms: readonly ResolvedForm[]): string {
    const common = commonNeeds(forms);
    const { uses } = constantsOf(forms);
    const needs = forms.map((form): string[] => form.needs.filter((need): boolean => !common.includes(need)));
    return JSON.stringify([forms.map(({ signature }): string => this.encoders.of(signature)), uses, needs]);
  }

  private chooserOf(name: string, { mnemonic, forms }: TypedFunction): Chooser {
    const common = commonNeeds(forms);
    const { names, uses } = constantsOf(forms);
    const parameters = parameterNames(forms);
    // Forms with more operands go first: only an operand can be told from what stands there in the others.
    const ordered = forms.toSorted((a, b): number => operandCount(b) - operandCount(a));
    const scanned = new Set<number>();
    const steps = ordered.map((form, index): Step => {
      const { signature } = form;
      const count = operandCount(form);
      const later = ordered.slice(index + 1).map((each) => each.signature);
      const { tests, decides } = guardOf(signature, later, this.keys);
      const keys = parameters[count] === 'options' ? 'keys' : `keysOf${capitalized(parameters[count])}`;
      const scans = tests.some(({ kind }): boolean => kind !== 'fits') && !scanned.has(count);
      if (scans) scanned.add(count);
      const needs = form.needs.filter((need): boolean => !common.includes(need));
      const conditions = [
        ...parameters.slice(count + 1).map((name): string => `${name} === undefined`),
        ...this.testTexts(tests, signature, parameters, keys, operandCount(ordered.at(-1)!)),
        ...needs.map((need): string => this.needText(need)),
      ];
      const given = [...uses[forms.indexOf(form)], ...parameters.slice(0, count + 1)];
      return {
        scan: scans
          ? `const ${keys} = ${parameters[count]} === undefined ? 0 : keysOf(${parameters[count]});`
          : undefined,
        condition: conditions.join(' && '),
        call: `${this.encoders.of(signature)}(isa, code, ${given.join(', ')})`,
        decides,
        guards: [...tests.flatMap((test): string[] => this.guardsOf(test, signature)), ...needs.map(featureName)],
      };
    });
    const formats = [...new Set(forms.map(({ signature }): string => signature.layout.name))].join(', ');
    return {
      name,
      example: mnemonic,
      formats,
      type: bodyType(names.length),
      parameters: [...names, ...parameters].join(', '),
      steps,
    };
  }

  private needText(need: string): string {
    const feature = need.replace('!', '');
    if (!this.features.includes(feature)) this.features.push(feature);
    return `(isa.formFeatures & ${featureName(need)}) ${need === feature ? '!==' : '==='} 0`;
  }

  private guardsOf(test: Test, { operands }: ResolvedSignature): string[] {
    if (test.kind === 'fits') return [this.kinds.testOf(operands[test.position].kind)];
    return test.kind === 'noKeys' ? ['keysOf'] : ['keysOf', constantName(test.modifier)];
  }

  private testTexts(
    tests: readonly Test[],
    { operands }: ResolvedSignature,
    names: readonly string[],
    keys: string,
    fewest: number,
  ): string[] {
    const bits = (kind: 'has' | 'lacks'): string[] =>
      tests.flatMap((test): string[] => {
        if (test.kind !== kind) return [];
        this.telling.add(test.modifier);
        return [constantName(test.modifier)];
      });
    const lacked = bits('lacks');
    return [
      ...(tests.some(({ kind }): boolean => kind === 'noKeys') ? [`${keys} === 0`] : []),
      ...bits('has').map((bit): string => `${keys} & ${bit}`),
      ...(lacked.length > 0 ? [`!(${keys} & (${lacked.join(' | ')}))`] : []),
      ...tests.flatMap((test): string[] => {
        if (test.kind !== 'fits') return [];
        const { kind } = operands[test.position];
        this.tested.push(kind);
        // Objects of modifiers come in many shapes, and would slow a test of registers for all that share it.
        const name = names[test.position];
        return [...(test.position >= fewest ? [`isOperand(${name})`] : []), `${this.kinds.testOf(kind)}(${name})`];
      }),
    ];
  }
}
