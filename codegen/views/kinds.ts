/* The view of `operands.ts`: a generation's value types, and one check for each kind of operand. */

import { camelCase } from '../../src/core/names';
import { INLINE_VALUE, type Trait, TRAITS, widthBit } from '../../src/core/operand-bits';
import type { TypeDefinition } from '../definitions';
import type { ResolvedKind } from '../resolve/operands';
import { type Context, whereHolds } from '../resolve/scope';
import { capitalized, Code, comment, either, hex, Interned, literal } from './source-text';

const SCALAR_TRAITS: readonly Trait[] = ['s', 'vcc', 'm0', 'exec', 'execHi', 'null', 'readOnly', 'ldsDirect'];

const TRAIT_WORDS: Partial<Record<Trait, string>> = {
  half: 'a VGPR half',
  vcc: 'vcc',
  m0: 'm0',
  exec: 'exec',
  ldsDirect: 'lds_direct',
  off: 'off',
  inline: 'an inline constant',
  literal: 'a literal',
};

function registersInWords(file: string, widths: readonly number[] | undefined): string {
  const counts = widths?.filter(Boolean) ?? [];
  if (widths === undefined) return `a lane mask in ${file}s`;
  return counts.join() === '1' ? `${file === 'VGPR' ? 'a' : 'an'} ${file}` : `${either(counts)} ${file}s`;
}

/** What a kind takes, for messages and hover text. */
export function allowedOperands(kind: ResolvedKind): string {
  const { syntax, traits, widths, range = [0, 0], groups } = kind;
  if (syntax === 'branch') return 'a label, or a distance of -32768 to 32767 words';
  if (syntax === 'choice') return either(Object.keys(kind.values!));
  if (syntax === 'attribute') return `attribute 0 to ${range[1]}, channel x, y, z or w`;
  if (syntax === 'symbolic') return `a ${kind.symbolic} value`;
  if (syntax === 'list')
    return groups ? `a list of tuples of ${groups.join(', ')} VGPRs` : `a list of ${range[0]} to ${range[1]} VGPRs`;
  if (syntax === 'immediate') return range.join(' to ');
  const files = (['v', 'a', 's'] as const).filter((file): boolean => traits.includes(file));
  const others = traits.flatMap((trait): string[] =>
    TRAIT_WORDS[trait] && !(trait === 'vcc' && files.includes('s')) ? [TRAIT_WORDS[trait]] : [],
  );
  const words = [...files.map((file): string => registersInWords(`${file.toUpperCase()}GPR`, widths)), ...others];
  const aligned =
    files.some((file): boolean => file !== 's') &&
    !traits.includes('odd') &&
    widths?.some((width): boolean => width > 1);
  return (either(words) || 'null') + (aligned ? ' (tuples start at an even register)' : '');
}

const typeName = (name: string): string => name.toUpperCase();
const acceptsOf = (kind: ResolvedKind): number => kind.traits.reduce((mask, trait): number => mask | TRAITS[trait], 0);
const widthMask = (widths: readonly number[], others: number = 0): string =>
  hex(widths.reduce((mask, width): number => mask | widthBit(width), others));

/** Written out in each kind, since V8 inlines only so many levels of calls into a routine. */
function registerTest(kind: ResolvedKind): { rejects: string; widths: string; bits: string } {
  const { traits, widths, halfInNumber } = kind;
  const vectorOnly = traits.every((trait): boolean => !SCALAR_TRAITS.includes(trait));
  const bits = vectorOnly ? 'operand.bits' : 'operand.bits + isa.codes[operand.slot]';
  return {
    rejects: hex(~acceptsOf(kind) & (TRAITS.inline - 1)),
    widths: widths ? widthMask(widths, traits.includes('inline') ? INLINE_VALUE : 0) : 'isa.laneMask',
    bits: halfInNumber ? `halfInNumber(${bits})` : bits,
  };
}

const takesRegisters = (kind: ResolvedKind): boolean => (acceptsOf(kind) & (TRAITS.inline - 1)) !== 0;
const takesConstants = ({ traits }: ResolvedKind): boolean => traits.includes('inline') || traits.includes('literal');

function checkOf(kind: ResolvedKind, name: string): string {
  const { range: [min, max] = [0, 0], size = 0 } = kind;
  switch (kind.syntax) {
    case 'register':
      return takesConstants(kind)
        ? `constantBits(operand, ${hex(acceptsOf(kind))}, ${typeName(kind.type!)})`
        : 'REFUSED';
    case 'immediate':
      return `immediate(${kind.print === 'optional' ? 'operand === undefined ? 0 : ' : ''}operand, ${min}, ${max}, ${hex(2 ** size - 1)})`;
    case 'branch':
      return 'branchTarget(code, operand)';
    case 'symbolic':
      return `integer(encode${capitalized(kind.symbolic!)}(isa.symbols, operand), 0, ${max}, ${hex(max)})`;
    case 'choice':
      return `choice(operand, ${name}Table)`;
    case 'attribute':
      return `attribute(operand, ${max})`;
    case 'list':
      return kind.groups
        ? `addressGroups(operand, ${name}Table)`
        : `addressList(operand, ${min}, ${max}, ${widthMask(kind.widths!)})`;
  }
}

