/*
 * Checking an operand gives one small integer: its 9-bit source code, and above that all that fields and rules need
 * to know of it. A negative result is a refusal, so that one test covers all operands: `(a | b | c) < 0`.
 */

export const REFUSED = -1;
/** Stays negative whatever operand bits are added to it. */
export const ABSENT = -0x40000000;

/** The position of each flag. Generated code shifts by these. */
export const FLAG_POSITIONS = { vector: 8, neg: 9, abs: 10, sext: 11, high: 12, acc: 14, off: 18 } as const;

export const CODE = 0x1ff;
export const VECTOR = 1 << FLAG_POSITIONS.vector;
export const NEG = 1 << FLAG_POSITIONS.neg;
export const ABS = 1 << FLAG_POSITIONS.abs;
export const SEXT = 1 << FLAG_POSITIONS.sext;
export const HIGH = 1 << FLAG_POSITIONS.high;
export const LOW = 1 << 13;
export const ACC = 1 << FLAG_POSITIONS.acc;
/** Reads the constant bus. */
export const BUS = 1 << 15;
export const LITERAL = 1 << 16;
export const WIDE_LITERAL = 1 << 17;
export const OFF = 1 << FLAG_POSITIONS.off;
export const CONSTANT = 1 << 19;
/** Six bits: how many registers. */
export const WIDTH_SHIFT = 20;
export const WIDTH = 0x3f << WIDTH_SHIFT;
/** Three bits: where the value of a literal waits. */
export const SLOT_SHIFT = 26;
/** A literal that the assembler fills in later. */
export const DEFERRED = 1 << 29;

/**
 * What an operand is, one bit for each trait. An operand kind is the set of traits that it accepts, so one mask
 * checks register file, alignment and source modifiers together.
 */
export const TRAITS = {
  v: 1 << 0,
  a: 1 << 1,
  half: 1 << 2,
  s: 1 << 3,
  vcc: 1 << 4,
  m0: 1 << 5,
  exec: 1 << 6,
  execHi: 1 << 7,
  null: 1 << 8,
  neg: NEG,
  abs: ABS,
  sext: SEXT,
  /** `src_scc` and the others whose code needs eight bits. */
  readOnly: 1 << 12,
  ldsDirect: 1 << 13,
  off: 1 << 14,
  /** A vector tuple that starts at an odd register. */
  odd: 1 << 15,
  /** `v128` and above. */
  upper: 1 << 16,
  /** A tuple that runs past `v255`. */
  overhang: 1 << 17,
  inline: 1 << 18,
  literal: 1 << 19,
  /** Takes a 64-bit literal where 32 bits cannot hold the value. */
  wideLiteral: 1 << 20,
  /** Takes one where it is asked for, with `lit()` or `lit64()`. */
  forcedWideLiteral: 1 << 21,
  /** Its literal has 64 bits whatever the value. */
  alwaysWide: 1 << 24,
  /** Its literal can be an expression that is worked out later, or relocated. */
  symbol: 1 << 25,
  /** The encoding has no `neg` and `abs` bits, so they are applied to a constant itself. */
  foldSign: 1 << 22,
  /** `sext` of a whole constant changes nothing. */
  foldSext: 1 << 23,
} as const;

export type Trait = keyof typeof TRAITS;

type ByWidth = Readonly<Record<`x${number}`, number>>;

const byWidth = (widest: number, bitOf: (width: number) => number): ByWidth =>
  Object.fromEntries(Array.from({ length: widest + 1 }, (_, width) => [`x${width}`, bitOf(width)]));

/** This width stands for all that are larger too. */
export const WIDEST_BIT = 17;
/** The bit of `Register.widths` that stands for a width. */
export const widthBit = (width: number): number => 1 << Math.min(width, WIDEST_BIT);
/** The same as constants, for generated code: `WIDTHS.x2`. */
export const WIDTHS: ByWidth = /* @__PURE__ */ byWidth(WIDEST_BIT, widthBit);

/** Among `Register.widths`: it stands wherever an inline constant does, as `src_scc` and `null` do. */
export const INLINE_VALUE = 1 << 18;

/*
 * `Register.shape` has the traits of a register, and above them one of these, so that a single mask tells whether
 * the usual register fits. One that is wider, or stands for several widths, has no width there and is `UNUSUAL`.
 */

export const WIDEST_SHAPE = 10;
export const shapeOfWidth = (width: number): number => (width <= WIDEST_SHAPE ? TRAITS.inline << width : 0);
export const SHAPES: ByWidth = /* @__PURE__ */ byWidth(WIDEST_SHAPE, shapeOfWidth);
/** Also set where the target decides on the register's code, or whether it exists. */
export const UNUSUAL = TRAITS.inline << (WIDEST_SHAPE + 1);
/** The SGPRs below this one are not `UNUSUAL`. */
export const USUAL_SGPRS = 96;
