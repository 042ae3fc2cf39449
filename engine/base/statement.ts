/* The parts of one instruction. The parser and the decoder fill them in; the encoder, the printer and the host read them. */
import {
  ABSENT,
  ACC,
  BUS,
  FILE_SIZE_A,
  FILE_SIZE_S,
  FILE_SIZE_TTMP,
  FILE_SIZE_V,
  HIGH,
  LOW,
  TRAIT_A,
  TRAIT_HALF,
  TRAIT_ODD,
  TRAIT_OVERHANG,
  TRAIT_S,
  TRAIT_UPPER,
  TRAIT_V,
  TUPLE_WIDTH_BITS,
  VECTOR,
  WIDTH_SHIFT,
} from '../../generated/engine/constants';
import { MOST_MODIFIERS, MOST_OPERANDS, OperandSort, RegisterFile, Suffix, ValueSort } from '../../src/engine/protocol';
import { Mnemonic, Special, Spelling, tables, Text } from './tables';
import { holds, Target } from './target';

/** More than any address list has. */
export const MOST_LISTED = 32;

export function widthBit(width: i32): i32 {
  return 1 << min(width, 17);
}

/** Whether any processor has such a tuple. `tupleFault` in `src/core/register.ts` says why not. */
// @inline
export function isTuple(file: RegisterFile, first: i64, width: i64): bool {
  if (<u64>first >= <u64>FILE_SIZE_V || <u64>(width - 1) >= 32 || !((TUPLE_WIDTH_BITS >>> (<i32>(width - 1))) & 1))
    return false;
  if (file == RegisterFile.v) return true;
  if (file == RegisterFile.a) return first + width <= FILE_SIZE_A;
  if (first & ((width > 2 ? 4 : width) - 1)) return false;
  return file == RegisterFile.s
    ? first + width <= FILE_SIZE_S
    : first + width <= FILE_SIZE_TTMP && !(width & (width - 1));
}

@unmanaged
export class OperandRecord {
  /** An integer, the bits of a double, or the number that a name stands for. Of a list, its length. */
  value: i64;
  sort: OperandSort;
  /** Source modifiers, and `LIT` or `LIT64`. */
  flags: i32;
  /** Of a register, as `src/core/register.ts` has them. `bits` has its code, and is negative if the target lacks it. */
  traits: i32;
  widths: i32;
  bits: i32;
  file: RegisterFile;
  index: i32;
  width: i32;
  /** The name of a special register or a choice, or the text of an inline float. */
  text: Text | null;
  /** It was decoded from a literal of this many words. */
  literalWords: i32;
  /** Where it is written. */
  start: usize;
  end: usize;

  get float(): f64 {
    return reinterpret<f64>(this.value);
  }

  set(sort: OperandSort, value: i64, flags: i32): void {
    this.sort = sort;
    this.value = value;
    this.flags = flags;
    this.text = null;
    this.literalWords = 0;
  }

  /** It must pass `isTuple`. */
  // @inline
  setTuple(file: RegisterFile, first: i32, width: i32): void {
    this.sort = OperandSort.register;
    this.flags = 0;
    this.file = file;
    this.index = first;
    this.width = width;
    this.widths = widthBit(width);
    if (file == RegisterFile.v || file == RegisterFile.a) {
      // Products, since a branch on a register's number cannot be predicted.
      this.traits =
        (file == RegisterFile.v ? TRAIT_V : TRAIT_A) |
        ((i32(width > 1) & first) * TRAIT_ODD) |
        (i32(first >= 128) * TRAIT_UPPER) |
        (i32(first + width > FILE_SIZE_V) * TRAIT_OVERHANG);
      this.bits = (width << WIDTH_SHIFT) | VECTOR | (file == RegisterFile.a ? ACC : 0) | first;
    } else {
      const isPresent = first + width <= (file == RegisterFile.s ? Target.sgprs : Target.ttmps);
      const code = file == RegisterFile.s ? first : tables().firstTtmp + first;
      this.traits = TRAIT_S;
      this.bits = isPresent ? (width << WIDTH_SHIFT) | BUS | code : ABSENT;
    }
  }

  /** Makes a single VGPR one of its halves. */
  halve(isHigh: bool): void {
    this.traits = (this.traits & ~TRAIT_V) | TRAIT_HALF;
    this.bits |= isHigh ? HIGH : LOW;
  }

  setSpecial(special: Special): void {
    this.sort = OperandSort.register;
    this.flags = 0;
    this.file = RegisterFile.special;
    this.index = special.index;
    this.width = special.width;
    this.traits = special.traits;
    this.widths = special.widths;
    this.bits = holds(special.condition) ? special.bits | special.code : ABSENT;
    this.text = special.name;
  }

  copy(other: OperandRecord): void {
    for (let at: usize = 0; at < offsetof<OperandRecord>(); at += 8) {
      store<u64>(changetype<usize>(this) + at, load<u64>(changetype<usize>(other) + at));
    }
  }
}

@unmanaged
export class ModifierRecord {
  /** A list has its first item in the lowest bits. */
  value: i64;
  sort: ValueSort;
  /** That of some form of the mnemonic. */
  spelling: Spelling;
  /** A label's text, without its prefix. */
  label: usize;
  /** Of a label or a list. */
  length: usize;
  /** Where it is written. */
  start: usize;
  /** Where it was decoded: its place in the form's set, whether it has its default, and whether a listing shows it. */
  position: i32;
  isDefault: i32;
  isPrinted: i32;
}

/** One more, for the operand that is too many. */
const operands = memory.data((MOST_OPERANDS + 1) * offsetof<OperandRecord>(), 8);
const listed = memory.data(MOST_LISTED * offsetof<OperandRecord>(), 8);
const modifiers = memory.data(MOST_MODIFIERS * offsetof<ModifierRecord>(), 8);

export function operandAt(position: i32): OperandRecord {
  return changetype<OperandRecord>(operands + position * offsetof<OperandRecord>());
}

/** A register of the instruction's address list. */
export function listedAt(position: i32): OperandRecord {
  return changetype<OperandRecord>(listed + position * offsetof<OperandRecord>());
}

export function modifierAt(position: i32): ModifierRecord {
  return changetype<ModifierRecord>(modifiers + position * offsetof<ModifierRecord>());
}

export class Statement {
  static mnemonic: Mnemonic = changetype<Mnemonic>(0);
  static suffix: Suffix;
  /** No earlier one of the mnemonic's forms is offered. */
  static firstForm: i32;
  static start: usize;
  static operandCount: i32;
  static modifierCount: i32;
  /** The `Term` of the last deferred operand or 0, and where it starts. */
  static term: usize;
  static termAt: usize;
}
