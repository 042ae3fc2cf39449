/* Reads one operand out of an instruction's words, as the value that the typed API takes for it. */

import { CHANNELS } from '../core/checks';
import { LITERAL_CODE, WIDE_LITERAL_CODE } from '../core/constant-bits';
import type { BitRuns, OperandKind, OperandSlot } from '../core/form';
import {
  ABS,
  ACC,
  HIGH,
  INLINE_VALUE,
  LITERAL,
  NEG,
  REFUSED,
  SEXT,
  TRAITS,
  VECTOR,
  widthBit,
} from '../core/operand-bits';
import { OFF_REGISTER, Register, tuple, tupleFault, type NumberedFile } from '../core/register';
import { decodeSymbolic } from '../core/symbolic';
import type { InstructionSet } from '../target/load';
import { inlineValue, literalValue, wideLiteralValue } from './constants';
import { DecodedOperand, type Words } from './decoded-operand';
import { maskOf, readBit, readBits, sizeOf, withSign } from './fields';

const VECTOR_TRAITS = TRAITS.v | TRAITS.a | TRAITS.half;
const SCALAR_TRAITS = TRAITS.s | TRAITS.vcc | TRAITS.m0 | TRAITS.ldsDirect | TRAITS.inline;

const tupleIfAny = (file: NumberedFile, first: number, width: number): Register | undefined =>
  tupleFault(file, first, width) === undefined ? tuple(file, first, width) : undefined;

function scalarRegister({ isa, generation }: InstructionSet, code: number, width: number): Register | undefined {
  const { s, ttmp } = isa.processor.registers;
  if (code < s) return tupleIfAny('s', code, width);
  if (code >= generation.firstTtmp && code < generation.firstTtmp + ttmp)
    return tupleIfAny('ttmp', code - generation.firstTtmp, width);
  return generation.specials.find(
    ([register]): boolean =>
      isa.codes[register.slot] === code && (register.widths & (widthBit(width) | INLINE_VALUE)) !== 0,
  )?.[0];
}

/** The register that an encoding implies, such as `vcc`. */
export function impliedRegister({ isa, generation }: InstructionSet, { accepts, widths }: OperandKind): Register {
  const wanted = widths === undefined ? isa.laneMask : widthBit(widths[0]);
  return (
    generation.specials.find(
      ([{ traits, widths: fits }]): boolean => (traits & accepts!) !== 0 && (fits & wanted) !== 0,
    )?.[0] ?? OFF_REGISTER
  );
}

/** Added to an operand's 9-bit code where its `acc` or `high` bit is set. */
const UPPER_CODES = 1 << 9;
/** Immediates have too many values to keep all. */
const MOST_REMEMBERED = 4096;

/** The registers and inline constants that have been decoded as one kind of operand, by width and code. */
type Known = (DecodedOperand | undefined)[][];

const knownByKind = new WeakMap<InstructionSet, Map<OperandKind, Known>>();

function knownOf(set: InstructionSet, kind: OperandKind): Known {
  if (!knownByKind.has(set)) knownByKind.set(set, new Map());
  const known = knownByKind.get(set)!;
  if (!known.has(kind)) known.set(kind, []);
  return known.get(kind)!;
}

const SIGN = 1 << 31;

const flagAt = (values: Int32Array, bit: number, flag: number): number => (bit >= 0 && readBit(values, bit) ? flag : 0);

/** An operand slot with every property present, so that decoding stays monomorphic. */
export class OperandDecoder {
  /** By word, the bits that it is read from. */
  readonly reads: readonly number[];
  /** Whether it is a register, or a constant, that is one run of bits and some flags in the first three words. */
  private readonly isSimple: boolean;
  private readonly lowest: number;
  private readonly mask: number;
  private readonly flags0: number;
  private readonly flags1: number;
  private readonly flags2: number;
  /** The bits of a checked operand that the encoder stores or that mean a refusal. */
  private readonly stored: number;
  /** What a checked operand has beside its field where no flag is set. */
  private readonly unflagged: number;
  private readonly kind: OperandKind;
  private readonly isRegister: boolean;
  private readonly bits: BitRuns;
  private readonly shift: number;
  private readonly width: number;
  /** Added to a field that holds only a vector register's number. */
  private readonly base: number;
  private readonly neg: number;
  private readonly abs: number;
  private readonly sext: number;
  private readonly high: number;
  private readonly acc: number;
  private readonly scalar: number;
  private readonly enabled: number;
  private readonly opposite: number;
  private readonly known: Known;
  /** What has been decoded in any other syntax, by the value of the field. */
  private byValue: Map<number, DecodedOperand> | undefined = undefined;
  private readonly off: DecodedOperand;
  private implied: DecodedOperand | undefined = undefined;

