/* The view of `operands.ts`: a generation's value types, and one check for each kind of operand; and the tests of kinds that choosers make. */

import { type Trait, TRAITS, USUAL_SGPRS, WIDEST_BIT, WIDEST_SHAPE } from '../../src/core/operand-bits';
import type { TypeDefinition } from '../definitions';
import type { ResolvedKind } from '../resolve/operands';
import { type Context, whereHolds } from '../resolve/scope';
import { docComment } from './layout-text';
import { Named, pascalCase, rangeWord, upperSnakeCase, type Wording } from './naming';
import { capitalized, Code, either, hex, literal } from './source-text';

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

/** A wider kind may have their traits, and takes none of them. */
const SINGLE_REGISTERS: readonly Trait[] = ['m0', 'ldsDirect'];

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
  const isLeftOut = (trait: Trait): boolean =>
    trait === 'vcc' ? files.includes('s') : SINGLE_REGISTERS.includes(trait) && widths?.includes(1) === false;
  const others = traits.flatMap((trait): string[] =>
    TRAIT_WORDS[trait] && !isLeftOut(trait) ? [TRAIT_WORDS[trait]] : [],
  );
  const words = [...files.map((file): string => registersInWords(`${file.toUpperCase()}GPR`, widths)), ...others];
  const aligned =
    files.some((file): boolean => file !== 's') &&
    !traits.includes('odd') &&
    widths?.some((width): boolean => width > 1);
  return (either(words) || 'null') + (aligned ? ' (tuples start at an even register)' : '');
}

const typeName = (name: string): string => name.toUpperCase();
export const acceptsOf = (kind: ResolvedKind): number =>
  kind.traits.reduce((mask, trait): number => mask | TRAITS[trait], 0);
const widthMask = (widths: readonly number[]): string =>
  [...new Set(widths.map((width): string => `WIDTHS.x${Math.min(width, WIDEST_BIT)}`))].join(' | ');

const isOfRegisters = (trait: Trait): boolean => TRAITS[trait] < TRAITS.inline;
const traitMask = (traits: readonly Trait[]): string =>
  traits
    .toSorted((a, b): number => TRAITS[a] - TRAITS[b])
    .map((trait): string => `TRAITS.${trait}`)
    .join(' | ');

/** The sets of traits that a check names: what a register may be, and what a constant. */
function traitSets({ syntax, traits }: ResolvedKind): Record<string, string> {
  const sets = {
    registers: traitMask(traits.filter(isOfRegisters)),
    constants: traitMask(traits.filter((trait): boolean => !isOfRegisters(trait))),
  };
  return Object.fromEntries(Object.entries(sets).filter(([, mask]): boolean => syntax === 'register' && mask !== ''));
}

const accepted = (kind: ResolvedKind): string => Object.keys(traitSets(kind)).join(' | ') || '0';

/** The widths in `Register.shape` that it takes. Either width may be that of a lane mask. */
const widthShapes = ({ widths = [1, 2] }: ResolvedKind): string[] =>
  widths.filter((width): boolean => width <= WIDEST_SHAPE).map((width): string => `SHAPES.x${width}`);

/** Written out for each kind, so that V8 sees one class in each place. It then knows `constructor` at no cost. */
const shapeTest = (allowed: string): string =>
  `register !== undefined && register !== null && register.constructor === Register && (register.shape & ~(${allowed})) === 0`;

const takesRegisters = ({ traits }: ResolvedKind): boolean => traits.some(isOfRegisters);
export const takesConstants = ({ traits }: ResolvedKind): boolean =>
  traits.includes('inline') || traits.includes('literal');

const halved = ({ halfInNumber }: ResolvedKind, bits: string): string =>
  halfInNumber ? `checks.halfInNumber(${bits})` : bits;

