/* How far a branch goes. A distance is in bytes, from the end of the branch's own word. */

import { BRANCH_REACH } from '../../generated/branches';

export { BRANCH_REACH, FAULTY_DISTANCE, hasFaultyDistance, NOP_WORD } from '../../generated/branches';

export const isWithinReach = (distance: number): boolean => distance >= -BRANCH_REACH && distance < BRANCH_REACH;

export const farBranchCause = (target: string, distance: number): string =>
  `${target} is ${distance} bytes away, and a branch reaches from -${BRANCH_REACH} to ${BRANCH_REACH - 4} (${BRANCH_REACH / 1024} KiB)`;
