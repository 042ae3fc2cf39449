/* Finds the kernel descriptors among an object's symbols. */

import type { Location } from './address-map';
import { DESCRIPTOR_SIZE } from './descriptor';
import { Binding, type ObjectSymbol, SymbolType } from './model';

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

export const kernelName = ({ symbol: { name, type } }: Descriptor): string =>
  type === SymbolType.kernel ? name : name.slice(0, -DESCRIPTOR_SUFFIX.length);
