/* What is certain to be wrong when an instruction first runs: a register that has no value, or an argument that is not there. */

import { decodeInstruction } from '../../decode/decoder';
import { RegisterNumber } from '../../engine/protocol';
import { accessTo, firstOf, useOf, widthOf } from '../../flow/accesses';
import type { Routine } from '../../flow/control-flow';
import type { Effect } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import { hardwareOf } from '../../target/hardware';
import type { LaunchState } from '../launch-state';
import { usesWhere } from '../../flow/use-masks';
import type { Fault } from './fault';
import { isHarmless, needsValue } from './undefined-values';
import { type Releases, WrittenRegisters } from './written';

const loadsConstants = ({ kinds }: Effect): boolean => kinds.includes('constant-load');

/** By register: 1 where only the kernel's own code can give it a value. */
function unfilledRegisters({ catalogue: { set, names } }: InstructionList, launch: LaunchState): Uint8Array {
  const unfilled = new Uint8Array(RegisterNumber.end);
  unfilled.fill(1, 0, set.target.processor.registers.s).fill(1, RegisterNumber.v, RegisterNumber.hwreg);
  for (const access of ['vcc', 'scc', 'm0'].map((name): number => names.implicit(name, 0)))
    unfilled.fill(1, firstOf(access), firstOf(access) + widthOf(access));
  for (const register of launch.advice.keys()) unfilled[register] = 1;
  for (const register of launch.filled) unfilled[register] = 0;
  return unfilled;
}

function unwrittenFault(
  instructions: InstructionList,
  instruction: number,
  registers: number,
  launch: LaunchState,
): Fault {
  const { mnemonic } = instructions.operationOf(instruction);
  const advice = launch.advice.get(firstOf(registers));
  const cause = 'which the launch does not fill and nothing has written yet';
  const message = `${mnemonic} reads ${instructions.catalogue.names.nameOf(registers)}, ${cause}${advice ? `; ${advice}` : ''}`;
  return { code: 'unwritten-register', offset: instructions.offsets[instruction], message, registers };
}

/** The constant offset of a scalar load in bytes, unless a register is added. */
function offsetOf(instructions: InstructionList, instruction: number): number | undefined {
  const { catalogue, code, offsets, starts } = instructions;
  if (starts[instruction + 1] - starts[instruction] > 2) return undefined;
  const { operands, modifiers } = decodeInstruction(catalogue.set, code, offsets[instruction])!;
  const offset = [operands.at(-1), modifiers.offset]
    .map((each) => Number(Object(each).value ?? each))
    .find(Number.isInteger);
  return offset && offset * hardwareOf(catalogue.set.target).scalarOffsetUnit;
}

function argumentFaults(instructions: InstructionList, instruction: number, size: number): Fault[] {
  const start = offsetOf(instructions, instruction);
  if (start === undefined || start < size) return [];
  const message = `${instructions.operationOf(instruction).mnemonic} loads from byte ${start} of the arguments, which have ${size} bytes`;
  return [{ code: 'argument-out-of-range', offset: instructions.offsets[instruction], message }];
}

export function firstRunFaults(
  routine: Routine,
  launch: LaunchState,
  argumentsSize: number | undefined,
  releases: Releases | undefined,
): Fault[] {
  const { instructions, blocks, isOpen } = routine;
  const { accesses, starts, operations } = instructions;
  const unfilled = unfilledRegisters(instructions, launch);
  const needed = usesWhere(instructions, needsValue);
  const isLoad = instructions.byOperation(loadsConstants);
  const pointer = argumentsSize === undefined ? undefined : launch.argumentPointer;
  const written = new WrittenRegisters(routine, releases);
  const faults: Fault[] = [];

  /** Each fault is reported once, so afterwards its registers count as written. */
  const examine = (instruction: number, access: number, from: number): void => {
    const end = firstOf(access) + widthOf(access);
    const isMissing = (register: number): boolean =>
      register < end && unfilled[register] === 1 && written.lacks(register);
    let width = 0;
    while (isMissing(from + width)) width++;
    const registers = accessTo(from, Math.max(width, 1));
    if (width > 0 && !isHarmless(instructions, instruction, access, registers, launch))
      faults.push(unwrittenFault(instructions, instruction, registers, launch));
    written.add(registers);
  };

  // After a jump that may lead anywhere, nothing is certain.
  for (const block of isOpen ? blocks.slice(0, 1) : blocks) {
    written.enter(block);
    for (let instruction = block.first; instruction < block.end; instruction++) {
      const operation = operations[instruction];
      if (isLoad[operation] && pointer !== undefined && firstOf(accesses[starts[instruction] + 1]) === pointer) {
        if (written.lacks(pointer) && written.lacks(pointer + 1))
          faults.push(...argumentFaults(instructions, instruction, argumentsSize!));
      }
      for (let at = starts[instruction], stop = starts[instruction + 1]; at < stop; at++) {
        const access = accesses[at];
        if (!((needed[operation] >> useOf(access)) & 1) || written.hasAll(access)) continue;
        for (let register = firstOf(access), end = register + widthOf(access); register < end; register++) {
          if (unfilled[register] && !written.has(register)) examine(instruction, access, register);
        }
      }
      written.pass(instruction);
    }
  }
  return faults;
}
