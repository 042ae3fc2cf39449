/* A literal that is filled in later has 32 bits, of which some operands cannot use every value. */

import { FixupSort } from '../../engine/protocol';
import type { Integer } from '../../syntax/integer';

const LATE = 'it is not known on this line, so it is a 32-bit literal';

const RANGES: Partial<Record<FixupSort, { least: number; most: number; cause: string }>> = {
  [FixupSort.literal16]: { least: -0x8000, most: 0xffff, cause: 'it must fit in 16 bits' },
  [FixupSort.zeroExtended]: { least: 0, most: 0xffffffff, cause: `${LATE}, which this operand reads as unsigned` },
  [FixupSort.signExtended]: {
    least: -0x80000000,
    most: 0x7fffffff,
    cause: `${LATE}, which this operand reads as signed`,
  },
};

/** Why the hardware would get another value, if it would. */
export function literalFault(sort: FixupSort, value: Integer): string | undefined {
  const range = RANGES[sort];
  if (!range || (value >= range.least && value <= range.most)) return undefined;
  return `value evaluated as ${value} is out of range: ${range.cause}`;
}
