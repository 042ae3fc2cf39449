/* What `-analyze` says of a kernel. Offsets count bytes from its entry. */

import type { Unit } from '../../flow/effect';
import type { ByFile } from './liveness';
import type { OccupancyReport } from './occupancy-limits';

export type { ByFile, OccupancyReport, Unit };

export interface Place {
  readonly offset: number;
  /** In the source, from 1: for an instruction of a macro or an included file, the line that brought it in. An object has none. */
  readonly line?: number;
}

export interface LoopReport extends Place {
  /** 1 for an outermost loop. */
  readonly depth: number;
  /** These two include the loops within it. */
  readonly instructions: number;
  readonly mix: Partial<Record<Unit, number>>;
  /** By a model: the fewest that a SIMD spends on one round of one wave. */
  readonly cycles: number;
  /** `issue` where a SIMD has one wave, and its instructions together take longer than those of any unit. */
  readonly boundBy: Unit | 'issue';
}

export interface NeedlessWait extends Place {
  /** The wait or the nop. */
  readonly text: string;
  /** What would do in its place. It is empty where nothing is needed. */
  readonly enough: string;
}

export interface KernelReport {
  readonly name: string;
  /** Those that a wave can reach, without the functions that it calls. */
  readonly instructions: number;
  /** The most registers that are live at once, and the first place where they are. */
  readonly live: ByFile<number>;
  readonly liveAt: Partial<ByFile<Place>>;
  /** The registers that are allocated and that no instruction names, as assembly writes them. */
  readonly unused: readonly string[];
  readonly occupancy: OccupancyReport;
  readonly loops: readonly LoopReport[];
  readonly needlessWaits: readonly NeedlessWait[];
  /** With the option `perInstruction`: the live registers of each instruction, by ascending offset. */
  readonly perInstruction?: readonly (Place & ByFile<number>)[];
}

export interface Analysis {
  /** In a source without any kernel descriptor, its functions stand here, or else its sections of code. */
  readonly kernels: readonly KernelReport[];
  /** The functions beside the kernels. Their occupancy is that of their own registers alone. */
  readonly functions: readonly KernelReport[];
}
