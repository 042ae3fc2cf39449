/* Adds to decoded instructions the registers that they read and write. */

import { RegisterNumber } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { firstOf, registersOf, useOf } from './accesses';
import { READS, WRITES } from './effect';
import type { DecodedInstruction, Instruction } from '../decode/instruction';
import { catalogueOf, InstructionList } from './instruction-list';

/** A function for the instructions of some code. It needs all of that, because banks of VGPRs are set earlier. */
export function completerFor(set: InstructionSet, code: Uint8Array): (instruction: Instruction) => DecodedInstruction {
  const catalogue = catalogueOf(set);
  const whole = new InstructionList(catalogue, code);
  const known = new Map<number, string>();
  const nameOf = (registers: number): string =>
    known.get(registers) ?? known.set(registers, catalogue.names.nameOf(registers)).get(registers)!;

  return (instruction): DecodedInstruction => {
    const { offset, size } = instruction;
    // Where bits have no exact reading, the list may have taken one of another size.
    const place = whole.find(offset);
    const [instructions, at] =
      place < 0 ? [new InstructionList(catalogue, code.subarray(offset, offset + size)), 0] : [whole, place];
    const { uses } = instructions.operationOf(at).effect;
    const [reads, writes]: string[][] = [[], []];
    for (let index = instructions.starts[at]; index < instructions.starts[at + 1]; index++) {
      const access = instructions.accesses[index];
      if (firstOf(access) === RegisterNumber.lds) continue;
      const { mode } = uses[useOf(access)];
      const name = nameOf(registersOf(access));
      if (mode & READS && !reads.includes(name)) reads.push(name);
      if (mode & WRITES && !writes.includes(name)) writes.push(name);
    }
    return Object.assign(instruction, { reads, writes });
  };
}
