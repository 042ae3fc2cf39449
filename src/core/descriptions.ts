/*
 * Turns a generation's packed descriptions into the objects of `form.ts`. They are packed as JSON text, which costs
 * next to nothing to load, because a program that makes no mistake never reads them.
 */

import { UNSET } from './checks';
import type { ValueType } from './constant-bits';
import type {
  Encoding,
  Family,
  Form,
  Format,
  InstructionTable,
  Modifier,
  ModifierSet,
  ModifierValues,
  OperandKind,
  OperandSlot,
  Rule,
  Signature,
  Spelling,
} from './form';
import type { Isa } from './isa';
import { enumerable } from './options';

type With<Base, Changes> = Omit<Base, keyof Changes> & Changes;
type Choices = readonly (readonly [string | number, number])[];

/** A part names another by its position in that list, and code by its name. */
export interface PackedParts {
  readonly formats: readonly Format[];
  readonly encodings: readonly With<Encoding, { format: number }>[];
  readonly kinds: readonly With<OperandKind, { check: string; type?: string; values?: Choices }>[];
  readonly slots: readonly With<OperandSlot, { kind: number }>[];
  readonly spellings: readonly With<Spelling, { check: string; values?: Choices }>[];
  readonly modifiers: readonly With<Modifier, { spellings: readonly number[]; decode?: number }>[];
  readonly sets: readonly { list: readonly number[]; ranks: readonly number[] }[];
  readonly signatures: readonly (readonly [encoding: number, slots: number[], set: number, rules: number[]])[];
}

export type PackedForm = readonly [signature: number, opcode: number, opcode2?: number, needs?: readonly string[]];

/** The parts of the descriptions that are code. */
export interface Links {
  readonly operandChecks: Readonly<Record<string, OperandKind['check']>>;
  readonly spellingChecks: Readonly<Record<string, Spelling['check']>>;
  readonly types: Readonly<Record<string, ValueType>>;
  readonly rules: readonly Rule[];
  readonly decoders: readonly NonNullable<Modifier['decode']>[];
}

function valuesOf(list: readonly Modifier[], isa: Isa, modifiers: unknown = {}): ModifierValues | undefined {
  const options = enumerable(modifiers);
  if (options === undefined) return undefined;
  const values: Record<string, number> = {};
  for (const key in options) {
    if (options[key] === undefined) continue;
    const isMeant = (spelling: Spelling): boolean => spelling.key === key;
    const modifier = list.find(({ spellings }): boolean => spellings.some(isMeant));
    if (modifier === undefined || Object.hasOwn(values, modifier.name)) return undefined;
    values[modifier.name] = modifier.spellings.find(isMeant)!.check(isa, options[key]);
  }
  for (const modifier of list) if ((values[modifier.name] ??= modifier.default ?? UNSET) < 0) return undefined;
  return values;
}

function unpackSignatures(parts: PackedParts, links: Links): Signature[] {
  const encodings = parts.encodings.map((each): Encoding => ({ ...each, format: parts.formats[each.format] }));
  const kinds = parts.kinds.map((each): OperandKind => ({
    ...each,
    check: links.operandChecks[each.check],
    type: each.type === undefined ? undefined : links.types[each.type],
    values: each.values && new Map(each.values),
  }));
  const slots = parts.slots.map((each): OperandSlot => ({ ...each, kind: kinds[each.kind] }));
  const spellings = parts.spellings.map((each): Spelling => ({
    ...each,
    check: links.spellingChecks[each.check],
    values: each.values && new Map(each.values),
  }));
  const modifiers = parts.modifiers.map((each): Modifier => ({
    ...each,
    spellings: each.spellings.map((at): Spelling => spellings[at]),
    decode: each.decode === undefined ? undefined : links.decoders[each.decode],
  }));
  const sets = parts.sets.map((each): ModifierSet => {
    const list = each.list.map((at): Modifier => modifiers[at]);
    return { list, ranks: each.ranks, read: (isa, options) => valuesOf(list, isa, options) };
  });
  return parts.signatures.map(([encoding, operands, set, rules]): Signature => ({
    encoding: encodings[encoding],
    operands: operands.map((at): OperandSlot => slots[at]),
    modifiers: sets[set],
    rules: rules.map((at): Rule => links.rules[at]),
  }));
}

function unpackTable(text: string, signatures: readonly Signature[]): InstructionTable {
  const rows = Object.entries(JSON.parse(text) as Record<string, readonly PackedForm[]>);
  const unpack = ([signature, ...rest]: PackedForm): Form => [signatures[signature], ...rest];
  return Object.fromEntries(rows.map(([mnemonic, forms]): [string, Form[]] => [mnemonic, forms.map(unpack)]));
}

/**
 * @param parts `PackedParts` as JSON.
 * @param tables For each family, how its mnemonics start, and their `PackedForm`s as JSON.
 */
export function packedFamilies(
  parts: string,
  links: () => Links,
  tables: readonly (readonly [prefixes: readonly string[], forms: string])[],
): Family[] {
  let signatures: Signature[] | undefined;
  const shared = (): Signature[] => (signatures ??= unpackSignatures(JSON.parse(parts) as PackedParts, links()));
  return tables.map(([prefixes, forms]): Family => {
    let table: InstructionTable | undefined;
    return { prefixes, table: (): InstructionTable => (table ??= unpackTable(forms, shared())) };
  });
}
