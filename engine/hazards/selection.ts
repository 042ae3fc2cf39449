/* Whether one of an instruction's accesses is among those that a hazard names. */
import { OperandTest } from '../../src/engine/protocol';
import { behaviour, Selection } from '../base/behaviour';
import { endOf, firstOf, overlap, registersOf, useOf } from '../flow/accesses';
import { Instruction } from '../flow/instruction-list';

/** A wave gets VGPRs in multiples of this, wherever the last of them has an erratum. */
const VGPR_BLOCK = 8;

// @inline
export function isWhole(selection: Selection): bool {
  return selection.files.length == 0;
}

// @inline
function hasFile(selection: Selection, access: i32): bool {
  return (selection.files.at(useOf(access)) & behaviour().files.at(firstOf(access))) != 0;
}

/** @param countsEqual Whether a result counts that has the very same registers. */
function overlapsResult(instruction: Instruction, access: i32, countsEqual: bool): bool {
  for (let at = instruction.accesses; at < instruction.next.accesses; at += 4) {
    const other = load<i32>(at);
    if (!((instruction.effect.writeUses >> useOf(other)) & 1) || !overlap(other, access)) continue;
    if (countsEqual || registersOf(other) != registersOf(access)) return true;
  }
  return false;
}

function sharesParity(selection: Selection, instruction: Instruction, access: i32): bool {
  for (let at = instruction.accesses; at < instruction.next.accesses; at += 4) {
    const other = load<i32>(at);
    if (useOf(other) != useOf(access) && hasFile(selection, other) && !((other ^ access) & 1)) return true;
  }
  return false;
}

function passesTest(selection: Selection, instruction: Instruction, access: i32): bool {
  const isSingle = endOf(access) - firstOf(access) == 1;
  switch (selection.test) {
    case OperandTest.single:
      return isSingle;
    case OperandTest.several:
      return !isSingle;
    case OperandTest.inResult:
    case OperandTest.acrossResult:
      return overlapsResult(instruction, access, selection.test == OperandTest.inResult);
    case OperandTest.sameParity:
      return sharesParity(selection, instruction, access);
    // Only the host knows how many blocks a kernel has.
    case OperandTest.lastAllocated:
      return isSingle && endOf(access) % VGPR_BLOCK == 0;
    default:
      return true;
  }
}

/** The selection must not be of a whole instruction. */
// @inline
export function isSelected(selection: Selection, instruction: Instruction, access: i32): bool {
  return (
    hasFile(selection, access) && (selection.test == OperandTest.none || passesTest(selection, instruction, access))
  );
}
