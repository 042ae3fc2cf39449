/* A literal that is filled in later has 32 bits, of which some operands cannot use every value. */

import type { Integer } from '../../syntax/integer';

const LATE = 'it is not known on this line, so it is a 32-bit literal';

const RANGES = {
  literal16: { least: -0x8000, most: 0xffff, cause: 'it must fit in 16 bits' },
  zeroExtended: { least: 0, most: 0xffffffff, cause: `${LATE}, which this operand reads as unsigned` },
  signExtended: { least: -0x80000000, most: 0x7fffffff, cause: `${LATE}, which this operand reads as signed` },
};

export type NarrowedLiteral = keyof typeof RANGES;

/** Why the hardware would get another value, if it would. */
export function literalFault(kind: string, value: Integer): string | undefined {
  if (!Object.hasOwn(RANGES, kind)) return undefined;
  const { least, most, cause } = RANGES[kind as NarrowedLiteral];
  return value >= least && value <= most ? undefined : `value evaluated as ${value} is out of range: ${cause}`;
}
