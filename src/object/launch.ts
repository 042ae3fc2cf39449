/* What a loadable object needs, so that a runtime can find each kernel and the hardware can start it. */

import { cached } from '../core/cached';
import type { Location } from './address-map';
import { DESCRIPTOR_ENTRY_OFFSET, DESCRIPTOR_SIZE, KERNEL_ALIGNMENT } from './descriptor';
import { type Descriptor, entryDistance, findDescriptors, relocatedEntry } from './kernel-symbols';
import { type ObjectFile, type Relocation, type Section, SectionFlag, SymbolType } from './model';

/** A kernel of an object that is not linked yet. */
export interface UnlinkedKernel extends Descriptor {
  /** Its first instruction, if the object has that. */
  readonly entry: Location | undefined;
  /** Its entry is a plain number that leads out of its section, and so counts on where the linker puts things. */
  readonly assumesLayout: boolean;
}

export const LAYOUT_WARNING =
  'the descriptor gives its entry as a fixed distance, which is right for one layout only; write .quad NAME@rel64+16';

function entryOf(descriptor: Descriptor, relocation: Relocation | undefined): Location | undefined {
  if (relocation) return relocatedEntry(relocation);
  const { section } = descriptor;
  const offset = descriptor.offset + entryDistance(descriptor);
  return offset >= 0 && offset < section.size ? { section, offset } : undefined;
}

export function unlinkedKernels({ symbols }: ObjectFile): UnlinkedKernel[] {
  const relocations = new Map<Section, Map<number, Relocation>>();
  return findDescriptors(symbols).map((descriptor): UnlinkedKernel => {
    const { section, offset, symbol, bytes } = descriptor;
    const relocation = cached(
      relocations,
      section,
      () => new Map(section.relocations.map((each) => [each.offset, each])),
    ).get(offset + DESCRIPTOR_ENTRY_OFFSET);
    const entry = entryOf(descriptor, relocation);
    // The section's own bytes may be in the engine, which can grow before these are checked.
    return { section, offset, symbol, bytes: bytes.slice(), entry, assumesLayout: !relocation && !entry };
  });
}

/** Why the hardware would not start a kernel at its first instruction. */
export function placementFaults(descriptor: Location, entry: Location | undefined): string[] {
  const misplaced = (what: string, { section, offset }: Location, alignment: number): string[] =>
    offset % alignment === 0
      ? []
      : [
          `the kernel's ${what} is not aligned to ${alignment} bytes: it is at offset ${offset} of ${section.name}; put .p2align ${Math.log2(alignment)} before it`,
        ];
  const entryFaults = (start: Location): string[] =>
    start.section.flags & SectionFlag.execute
      ? misplaced('entry', start, KERNEL_ALIGNMENT)
      : [`the kernel's entry is in ${start.section.name}, which is not executable; put .text before its code`];
  return [...(entry ? entryFaults(entry) : []), ...misplaced('descriptor', descriptor, DESCRIPTOR_SIZE)];
}

/** Supplies what moves nothing within a section: the section's own alignment, and the type that the loader looks for. */
export function prepareForLoading(kernels: readonly UnlinkedKernel[]): void {
  for (const { symbol } of kernels) symbol.type = SymbolType.object;
  if (kernels.some(({ assumesLayout }) => assumesLayout)) return;
  for (const { section, entry } of kernels) {
    section.alignment = Math.max(section.alignment, DESCRIPTOR_SIZE);
    if (entry) entry.section.alignment = Math.max(entry.section.alignment, KERNEL_ALIGNMENT);
  }
}
