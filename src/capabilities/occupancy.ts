/* How many waves a SIMD holds, and how many registers that leaves each. */

import { totalVgprs } from '../object/descriptor';
import { alignUp } from '../object/model';
import { computeUnitsPerWorkgroup, hardwareOf, wavesBySgprs } from '../target/hardware';
import type { TargetChoice } from '../target/select';

/** What a kernel takes. What is left out sets no limit. */
export interface Resources {
  /** With those for `vcc` and the like, as `.sgpr_count` has them. */
  readonly sgprs?: number;
  readonly vgprs?: number;
  readonly agprs?: number;
  /** Bytes for each work-group. */
  readonly ldsSize?: number;
  /** Work-items. The default is one wave. */
  readonly workgroupSize?: number;
}

/** clang takes the granule of LDS in words for one in bytes. */
const CLANG_LDS_SCALE = 4;

/** The hardware counts in registers of 64 lanes. */
function vgprSizes(target: TargetChoice): { file: number; granule: number } {
  const { vgprFile, vgprGranule } = hardwareOf(target);
  const scale = 64 / target.waveSize;
  return { file: vgprFile * scale, granule: vgprGranule * scale };
}

/** The most vector registers, AGPRs that share the file included, with which a SIMD holds so many waves. */
export function vgprsForWaves(target: TargetChoice, waves: number): number {
  const { file, granule } = vgprSizes(target);
  return Math.floor(file / waves / granule) * granule;
}

/** How many waves of one work-group a SIMD must hold, as they all run at once. */
export const wavesPerSimd = (target: TargetChoice, workgroupSize: number): number =>
  Math.ceil(workgroupSize / target.waveSize / (hardwareOf(target).simds * computeUnitsPerWorkgroup(target)));

/** The most waves on one SIMD, as clang counts them. It is 0 where not even one work-group fits. */
export function occupancy(target: TargetChoice, resources: Resources): number {
  const { sgprs = 0, vgprs = 0, agprs = 0, ldsSize = 0, workgroupSize = target.waveSize } = resources;
  const hardware = hardwareOf(target);
  const { file, granule } = vgprSizes(target);
  const byRegisters = Math.min(
    hardware.maxWaves,
    wavesBySgprs(hardware, sgprs) ?? Infinity,
    Math.floor(file / alignUp(totalVgprs(target, vgprs, agprs), granule)),
  );
  if (ldsSize > hardware.ldsSize || workgroupSize > hardware.maxWorkgroupSize) return 0;
  if (byRegisters < wavesPerSimd(target, workgroupSize)) return 0;
  if (vgprs > hardware.addressableVgprs || agprs > target.processor.registers.a) return 0;

  // Waves come in whole work-groups, and one of a single wave needs no barrier.
  const units = computeUnitsPerWorkgroup(target);
  const simds = hardware.simds * units;
  const waves = Math.ceil(workgroupSize / target.waveSize);
  const workgroups = Math.min(
    Math.floor((hardware.maxWaves * simds) / waves),
    Math.floor((hardware.ldsSize * units) / alignUp(ldsSize, hardware.ldsGranule / CLANG_LDS_SCALE)),
    waves > 1 ? hardware.barriers * units : Infinity,
  );
  return Math.min(byRegisters, Math.ceil((workgroups * waves) / simds));
}
