import { show } from '../core/errors';
import { hasOwnEntries } from '../core/known-options';
import { DEFAULT_CODE_OBJECT_VERSION } from '../object/header';
import { alignUp } from '../object/model';
import { ObjectError } from '../object/object-error';
import {
  HIDDEN_ALIGNMENT,
  HIDDEN_ARGUMENTS,
  type HiddenArgument,
  hiddenBlockSize,
  hiddenKind,
} from './hidden-arguments';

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
  /** Its `.value_kind`. */
  readonly kind: string;
  readonly isSigned: boolean;
}

export interface ArgumentLayout {
  /** By ascending offset, the hidden ones too. */
  readonly list: readonly PlacedArgument[];
  /** Of those that the host passes, and of all. */
  readonly size: number;
  readonly segmentSize: number;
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

interface Signature {
  readonly name: string;
  readonly args?: Readonly<Record<string, ArgumentType>>;
  readonly hiddenArgs?: readonly HiddenArgument[];
  readonly codeObjectVersion?: number;
}

function placeHidden(signature: Signature, start: number): PlacedArgument[] {
  const { name: kernel, args, hiddenArgs = [], codeObjectVersion = DEFAULT_CODE_OBJECT_VERSION } = signature;
  if (!Array.isArray(hiddenArgs))
    throw invalidKernel(kernel, `hiddenArgs is ${show(hiddenArgs)}; allowed is a list of names`);
  const placed = [...new Set<HiddenArgument>(hiddenArgs)].map((name): PlacedArgument => {
    if (!Object.hasOwn(HIDDEN_ARGUMENTS, name)) {
      throw invalidKernel(
        kernel,
        `there is no hidden argument ${show(name)}; there are ${Object.keys(HIDDEN_ARGUMENTS).join(', ')}`,
      );
    }
    if (Object.hasOwn(args ?? {}, name))
      throw invalidKernel(kernel, `${name} is both an argument and a hidden argument`);
    const [present, size, old]: readonly number[] = HIDDEN_ARGUMENTS[name];
    const offset = codeObjectVersion >= 5 ? present : old;
    if (offset === undefined) throw invalidKernel(kernel, `the hidden argument ${name} needs code object version 5`);
    return { name, offset: start + offset, size, kind: hiddenKind(name), isSigned: false };
  });
  return placed.sort((one, other): number => one.offset - other.offset);
}

/** Places arguments as a C compiler places the members of a structure. */
export function layOutArguments(signature: Signature): ArgumentLayout {
  const { name: kernel, codeObjectVersion = DEFAULT_CODE_OBJECT_VERSION } = signature;
  const types = signature.args ?? {};
  if (!hasOwnEntries(types)) {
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
    const kind = type === 'pointer' ? 'global_buffer' : 'by_value';
    return { name, offset, size: measured.size, kind, isSigned: typeof type === 'string' && type.startsWith('i') };
  });
  // A scalar load reads whole words.
  const size = alignUp(end, 4);
  const start = alignUp(end, HIDDEN_ALIGNMENT);
  const hidden = placeHidden(signature, start);
  if (hidden.length === 0) return { list, size, segmentSize: size, alignment };
  const segmentSize = start + hiddenBlockSize(codeObjectVersion);
  return { list: [...list, ...hidden], size, segmentSize, alignment: Math.max(alignment, HIDDEN_ALIGNMENT) };
}
