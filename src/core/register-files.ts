import { EncodeError, show } from './errors';
import type { Agpr, KnownWidth, Off, Sgpr, Vgpr } from './operand-types';
import { type NumberedFile, OFF_REGISTER, type Register, TUPLE_WIDTHS, tuple, tuplesOf } from './register';

type Tuple<File, Width extends number> = File extends 'v' ? Vgpr<Width> : File extends 'a' ? Agpr<Width> : Sgpr<Width>;

/** Names the registers of one file: `v(5)` is `v5`, and `v.x2(6)` is `v[6:7]`. */
export type RegisterNames<File> = {
  (index: number): Tuple<File, 1>;
  /** For a width that is known only at run time: `v.tuple(8, 4)` is `v[8:11]`. */
  tuple<Width extends number>(first: number, width: Width): Tuple<File, KnownWidth<Width>>;
} & {
  readonly [Width in 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 16 | 32 as `x${Width}`]: (
    first: number,
  ) => Tuple<File, Width>;
};

/** `second` and `list` are what `map` and `forEach` pass along. Any other second argument is a slip. */
type Namer = (first: number, second?: unknown, list?: unknown) => Register;

function namesOfWidth(file: NumberedFile, width: number): Namer {
  const make: Namer = (first, second, list) => {
    if (second === undefined || (typeof list === 'object' && list !== null)) return tuple(file, first, width);
    const call = `${file}${width > 1 ? `.x${width}` : ''}(${show(first)}, ${show(second)})`;
    throw new EncodeError(
      'invalid-register',
      `${call}: it takes only the first register; a tuple is ${file}.x4(first) or ${file}.tuple(first, width)`,
    );
  };
  const known = tuplesOf(file, width);
  return (first, second, list) =>
    (second === undefined && typeof first === 'number' && known[first]) || make(first, second, list);
}

function registerNames<File extends NumberedFile>(file: File): RegisterNames<File> {
  const names = namesOfWidth(file, 1);
  // Defined one by one, since assigning this many computed keys would turn the function into a slow dictionary.
  const define = (key: string, value: unknown): unknown =>
    Object.defineProperty(names, key, { value, enumerable: true });
  for (const width of TUPLE_WIDTHS.slice(1)) define(`x${width}`, namesOfWidth(file, width));
  define('tuple', (first: number, width: number): Register => tuple(file, first, width));
  return names as unknown as RegisterNames<File>;
}

/** Vector registers. */
export const v: RegisterNames<'v'> = registerNames('v');
/** Accumulation registers. */
export const a: RegisterNames<'a'> = registerNames('a');
/** Scalar registers. A pair starts at an even register, and a wider tuple at a multiple of 4. */
export const s: RegisterNames<'s'> = registerNames('s');
/** The trap handler's scalar registers. */
export const ttmp: RegisterNames<'ttmp'> = registerNames('ttmp');
/** Stands for an address or an export source that is not used. */
export const off: Off = OFF_REGISTER as unknown as Off;
