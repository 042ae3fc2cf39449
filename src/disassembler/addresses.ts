import { AddressTracer, type AddressUse } from '../analysis/pc-relative';
import { catalogueOf, Listing } from '../decode/listing';
import type { InstructionSet } from '../target/instruction-set';

/** By the offset of each instruction that reads the program counter. */
export function traceAddresses(set: InstructionSet, code: Uint8Array): Map<number, AddressUse> {
  const listing = new Listing(catalogueOf(set), code);
  return new Map(Array.from(new AddressTracer(listing).uses, ([reader, use]) => [listing.offsets[reader], use]));
}
