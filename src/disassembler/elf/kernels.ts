/** Kernel descriptors as `.amdhsa_kernel` blocks. */
import { onDemand } from '../../core/on-demand';
import { registerUse } from '../../flow/register-use';
import type { Location } from '../../object/address-map';
import {
  DESCRIPTOR_ENTRY_OFFSET,
  DESCRIPTOR_SIZE,
  packKernelDescriptor,
  unpackKernelDescriptor,
} from '../../object/descriptor';
import {
  type Descriptor,
  DESCRIPTOR_SUFFIX,
  entryDistance,
  findDescriptors,
  kernelName,
  relocatedEntry,
} from '../../object/kernel-symbols';
import { type ObjectSymbol, type Section, Visibility } from '../../object/model';
import type { InstructionSet } from '../../target/instruction-set';
import type { Names } from '../text/names';
import type { References } from '../text/references';
import type * as KernelCode from './kernel-code';

export interface FoundKernel extends Descriptor {
  /** Its first instruction. */
  readonly entry: Location | undefined;
  /** The symbol of its code, if a block gives back these symbols and, but for any odd bits, these bytes. */
  readonly code: ObjectSymbol | undefined;
  readonly values: ReadonlyMap<string, number>;
  readonly directives: readonly string[];
  /** Whether there are bits that no directive sets, and a block could give all the rest. */
  readonly hasOddBits: boolean;
}

/** Only Mesa's objects and those of version 2 load it. */
export const kernelCode = onDemand((): typeof KernelCode => require('#disassembler/elf/kernel-code'));

export function entryOf(descriptor: Descriptor, references: References): Location | undefined {
  if (references.isExplicit(descriptor.section, descriptor.offset + DESCRIPTOR_ENTRY_OFFSET)) return undefined;
  const relocation = references.relocationAt(descriptor.section, descriptor.offset + DESCRIPTOR_ENTRY_OFFSET);
  return relocation ? relocatedEntry(relocation) : references.locate(descriptor, entryDistance(descriptor));
}

function hasOtherRelocations({ section, offset }: Descriptor, references: References): boolean {
  for (let at = 0; at < DESCRIPTOR_SIZE; at++) {
    if (at !== DESCRIPTOR_ENTRY_OFFSET && references.relocationAt(section, offset + at)) return true;
  }
  return false;
}

/** Each kernel's code, taken to end where the next kernel of its section starts. */
function codeRanges(entries: readonly (Location | undefined)[]): Map<Location | undefined, Uint8Array> {
  const ranges = new Map<Location | undefined, Uint8Array>();
  const ends = new Map<Section, number>();
  for (const entry of entries.filter((each) => each !== undefined).sort((one, other) => other.offset - one.offset)) {
    ranges.set(entry, entry.section.bytes.subarray(entry.offset, ends.get(entry.section)));
    ends.set(entry.section, entry.offset);
  }
  return ranges;
}

export function findKernels(
  set: InstructionSet,
  symbols: readonly ObjectSymbol[],
  names: Names,
  references: References,
  editable: boolean,
): FoundKernel[] {
  const byName = new Map(symbols.map((symbol) => [symbol.name, symbol]));
  const descriptors = findDescriptors(symbols);
  const entries = descriptors.map((descriptor) => entryOf(descriptor, references));
  const ranges = codeRanges(entries);
  const kernels = descriptors.map((descriptor, index): FoundKernel => {
    const entry = entries[index];
    const code = byName.get(kernelName(descriptor));
    const range = ranges.get(entry)?.subarray(0, Number(code?.size) || undefined);
    const highestSgpr = (): number => (range ? registerUse(set, range).s : -1);
    const { values, exact } = unpackKernelDescriptor(set.target, descriptor.bytes, highestSgpr);
    const unquoted = (symbol: ObjectSymbol): string => names.of(symbol).replace(/^"|"$/g, '');
    const isBlock =
      (exact || packKernelDescriptor(set.target, values).problems.every(({ severity }) => severity !== 'error')) &&
      code?.place === entry?.section &&
      code?.value === entry?.offset &&
      code?.binding === descriptor.symbol.binding &&
      // The block would make it protected.
      code.visibility !== Visibility.default &&
      unquoted(code) + DESCRIPTOR_SUFFIX === unquoted(descriptor.symbol) &&
      !hasOtherRelocations(descriptor, references);
    const directives = [...values].map(([directive, value]) => `${directive} ${value}`);
    return {
      ...descriptor,
      entry,
      code: isBlock && (exact || editable) ? code : undefined,
      directives,
      values,
      hasOddBits: isBlock && !exact,
    };
  });
  // Of two descriptors that overlap, the later is plain data.
  const ends = new Map<Section, number>();
  return kernels
    .sort((one, other) => one.offset - other.offset)
    .filter(({ section, offset }) => offset >= (ends.get(section) ?? 0) && ends.set(section, offset + DESCRIPTOR_SIZE));
}
