/* Refuses to link objects whose kernels could not be found, started, or run within their registers. */

import { type Diagnostic, fileError, fileWarning } from '../assembler/diagnostic';
import { objectTarget } from '../disassembler/target';
import { reachableRegisters } from '../flow/reachability';
import { allocationFaults } from '../object/descriptor';
import { kernelMetadata } from '../object/metadata/kernel-notes';
import { kernelName } from '../object/kernel-symbols';
import { LAYOUT_WARNING, placementFaults, type UnlinkedKernel } from '../object/launch';
import { isExported } from '../object/link/relocations';
import type { LinkInput } from '../object/link/merge';
import type { ObjectFile, Section } from '../object/model';
import type { InstructionSet } from '../target/instruction-set';
import type { TargetChoice } from '../target/select';

export type InstructionSetSource = (target: TargetChoice) => InstructionSet;

/** Each kernel's code, up to the next kernel of its section. */
function codeOfKernels(kernels: readonly UnlinkedKernel[]): Map<UnlinkedKernel, Uint8Array> {
  const ranges = new Map<Section, { start: number; end: number }>();
  const placed = kernels.filter(({ entry }) => entry !== undefined && entry.offset >= 0);
  return new Map(
    placed
      .sort((one, other) => other.entry!.offset - one.entry!.offset)
      .map((kernel) => {
        const { section, offset: start } = kernel.entry!;
        const next = ranges.get(section) ?? { start: section.size, end: section.size };
        const end = next.start === start ? next.end : next.start;
        ranges.set(section, { start, end });
        return [kernel, section.bytes.subarray(start, end)];
      }),
  );
}

function metadataFaults(sections: readonly Section[], descriptors: ReadonlyMap<unknown, UnlinkedKernel>): string[] {
  return [...kernelMetadata(sections).keys()].flatMap((name) => {
    const kernel = descriptors.get(name);
    if (kernel && isExported(kernel.symbol)) return [];
    const cause = kernel ? 'names a descriptor that is local or hidden' : 'names no kernel descriptor';
    return [`the metadata's .symbol '${String(name)}' ${cause}, so the runtime cannot load the kernel`];
  });
}

/** @param merged What the inputs give together, with its `kernels`. */
export function checkLaunch(
  inputs: readonly LinkInput[],
  merged: ObjectFile,
  kernels: readonly UnlinkedKernel[],
  setFor: InstructionSetSource,
): Diagnostic[] {
  const files = new Map(inputs.flatMap(({ name, object }) => object.sections.map((section) => [section, name])));
  const target = objectTarget(merged);
  const codes = codeOfKernels(kernels);
  const diagnostics = kernels.flatMap((kernel) => {
    const code = codes.get(kernel);
    const misplaced = placementFaults(kernel, kernel.entry);
    const faults =
      misplaced.length === 0 && code
        ? allocationFaults(target, kernel.bytes, reachableRegisters(setFor(target), code))
        : misplaced;
    const [file, name] = [files.get(kernel.section)!, kernelName(kernel)];
    const errors = faults.map((fault) => fileError(file, `${name}: ${fault}`));
    return kernel.assumesLayout ? [...errors, fileWarning(file, `${name}: ${LAYOUT_WARNING}`)] : errors;
  });
  // Of descriptors that share a name, the runtime sees the one that is exported.
  const byRank = kernels.toSorted((one, other) => Number(isExported(one.symbol)) - Number(isExported(other.symbol)));
  const descriptors = new Map(byRank.map((kernel) => [kernel.symbol.name, kernel]));
  return diagnostics.concat(
    inputs.flatMap(({ name, object }) =>
      metadataFaults(object.sections, descriptors).map((fault) => fileError(name, fault)),
    ),
  );
}
