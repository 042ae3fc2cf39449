/* The types that users see. At run time every register is a `Register` and every explicit value a `Constant`. */

declare const phantom: unique symbol;

/** A width known only at run time is `never`, which fits any operand and is checked when it is used. */
export type KnownWidth<Width extends number> = number extends Width ? never : Width;

export interface NamedRegister {
  readonly file: 'v' | 'a' | 's' | 'ttmp' | 'special';
  /** The number of its first register within the file. */
  readonly index: number;
  readonly width: number;
  /** As assembly writes it, without source modifiers: `v[6:7]`. */
  readonly name: string;
  toString(): string;
}

/** `Width` vector registers in a row. */
export interface Vgpr<Width extends number = 1> extends NamedRegister, Iterable<Vgpr> {
  readonly [phantom]: { file: 'v'; width: Width };
  /** The low 16 bits of a single register, from gfx11 on. */
  readonly l: VgprHalf;
  /** The high 16 bits of a single register, from gfx11 on. */
  readonly h: VgprHalf;
  /** One register of the tuple. */
  at(offset: number): Vgpr;
  /** A part of the tuple. */
  slice<Part extends number>(offset: number, width: Part): Vgpr<KnownWidth<Part>>;
}

/** `v(5).l` or `v(5).h`. */
export interface VgprHalf extends NamedRegister {
  readonly [phantom]: { file: 'half' };
}

/** `Width` accumulation registers in a row. */
export interface Agpr<Width extends number = 1> extends NamedRegister, Iterable<Agpr> {
  readonly [phantom]: { file: 'a'; width: Width };
  at(offset: number): Agpr;
  slice<Part extends number>(offset: number, width: Part): Agpr<KnownWidth<Part>>;
}

/** `Width` scalar registers in a row: `s`, `ttmp`, or a named one such as `exec` or `m0`. */
export interface Sgpr<Width extends number = 1> extends NamedRegister, Iterable<Sgpr> {
  readonly [phantom]: { file: 's'; width: Width };
  at(offset: number): Sgpr;
  slice<Part extends number>(offset: number, width: Part): Sgpr<KnownWidth<Part>>;
}

/** `nullReg`, `srcScc` and the like, which stand for any number of scalar registers. */
export type AnyWidth = Sgpr<never>;

/** `vcc` or `vccLo`, which some encodings imply. */
export interface Vcc<Width extends number> extends Sgpr<Width> {
  readonly [phantom]: { file: 's'; width: Width; vcc: true };
}

export interface Off extends NamedRegister {
  readonly [phantom]: { file: 'off' };
}

/** A value whose bits are said outright: `f16(1.5)`, `bits(0x3c003c00)`, `lit(1)`. */
export interface ExplicitValue {
  readonly [phantom]: { file: 'constant' };
  toString(): string;
}

/** A source under `neg()` or `abs()`. */
export interface Signed<Source> {
  readonly [phantom]: { signed: Source };
  toString(): string;
}

/** A source under `sext()`. */
export interface Extended<Source> {
  readonly [phantom]: { extended: Source };
  toString(): string;
}

/** A constant of the operand's type. */
export type Value = number | ExplicitValue;
export type Value64 = Value | bigint;
export type OrSigned<Source> = Source | Signed<Source>;
export type OrExtended<Source> = Source | Extended<Source>;
/** How many registers a lane mask has, by wave size. */
export type Mask = 1 | 2;
export type NoModifiers = Record<string, undefined>;
export type Bit = 0 | 1;

/** A channel of an interpolated attribute: `attr3.y` is `{ attr: 3, channel: 'y' }`. */
export interface Attribute {
  readonly attr: number;
  readonly channel: 'x' | 'y' | 'z' | 'w';
}
