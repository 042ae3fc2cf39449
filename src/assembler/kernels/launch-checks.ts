/* What assembles and links, and then keeps the runtime from finding or launching a kernel. */

import { SymbolSort } from '../../engine/protocol';
import { DESCRIPTOR_SIZE, KERNEL_ALIGNMENT } from '../../object/descriptor';
import { placementFaults } from '../../object/launch';
import { Binding, type Section, Visibility } from '../../object/model';
import type { Assembler, Descriptor } from '../assembler';
import type { Diagnostic } from '../diagnostic';
import type { SourceSymbol } from '../expressions/symbols';

const isLoadable = ({ job }: Assembler): boolean => job.options.output === 'hsaco';

/** Of what can never run. Any other output may be a fragment, and llvm-mc takes it. */
export const launchSeverity = (assembler: Assembler): Diagnostic['severity'] =>
  isLoadable(assembler) ? 'error' : 'warning';

/** Why the runtime cannot find a descriptor by its name, if it cannot. */
export function visibilityFault({ name, binding, attributes }: SourceSymbol, remedy: string): string | undefined {
  if (binding === Binding.local) return `'${name}' is not global, so the runtime cannot find the kernel; ${remedy}`;
  return attributes?.visibility === Visibility.hidden || attributes?.visibility === Visibility.internal
    ? `'${name}' is hidden, so it is not global once linked, and the runtime cannot find the kernel`
    : undefined;
}

export function checkPlacement(assembler: Assembler, descriptor: Descriptor): void {
  const { reporter, symbols, metadata } = assembler;
  const { code, position } = descriptor;
  const entry = code.section && { section: code.section, offset: code.offset };
  const faults = placementFaults(descriptor, entry);
  for (const fault of faults) reporter.report(launchSeverity(assembler), position, fault);

  const warn = (message: string): void => reporter.report('warning', position, message);
  const checkSection = (what: string, section: Section | undefined, alignment: number): void => {
    if (!section || section.alignment >= alignment) return;
    const cause = `${section.name} has an alignment of ${section.alignment}`;
    warn(
      `the kernel's ${what} is not aligned to ${alignment} bytes: ${cause}; put .p2align ${Math.log2(alignment)} before it`,
    );
  };
  // Our linker aligns the sections of kernels, and ld.lld does not.
  if (faults.length === 0 && !isLoadable(assembler)) {
    checkSection('entry', code.section, KERNEL_ALIGNMENT);
    checkSection('descriptor', descriptor.section, DESCRIPTOR_SIZE);
  }

  const unseen = visibilityFault(symbols.find(`${code.name}.kd`)!, `put .globl ${code.name} before .amdhsa_kernel`);
  // A loader that needs no metadata takes the descriptor from its section, and needs no symbol either.
  if (unseen) reporter.report(metadata.length > 0 ? launchSeverity(assembler) : 'warning', position, unseen);
  else if (code.sort === SymbolSort.label && code.binding === Binding.local) {
    warn(
      `the kernel's entry '${code.name}' is not global, so debuggers and profilers cannot find it; add .globl ${code.name}`,
    );
  }
}
