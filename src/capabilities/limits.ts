import { extraSgprs, usableSgprs } from '../object/descriptor';
import { hardwareOf } from '../target/hardware';
import type { TargetChoice } from '../target/select';

/** The most that one kernel can have. */
export interface Limits {
  readonly sgprs: number;
  /** Those past 256 are reached through banks. */
  readonly vgprs: number;
  readonly agprs: number;
  /** Bytes for each work-group. */
  readonly ldsSize: number;
  /** Bytes for each work-item. */
  readonly scratchSize: number;
  readonly workgroupSize: number;
  /** Waves on one SIMD. */
  readonly occupancy: number;
}

export function limitsOf(target: TargetChoice): Limits {
  const { addressableVgprs, ldsSize, maxWaveScratch, maxWorkgroupSize, maxWaves } = hardwareOf(target);
  return {
    sgprs: usableSgprs(target, extraSgprs(target, true, true)),
    vgprs: addressableVgprs,
    agprs: target.processor.registers.a,
    ldsSize,
    scratchSize: maxWaveScratch / target.waveSize,
    workgroupSize: maxWorkgroupSize,
    occupancy: maxWaves,
  };
}
