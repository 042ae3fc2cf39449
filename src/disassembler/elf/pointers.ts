/* Gives symbols to those pointers of a linked object that a place in a section cannot stand for. */

import { groupBy } from '../../core/group';
import type { AddressMap } from '../../object/address-map';
import {
  Binding,
  createSymbol,
  type ObjectFile,
  type ObjectSymbol,
  type Relocation,
  RelocationType,
  Visibility,
} from '../../object/model';
import { isGot } from '../text/references';

/** The linker defines it as address 0. */
const FILE_HEADER = '__ehdr_start';

/**
 * Slots of the GOT with one address, such as `__init_array_end` and `__fini_array_start`, would become one slot under
 * one name. The bounds of an array that is missing are at address 0, which is in no section.
 */
export function nameAmbiguousPointers({ sections, symbols }: ObjectFile, addresses: AddressMap): void {
  const isAmbiguous = (address: number, pointers: readonly Relocation[]): boolean =>
    address === 0 || pointers.length > 1;
  const pointers = sections.flatMap((section) =>
    section.relocations.filter(
      ({ type, addend }) => type === RelocationType.relative64 && (isGot(section) || addend === 0),
    ),
  );
  // The linker gives out slots in the order of the symbol table.
  const named = groupBy(
    symbols.filter(({ place, visibility }) => typeof place !== 'string' && visibility !== Visibility.default),
    ({ place, value }) => (typeof place === 'string' ? NaN : addresses.addressOf(place) + Number(value)),
  );
  let header: ObjectSymbol | undefined;
  const fileHeader = (): ObjectSymbol => {
    if (!header) symbols.push((header = { ...createSymbol(FILE_HEADER, 'undefined', 0), binding: Binding.global }));
    return header;
  };
  for (const [address, sharing] of groupBy(pointers, ({ addend }) => Number(addend))) {
    if (!isAmbiguous(address, sharing)) continue;
    const candidates = named.get(address) ?? [];
    sharing.forEach((pointer, index) => {
      const symbol = candidates[index] ?? (address === 0 ? (candidates[0] ?? fileHeader()) : undefined);
      if (symbol) Object.assign(pointer, { type: RelocationType.abs64, symbol, addend: 0 });
    });
  }
}
