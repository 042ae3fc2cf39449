/* Writes `.debug_frame` and `.eh_frame`, as llvm-mc does. */

import type { Location } from '../address-map';
import { RelocationType } from '../model';
import { ADDRESS_SIZE, type DwarfBuffer, INSTRUCTION_UNIT } from './buffer';

/** Offsets in a frame count in units of this. The stack grows upwards. */
export const DATA_UNIT = 4;
/** DWARF's number for the 64-bit program counter. */
export const PROGRAM_COUNTER = 16;
/** `DW_EH_PE_pcrel | DW_EH_PE_sdata4`. */
const RELATIVE_32 = 0x1b;
const SHORT_ADVANCE = 0x40;

export interface Frame extends Location {
  end: number;
  returnColumn: number;
  isSignal: boolean;
  readonly isSimple: boolean;
  /** Each with the offset from which it holds. */
  readonly instructions: { readonly offset: number; readonly bytes: readonly number[] }[];
}

function advance(out: DwarfBuffer, steps: number): void {
  if (steps === 0) return;
  if (steps < SHORT_ADVANCE) return void out.bytes([SHORT_ADVANCE | steps]);
  const [opcode, size] = steps < 2 ** 8 ? [2, 1] : steps < 2 ** 16 ? [3, 2] : [4, 4];
  out.bytes([opcode]).integer(steps, size);
}

function commonEntry(out: DwarfBuffer, { returnColumn, isSignal }: Frame, isEh: boolean, dwarfVersion: number): void {
  const version = isEh || dwarfVersion === 2 ? 1 : Math.min(dwarfVersion, 4);
  out.sized(() => {
    out.integer(isEh ? 0 : 0xffffffff, 4).bytes([version]);
    out.string(isEh ? `zR${isSignal ? 'S' : ''}` : '').bytes(version >= 4 ? [ADDRESS_SIZE, 0] : []);
    out.unsigned(INSTRUCTION_UNIT).signed(DATA_UNIT);
    if (version === 1) out.bytes([returnColumn]);
    else out.unsigned(returnColumn);
    out.bytes(isEh ? [1, RELATIVE_32] : []).align(isEh ? 4 : ADDRESS_SIZE);
  });
}

const compare = (one: Frame, other: Frame): number =>
  Number(one.isSignal) - Number(other.isSignal) ||
  Number(one.isSimple) - Number(other.isSimple) ||
  one.returnColumn - other.returnColumn;

export function writeFrames(out: DwarfBuffer, frames: readonly Frame[], isEh: boolean, dwarfVersion: number): void {
  let common = out.here;
  frames.toSorted(compare).forEach((frame, index, sorted) => {
    const previous = sorted[index - 1];
    if (!previous || (isEh ? compare(previous, frame) !== 0 : previous.returnColumn !== frame.returnColumn)) {
      common = out.here;
      commonEntry(out, frame, isEh, dwarfVersion);
    }
    out.sized(() => {
      const size = frame.end - frame.offset;
      if (isEh)
        out
          .integer(out.here.offset - common.offset, 4)
          .pointer(frame, RelocationType.rel32)
          .integer(size, 4)
          .bytes([0]);
      else out.reference(common).pointer(frame).integer(size, ADDRESS_SIZE);
      let steps = 0;
      for (const { offset, bytes } of frame.instructions) {
        const reached = Math.max(steps, Math.floor((offset - frame.offset) / INSTRUCTION_UNIT));
        advance(out, reached - steps);
        steps = reached;
        out.bytes(bytes);
      }
      out.align(isEh && index < sorted.length - 1 ? 4 : ADDRESS_SIZE);
    });
  });
}
