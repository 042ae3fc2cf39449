/* How far a branch goes. A distance is in bytes, from the end of the branch's own word. */

/** A branch holds its distance in words, in 16 signed bits. */
export const BRANCH_REACH = 0x8000 * 4;

export const isWithinReach = (distance: number): boolean => distance >= -BRANCH_REACH && distance < BRANCH_REACH;

export const farBranchCause = (target: string, distance: number): string =>
  `${target} is ${distance} bytes away, and a branch reaches from -${BRANCH_REACH} to ${BRANCH_REACH - 4} (128 KiB)`;

/** The processors with `offset-3f-bug` do not branch rightly over this many bytes. */
export const FAULTY_DISTANCE = 0x3f * 4;

export const hasFaultyDistance = (features: ReadonlySet<string>): boolean => features.has('offset-3f-bug');

/** `s_nop 0`, which is the same on every processor. */
export const NOP_WORD = 0xbf800000;