function wholeCheck(kind: ResolvedKind): string {
  const inline = kind.traits.includes('inline') ? ['INLINE_VALUE'] : [];
  const widths = kind.widths ? [widthMask(kind.widths), ...inline].filter(Boolean).join(' | ') || '0' : 'isa.laneMask';
  const type = takesConstants(kind) ? [typeName(kind.type!)] : [];
  return `checks.operandBits(${['isa, operand', accepted(kind), widths, ...type].join(', ')})`;
}

function checkText(kind: ResolvedKind, table: string): string {
  const { range: [min, max] = [0, 0], size = 0 } = kind;
  switch (kind.syntax) {
    case 'register':
      return halved(kind, wholeCheck(kind));
    case 'immediate':
      return `checks.immediate(${kind.print === 'optional' ? 'operand === undefined ? 0 : ' : ''}operand, ${min}, ${max}, /* bits */ ${size})`;
    case 'branch':
      return 'checks.branchTarget(code, operand)';
    case 'symbolic':
      return `checks.natural(symbolic.encode${capitalized(kind.symbolic!)}(isa.symbols, operand), 0, ${hex(max)})`;
    case 'choice':
      return `checks.choice(operand, ${table})`;
    case 'attribute':
      return `checks.attribute(operand, ${max})`;
    case 'list':
      return kind.groups
        ? `checks.addressGroups(operand, ${table})`
        : `checks.addressList(operand, ${min}, ${max}, ${widthMask(kind.widths!)})`;
  }
}

/** The fewest and the most items of a list. */
export const listLengths = ({ groups, range }: ResolvedKind): readonly [number, number] =>
  groups ? [groups.length, groups.length] : range!;

/** Whether an operand is of the sort that a kind takes. The value of a constant is left to the check. */
function fitsTest(kind: ResolvedKind): string {
  if (kind.syntax === 'immediate') return 'isConstant(operand)';
  if (kind.syntax === 'list') {
    const [fewest, most] = listLengths(kind);
    return `Array.isArray(operand) && operand.length >= ${fewest} && operand.length <= ${most}`;
  }
  return takesConstants(kind) ? `(${shapeTest('shapes')}) || isConstant(operand)` : shapeTest('shapes');
}

const fittingShapes = (kind: ResolvedKind): string | false =>
  kind.syntax === 'register' &&
  [traitSets(kind).registers, ...widthShapes(kind), 'UNUSUAL'].filter(Boolean).join(' | ');

const TRAIT_NAMES: Partial<Record<Trait, readonly [having: string, lacking: string]>> = {
  v: ['', 'NoVgpr'],
  s: ['', 'NoSgpr'],
  a: ['OrAgpr', ''],
  odd: ['', 'Aligned'],
  upper: ['', 'Below128'],
};

/** Kinds that take only VGPRs are one check under many names in `defs/`. */
function baseOf({ base, syntax, traits }: ResolvedKind): string {
  const files = traits.filter((trait): boolean => !['odd', 'upper', 'overhang', 'neg', 'abs', 'sext'].includes(trait));
  return syntax === 'register' && ['v', 'half'].includes(files.join()) ? 'vgpr' : base;
}

/** The name in `defs/`, the type or the width, and the source modifiers; then whatever else differs. */
function wordingOf(prefix: string, kind: ResolvedKind, type: string = ''): Wording {
  const { widths = [], traits, range, groups = [], size } = kind;
  const marks = (['half', 'neg', 'abs', 'sext'] as const).filter((trait): boolean => traits.includes(trait));
  const width =
    widths.length === 0 || ['0', '1'].includes(widths.join())
      ? ''
      : `X${widths[0]}${widths.length > 1 ? `To${widths.at(-1)}` : ''}`;
  const traitFacets = (Object.keys(TRAITS) as Trait[]).map((trait): [string, string] => {
    const [having, lacking] = TRAIT_NAMES[trait] ?? [capitalized(trait), ''];
    return [trait, traits.includes(trait) ? having : lacking];
  });
  return {
    stem: prefix + pascalCase([baseOf(kind), type, ...marks].join('_')) + (type.endsWith('64') ? '' : width),
    facets: [
      ['width', width],
      ['range', range ? rangeWord(range) : ''],
      ['groups', groups.map((each): string => `X${each}`).join('')],
      ['halfInNumber', kind.halfInNumber ? 'InNumber' : ''],
      ...traitFacets,
      ['size', size ? `In${size}Bits` : ''],
      ['widths', widths.map((each): string => `X${each}`).join('')],
    ],
  };
}

