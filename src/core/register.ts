import { EncodeError, show } from './errors';
import {
  ABS,
  ACC,
  BUS,
  HIGH,
  INLINE_VALUE,
  LOW,
  NEG,
  OFF,
  SEXT,
  shapeOfWidth,
  TRAITS,
  UNUSUAL,
  USUAL_SGPRS,
  VECTOR,
  WIDTH_SHIFT,
  widthBit,
} from './operand-bits';

export type RegisterFile = 'v' | 'a' | 's' | 'ttmp' | 'special';

/** How many registers the largest processor has. Each processor's own counts are checked when an operand is used. */
export const FILE_SIZES = { v: 256, a: 256, s: 106, ttmp: 16 } as const;
export const TUPLE_WIDTHS: readonly number[] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

/** `Isa.codes` holds 0 for vector registers, then the `s`, `ttmp` and special registers. */
export const FIRST_SLOTS = { s: 1, ttmp: 1 + FILE_SIZES.s, special: 1 + FILE_SIZES.s + FILE_SIZES.ttmp } as const;

/** Who has registers of its own, and learns of their uses: a scope of a program. */
export interface Borrower {
  readonly hasEnded: boolean;
  ownOf(shared: Register): Register;
  /** Returns the one that was added before. */
  add(member: Register): Register | undefined;
  noteUse(member: Register): void;
}

/**
 * A register, a tuple or a 16-bit half, perhaps with source modifiers. Without a borrower each exists once, so naming one
 * allocates nothing. All have one shape, so that checks stay monomorphic.
 */
export class Register {
  /** Its traits and its width, as `operand-bits.ts` lays them out. */
  shape: number;
  /** The checked operand on any target, unless the shape is `UNUSUAL`. */
  readonly checked: number;
  /** By source modifiers, then the two halves. */
  private variants: (Register | undefined)[] | undefined = undefined;
  /** The one that its borrower has got before it. */
  readonly earlier: Register | undefined;

  constructor(
    readonly file: RegisterFile,
    readonly index: number,
    readonly width: number,
    /** Without source modifiers. */
    readonly name: string,
    readonly traits: number,
    /** The widths of operand that it can stand for: several for `null` and the like. */
    readonly widths: number,
    /** `bits + isa.codes[slot]` is the checked operand. A tuple has the slot of its last register. */
    readonly bits: number,
    readonly slot: number,
    readonly unmodified: Register | undefined = undefined,
    readonly borrower: Borrower | undefined = undefined,
  ) {
    const widthShape = widths === widthBit(width) ? shapeOfWidth(width) : 0;
    const isUsual = widthShape !== 0 && slot < FIRST_SLOTS.s + USUAL_SGPRS;
    this.shape = traits | widthShape | (isUsual ? 0 : UNUSUAL);
    this.checked = slot === 0 ? bits : bits + slot - FIRST_SLOTS.s;
    this.earlier = borrower?.add(this);
  }

  copyFor(borrower: Borrower): Register {
    const { file, index, width, name, traits, widths, bits, slot } = this;
    return new Register(file, index, width, name, traits, widths, bits, slot, undefined, borrower);
  }

  /** From now on it fails the quick check of generated code, and the whole check tells its borrower of each use. */
  watch(): void {
    this.shape |= UNUSUAL;
  }

  get l(): Register {
    return this.variants?.[8] ?? this.makeHalf(8, LOW, '.l');
  }

  get h(): Register {
    return this.variants?.[9] ?? this.makeHalf(9, HIGH, '.h');
  }

  at(offset: number, surplus?: unknown): Register {
    if (surplus !== undefined)
      throw new EncodeError(
        'invalid-register',
        `${this}.at takes only an offset; a part of a tuple is slice(offset, width)`,
      );
    return this.slice(offset, 1);
  }

  slice(offset: number, width: number): Register {
    if (this.file === 'special' || this.isVariant() || !(offset >= 0 && offset + width <= this.width)) {
      throw new EncodeError('invalid-register', `${this} has no ${show(width)} register(s) at ${show(offset)}`);
    }
    const part = tuple(this.file, this.index + offset, width);
    return this.borrower === undefined ? part : this.borrower.ownOf(part);
  }

  *[Symbol.iterator](): Generator<Register> {
    for (let offset = 0; offset < this.width; offset++) yield this.at(offset);
  }

  /** The same register with exactly these of `NEG`, `ABS` and `SEXT`. */
  modified(flags: number): Register {
    const plain = this.unmodified ?? this;
    if (flags === 0) return plain;
    const { file, index, width, name, traits, widths, bits, slot, borrower } = plain;
    const variants = (plain.variants ??= []);
    variants[flags / NEG] ??= new Register(
      file,
      index,
      width,
      name,
      traits | flags,
      widths,
      bits + flags,
      slot,
      plain,
      borrower,
    );
    return variants[flags / NEG]!;
  }

