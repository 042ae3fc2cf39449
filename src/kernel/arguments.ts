import { show } from '../core/errors';
import { alignUp } from '../object/model';
import { ObjectError } from '../object/object-error';

const SIZES = {
  i8: 1,
  u8: 1,
  i16: 2,
  u16: 2,
  f16: 2,
  bf16: 2,
  i32: 4,
  u32: 4,
  f32: 4,
  i64: 8,
  u64: 8,
  f64: 8,
  pointer: 8,
};

/** A pointer to global memory, a number, or a structure that is passed by value. */
export type ArgumentType = keyof typeof SIZES | { readonly size: number; readonly align: number };

export interface PlacedArgument {
  readonly name: string;
  readonly offset: number;
  readonly size: number;
  readonly isPointer: boolean;
}

export interface ArgumentLayout {
  readonly list: readonly PlacedArgument[];
  readonly size: number;
  readonly alignment: number;
}

/** An object puts keys that look like numbers first, which would reorder the arguments. */
const NAME = /^[A-Za-z_]\w*$/;

export const invalidKernel = (kernel: string, cause: string): ObjectError =>
  new ObjectError('invalid-kernel', `kernel ${show(kernel)}: ${cause}`);

function measure(type: ArgumentType): { size: number; align: number } | undefined {
  if (typeof type === 'string')
    return Object.hasOwn(SIZES, type) ? { size: SIZES[type], align: SIZES[type] } : undefined;
  const isValid =
    Number.isInteger(type?.size) && type.size > 0 && type.align >= 1 && Number.isInteger(Math.log2(type.align));
  return isValid ? type : undefined;
}

/** Places arguments as a C compiler places the members of a structure. */
export function layOutArguments(kernel: string, types: Readonly<Record<string, ArgumentType>>): ArgumentLayout {
  if (typeof types !== 'object' || types === null || Array.isArray(types)) {
    throw invalidKernel(kernel, `args is ${show(types)}; allowed is an object from names to types`);
  }
  let end = 0;
  let alignment = 4;
  const list = Object.entries(types).map(([name, type]): PlacedArgument => {
    if (!NAME.test(name)) throw invalidKernel(kernel, `the argument name ${show(name)} is no identifier`);
    const measured = measure(type);
    if (!measured) {
      const allowed = `${Object.keys(SIZES).join(', ')} and { size, align }, where align is a power of two`;
      throw invalidKernel(kernel, `argument ${name} has the type ${show(type)}; allowed are ${allowed}`);
    }
    const offset = alignUp(end, measured.align);
    end = offset + measured.size;
    alignment = Math.max(alignment, measured.align);
    return { name, offset, size: measured.size, isPointer: type === 'pointer' };
  });
  // A scalar load reads whole words.
  return { list, size: alignUp(end, 4), alignment };
}
