/**
 * Finds the literals that code adds to the program counter. Compilers write
 *
 *     read the PC into a pair;  add a literal to its low half;  add a literal and the carry to its high half
 *
 * or one 64-bit addition. Generators such as Tensile first build the distance in another register.
 */
import { Constant } from '../core/constant';
import { Register } from '../core/register';
import { decodeInstruction } from '../decode/decoder';
import type { Instruction } from '../decode/instruction';
import { viewOf } from '../object/elf-image';
import type { InstructionSet } from '../target/instruction-set';
import { ROLES } from './roles';

/** Which part of a 64-bit distance a literal holds. Code that subtracts it has the distance negated. */
export type Part = 'low' | 'high' | 'whole' | 'negated';

/** A literal that is added to the program counter as it was read at `base`. */
export interface PcRelativeLiteral {
  readonly offset: number;
  readonly part: Part;
  readonly base: number;
  /** From `base` to the target. */
  readonly distance: number;
  /** What the literal holds beyond that, and the code takes away again. */
  readonly bias: number;
}

/** How many instructions after the read are searched. */
const REACH = 32;

/** A 32-bit value that comes from one literal. */
interface Term {
  readonly offset: number;
  readonly value: number;
  readonly bias: number;
  /** Code that may go backwards subtracts the magnitude. */
  readonly isMagnitude?: boolean;
}

/** A number for each 32-bit register, the same whether it is named alone or as the start of a pair. */
const keyOf = (operand: unknown): number | undefined =>
  operand instanceof Register && (operand.file === 's' || operand.file === 'ttmp')
    ? operand.slot - operand.width + 1
    : undefined;

function inlineValue(operands: readonly unknown[], index: number): number | undefined {
  const operand = operands[index];
  return operand instanceof Constant ? operand.low : typeof operand === 'number' ? operand | 0 : undefined;
}

class Tracer {
  /** The registers that hold a term. */
  private readonly terms = new Map<number | undefined, Term>();
  private readonly view: DataView;
  private next: number;

  constructor(
    private readonly set: InstructionSet,
    private readonly code: Uint8Array,
    private readonly base: number,
    private readonly low: number,
  ) {
    this.view = viewOf(code);
    this.next = base;
  }

  trace(): PcRelativeLiteral[] {
    for (const instruction of this.following()) {
      const role = ROLES.get(instruction.mnemonic);
      const [destination, ...sources] = instruction.operands.map(keyOf);
      if (destination !== this.low) {
        this.note(instruction, destination, sources);
        continue;
      }
      if (!sources.includes(this.low)) break;
      if (role === 'add64') return wholeLiteral(this.view, instruction, this.base);
      const term = this.literalOf(instruction) ?? this.terms.get(sources.find((source) => source !== this.low));
      if (term && role === (term.isMagnitude ? 'subtract' : 'add')) return this.withHighHalf(term);
      if (term && role === 'subtract' && sources[0] === this.low) {
        return [{ offset: term.offset, part: 'negated', base: this.base, distance: -term.value, bias: term.bias }];
      }
      break;
    }
    return [];
  }

  private *following(): Generator<Instruction> {
    for (let count = 0; count < REACH && this.next < this.view.byteLength; count++) {
      const instruction = decodeInstruction(this.set, this.code, this.next);
      if (!instruction) return;
      this.next += instruction.size;
      yield instruction;
    }
  }

  private literalOf({ literalOffset: offset }: Instruction): Term | undefined {
    return offset === undefined ? undefined : { offset, value: this.view.getInt32(offset, true), bias: 0 };
  }

  /** Follows what an instruction puts into another register. */
  private note(instruction: Instruction, destination: number | undefined, sources: (number | undefined)[]): void {
    if (destination === undefined) return;
    const role = ROLES.get(instruction.mnemonic);
    const literal = this.literalOf(instruction);
    const source = this.terms.get(sources[0]);
    if (role === 'move' && literal) this.terms.set(destination, literal);
    else if (role === 'absolute' && source) this.terms.set(destination, { ...source, isMagnitude: true });
    else if (role === 'add' && literal && sources.every((key) => key === undefined)) {
      const { operands } = instruction;
      const other = inlineValue(operands, inlineValue(operands, 1) === literal.value ? 2 : 1);
      if (other !== undefined) this.terms.set(destination, { ...literal, value: literal.value + other, bias: -other });
    } else if (role !== undefined) this.terms.delete(destination);
  }

  private withHighHalf({ offset, value, bias, isMagnitude }: Term): PcRelativeLiteral[] {
    const literal = (at: number, part: Part, distance: number): PcRelativeLiteral => {
      return { offset: at, part, base: this.base, distance, bias };
    };
    for (const instruction of isMagnitude ? [] : this.following()) {
      const { operands, mnemonic } = instruction;
      if (ROLES.get(mnemonic) !== 'addCarry') continue;
      if (keyOf(operands[0]) !== this.low + 1) break;
      const high = this.literalOf(instruction);
      const upper = high?.value ?? inlineValue(operands, 2) ?? inlineValue(operands, 1) ?? value >> 31;
      const distance = upper * 2 ** 32 + (value >>> 0);
      return [literal(offset, 'low', distance), ...(high ? [literal(high.offset, 'high', distance)] : [])];
    }
    return [literal(offset, 'low', value)];
  }
}

function wholeLiteral(view: DataView, instruction: Instruction, base: number): PcRelativeLiteral[] {
  const offset = instruction.literalOffset;
  // A symbol in a 64-bit operand always gets a 64-bit literal, so it cannot stand for a shorter one.
  if (offset === undefined || instruction.offset + instruction.size - offset !== 8) return [];
  return [{ offset, part: 'whole', base, distance: Number(view.getBigInt64(offset, true)), bias: 0 }];
}

export interface AddressUse {
  readonly literals: readonly PcRelativeLiteral[];
  readonly fixedDistances: readonly number[];
  readonly isLost: boolean;
}

export function traceAddress(set: InstructionSet, code: Uint8Array, instruction: Instruction): AddressUse {
  const literals = pcRelativeLiterals(set, code, instruction);
  return { literals, fixedDistances: [], isLost: literals.length === 0 };
}

/** The literals that go with an instruction that reads or adds to the program counter. */
export function pcRelativeLiterals(
  set: InstructionSet,
  code: Uint8Array,
  instruction: Instruction,
): PcRelativeLiteral[] {
  const base = instruction.offset + instruction.size;
  if (ROLES.get(instruction.mnemonic) === 'addToPc') return wholeLiteral(viewOf(code), instruction, base);
  const low = keyOf(instruction.operands[0]);
  return low === undefined ? [] : new Tracer(set, code, base, low).trace();
}