  constructor(
    private readonly set: InstructionSet,
    slot: OperandSlot,
  ) {
    const {
      kind,
      bits,
      shift = 0,
      neg = -1,
      abs = -1,
      sext = -1,
      high = -1,
      acc = -1,
      scalar = -1,
      enabled = [-1],
      opposite = -1,
    } = slot;
    const accepts = kind.accepts ?? 0;
    this.kind = kind;
    this.isRegister = kind.syntax === 'register';
    this.bits = bits;
    this.shift = shift;
    this.width = kind.widths?.[0] ?? set.isa.waveSize / 32;
    this.base =
      accepts & VECTOR_TRAITS && sizeOf(bits) <= 8 && (scalar >= 0 || !(accepts & SCALAR_TRAITS)) ? VECTOR : 0;
    this.neg = neg;
    this.abs = abs;
    this.sext = sext;
    this.high = high;
    this.acc = acc;
    this.scalar = scalar;
    this.enabled = enabled[0];
    this.opposite = opposite;
    this.known = knownOf(set, kind);
    this.off = new DecodedOperand(OFF_REGISTER, kind, kind.check(set.isa, OFF_REGISTER));
    const flags = [neg, abs, sext, high, acc, scalar]
      .filter((bit): boolean => bit >= 0)
      .map((bit): BitRuns => [bit, 1]);
    const flagMask = maskOf(flags);
    this.reads = maskOf([bits, ...flags, opposite < 0 ? [] : [opposite, 1]]);
    this.isSimple = this.isRegister && bits.length === 2 && this.enabled < 0 && opposite < 0 && flagMask[3] === 0;
    this.lowest = this.isSimple ? bits[0] : 0;
    this.mask = this.isSimple ? (1 << bits[1]) - 1 : 0;
    [this.flags0, this.flags1, this.flags2] = flagMask;
    this.unflagged = scalar >= 0 ? VECTOR : 0;
    this.stored =
      SIGN |
      (((1 << sizeOf(bits)) - 1) << shift) |
      this.unflagged |
      (neg < 0 ? 0 : NEG) |
      (abs < 0 ? 0 : ABS) |
      (sext < 0 ? 0 : SEXT) |
      (high < 0 ? 0 : HIGH) |
      (acc < 0 ? 0 : ACC);
  }

  /**
   * Adds to `words.doubt` unless the operand is known to pass its check and to give back the bits that it came from.
   * @param sized The width that the modifiers give it, or -1.
   */
  decode(words: Words, sized: number): DecodedOperand | undefined {
    const { values } = words;
    const width = sized < 0 ? this.width : sized;
    if (this.isSimple && ((values[0] & this.flags0) | (values[1] & this.flags1) | (values[2] & this.flags2)) === 0) {
      const field = ((values[this.lowest >> 5] >>> this.lowest) & this.mask) << this.shift;
      const known = width === 0 ? this.off : this.known[width]?.[field | this.base];
      if (known !== undefined) {
        words.doubt |= (known.checked ^ (field | this.unflagged)) & this.stored;
        return known;
      }
    }
    return this.isRegister ? this.decodeRegister(words, width) : this.decodeOther(words, sized);
  }

  private decodeRegister(words: Words, width: number): DecodedOperand | undefined {
    const { values } = words;
    const field = readBits(values, this.bits) << this.shift;
    const flags = flagAt(values, this.neg, NEG) | flagAt(values, this.abs, ABS) | flagAt(values, this.sext, SEXT);
    const upper = flagAt(values, this.high, HIGH) | flagAt(values, this.acc, ACC);
    const scalar = flagAt(values, this.scalar, VECTOR);
    let operand: DecodedOperand | undefined;
    if (width === 0 || (this.enabled >= 0 && readBit(values, this.enabled) === 0)) operand = this.off;
    else if (this.bits.length === 0) operand = this.fieldless(words);
    else {
      let code = field | (scalar ? 0 : this.base) | (upper ? UPPER_CODES : 0);
      if (this.opposite >= 0) code |= readBit(values, this.opposite) ^ 1;
      const known = (this.known[width] ??= new Array<undefined>(2 * UPPER_CODES).fill(undefined));
      operand = known[code] ?? this.fromCode(words, code, width, known);
      if (operand === undefined) return undefined;
      if (flags !== 0) operand = operand.modified(this.set.isa, flags);
    }
    words.doubt |= (operand.checked ^ (field | flags | upper | (this.unflagged ^ scalar))) & this.stored;
    // Only the encoder knows how `enabled` is set.
    if (this.enabled >= 0) words.doubt = REFUSED;
    return operand;
  }

