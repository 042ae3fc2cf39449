import { EncodeError, show } from './errors';
import type { Agpr, KnownWidth, Off, Sgpr, Vgpr } from './operand-types';
import { allTuples, type NumberedFile, OFF_REGISTER, type Register, TUPLE_WIDTHS, tuple } from './register';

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

/** @param refuse Throws why there is no such register. */
function lookUp(
  table: readonly (Register | undefined)[],
  refuse: (first: number) => Register,
  first: number,
): Register {
  const register = typeof first === 'number' ? table[first] : undefined;
  return register !== undefined ? register : refuse(first);
}

function checkSecond(file: NumberedFile, width: number, second: unknown, list: unknown): void {
  if (typeof list === 'object' && list !== null) return;
  const call = `${file}${width > 1 ? `.x${width}` : ''}(first, ${show(second)})`;
  throw new EncodeError(
    'invalid-register',
    `${call}: it takes only the first register; a tuple is ${file}.x4(first) or ${file}.tuple(first, width)`,
  );
}

/**
 * A generator has thousands of calls such as `v(3)`. V8 makes each a single load, as long as the two functions on its way
 * stay this short, and no sound call leaves them. So the table is complete from the start.
 */
function namesOfWidth(file: NumberedFile, width: number): Namer {
  const find = lookUp.bind(undefined, allTuples(file, width), (first): Register => tuple(file, first, width));
  const check = checkSecond.bind(undefined, file, width);
  return (first, second, list) => {
    if (second !== undefined) check(second, list);
    return find(first);
  };
}

function registerNames<File extends NumberedFile>(file: File): RegisterNames<File> {
  const names = namesOfWidth(file, 1);
  // Each width's table is made at its first use. The getters are inherited, so that V8 never has to replace one.
  const widths: object = Object.create(Function.prototype);
  for (const width of TUPLE_WIDTHS.slice(1)) {
    const get = (): Namer => {
      const value = namesOfWidth(file, width);
      Reflect.defineProperty(names, `x${width}`, { value, enumerable: true });
      return value;
    };
    Object.defineProperty(widths, `x${width}`, { get, enumerable: true });
  }
  const named = { tuple: (first: number, width: number): Register => tuple(file, first, width) };
  return Object.assign(Object.setPrototypeOf(names, widths), named) as RegisterNames<File>;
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
