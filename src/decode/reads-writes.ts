/* Adds to decoded instructions the registers that they read and write. */

import { RegisterNumber } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { firstOf, registersOf, useOf } from './accesses';
import { READS, WRITES } from './effect';
import type { DecodedInstruction, Instruction } from './instruction';
import { catalogueOf, Listing } from './listing';

/** A function for the instructions of some code. It needs all of that, because banks of VGPRs are set earlier. */
export function completerFor(set: InstructionSet, code: Uint8Array): (instruction: Instruction) => DecodedInstruction {
  const catalogue = catalogueOf(set);
  const whole = new Listing(catalogue, code);
  const known = new Map<number, string>();
  const nameOf = (registers: number): string =>
    known.get(registers) ?? known.set(registers, catalogue.names.nameOf(registers)).get(registers)!;

  return (instruction): DecodedInstruction => {
    const { offset, size } = instruction;
    // Where bits have no exact reading, the listing may have taken one of another size.
    const place = whole.find(offset);
    const [listing, at] =
      place < 0 ? [new Listing(catalogue, code.subarray(offset, offset + size)), 0] : [whole, place];
    const { uses } = listing.operationOf(at).effect;
    const [reads, writes]: string[][] = [[], []];
    for (let index = listing.starts[at]; index < listing.starts[at + 1]; index++) {
      const access = listing.accesses[index];
      if (firstOf(access) === RegisterNumber.lds) continue;
      const { mode } = uses[useOf(access)];
      const name = nameOf(registersOf(access));
      if (mode & READS && !reads.includes(name)) reads.push(name);
      if (mode & WRITES && !writes.includes(name)) writes.push(name);
    }
    return Object.assign(instruction, { reads, writes });
  };
}
