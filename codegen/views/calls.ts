/* The overloads of a generation's functions, and a named list of parameters for each that its targets need. */

import { groupBy } from '../../src/core/group';
import type { ResolvedSignature } from '../resolve/classes';
import { type Configuration, satisfies } from '../resolve/generations';
import type { ResolvedForm } from '../resolve/instructions';
import type { Context } from '../resolve/scope';
import { operandType, overloadsOf } from './api-types';
import { type Facet, Named, pascalCase, type Wording } from './naming';
import type { OptionTypes } from './options';
import { featureFacets, formFacets, isAlwaysOff, type SignatureNames, titleCase } from './signature-names';
import { capitalized } from './source-text';
import { type TypedFunction, typedTargets } from './typed-forms';

export interface Overload {
  readonly typed: TypedFunction;
  readonly forms: readonly ResolvedForm[];
  readonly signatures: readonly ResolvedSignature[];
  /** Its parameters after the buffer. */
  readonly operands: readonly string[];
  readonly modifiers: { readonly types: readonly string[]; readonly areRequired: boolean };
}

/** A function as some targets have it. */
export interface Variant {
  readonly typed: TypedFunction;
  readonly targets: readonly Configuration[];
  readonly overloads: readonly Overload[];
}

/** A scalar base changes the width of the vector address, so forms that have `off` in other places cannot be mixed. */
const byAddressing = (signatures: readonly ResolvedSignature[]): ResolvedSignature[][] => [
  ...groupBy(signatures, ({ operands }): string =>
    operands.map(({ kind }): boolean => isAlwaysOff(kind)).join(),
  ).values(),
];

export class Calls {
  readonly variants: readonly Variant[];
  private readonly named: Named<Overload>;

  constructor(
    readonly context: Context,
    functions: readonly TypedFunction[],
    readonly options: OptionTypes,
    names: SignatureNames,
  ) {
    const targets = typedTargets(context);
    this.variants = functions.flatMap((typed): Variant[] => this.variantsOf(typed, targets));
    this.named = new Named(
      this.variants.flatMap(({ overloads }) => overloads),
      ({ operands, modifiers }): string => JSON.stringify([operands, modifiers]),
      ({ typed, forms: [first], operands, modifiers }, all): Wording => ({
        stem: names.ofClass(first) + titleCase(typed.suffix),
        facets: [
          ...formFacets(first.signature),
          ...names.facets(all.map(({ forms }) => forms[0])),
          ...first.signature.operands.map(({ name }): Facet => [`has ${name}`, `With${capitalized(name)}`]),
          ...featureFacets([first]),
          ...operands.map((text, at): Facet => [`operand ${at}`, pascalCase(text.replace(/Or[A-Z]\w+|<|>/g, ''))]),
          ['modifiers', modifiers.types.at(-1)?.replace(/Modifiers$/, '') ?? ''],
          ['sets', `Of${modifiers.types.length}Sets`],
        ],
      }),
    );
  }

  nameOf(overload: Overload): string {
    return this.named.of(overload);
  }

  private variantsOf(typed: TypedFunction, all: readonly Configuration[]): Variant[] {
    const byForms = groupBy(all, ({ features }): string =>
      typed.forms.map(({ needs }) => satisfies(features, needs)).join(),
    );
    return [...byForms.values()].flatMap((targets): Variant[] => {
      const forms = typed.forms.filter(({ needs }): boolean => satisfies(targets[0].features, needs));
      const overloads = overloadsOf(forms.map(({ signature }) => signature))
        .flatMap(byAddressing)
        .map((signatures): Overload => this.overloadOf(typed, forms, signatures));
      return forms.length > 0 ? [{ typed, targets, overloads }] : [];
    });
  }

  private overloadOf(typed: TypedFunction, all: readonly ResolvedForm[], signatures: ResolvedSignature[]): Overload {
    const operands = signatures[0].operands.map(({ name, kind }, position): string => {
      const kinds = signatures.map((each) => each.operands[position].kind);
      return `${name}${kind.print === 'optional' ? '?' : ''}: ${operandType(this.context, kinds)}`;
    });
    const areRequired = signatures.every(({ modifiers }) => modifiers.some((each) => each.default === undefined));
    const forms = all.filter(({ signature }): boolean => signatures.includes(signature));
    return { typed, forms, signatures, operands, modifiers: { types: this.options.of(signatures), areRequired } };
  }
}
