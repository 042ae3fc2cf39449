/** The directives that declare sections and symbols. */
import { Binding, type ObjectSymbol, type Section, SectionFlag, SymbolType } from '../../object/model';
import { FLAG_LETTERS, TYPE_NAMES } from '../../object/section-names';
import { hex } from '../../print/numbers';
import { token } from '../text/names';
import { type Insertion, labelLine, Order } from '../text/section-text';

/** The order in which they are written. `G` follows, for a section that has a group. */
const LETTERS = [...'aewxMSTR'];
const SECTION_TYPES = new Map(Array.from(TYPE_NAMES, ([name, type]) => [type, name]));
const SYMBOL_TYPES: Readonly<Record<number, string>> = {
  [SymbolType.object]: 'object',
  [SymbolType.function]: 'function',
  [SymbolType.tls]: 'tls_object',
};
const VISIBILITIES = ['', '.internal', '.hidden', '.protected'];

/** `unique` tells apart sections of one name. */
export function sectionDirective(section: Section, flags: number, unique: number | undefined): string {
  const { name, type, group, entrySize, alignment } = section;
  const letters = LETTERS.filter((letter) => flags & FLAG_LETTERS.get(letter)!).join('') + (group ? 'G' : '');
  const fields = [token(name), `"${letters}"`, `@${SECTION_TYPES.get(type) ?? hex(type, 1)}`];
  if (flags & SectionFlag.merge) fields.push(String(entrySize || 1));
  if (group) fields.push(token(group.signature), ...(group.comdat ? ['comdat'] : []));
  if (unique !== undefined) fields.push('unique', String(unique));
  const directive = `.section ${fields.join(',')}`.replace(/^\.section \.text,"ax",@progbits$/, '.text');
  return `\n\n\t${directive}${alignment > 1 ? alignmentLine(alignment) : ''}`;
}

export const alignmentLine = (alignment: number): string => `\n\t.p2align ${Math.log2(alignment)}`;

export function bindingLine({ binding }: ObjectSymbol, name: string): string {
  return binding === Binding.local ? '' : `\n\t${binding === Binding.weak ? '.weak' : '.globl'} ${name}`;
}

export function visibilityLine({ visibility }: ObjectSymbol, name: string): string {
  return visibility === 0 ? '' : `\n\t${VISIBILITIES[visibility]} ${name}`;
}

function typeLine({ type }: ObjectSymbol, name: string): string {
  if (type === SymbolType.kernel) return `\n\t.amdgpu_hsa_kernel ${name}`;
  return type in SYMBOL_TYPES ? `\n\t.type ${name},@${SYMBOL_TYPES[type]}` : '';
}

/** A symbol's label, and its size as a distance, which follows edits. */
export function symbolInsertions(symbol: ObjectSymbol, name: string, section: Section): Insertion[] {
  const offset = Number(symbol.value);
  const end = offset + Number(symbol.size);
  const endsInside = end > offset && end <= section.size;
  const fixedSize = endsInside || symbol.size === 0 ? '' : `\n\t.size ${name}, ${symbol.size}`;
  const label: Insertion = {
    offset,
    order: Order.label,
    text: (here) => typeLine(symbol, name) + fixedSize + labelLine(name, here),
  };
  return endsInside
    ? [label, { offset: end, order: Order.end, text: (here) => `\n\t.size ${name}, ${here}-${name}` }]
    : [label];
}

/** What defines a symbol that is in no section. */
export function placelessLines(symbol: ObjectSymbol, name: string): string {
  const { place, size, value } = symbol;
  if (place === 'lds') return `\n\t.amdgpu_lds ${name}, ${size}, ${value}`;
  // llvm-mc takes the alignment of a common symbol as a power of two.
  if (place === 'common') return `\n\t.comm ${name}, ${size}, ${Math.log2(Number(value) || 1) | 0}`;
  const attributes = typeLine(symbol, name) + (size === 0 ? '' : `\n\t.size ${name}, ${size}`);
  return place === 'absolute' ? `${attributes}\n\t.set ${name}, ${value}` : attributes;
}
