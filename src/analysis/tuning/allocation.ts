/* Sets the registers that a routine names against those that it is given. */

import { occupancy, type Resources } from '../../capabilities/occupancy';
import type { DescribedKernel } from '../../capabilities/resources';
import { tupleName } from '../../core/register';
import { RegisterNumber } from '../../engine/protocol';
import { extraSgprs, totalVgprs } from '../../object/descriptor';
import { hardwareOf } from '../../target/hardware';
import type { TargetChoice } from '../../target/select';
import type { ByFile } from './liveness';

const RANGES = {
  sgprs: ['s', 0, RegisterNumber.v],
  vgprs: ['v', RegisterNumber.v, RegisterNumber.a],
  agprs: ['a', RegisterNumber.a, RegisterNumber.hwreg],
} as const;

/** @param isNamed By register number. */
export function highestNamed(isNamed: Uint8Array): ByFile<number> {
  const countOf = ([, first, end]: (typeof RANGES)[keyof typeof RANGES]): number =>
    isNamed.subarray(first, end).lastIndexOf(1) + 1;
  return { sgprs: countOf(RANGES.sgprs), vgprs: countOf(RANGES.vgprs), agprs: countOf(RANGES.agprs) };
}

/** A descriptor rounds its counts up. The metadata or the code says how much of the last block is really taken. */
function unroundedVgprs({ target, field, resources }: DescribedKernel, named: ByFile<number>): number {
  const allocated = field('next_free_vgpr');
  const block = hardwareOf(target).vgprBlock * (64 / target.waveSize);
  const counts = [resources.vgprs, totalVgprs(target, named.vgprs, named.agprs)];
  const taken = Math.max(...counts.filter((count): boolean => count < allocated), 0);
  return taken > allocated - block && counts[1] < allocated ? taken : allocated;
}

export function resourcesOf(
  target: TargetChoice,
  kernel: DescribedKernel | undefined,
  named: ByFile<number>,
): Resources {
  if (!kernel) return { ...named, sgprs: named.sgprs + extraSgprs(target, true, false) };
  const total = unroundedVgprs(kernel, named);
  const vgprs = Math.min(total, hardwareOf(target).addressableVgprs);
  const largest = { ...kernel.takes, vgprs, agprs: total - vgprs };
  // As clang does, it takes the better of the largest work-group and the smallest.
  const smallest = { ...largest, workgroupSize: undefined };
  const waves = occupancy(target, largest);
  return !kernel.hasFixedSize && waves > 0 && occupancy(target, smallest) > waves ? smallest : largest;
}

function allocatedTo({ target, field }: DescribedKernel, named: ByFile<number>): ByFile<number> {
  const { sgprBlock, agprOffsetUnit } = hardwareOf(target);
  const total = field('next_free_vgpr');
  // Without AGPRs in use, VGPRs may go past the place where those would start.
  const vgprs =
    agprOffsetUnit > 0 && named.vgprs <= field('accum_offset') ? Math.min(field('accum_offset'), total) : total;
  return {
    sgprs: sgprBlock > 0 ? field('next_free_sgpr') : named.sgprs,
    vgprs,
    agprs: agprOffsetUnit > 0 ? total - vgprs : named.agprs,
  };
}

/** Where every wave gets all of a file, only the gaps below its highest register count. */
export function unusedRegisters(kernel: DescribedKernel | undefined, isNamed: Uint8Array): string[] {
  const named = highestNamed(isNamed);
  const allocated = kernel ? allocatedTo(kernel, named) : named;
  return Object.entries(RANGES).flatMap(([file, [letter, first, end]]): string[] => {
    const own = isNamed.subarray(first, Math.min(first + allocated[file as keyof typeof RANGES], end));
    const names: string[] = [];
    for (let start = own.indexOf(0), stop; start >= 0; start = own.indexOf(0, stop)) {
      stop = own.includes(1, start) ? own.indexOf(1, start) : own.length;
      names.push(tupleName(letter, start, stop - start));
    }
    return names;
  });
}
