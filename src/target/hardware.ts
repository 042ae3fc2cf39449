/* A processor's facts from `defs/hardware.json`. */

import { factNames, type Hardware, hardwareRows, rowsOfProcessors } from '../../generated/hardware';
import type { TargetChoice } from './select';

export type { Hardware };

const known: Hardware[] = [];

const hardwareIn = (row: number): Hardware =>
  (known[row] ??= Object.fromEntries(
    factNames.map((name, column) => [name, hardwareRows[row][column]]),
  ) as unknown as Hardware);

export const hardwareOf = ({ processor }: { readonly processor: { readonly name: string } }): Hardware =>
  hardwareIn(rowsOfProcessors[processor.name][0]);

/** The first processor of a generation by LLVM's number, or of the nearest that there is. */
export const hardwareOfLlvmGeneration = (generation: number): Hardware =>
  hardwareRows
    .map((_, row): Hardware => hardwareIn(row))
    .reduce((best, each) =>
      Math.abs(each.llvmGeneration - generation) < Math.abs(best.llvmGeneration - generation) ? each : best,
    );

export const computeUnitsPerWorkgroup = (target: TargetChoice): number =>
  hardwareOf(target).pairsComputeUnits && !target.features.has('cumode') ? 2 : 1;

/** The first of `sgprSteps` is for this many waves. */
const WAVES_AT_FIRST_STEP = 10;

/** How many waves of so many SGPRs a SIMD holds, where they set a limit. */
export const wavesBySgprs = ({ sgprSteps }: Hardware, sgprs: number): number | undefined =>
  sgprSteps.length === 0 ? undefined : WAVES_AT_FIRST_STEP - sgprSteps.filter((most) => sgprs > most).length;
