/* The views of `processors.ts` and `hardware.ts`. Every process loads both, so what processors share stands once. */

import type { Processor } from '../../src/core/isa';
import { camelCase } from '../../src/core/names';
import { DefinitionError, type Definitions } from '../definitions';
import type { Fact, ResolvedField, ResolvedHardware } from '../resolve/hardware';
import { comment, literal, parsedList, templateText } from './source-text';

export type Described = readonly (readonly [Processor, ResolvedHardware])[];

export const processorKey = (name: string): string => camelCase(name.replaceAll('-', '_'));

/** Distinct values, as JSON. */
class Rows {
  readonly texts: string[] = [];

  indexOf(value: unknown): number {
    const text = JSON.stringify(value);
    return this.texts.includes(text) ? this.texts.indexOf(text) : this.texts.push(text) - 1;
  }
}

export function processorsView({ hardware }: Definitions, described: Described): object {
  const lists = new Rows();
  const rows = described.map(([processor, { facts }]): string => {
    const named = [...hardware].flatMap(([name, { value }]) => (value.feature ? [value.feature + facts[name]] : []));
    return JSON.stringify({
      ...processor,
      features: lists.indexOf([...new Set([...processor.features, ...named])].sort()),
    });
  });
  return {
    featureLists: parsedList(lists.texts),
    rows: parsedList(rows),
    keys: described.map(([{ name }]): string => processorKey(name)).join(', '),
  };
}

/** An empty list fits any list. */
const typesOf = (fact: Fact): string[] =>
  typeof fact === 'object' ? fact.map((item): string => `readonly ${typeof item}[]`) : [typeof fact];

export function hardwareView({ hardware }: Definitions, described: Described): object {
  const [rows, fields, layouts, refusals] = [new Rows(), new Rows(), new Rows(), new Rows()];
  const fieldRow = (field: ResolvedField): number => {
    const { name, word, shift, width, maximum, refusal, initial, userSgprs, derived } = field;
    const rest = [refusal === undefined ? 0 : refusals.indexOf(refusal) + 1, initial, userSgprs, Number(derived)];
    while (rest.at(-1) === 0) rest.pop();
    return fields.indexOf([name, word, shift, width, maximum, ...rest]);
  };
  const processors = described.map(([{ name }, resolved]) => [
    name,
    [rows.indexOf(Object.values(resolved.facts)), layouts.indexOf(resolved.fields.map(fieldRow))],
  ]);
  const facts = [...hardware].map(([name, { value, place }]) => {
    const types = [...new Set(described.flatMap(([, each]): string[] => typesOf(each.facts[name])))];
    if (types.length > 1) throw new DefinitionError(place, `has values of two types: ${types.join(' and ')}`);
    return { name, doc: comment(value.doc), type: types[0] ?? 'readonly never[]' };
  });
  return {
    facts,
    names: literal([...hardware.keys()]),
    processors: `JSON.parse(${templateText(JSON.stringify(Object.fromEntries(processors)))})`,
    rows: parsedList(rows.texts),
    fields: parsedList(fields.texts),
    layouts: parsedList(layouts.texts),
    refusals: parsedList(refusals.texts),
  };
}
