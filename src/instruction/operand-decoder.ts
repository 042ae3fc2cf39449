/* Reads one operand out of an instruction's words, as the value that the typed API takes for it. */

import { CHANNELS } from '../core/checks';
import { LITERAL_CODE, WIDE_LITERAL_CODE } from '../core/constant-bits';
import type { BitRuns, OperandKind, OperandSlot } from '../core/form';
import { ABS, INLINE_VALUE, NEG, SEXT, TRAITS, VECTOR, widthBit } from '../core/operand-bits';
import { OFF_REGISTER, Register, tuple, tupleFault, type NumberedFile } from '../core/register';
import { decodeSymbolic } from '../core/symbolic';
import type { InstructionSet } from '../target/load';
import { type DecodedValue, inlineValue, literalValue, wideLiteralValue, withModifiers } from './constants';
import { readBit, readBits, sizeOf, withSign } from './fields';

/** The words of the instruction being decoded, and how many of them its literal turned out to take. */
export class Words {
  /** The longest instruction, and room for a literal. */
  readonly values: Int32Array = new Int32Array(8);
  literalAt: number = 0;
  literalWords: number = 0;
}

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

/** By kind, then by width and code: what has been decoded before. */
const decodedByKind = new WeakMap<InstructionSet, Map<OperandKind, (Register | DecodedValue | undefined)[][]>>();

/** An operand slot with every property present, so that decoding stays monomorphic. */
export class OperandDecoder {
  readonly kind: OperandKind;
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
  private readonly known: (Register | DecodedValue | undefined)[][];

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
    if (!decodedByKind.has(set)) decodedByKind.set(set, new Map());
    const known = decodedByKind.get(set)!;
    if (!known.has(kind)) known.set(kind, []);
    this.known = known.get(kind)!;
  }

  /** @param sized The width that the modifiers give it, or -1. */
  decode(words: Words, sized: number): unknown {
    if (!this.isRegister) return this.decodeOther(words.values, sized);
    const values = words.values;
    const width = sized < 0 ? this.width : sized;
    if (width === 0 || (this.enabled >= 0 && readBit(values, this.enabled) === 0)) return OFF_REGISTER;
    if (this.bits.length === 0) {
      const accepts = this.kind.accepts!;
      return accepts & TRAITS.literal
        ? this.literal(words, (accepts & TRAITS.wideLiteral) !== 0)
        : impliedRegister(this.set, this.kind);
    }
    let code =
      (readBits(values, this.bits) << this.shift) | (this.scalar >= 0 && readBit(values, this.scalar) ? 0 : this.base);
    if (this.opposite >= 0) code |= readBit(values, this.opposite) ^ 1;
    if (this.acc >= 0) code |= readBit(values, this.acc) << 9;
    if (this.high >= 0) code |= readBit(values, this.high) << 9;
    const known = (this.known[width] ??= new Array<undefined>(2 * 512).fill(undefined));
    const operand = known[code] ?? this.fromCode(words, code, width, known);
    if (operand === undefined || (this.neg & this.abs & this.sext) < 0) return operand;
    const flags =
      (this.neg >= 0 && readBit(values, this.neg) ? NEG : 0) |
      (this.abs >= 0 && readBit(values, this.abs) ? ABS : 0) |
      (this.sext >= 0 && readBit(values, this.sext) ? SEXT : 0);
    if (flags === 0) return operand;
    return operand instanceof Register ? operand.modified(flags) : withModifiers(operand, flags, this.kind.type!);
  }

  /** Bit 9 of `code` is the operand's `acc` or `high` bit. */
  private fromCode(
    words: Words,
    code: number,
    width: number,
    known: (Register | DecodedValue | undefined)[],
  ): Register | DecodedValue | undefined {
    const { type, accepts, halfInNumber } = this.kind;
    const number = code & 0xff;
    if (code & VECTOR) {
      const flagged = code >> 9 !== 0;
      if (!(accepts! & TRAITS.half))
        return (known[code] = tupleIfAny(flagged || !(accepts! & TRAITS.v) ? 'a' : 'v', number, width));
      const whole = tuple('v', halfInNumber ? number & 0x7f : number, 1);
      return (known[code] = (halfInNumber ? number > 0x7f : flagged) ? whole.h : whole.l);
    }
    if (
      type !== undefined &&
      (number === LITERAL_CODE || (number === WIDE_LITERAL_CODE && accepts! & TRAITS.forcedWideLiteral))
    ) {
      return accepts! & TRAITS.literal ? this.literal(words, number === WIDE_LITERAL_CODE) : undefined;
    }
    return (known[code] =
      (type && inlineValue(number, type)) ??
      scalarRegister(this.set, number, width) ??
      this.oddRegister(number, width));
  }

  /** `null` may have an odd code, whose low bit a field of pairs leaves out. */
  private oddRegister(number: number, width: number): Register | undefined {
    const register = this.shift === 1 ? scalarRegister(this.set, number + 1, width) : undefined;
    return register?.traits === TRAITS.null ? register : undefined;
  }

  private literal(words: Words, wide: boolean): DecodedValue {
    const { values, literalAt } = words;
    words.literalWords = Math.max(words.literalWords, wide ? 2 : 1);
    return wide
      ? wideLiteralValue(values[literalAt], values[literalAt + 1], this.kind)
      : literalValue(values[literalAt], this.kind);
  }

  private decodeOther(values: Int32Array, sized: number): unknown {
    const { syntax, range, symbolic, values: choices } = this.kind;
    if (syntax === 'list') return this.addresses(values, sized);
    const value = readBits(values, this.bits);
    if (syntax === 'symbolic') return decodeSymbolic(symbolic!, this.set.isa.symbols, value);
    if (syntax === 'choice') return [...choices!].find(([, number]): boolean => number === value)?.[0];
    if (syntax === 'attribute') return { attr: value >> 2, channel: CHANNELS[value & 3] };
    return syntax === 'branch' ? value : withSign(value, range![1], sizeOf(this.bits));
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
