/* The views of the special registers: the objects that all generations share, and each generation's codes. */

import { camelCase } from '../../src/core/names';
import { type Trait, TRAITS } from '../../src/core/operand-bits';
import { below, type Definitions, listOf, type Place, type RegisterDefinition } from '../definitions';
import { checkGenerationNames, satisfies, valueIn } from '../resolve/generations';
import { type Context, whereHolds } from '../resolve/scope';
import { Code, comment, hex, literal } from './source-text';

interface Special extends RegisterDefinition {
  readonly name: string;
  readonly key: string;
  /** Added to the code: 1 for the high half of a pair. */
  readonly offset: number;
  readonly place: Place;
}

/** A pair with `halves` brings `_lo` and `_hi` along. */
export function specialsOf(definitions: Definitions): Special[] {
  return [...definitions.registers].flatMap(([name, { value, place }]): Special[] => {
    checkGenerationNames(definitions, Object.keys(value.code), below(place, 'code'));
    const whole: Special = { ...value, name, key: value.export ?? camelCase(name), offset: 0, place };
    const half = (suffix: string, offset: number, is: string): Special => {
      return {
        ...whole,
        name: name + suffix,
        key: camelCase(name + suffix),
        width: 1,
        offset,
        is,
        doc: `The ${offset ? 'high' : 'low'} half of \`${name}\`.`,
      };
    };
    const highTrait = { vcc: 's', exec: 'execHi' }[value.is] ?? value.is;
    return value.halves ? [whole, half('_lo', 0, value.is), half('_hi', 1, highTrait)] : [whole];
  });
}

export function registersView(definitions: Definitions): object[] {
  return specialsOf(definitions).map(({ name, key, is, width, inlineValue = false, doc, aliases = [] }, index) => ({
    key,
    doc: comment(doc),
    names: literal([name, ...aliases]),
    type: inlineValue || Array.isArray(width) ? 'AnyWidth' : `${is === 'vcc' ? 'Vcc' : 'Sgpr'}<${width}>`,
    arguments: [index, literal(name), hex(TRAITS[is as Trait]), literal(listOf(width)), inlineValue].join(', '),
  }));
}

function presentIn(context: Context): [special: Special, code: number, needs: readonly string[]][] {
  return specialsOf(context.definitions).flatMap((special) => {
    const code = valueIn(context.generation, special.code);
    if (code === undefined) return [];
    return whereHolds(context, special.place, special.if).map((needs): [Special, number, readonly string[]] => [
      special,
      code + special.offset,
      needs,
    ]);
  });
}

export function specialCodes(context: Context): string {
  return literal(
    presentIn(context).map(([{ key }, code, needs]) => [
      new Code(`special.${key}`),
      code,
      ...(needs.length > 0 ? [needs] : []),
    ]),
  );
}

/** The names that an entry point exports. */
export function specialKeys(context: Context, features: ReadonlySet<string>): string[] {
  return presentIn(context)
    .filter(([, , needs]): boolean => satisfies(features, needs))
    .map(([{ key }]): string => key);
}
