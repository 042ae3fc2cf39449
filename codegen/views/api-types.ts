/* The TypeScript types of operands and modifiers, and the assembly form that hover text shows. */

import { groupBy } from '../../src/core/group';
import { PAIR_SEPARATOR } from '../../src/core/names';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedModifier, ResolvedSpelling } from '../resolve/modifiers';
import type { ResolvedKind } from '../resolve/operands';
import type { Context } from '../resolve/scope';
import { flagsNeeded } from './signature-names';
import { capitalized, literal } from './source-text';

function registerTypes({ definitions }: Context, { traits, widths, type }: ResolvedKind): string[] {
  const each = (name: string): string[] =>
    (widths ?? ['Mask'])
      .filter(Boolean)
      .map((width): string => (width === 1 && name !== 'Vcc' ? name : `${name}<${width}>`));
  const types = traits.flatMap((trait): string[] => {
    if (trait === 'v' || trait === 'a' || trait === 's') return each(`${trait.toUpperCase()}gpr`);
    if (trait === 'vcc' && !traits.includes('s')) return each('Vcc');
    if (trait === 'm0' || trait === 'ldsDirect') return ['Sgpr'];
    return trait === 'half' ? ['VgprHalf'] : trait === 'off' ? ['Off'] : [];
  });
  if (traits.includes('inline') || traits.includes('literal')) {
    const { plain, size } = definitions.types.get(type!)!.value;
    types.push(plain === 'none' ? 'ExplicitValue' : plain === 'integer' && size === 64 ? 'Value64' : 'Value');
  }
  return traits.includes('null') && !types.some((name): boolean => name.startsWith('Sgpr'))
    ? [...types, 'AnyWidth']
    : types;
}

function typesOf(context: Context, kind: ResolvedKind): string[] {
  switch (kind.syntax) {
    case 'register':
      return registerTypes(context, kind);
    case 'immediate':
      return ['number'];
    case 'branch':
      return ['Label', 'number'];
    case 'symbolic':
      return [`symbols.${capitalized(kind.symbolic!)}`];
    case 'choice':
      return Object.keys(kind.values!).map(literal);
    case 'attribute':
      return ['Attribute'];
    case 'list':
      if (kind.groups) return [`readonly [${kind.groups.map((width): string => `Vgpr<${width}>`).join(', ')}]`];
      return [kind.widths!.length > 1 ? 'readonly Vgpr<number>[]' : 'readonly Vgpr[]'];
  }
}

const knownTypes = new WeakMap<ResolvedKind, string[]>();

/** What any of some forms takes in one position. */
export function operandType(context: Context, kinds: readonly ResolvedKind[]): string {
  const names = new Set<string>();
  for (const kind of kinds)
    for (const name of knownTypes.get(kind) ?? knownTypes.set(kind, typesOf(context, kind)).get(kind)!) names.add(name);
  const union = [...names].join(' | ');
  const has = (...wanted: string[]): boolean =>
    kinds.some(({ traits }): boolean => traits.some((trait): boolean => wanted.includes(trait)));
  const signed = has('neg', 'abs', 'foldSign') ? `OrSigned<${union}>` : union;
  return has('sext') ? `OrExtended<${signed}>` : signed;
}

export function modifierType({ syntax, must, values, length, size, symbolic }: ResolvedSpelling): string {
  if (syntax === 'integer') return 'number';
  if (syntax === 'choice') return values!.map(([label]): string => literal(label)).join(' | ');
  if (syntax === 'list')
    return `readonly [${new Array<string>(length!).fill(size === 1 ? 'Bit' : 'number').join(', ')}]`;
  if (syntax === 'symbolic') return `symbols.${capitalized(symbolic!)}`;
  return String(must ?? (syntax === 'word' || 'boolean'));
}

/** Forms are one overload where they have as many operands, and need the same flags (`tfe`, `lds`, `glc`). */
export const overloadsOf = (signatures: readonly ResolvedSignature[]): ResolvedSignature[][] => [
  ...groupBy(signatures, (each): string => [each.operands.length, ...flagsNeeded(each)].join()).values(),
];

function modifierForm({ name, spellings, default: fallback }: ResolvedModifier): string[] {
  const [{ syntax, range, must, name: spelled }] = spellings;
  if (must === false) return [];
  const text =
    spellings.length > 2
      ? name
      : spellings.length > 1
        ? spellings.map((each): string => `${each.name}:`).join('|')
        : spelled + (range ? `:${range.join('..')}` : syntax === 'flag' ? '' : ':');
  return [fallback === undefined ? text : `[${text}]`];
}

/** `buffer_load_b32 vdata, vaddr, srsrc, soffset [offen] [offset:0..4095]`, for forms with as many operands. */
export function assemblyForm(mnemonic: string, signatures: readonly ResolvedSignature[]): string {
  const [first, second] = mnemonic.split(PAIR_SEPARATOR);
  const operands = signatures[0].operands.map(({ name, kind, separator }, index): string => {
    const before = separator ? `${PAIR_SEPARATOR}${second} ` : index > 0 ? ', ' : ' ';
    return before + name + (kind.syntax === 'immediate' ? `(${kind.range!.join('..')})` : '');
  });
  // Those of DPP and SDWA are shown under their own suffixes.
  const plain = signatures.filter(({ suffix }): boolean => !/dpp|sdwa/.test(suffix));
  const shown = plain.length > 0 ? plain : signatures;
  const everywhere = (text: string): boolean =>
    shown.every(({ modifiers }): boolean => modifiers.flatMap(modifierForm).includes(text));
  const modifiers = shown
    .flatMap((each): string[] => each.modifiers.flatMap(modifierForm))
    .map((text): string => (text[0] === '[' || everywhere(text) ? text : `[${text}]`));
  return [first + operands.join(''), ...new Set(modifiers)].join(' ');
}
