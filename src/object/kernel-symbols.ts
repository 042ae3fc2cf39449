/* Finds the kernel descriptors among an object's symbols. */

import type { Location } from './address-map';
import { DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_SIZE, KERNEL_CODE_SIZE } from './descriptor';
import { viewOf } from './elf-image';
import { Binding, type ObjectSymbol, type Relocation, RelocationType, SymbolType } from './model';

export const DESCRIPTOR_SUFFIX = '.kd';

export interface Descriptor extends Location {
  readonly symbol: ObjectSymbol;
  readonly bytes: Uint8Array;
}

/** None where its section lacks these bytes. */
export function descriptorAt(symbol: ObjectSymbol, size: number): Descriptor[] {
  const { place: section, value: offset } = symbol;
  if (typeof section === 'string' || typeof offset !== 'number' || offset < 0) return [];
  const bytes = section.bytes.subarray(offset, offset + size);
  return bytes.length === size ? [{ symbol, section, offset, bytes }] : [];
}

/** ROCm's loader goes by the name and never looks at the size, so some generators leave out that, or the type too. */
const namesDescriptor = ({ name, type, binding, size }: ObjectSymbol): boolean =>
  name.endsWith(DESCRIPTOR_SUFFIX) &&
  (type === SymbolType.object || (type === SymbolType.none && binding !== Binding.local)) &&
  (size === 0 || size >= DESCRIPTOR_SIZE);

export const findDescriptors = (symbols: readonly ObjectSymbol[]): Descriptor[] =>
  symbols.filter(namesDescriptor).flatMap((symbol) => descriptorAt(symbol, DESCRIPTOR_SIZE));

/** Each `amd_kernel_code_t`. */
export const findKernelCode = (symbols: readonly ObjectSymbol[]): Descriptor[] =>
  symbols.filter(({ type }) => type === SymbolType.kernel).flatMap((symbol) => descriptorAt(symbol, KERNEL_CODE_SIZE));

/** Of both kinds. */
export const findAllDescriptors = (symbols: readonly ObjectSymbol[]): Descriptor[] => [
  ...findDescriptors(symbols),
  ...findKernelCode(symbols),
];

/** From a descriptor to its kernel's first instruction, where no relocation gives that. */
export const entryDistance = ({ bytes }: Descriptor): number =>
  Number(viewOf(bytes).getBigInt64(DESCRIPTOR_ENTRY_OFFSET, true));

/** The first instruction that a descriptor's relocation names. */
export function relocatedEntry({ symbol, type, addend }: Relocation): Location | undefined {
  if (!symbol || type !== RelocationType.rel64 || typeof symbol.place === 'string') return undefined;
  return { section: symbol.place, offset: Number(symbol.value) + Number(addend) - DESCRIPTOR_ENTRY_OFFSET };
}

export const kernelName = ({ symbol: { name, type } }: Descriptor): string =>
  type === SymbolType.kernel ? name : name.slice(0, -DESCRIPTOR_SUFFIX.length);