  toString(): string {
    const traits = this.traits;
    if (traits & SEXT) return `sext(${this.name})`;
    const magnitude = traits & ABS ? `|${this.name}|` : this.name;
    return traits & NEG ? `-${magnitude}` : magnitude;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  private isVariant(): boolean {
    return this.unmodified !== undefined || (this.traits & TRAITS.half) !== 0;
  }

  private makeHalf(variant: number, flag: number, suffix: string): Register {
    if (this.file !== 'v' || this.width !== 1 || this.isVariant()) {
      throw new EncodeError('invalid-register', `${this} has no ${suffix}: only a single VGPR has halves`);
    }
    const traits = (this.traits & ~TRAITS.v) | TRAITS.half;
    const { index, name, widths, bits, borrower } = this;
    const half = new Register('v', index, 1, name + suffix, traits, widths, bits | flag, 0, undefined, borrower);
    return ((this.variants ??= [])[variant] = half);
  }
}

export type NumberedFile = keyof typeof FILE_SIZES;

const interned: Record<NumberedFile, (Register | undefined)[][]> = { v: [], a: [], s: [], ttmp: [] };

/** All tuples of one width, by first register. It fills as they are named. */
function tuplesOf(file: NumberedFile, width: number): (Register | undefined)[] {
  return (interned[file][width] ??= new Array<Register | undefined>(FILE_SIZES[file]).fill(undefined));
}

/** The multiple at which a scalar tuple must start. */
export const scalarAlignment = (width: number): number => (width > 2 ? 4 : width);

export const tupleName = (file: string, first: number, width: number): string =>
  width === 1 ? `${file}${first}` : `${file}[${first}:${first + width - 1}]`;

/** Where the last tuple of a width starts. One of VGPRs may run past `v255`, into the next bank. */
const lastFirst = (file: NumberedFile, width: number): number => FILE_SIZES[file] - (file === 'v' ? 1 : width);

/** Why no processor has such a tuple, starting with llvm-mc's words. */
export function tupleFault(file: NumberedFile, first: number, width: number): string | undefined {
  if (!Number.isInteger(first) || first < 0) return `invalid register index: ${show(first)}`;
  if (!Number.isInteger(width)) return `invalid or unsupported register size: ${show(width)}`;
  const name = tupleName(file, first, width);
  const scalar = file === 's' || file === 'ttmp';
  if (scalar && width > 0 && first % scalarAlignment(width) !== 0) {
    return `invalid register alignment: ${name} must start at a multiple of ${scalarAlignment(width)}`;
  }
  if (file === 'ttmp' && width & (width - 1))
    return `invalid or unsupported register size: ${name}; a ttmp tuple has 1, 2, 4, 8 or 16 registers`;
  if (!TUPLE_WIDTHS.includes(width)) {
    return `invalid or unsupported register size: ${name}; a tuple has 1 to 12, 16 or 32 registers`;
  }
  if (first > lastFirst(file, width)) {
    return `register index is out of range: ${name}; the last is ${file}${FILE_SIZES[file] - 1}`;
  }
  return undefined;
}

function makeTuple(file: NumberedFile, first: number, width: number): Register {
  const name = tupleName(file, first, width);
  const bits = width << WIDTH_SHIFT;
  if (file === 's' || file === 'ttmp') {
    const slot = FIRST_SLOTS[file] + first + width - 1;
    return new Register(file, first, width, name, TRAITS.s, widthBit(width), (bits | BUS) - (width - 1), slot);
  }
  const traits =
    TRAITS[file] |
    (width > 1 && first % 2 === 1 ? TRAITS.odd : 0) |
    (first >= 128 ? TRAITS.upper : 0) |
    (first + width > FILE_SIZES[file] ? TRAITS.overhang : 0);
  return new Register(
    file,
    first,
    width,
    name,
    traits,
    widthBit(width),
    bits | VECTOR | (file === 'a' ? ACC : 0) | first,
    0,
  );
}

export function tuple(file: NumberedFile, first: number, width: number): Register {
  // V8 is slow to find a property by a name that varies, and nearly all calls are for these two.
  const known = (file === 'v' ? interned.v : file === 's' ? interned.s : interned[file])[width]?.[first];
  if (known instanceof Register && known.index === first && known.width === width) return known;
  const fault = tupleFault(file, first, width);
  if (fault !== undefined) throw new EncodeError('invalid-register', fault);
  return (tuplesOf(file, width)[first] = makeTuple(file, first, width));
}

/** By first register, every tuple of a width that some processor has. */
export function allTuples(file: NumberedFile, width: number): readonly (Register | undefined)[] {
  const tuples = tuplesOf(file, width);
  const step = file === 's' || file === 'ttmp' ? scalarAlignment(width) : 1;
  const last = tupleFault(file, 0, width) === undefined ? lastFirst(file, width) : -1;
  for (let first = 0; first <= last; first += step) tuples[first] ??= makeTuple(file, first, width);
  return tuples;
}

/** The register that stands where an address or an export source is not used. */
export const OFF_REGISTER = new Register('special', -1, 0, 'off', TRAITS.off, widthBit(0), OFF, 0);

/** One of the named registers of `defs/registers.json`. */
export function specialRegister(
  index: number,
  name: string,
  traits: number,
  widths: readonly number[],
  inlineValue: boolean,
): Register {
  const bits = (widths[0] << WIDTH_SHIFT) | (traits & (TRAITS.null | TRAITS.ldsDirect) ? 0 : BUS);
  const fits = widths.reduce((mask, width): number => mask | widthBit(width), inlineValue ? INLINE_VALUE : 0);
  return new Register('special', index, widths[0], name, traits, fits, bits, FIRST_SLOTS.special + index);
}