/** What a check does, with a table written out in place of its name. */
const behaviourOf = (kind: ResolvedKind): string =>
  JSON.stringify([traitSets(kind), checkText(kind, literal(kind.groups ?? kind.values))]);

export class Kinds {
  private readonly checks: Named<ResolvedKind>;
  private readonly tests: Named<ResolvedKind>;

  constructor(
    private readonly context: Context,
    private readonly kinds: readonly ResolvedKind[],
  ) {
    this.checks = new Named(kinds, behaviourOf, (kind): Wording => wordingOf('check', kind, kind.type));
    const testable = kinds.filter(({ syntax }): boolean => ['register', 'immediate', 'list'].includes(syntax));
    this.tests = new Named(
      testable,
      (kind): string => fitsTest(kind) + fittingShapes(kind),
      (kind): Wording => (kind.syntax === 'immediate' ? { stem: 'fitsImmediate' } : wordingOf('fits', kind)),
    );
  }

  get checkNames(): string[] {
    return this.checks.entries.map(({ name }): string => name);
  }

  checkOf(kind: ResolvedKind): string {
    return this.checks.of(kind);
  }

  /** Its part in the names of other things. */
  wordOf(kind: ResolvedKind): string {
    return this.checkOf(kind).slice('check'.length);
  }

  testOf(kind: ResolvedKind): string {
    return this.tests.of(kind);
  }

  fitsView(used: readonly ResolvedKind[]): object[] {
    return [...new Map(used.map((kind) => [this.tests.of(kind), kind]))].map(([name, kind]) => ({
      name,
      shapes: fittingShapes(kind),
      test: fitsTest(kind),
    }));
  }

  view(): object {
    const used = new Set(this.kinds.map(({ type }) => type));
    const types = [...this.context.definitions.types].filter(([name]): boolean => used.has(name));
    return {
      types: types.map(([name, { value }]) => ({
        key: literal(name),
        name: typeName(name),
        value: this.valueType(name, value),
      })),
      kinds: this.checks.entries.map(({ name, value: kind }) => {
        const table = `${upperSnakeCase(this.wordOf(kind))}_VALUES`;
        return {
          name,
          doc: docComment([capitalized(`${allowedOperands(kind)}.`)]),
          traits: traitSets(kind),
          table,
          values: kind.groups
            ? literal(kind.groups)
            : kind.values && `new Map<unknown, number>(${literal(Object.entries(kind.values))})`,
          parameters: `isa: Isa, operand: unknown${kind.syntax === 'branch' ? ', code?: CodeBuffer' : ''}`,
          number: this.numberCheck(kind),
          register: this.usualRegister(kind),
          check: checkText(kind, table),
        };
      }),
    };
  }

  private numberCheck(kind: ResolvedKind): string | undefined {
    const plain = takesConstants(kind) ? this.context.definitions.types.get(kind.type!)!.value.plain : undefined;
    if (plain !== 'integer' && plain !== 'float') return undefined;
    return `${plain}Bits(operand, ${accepted(kind)}, ${typeName(kind.type!)})`;
  }

  /** The short way for a register that needs no look at the target. The width of a lane mask does. */
  private usualRegister(kind: ResolvedKind): { test: string; bits: string } | undefined {
    if (!takesRegisters(kind) || kind.widths === undefined) return undefined;
    const fewSgprs = this.context.generation.processors.some(({ registers }): boolean => registers.s < USUAL_SGPRS);
    const allowed = [fewSgprs ? '(registers & ~TRAITS.s)' : 'registers', ...widthShapes(kind)].join(' | ');
    return { test: shapeTest(allowed), bits: halved(kind, 'register.checked') };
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
