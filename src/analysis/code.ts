/* What the passes of this folder are given, whether the code came from text, from an object or from a program. */

import type { DescribedKernel } from '../capabilities/resources';
import { ControlFlow, type Routine } from '../flow/control-flow';
import type { CodeLayout } from '../flow/engine-list';
import type { InstructionList } from '../flow/instruction-list';
import { hardwareOf } from '../target/hardware';

/** What the checks need of a kernel's descriptor and metadata. */
export type Launched = Pick<DescribedKernel, 'field' | 'argumentsSize'>;

/** Where a kernel or a function starts. */
export interface Entry<Kernel = DescribedKernel> {
  readonly name: string;
  readonly offset: number;
  readonly kernel: Kernel | undefined;
}

export interface Code<Kernel = DescribedKernel> {
  readonly bytes: Uint8Array;
  readonly layout: CodeLayout;
  /** By ascending offset. */
  readonly entries: readonly Entry<Kernel>[];
  /** Whether what is at an offset was written as an instruction, and not as data or padding. */
  isInstruction(offset: number): boolean;
}

/** Each wanted entry with the code that it leads to. One at which no instruction starts is left out. */
export function* routinesIn<Kernel extends Launched>(
  instructions: InstructionList,
  entries: readonly Entry<Kernel>[],
  isWanted: (entry: Entry<Kernel>) => boolean = () => true,
): Generator<[Entry<Kernel>, Routine]> {
  const { preloadEntrySize } = hardwareOf(instructions.catalogue.set.target);
  const placed = entries
    .map((entry) => ({ entry, first: instructions.find(entry.offset) }))
    .filter(({ first }) => first >= 0);
  const kernels = placed.filter(({ entry }) => entry.kernel).map(({ first }): number => first);
  const flow = new ControlFlow(
    instructions,
    kernels,
    placed.filter(({ entry }) => !entry.kernel).map(({ first }): number => first),
  );
  let next = 0;
  for (const { entry, first } of placed) {
    if (!isWanted(entry)) continue;
    while (kernels[next] <= first) next++;
    const isPreloaded = entry.kernel !== undefined && entry.kernel.field('user_sgpr_kernarg_preload_length') > 0;
    const second = isPreloaded ? instructions.find(entry.offset + preloadEntrySize) : -1;
    const end = entry.kernel && (kernels[next] ?? instructions.count);
    yield [entry, flow.routineAt(first, end, second < 0 ? [] : [second])];
  }
}
