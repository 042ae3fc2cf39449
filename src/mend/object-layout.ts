import type { CodeLayout } from '../analysis';
import { type ObjectFile, RelocationType, type Section, SymbolType } from '../object/model';

/** What an object's symbols and relocations say of one section's code. */
export function layoutInObject({ symbols }: ObjectFile, section: Section): Required<Omit<CodeLayout, 'silenced'>> {
  const own = symbols.filter(({ place }): boolean => place === section);
  const names = new Set(symbols.map(({ name }): string => name));
  const branches = section.relocations.filter(({ type }): boolean => type === RelocationType.rel16);
  return {
    entries: own
      .filter(({ type, name }): boolean => type === SymbolType.function || names.has(`${name}.kd`))
      .map(({ value }): number => Number(value)),
    data: own
      .filter(({ type }): boolean => type === SymbolType.object)
      .map(({ value, size }) => [Number(value), Number(value) + Number(size)] as const),
    targets: new Map(
      branches.map(({ offset, symbol, addend }) => [
        offset,
        symbol?.place === section ? Number(symbol.value) + Number(addend) : undefined,
      ]),
    ),
  };
}
