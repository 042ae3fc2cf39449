/* What keeps a SIMD from holding another wave of a kernel. */

import { occupancy, type Resources } from '../../capabilities/occupancy';
import { totalVgprs } from '../../object/descriptor';
import { hardwareOf } from '../../target/hardware';
import type { TargetChoice } from '../../target/select';

/** `vgprs` counts AGPRs too, where they share a file. */
export type Resource = 'vgprs' | 'sgprs' | 'lds';

export interface OccupancyReport {
  /** The most waves on one SIMD. It is 0 where not even one work-group fits. */
  readonly waves: number;
  /** `hardware` where the SIMD is full, and `workgroup` where only another size of work-group would help. */
  readonly limitedBy: Resource | 'workgroup' | 'hardware';
  /** What a kernel takes of each resource that is in the way, and how much less of all these gains a wave. */
  readonly toGainWave: Partial<Record<Resource, { readonly takes: number; readonly less: number }>>;
}

export function occupancyReport(target: TargetChoice, resources: Resources): OccupancyReport {
  const { vgprs = 0, agprs = 0, sgprs = 0, ldsSize = 0, workgroupSize } = resources;
  const { addressableVgprs, maxWaves, ldsGranule } = hardwareOf(target);
  const waves = occupancy(target, resources);
  const taken = { vgprs: totalVgprs(target, vgprs, agprs), sgprs, lds: ldsSize };
  const gains = (resource: Resource, amount: number): boolean => {
    const vectors = { vgprs: Math.min(amount, addressableVgprs), agprs: Math.max(0, amount - addressableVgprs) };
    const alone = { vgprs: vectors, sgprs: { sgprs: amount }, lds: { ldsSize: amount } }[resource];
    return occupancy(target, { ...alone, workgroupSize }) > waves;
  };
  if (!gains('lds', 0)) return { waves, limitedBy: waves === maxWaves ? 'hardware' : 'workgroup', toGainWave: {} };

  const limits = (Object.keys(taken) as Resource[]).filter((resource): boolean => !gains(resource, taken[resource]));
  const entries = limits.map((resource) => {
    let [enough, tooMuch] = [0, taken[resource]];
    while (tooMuch - enough > 1) {
      const middle = Math.floor((enough + tooMuch) / 2);
      if (gains(resource, middle)) enough = middle;
      else tooMuch = middle;
    }
    // The hardware rounds LDS up further than clang does.
    if (resource === 'lds') enough -= enough % ldsGranule;
    return [resource, { takes: taken[resource], less: taken[resource] - enough }];
  });
  return { waves, limitedBy: limits[0], toGainWave: Object.fromEntries(entries) };
}
