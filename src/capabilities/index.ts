/* What a target tells a generator about itself. */

import { EncodeError, show } from '../core/errors';
import { checkOptions } from '../core/known-options';
import type { TargetChoice } from '../target/select';
import { occupancy, type Resources } from './occupancy';

export { limitsOf } from './limits';
export { matrixShapes } from './matrix';

export function occupancyFor(target: TargetChoice, resources: Resources): number {
  checkOptions('occupancy', resources, {
    sgprs: 'any',
    vgprs: 'any',
    agprs: 'any',
    ldsSize: 'any',
    workgroupSize: 'any',
  });
  for (const [key, value] of Object.entries(resources)) {
    const least = key === 'workgroupSize' ? 1 : 0;
    if (value === undefined || (Number.isInteger(value) && value >= least)) continue;
    throw new EncodeError(
      'invalid-argument',
      `occupancy: ${key} is ${show(value)}; allowed are integers from ${least}`,
    );
  }
  return occupancy(target, resources);
}
