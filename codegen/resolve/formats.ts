/* Works out a format's bit fields in one generation, and checks that they do not overlap. */

import { cached } from '../../src/core/cached';
import { below, DefinitionError, type Definitions, type Place } from '../definitions';
import { checkGenerationNames } from './generations';
import type { Context, Scope } from './scope';

/** The positions of a value's bits in the instruction, from its lowest bit up. */
export type Bits = readonly number[];

export interface Layout {
  readonly name: string;
  /** In bytes. */
  readonly size: number;
  readonly fields: Readonly<Record<string, Bits>>;
  /** The fields whose value tells the format. */
  readonly constants: Readonly<Record<string, number>>;
}

/** `53,18:16` lists the highest bits first, as the manuals do. */
function parseBits(text: string, place: Place): number[] {
  return text
    .split(',')
    .reverse()
    .flatMap((run): number[] => {
      const [high, low = high] = run.split(':').map(Number);
      if (high < low) throw new DefinitionError(place, `${run} must give the high bit first`);
      return Array.from({ length: high - low + 1 }, (_, index): number => low + index);
    });
}

/** A format after all that it extends. */
function ancestry(scope: Scope, name: string, users: readonly string[]): string[] {
  const { value, place } = scope.context.definitions.formats.get(name) ?? scope.fail(`unknown format "${name}"`);
  if (users.includes(name)) scope.fail(`the format ${name} is cyclic: ${[...users, name].join(' -> ')}`);
  const parents = (value.extends ?? []).flatMap((parent): string[] =>
    ancestry(scope.at(below(place, 'extends')), parent, [...users, name]),
  );
  return [...parents, name];
}

/** Each field's latest definition: a derived format overrides its base, and a generation those that it follows. */
function collect(scope: Scope, name: string): Map<string, [value: string | number, place: Place]> {
  const { definitions, generation } = scope.context;
  const collected = new Map<string, [string | number, Place]>();
  for (const each of ancestry(scope, name, [])) {
    const { value, place } = definitions.formats.get(each)!;
    checkGenerationNames(definitions, Object.keys(value.layouts ?? {}), below(place, 'layouts'));
    for (const era of [...generation.lineage].reverse()) {
      if (value.layouts?.[era] === null) collected.clear();
      for (const [field, bits] of Object.entries(value.layouts?.[era] ?? {})) {
        if (bits === null) collected.delete(field);
        else collected.set(field, [bits, below(place, 'layouts', era, field)]);
      }
    }
  }
  return collected;
}

const layouts = new WeakMap<Context, Map<string, Layout>>();

/** Each is worked out once for a generation. */
export function resolveLayout(scope: Scope, name: string): Layout {
  const known = cached(layouts, scope.context, () => new Map());
  return cached(known, name, () => layoutOf(scope, name));
}

function layoutOf(scope: Scope, name: string): Layout {
  const { generation } = scope.context;
  const collected = collect(scope, name);
  const size = Number(
    collected.get('size')?.[0] ?? scope.fail(`the format ${name} has no layout in ${generation.name}`),
  );
  collected.delete('size');
  const fields: Record<string, Bits> = {};
  const constants: Record<string, number> = {};
  const owners = new Map<number, string>();
  for (const [field, [text, place]] of collected) {
    const [runs, constant] = String(text).split(' = ');
    const bits = (fields[field] = parseBits(runs, place));
    for (const bit of bits) {
      if (bit >= size * 8) throw new DefinitionError(place, `bit ${bit} lies outside the ${size} bytes of ${name}`);
      if (owners.has(bit))
        throw new DefinitionError(place, `overlaps the field "${owners.get(bit)}" at bit ${bit} in ${generation.name}`);
      owners.set(bit, field);
    }
    if (constant === undefined) continue;
    constants[field] = Number(constant);
    if (constants[field] >= 2 ** bits.length)
      throw new DefinitionError(place, `${constant} does not fit ${bits.length} bits`);
  }
  return { name, size, fields, constants };
}

function isField({ formats }: Definitions, field: string): boolean {
  for (const { value } of formats.values())
    for (const era in value.layouts) if (value.layouts[era]?.[field] !== undefined) return true;
  return false;
}

/** The bits of some fields, one after another; none if this generation lacks one. `offset[7:0]` is part of one. */
export function bitsOf(scope: Scope, layout: Layout, fields: readonly string[]): Bits | undefined {
  const bits: number[] = [];
  for (const [field, part] of fields.map((each): string[] => each.split(/[[\]]/))) {
    if (!Object.hasOwn(layout.fields, field)) {
      return isField(scope.context.definitions, field) ? undefined : scope.fail(`no format has a field "${field}"`);
    }
    const whole = layout.fields[field];
    bits.push(
      ...(part === undefined
        ? whole
        : parseBits(part, scope.place).map((bit): number => whole[bit] ?? scope.fail(`${field} has no bit ${bit}`))),
    );
  }
  return bits;
}

/** Sets a value's bits in the words of an instruction. */
export function deposit(words: number[], bits: Bits, value: number): void {
  bits.forEach((bit, index): void => {
    words[bit >> 5] = (words[bit >> 5] | (((value >>> index) & 1) << (bit & 31))) >>> 0;
  });
}

/** `lowest, count` pairs. No run crosses from one word to the next. */
export function runsOf(bits: Bits): number[] {
  const runs: number[] = [];
  bits.forEach((bit, index): void => {
    if (index > 0 && bit === bits[index - 1] + 1 && bit % 32 !== 0) runs[runs.length - 1]++;
    else runs.push(bit, 1);
  });
  return runs;
}
