/* Right code reads registers that have no value, too. This tells those reads from the ones that matter. */

import { firstOf, widthOf } from '../../flow/accesses';
import type { Effect, Use } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import type { LaunchState } from '../launch-state';
import { isRead } from '../../flow/use-masks';

/** Whether an operation always needs what one of its uses reads. */
export function needsValue(use: Use, { kinds }: Effect): boolean {
  if (!isRead(use) || use.isMerged || kinds.includes('prefetch')) return false;
  if (kinds.includes('indexes')) return use.register === 'm0';
  // Only some messages take anything from M0.
  return !(use.register === 'm0' && kinds.includes('message'));
}

/** A compiler keeps a condition of a loop's lanes by putting the active ones into a mask, whose others do not count. */
function mergesLanes(
  { accesses, starts, catalogue }: InstructionList,
  instruction: number,
  { kinds }: Effect,
): boolean {
  const exec = firstOf(catalogue.names.implicit('exec', 0));
  const own = accesses.subarray(starts[instruction], starts[instruction + 1]);
  return kinds.includes('masks') && own.subarray(1).some((access): boolean => firstOf(access) === exec);
}

/** @param missing The part of an access that has no value. */
export function isHarmless(
  instructions: InstructionList,
  instruction: number,
  access: number,
  missing: number,
  launch: LaunchState,
): boolean {
  const { effect } = instructions.operationOf(instruction);
  if (effect.kinds.includes('may-ignore-half') && widthOf(missing) < widthOf(access)) return true;
  // LLVM sets scratch memory up even where the kernel has none, with the offset that it would then have got.
  if (effect.computes === 'add' && effect.kinds.includes('salu') && firstOf(missing) === launch.absentScratchOffset)
    return true;
  return mergesLanes(instructions, instruction, effect);
}
