/* Adds to decoded instructions the registers that they read and write. */

import { cached } from '../core/cached';
import { specialNames } from '../../generated/registers';
import type { NamedRegister } from '../core/operand-types';
import { type NumberedFile, tuple, tupleFault } from '../core/register';
import { RegisterNumber } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { firstOf, registersOf, useOf } from './accesses';
import { READS, WRITES } from './effect';
import type { DecodedInstruction, Instruction } from '../decode/instruction';
import { catalogueOf, InstructionList } from './instruction-list';

/** What no operand can name. */
const stateRegister = (file: NamedRegister['file'], index: number, width: number, name: string): NamedRegister =>
  Object.freeze({ file, index, width, name, toString: (): string => name });

function registerNamed(name: string): NamedRegister {
  const [, file, first, last = first, half] = /^(v|a|s|ttmp)\[?(\d+)(?::(\d+)\])?(?:\.([lh]))?$/.exec(name) ?? [];
  if (file === undefined)
    return (
      specialNames.find(([special]): boolean => special.name === name)?.[0] ?? stateRegister('special', -1, 1, name)
    );
  const [numbered, index, width] = [file as NumberedFile, Number(first), Number(last) - Number(first) + 1];
  if (tupleFault(numbered, index, width) !== undefined || (half && width > 1))
    return stateRegister(numbered, index, width, name);
  const register = tuple(numbered, index, width);
  return half === undefined ? register : register[half as 'l' | 'h'];
}

/** A function for the instructions of some code. It needs all of that, because banks of VGPRs are set earlier. */
export function completerFor(set: InstructionSet, code: Uint8Array): (instruction: Instruction) => DecodedInstruction {
  const catalogue = catalogueOf(set);
  const whole = new InstructionList(catalogue, code);
  const known = new Map<number, NamedRegister>();
  const registerOf = (registers: number): NamedRegister =>
    cached(known, registers, () => registerNamed(catalogue.names.nameOf(registers)));

  return (instruction): DecodedInstruction => {
    const { offset, size } = instruction;
    // Where bits have no exact reading, the list may have taken one of another size.
    const place = whole.find(offset);
    const [instructions, at] =
      place < 0 ? [new InstructionList(catalogue, code.subarray(offset, offset + size)), 0] : [whole, place];
    const { uses } = instructions.operationOf(at).effect;
    const [read, written] = [new Map<string, NamedRegister>(), new Map<string, NamedRegister>()];
    for (let index = instructions.starts[at]; index < instructions.starts[at + 1]; index++) {
      const access = instructions.accesses[index];
      if (firstOf(access) === RegisterNumber.lds) continue;
      const { mode } = uses[useOf(access)];
      const register = registerOf(registersOf(access));
      if (mode & READS) read.set(register.name, register);
      if (mode & WRITES) written.set(register.name, register);
    }
    return Object.assign(instruction, {
      reads: [...read.keys()],
      writes: [...written.keys()],
      readRegisters: [...read.values()],
      writtenRegisters: [...written.values()],
    });
  };
}