  private fieldless(words: Words): DecodedOperand {
    const accepts = this.kind.accepts!;
    if (accepts & TRAITS.literal) return this.literal(words, (accepts & TRAITS.wideLiteral) !== 0);
    return (this.implied ??= this.wrap(impliedRegister(this.set, this.kind))!);
  }

  private wrap(value: unknown): DecodedOperand | undefined {
    const { kind, set } = this;
    return value === undefined ? undefined : new DecodedOperand(value, kind, kind.check(set.isa, value));
  }

  private fromCode(
    words: Words,
    code: number,
    width: number,
    known: (DecodedOperand | undefined)[],
  ): DecodedOperand | undefined {
    const { type, accepts } = this.kind;
    const number = code & 0xff;
    if (code & VECTOR) return (known[code] = this.wrap(this.vectorRegister(number, code >= UPPER_CODES, width)));
    if (
      type !== undefined &&
      (number === LITERAL_CODE || (number === WIDE_LITERAL_CODE && accepts! & TRAITS.forcedWideLiteral))
    ) {
      return accepts! & TRAITS.literal ? this.literal(words, number === WIDE_LITERAL_CODE) : undefined;
    }
    return (known[code] = this.wrap(
      (type && inlineValue(number, type)) ?? scalarRegister(this.set, number, width) ?? this.oddRegister(number, width),
    ));
  }

  /** @param flagged Whether its `acc` or `high` bit is set. */
  private vectorRegister(number: number, flagged: boolean, width: number): Register | undefined {
    const { accepts, halfInNumber } = this.kind;
    if (!(accepts! & TRAITS.half)) return tupleIfAny(flagged || !(accepts! & TRAITS.v) ? 'a' : 'v', number, width);
    const whole = tuple('v', halfInNumber ? number & 0x7f : number, 1);
    return (halfInNumber ? number > 0x7f : flagged) ? whole.h : whole.l;
  }

  /** `null` may have an odd code, whose low bit a field of pairs leaves out. */
  private oddRegister(number: number, width: number): Register | undefined {
    const register = this.shift === 1 ? scalarRegister(this.set, number + 1, width) : undefined;
    return register?.traits === TRAITS.null ? register : undefined;
  }

  private literal(words: Words, wide: boolean): DecodedOperand {
    const { values, literalAt } = words;
    const { kind } = this;
    words.literalWords = Math.max(words.literalWords, wide ? 2 : 1);
    const low = values[literalAt];
    const operand = this.wrap(wide ? wideLiteralValue(low, values[literalAt + 1], kind) : literalValue(low, kind))!;
    if (!(operand.checked & LITERAL)) words.doubt = REFUSED;
    return operand;
  }

  private decodeOther(words: Words, sized: number): DecodedOperand | undefined {
    if (this.kind.syntax === 'list') {
      words.doubt = REFUSED;
      return this.wrap(this.addresses(words.values, sized));
    }
    const byValue = (this.byValue ??= new Map<number, DecodedOperand>());
    const field = readBits(words.values, this.bits);
    let operand = byValue.get(field);
    if (operand === undefined) {
      operand = this.wrap(Object.freeze(this.fromField(field)));
      if (operand === undefined) return undefined;
      if (byValue.size === MOST_REMEMBERED) byValue.clear();
      byValue.set(field, operand);
    }
    words.doubt |= operand.checked ^ field;
    return operand;
  }

  private fromField(field: number): unknown {
    const { syntax, range, symbolic, values: choices } = this.kind;
    if (syntax === 'symbolic') return decodeSymbolic(symbolic!, this.set.isa.symbols, field);
    if (syntax === 'choice') return [...choices!].find(([, number]): boolean => number === field)?.[0];
    if (syntax === 'attribute') return { attr: field >> 2, channel: CHANNELS[field & 3] };
    return syntax === 'branch' ? field : withSign(field, range![1], sizeOf(this.bits));
  }

  private addresses(values: Int32Array, total: number): Register[] | undefined {
    const { groups, range } = this.kind;
    const length = groups?.length ?? (total < 0 ? range![1] : Math.max(range![0], Math.min(range![1], total)));
    const positions = this.bits.flatMap((lowest, index): number[] =>
      index % 2 === 1 ? [] : Array.from({ length: this.bits[index + 1] / 8 }, (_, byte): number => lowest + 8 * byte),
    );
    const list = positions.slice(0, length).map((position, index): Register | undefined => {
      const width = groups?.[index] ?? (index === length - 1 ? Math.max(1, total - index) : 1);
      return tupleIfAny('v', readBits(values, [position, 8]), width);
    });
    return list.includes(undefined) ? undefined : (list as Register[]);
  }
}
