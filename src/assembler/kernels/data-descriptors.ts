/* Checks the kernels whose descriptors are written as data, and not as `.amdhsa_kernel` blocks. */

import { allocationFaults } from '../../object/descriptor';
import { kernelName } from '../../object/kernel-symbols';
import { LAYOUT_WARNING, placementFaults, type UnlinkedKernel } from '../../object/launch';
import type { Assembler } from '../assembler';
import { fileError, fileWarning } from '../diagnostic';
import { registersOfKernels, withinSize } from './registers';

export function checkDataDescriptors(assembler: Assembler, kernels: readonly UnlinkedKernel[]): void {
  const { descriptors, symbols, target, reporter, job } = assembler;
  const blocks = new Set(descriptors.map(({ code }) => code.name));
  const labels = kernels.map((kernel) => symbols.find(kernelName(kernel)));
  const used = registersOfKernels(
    assembler,
    labels.filter((label) => label !== undefined),
  );
  kernels.forEach((kernel, index) => {
    if (blocks.has(kernelName(kernel))) return;
    const [label, { entry }] = [labels[index], kernel];
    const named = label && label.section === entry?.section && label.offset === entry?.offset && used.get(label);
    const faults = placementFaults(kernel, entry);
    if (named && allocationFaults(target, kernel.bytes, named).length > 0)
      faults.push(...allocationFaults(target, kernel.bytes, withinSize(assembler, label, named)));
    for (const fault of faults) reporter.add(fileError(job.file.name, `${kernelName(kernel)}: ${fault}`));
    if (kernel.assumesLayout) reporter.add(fileWarning(job.file.name, `${kernelName(kernel)}: ${LAYOUT_WARNING}`));
  });
}
