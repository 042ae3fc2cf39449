/* The original code with the edits so far: what every step of the fixer works on. */

import { instructionsWith, mnemonicOf, ROLES } from '../../flow/roles';
import { catalogueOf, InstructionList } from '../../flow/instruction-list';
import { encodeLine } from '../../target/encode-line';
import type { InstructionSet } from '../../target/instruction-set';
import { type Added, type Code, type Edit, Edits, Refusal } from './code';

/** A copy of an instruction with other bits in its lower half, where scalar ones have their number. */
export function withImmediate(instruction: Uint8Array, value: number): Uint8Array {
  const bytes = new Uint8Array(instruction);
  bytes[0] = value;
  bytes[1] = value >> 8;
  return bytes;
}

export const immediateAt = (bytes: Uint8Array, offset: number): number => bytes[offset] | (bytes[offset + 1] << 8);

export class Draft {
  readonly edits: Edits;
  private readonly encoded = new Map<readonly string[], readonly Added[]>();

  constructor(
    readonly set: InstructionSet,
    readonly code: Code,
    readonly instructions: InstructionList = new InstructionList(catalogueOf(set), code.bytes, code),
  ) {
    this.edits = new Edits(instructions.offsets);
  }

  encode(line: string): Added {
    return encodeLine(this.set, line);
  }

  /** The checker gives the same list for the same wait, and most code needs a few waits again and again. */
  encodeAll(lines: readonly string[]): readonly Added[] {
    let added = this.encoded.get(lines);
    if (!added) this.encoded.set(lines, (added = lines.map((line): Added => this.encode(line))));
    return added;
  }

  /** The instruction that has a role, with 0 as its operand. */
  plain(role: 'nop' | 'jump'): Added {
    return this.encode(`${mnemonicOf(role)} 0`);
  }

  roleOf(instruction: number): string | undefined {
    const { instructions } = this;
    const exists = instruction >= 0 && instruction < instructions.count;
    return exists ? ROLES.get(instructions.operationOf(instruction).mnemonic) : undefined;
  }

  /** The instructions that have one of these roles. */
  withRoles(...roles: string[]): number[] {
    return instructionsWith(this.instructions, roles);
  }

  bytesOf(instruction: number): Uint8Array {
    const { offsets } = this.instructions;
    return this.code.bytes.subarray(offsets[instruction], offsets[instruction + 1]);
  }

  isInstruction(instruction: number): boolean {
    return this.code.isInstruction?.(this.instructions.offsets[instruction]) ?? true;
  }

  /** The edit of an instruction that is to be changed, or to have others put after it. */
  change(instruction: number): Edit {
    if (this.isInstruction(instruction)) return this.edits.of(instruction);
    const { mnemonic } = this.instructions.operationOf(instruction);
    const cause = `this ${mnemonic} has to change with what is inserted, and is written as data`;
    throw new Refusal(this.instructions.offsets[instruction], `${cause}: write it as an instruction`);
  }
}
