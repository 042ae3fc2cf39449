/* Warns of what assembles and links, and then keeps the runtime from finding or launching a kernel. */

import { SymbolSort } from '../engine/protocol';
import { DESCRIPTOR_SIZE, KERNEL_ALIGNMENT } from '../object/descriptor';
import { Binding, type Section, Visibility } from '../object/model';
import type { Assembler, Descriptor } from './assembler';
import type { SourceSymbol } from './symbols';

function alignmentFault(section: Section, offset: number, alignment: number): string | undefined {
  if (offset % alignment !== 0) return `it is at offset ${offset} of ${section.name}`;
  return section.alignment < alignment ? `${section.name} has an alignment of ${section.alignment}` : undefined;
}

const isHidden = ({ attributes }: SourceSymbol): boolean =>
  attributes?.visibility === Visibility.hidden || attributes?.visibility === Visibility.internal;

export function checkPlacement(
  { reporter, symbols }: Assembler,
  { code, position, section, offset }: Descriptor,
): void {
  const warn = (message: string): void => reporter.report('warning', position, message);
  const checkAlignment = (what: string, fault: string | undefined, alignment: number): void => {
    if (fault)
      warn(
        `the kernel's ${what} is not aligned to ${alignment} bytes: ${fault}; put .p2align ${Math.log2(alignment)} before it`,
      );
  };
  if (code.section)
    checkAlignment('entry', alignmentFault(code.section, code.offset, KERNEL_ALIGNMENT), KERNEL_ALIGNMENT);
  checkAlignment('descriptor', alignmentFault(section, offset, DESCRIPTOR_SIZE), DESCRIPTOR_SIZE);

  const descriptor = symbols.find(`${code.name}.kd`)!;
  if (descriptor.binding === Binding.local) {
    warn(
      `'${descriptor.name}' is not global, so the runtime cannot find the kernel; put .globl ${code.name} before .amdhsa_kernel`,
    );
  } else if (isHidden(descriptor)) {
    warn(`'${descriptor.name}' is hidden, so it is not global once linked, and the runtime cannot find the kernel`);
  } else if (code.sort === SymbolSort.label && code.binding === Binding.local) {
    warn(
      `the kernel's entry '${code.name}' is not global, so debuggers and profilers cannot find it; add .globl ${code.name}`,
    );
  }
}
