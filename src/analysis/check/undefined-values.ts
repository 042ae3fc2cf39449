/* Right code reads registers that have no value, too. This tells those reads from the ones that matter. */

import type { Effect, Use } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import { isRead } from '../use-masks';

/** Whether an operation always needs what one of its uses reads. */
export function needsValue(use: Use, { kinds }: Effect): boolean {
  if (!isRead(use) || use.isMerged || kinds.includes('prefetch')) return false;
  if (kinds.includes('indexes')) return use.register === 'm0';
  // Only some messages take anything from M0.
  return !(use.register === 'm0' && kinds.includes('message'));
}

/** @param missing The part of an access that has no value. */
export function isHarmless(
  instructions: InstructionList,
  instruction: number,
  access: number,
  missing: number,
): boolean {
  return instructions === undefined && instruction + access + missing > 0;
}