function nameOf(kind: ResolvedKind): string {
  const { base, type, widths = [], traits } = kind;
  const tuple = widths.length === 1 && widths[0] > 1 ? `_x${widths[0]}` : '';
  const marks = (['half', 'neg', 'abs', 'sext'] as const).filter((trait): boolean => traits.includes(trait));
  return camelCase(
    [base + (type === undefined ? '' : `_${type}`) + (type?.endsWith('64') ? '' : tuple), ...marks].join('_'),
  );
}

export interface KindsView {
  readonly types: readonly { name: string; value: string }[];
  readonly kinds: readonly {
    name: string;
    doc: string;
    table?: string;
    parameters: string;
    checkName: string;
    register?: ReturnType<typeof registerTest>;
    check: string;
    descriptor: string;
  }[];
}

export class Kinds {
  private readonly interned = new Interned<ResolvedKind>();

  constructor(private readonly context: Context) {}

  /** Its check is `check` and the name, and its description is the name itself. */
  nameOf(kind: ResolvedKind): string {
    return this.interned.name(JSON.stringify({ ...kind, base: '' }), kind, (): string => nameOf(kind));
  }

  view(): KindsView {
    const { entries } = this.interned;
    const used = new Set(entries.map(({ value }) => value.type));
    const types = [...this.context.definitions.types].filter(([name]): boolean => used.has(name));
    return {
      types: types.map(([name, { value }]) => ({ name: typeName(name), value: this.valueType(name, value) })),
      kinds: entries.map(({ name, value: kind }) => {
        const table = kind.groups
          ? literal(kind.groups)
          : kind.values && `new Map<unknown, number>(${literal(Object.entries(kind.values))})`;
        const descriptor = {
          syntax: kind.syntax,
          check: new Code(`check${capitalized(name)}`),
          allowed: allowedOperands(kind),
          accepts: kind.syntax === 'register' ? new Code(hex(acceptsOf(kind))) : undefined,
          widths: kind.widths,
          type: kind.type && new Code(typeName(kind.type)),
          halfInNumber: kind.halfInNumber,
          range: kind.range,
          print: kind.print,
          symbolic: kind.symbolic,
          values: kind.values && new Code(`${name}Table`),
          groups: kind.groups && new Code(`${name}Table`),
          refusals: Object.keys(kind.refusals).length > 0 ? kind.refusals : undefined,
        };
        const parameters = `isa: Isa, operand: unknown${kind.syntax === 'branch' ? ', code?: CodeBuffer' : ''}`;
        const doc = comment(
          kind.syntax === 'register' ? `Accepts ${kind.traits.join(', ')}.` : capitalized(`${allowedOperands(kind)}.`),
        );
        return {
          name,
          checkName: descriptor.check.text,
          doc,
          table,
          parameters,
          register: takesRegisters(kind) ? registerTest(kind) : undefined,
          check: checkOf(kind, name),
          descriptor: literal(descriptor),
        };
      }),
    };
  }

  private valueType(
    name: string,
    {
      size,
      plain,
      format,
      inline = format!,
      signExtends = false,
      unsigned = false,
      inlineIntegers = true,
    }: TypeDefinition,
  ): string {
    const floats = [...this.context.definitions.inlineFloats.values()]
      .filter(
        ({ value, place }): boolean =>
          Object.hasOwn(value.bits, inline) && whereHolds(this.context, place, value.if).length > 0,
      )
      .map(({ value }) => value);
    const words = (shift: bigint): number[] =>
      floats.map(({ bits }): number => Number(BigInt.asIntN(32, BigInt(bits[inline]) >> shift)));
    const signed = (each: number): Code => new Code(each < 0 ? `${hex(each)} | 0` : hex(each));
    return literal({
      name,
      size,
      plain,
      float: format,
      signExtends,
      unsigned,
      inlineIntegers,
      inlineValues: floats.map(({ value, f64Value }): number => (size === 64 ? (f64Value ?? value) : value)),
      inlineFormat: inline === 'f32' ? inline : format,
      inlineBits: words(size === 64 ? 32n : 0n).map(signed),
      inlineLowBits: size === 64 ? words(0n).map(signed) : [],
    });
  }
}
