import { type ObjectFile, type Section, SymbolType } from '../object/model';

/** What an object's symbols say of one section's code. */
export interface SymbolLayout {
  /** Where kernels and functions start. */
  readonly entries: number[];
  readonly data: (readonly [start: number, end: number])[];
}

export function layoutsIn({ sections, symbols }: ObjectFile): Map<Section, SymbolLayout> {
  const layouts = new Map(sections.map((section): [Section, SymbolLayout] => [section, { entries: [], data: [] }]));
  const descriptors = new Set(symbols.map(({ name }): string => name).filter((name): boolean => name.endsWith('.kd')));
  for (const { name, place, type, value, size } of symbols) {
    const layout = typeof place === 'string' ? undefined : layouts.get(place);
    if (type === SymbolType.object) layout?.data.push([Number(value), Number(value) + Number(size)]);
    else if (type === SymbolType.function || descriptors.has(`${name}.kd`)) layout?.entries.push(Number(value));
  }
  return layouts;
}
