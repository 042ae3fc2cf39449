/* For each list of forms in one family, the function that looks at a call's arguments and picks one. */

import { groupBy } from '../../src/core/group';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedForm } from '../resolve/instructions';
import { bodyType, type Encoders, opcodesOf } from './encoders';
import type { GuardNames } from './guard-names';
import { guardOf, type Test } from './guards';
import { docComment } from './layout-text';
import { type Facet, Named, type Wording } from './naming';
import { type Part, partOfFunction } from './parts';
import { type SignatureNames, titleCase } from './signature-names';
import { capitalized, either } from './source-text';
import { commonNeeds, type TypedFunction } from './typed-forms';

const operandCount = ({ signature }: ResolvedForm): number => signature.operands.length;

/** A name for each argument after the buffer. Where forms differ in what stands there, it says both. */
export function parameterNames(forms: readonly ResolvedForm[]): string[] {
  const counts = [...groupBy(forms, operandCount)].sort(([a], [b]): number => b - a);
  const lists = counts.map(([, [{ signature }]]): string[] => [
    ...signature.operands.map(({ name }) => name),
    'modifiers',
  ]);
  return lists[0].map((_, position): string =>
    [...new Set(lists.flatMap((names): string[] => names.slice(position, position + 1)))]
      .map((name, index): string => (index === 0 ? name : capitalized(name)))
      .join('Or'),
  );
}

export interface OpcodeConstant {
  /** By the first format that has it. */
  readonly name: string;
  readonly value: number;
  readonly form: ResolvedForm;
  /** Whether it is for a word after the first. */
  readonly isLater: boolean;
}

/** The distinct opcode constants of some forms, and the names of those that each form uses. */
export function constantsOf(forms: readonly ResolvedForm[]): { constants: OpcodeConstant[]; uses: string[][] } {
  const constants: OpcodeConstant[] = [];
  const uses = forms.map((form): string[] =>
    opcodesOf(form).map((value, word): string => {
      const isLater = word > 0;
      const known = constants.find((each): boolean => each.isLater === isLater && each.value === value);
      if (known !== undefined) return known.name;
      let name = `${isLater ? 'laterOpcode' : 'opcode'}${titleCase(form.signature.layout.name)}`;
      while (constants.some((each): boolean => each.name === name)) name = `other${capitalized(name)}`;
      constants.push({ name, value, form, isLater });
      return name;
    }),
  );
  return { constants, uses };
}

interface Step {
  /** The statement that finds the keys of the modifiers, before the first test of them. */
  readonly scan: string | undefined;
  readonly condition: string;
  readonly call: string;
  readonly decides: boolean;
}

export class Choosers {
  private readonly named: Named<TypedFunction>;

  constructor(
    functions: readonly TypedFunction[],
    names: SignatureNames,
    private readonly guards: GuardNames,
    private readonly encoders: Encoders,
  ) {
    this.named = new Named(
      functions.filter(({ forms }): boolean => forms.length > 1),
      (typed): string => this.keyOf(typed),
      ({ forms, suffix }, all): Wording => ({
        stem: `choose${names.ofClass(forms[0])}${titleCase(suffix)}`,
        facets: [
          ...names.facets(all.map((each) => each.forms[0])),
          ['forms', `Of${forms.length}Forms`],
          ...encoders.facetsOf(forms[0].signature),
          ...forms.map(({ signature }, at): Facet => [`form ${at}`, encoders.of(signature).replace('encode', 'Via')]),
        ],
      }),
    );
  }

  /** What an opcode's function calls. */
  calleeOf(typed: TypedFunction): string {
    return typed.forms.length > 1 ? this.named.of(typed) : this.encoders.of(typed.forms[0].signature);
  }

  view(part: Part): object[] {
    return this.named.entries
      .filter(({ value }): boolean => partOfFunction(value) === part)
      .map(({ name, value }): object => this.chooserOf(name, value, part));
  }

  private keyOf(typed: TypedFunction): string {
    const { forms } = typed;
    const common = commonNeeds(forms);
    const needs = forms.map((form): string[] => form.needs.filter((need): boolean => !common.includes(need)));
    const encoders = forms.map(({ signature }): string => this.encoders.of(signature));
    return JSON.stringify([partOfFunction(typed), encoders, constantsOf(forms).uses, needs]);
  }

  private chooserOf(name: string, { mnemonic, forms }: TypedFunction, part: Part): object {
    const common = commonNeeds(forms);
    const { constants, uses } = constantsOf(forms);
    const parameters = parameterNames(forms);
    // Forms with more operands go first: only an operand can be told from what stands there in the others.
    const ordered = forms.toSorted((a, b): number => operandCount(b) - operandCount(a));
    const scanned = new Set<number>();
    const steps = ordered.map((form, index): Step => {
      const { signature } = form;
      const count = operandCount(form);
      const later = ordered.slice(index + 1).map((each) => each.signature);
      const { tests, decides } = guardOf(signature, later, this.guards.keys);
      const keys = parameters[count] === 'modifiers' ? 'keys' : `keysOf${capitalized(parameters[count])}`;
      const scans = tests.some(({ kind }): boolean => kind !== 'fits') && !scanned.has(count);
      if (scans) scanned.add(count);
      const conditions = [
        ...parameters.slice(count + 1).map((name): string => `${name} === undefined`),
        ...this.testTexts(tests, signature, parameters, keys, operandCount(ordered.at(-1)!)),
        ...form.needs.filter((need): boolean => !common.includes(need)).map((need): string => this.needText(need)),
      ];
      const given = [...uses[forms.indexOf(form)], ...parameters.slice(0, count + 1)];
      return {
        scan: scans
          ? `const ${keys} = ${parameters[count]} === undefined ? 0 : keysOf(${parameters[count]});`
          : undefined,
        condition: conditions.join(' && '),
        call: `${this.encoders.referenceTo(signature, part)}(isa, code, ${given.join(', ')})`,
        decides,
      };
    });
    const formats = [...new Set(forms.map(({ signature }): string => signature.layout.name))];
    return {
      name,
      doc: docComment([`Picks a form of ${either(formats)}, as for \`${mnemonic}\`.`]),
      type: bodyType(constants.length),
      parameters: [...constants.map((each): string => each.name), ...parameters].join(', '),
      steps,
    };
  }

  private needText(need: string): string {
    const feature = need.replace('!', '');
    return `(isa.formFeatures & ${this.guards.ofFeature(feature)}) ${need === feature ? '!==' : '==='} 0`;
  }

  private testTexts(
    tests: readonly Test[],
    { operands }: ResolvedSignature,
    names: readonly string[],
    keys: string,
    fewest: number,
  ): string[] {
    const bits = (kind: 'has' | 'lacks'): string[] =>
      tests.flatMap((test): string[] => (test.kind === kind ? [this.guards.ofModifier(test.modifier)] : []));
    const lacked = bits('lacks');
    return [
      ...(tests.some(({ kind }): boolean => kind === 'noKeys') ? [`${keys} === 0`] : []),
      ...bits('has').map((bit): string => `${keys} & ${bit}`),
      ...(lacked.length > 0 ? [`!(${keys} & (${lacked.join(' | ')}))`] : []),
      ...tests.flatMap((test): string[] => {
        if (test.kind !== 'fits') return [];
        const name = names[test.position];
        const fitting = `${this.guards.ofKind(operands[test.position].kind)}(${name})`;
        // Objects of modifiers come in many shapes, and would slow a test of registers for all that share it.
        return test.position >= fewest ? [`checks.isOperand(${name})`, fitting] : [fitting];
      }),
    ];
  }
}
