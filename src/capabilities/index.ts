/* What a target tells a generator about itself. */

import { EncodeError, show } from '../core/errors';
import { checkOptions } from '../core/known-options';
import type { TargetChoice } from '../target/select';
import type { MatrixShape } from './matrix';
import { type MatrixLayout, matrixLayout } from './matrix-layout';
import { occupancy, type Resources } from './occupancy';

export { limitsOf } from './limits';
export { matrixShapes } from './matrix';

/** @param instruction One of the shapes, its mnemonic, or the name of its function. */
export function layoutFor(target: TargetChoice, shapes: readonly MatrixShape[], instruction: unknown): MatrixLayout {
  const wanted: unknown = Object(instruction).mnemonic ?? instruction;
  const shape = shapes.find(({ mnemonic, name }): boolean => wanted === mnemonic || wanted === name);
  if (shape) return matrixLayout(target, shape);
  const cause = `${show(wanted)} is none of the matrixShapes of ${target.processor.name}`;
  throw new EncodeError('invalid-argument', `matrixLayout: ${cause}`);
}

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
