/* Makes `emit` and `encode` for one target out of its generation's typed functions. */

import { cached } from './cached';
import { CodeBuffer, noteOrigin } from './code-buffer';
import type { Generation } from './form';
import { createIsa, type Isa, type Processor } from './isa';
import { functionName } from './names';
import { onDemand } from './on-demand';

type Emit = (code: CodeBuffer, ...operands: unknown[]) => void;
type Encode = (...operands: unknown[]) => Uint8Array;

type Numbers<Count, List extends number[] = []> = List['length'] extends Count
  ? List
  : Numbers<Count, [...List, number]>;

/** What the functions of several opcodes share. It takes their constants, then the operands and the modifiers. */
export type Body<Constants extends number = 1> = (
  isa: Isa,
  code: CodeBuffer,
  ...call: [...Numbers<Constants>, ...unknown[]]
) => boolean;

/** The function of an opcode. */
type Opcode = (this: Isa, code: CodeBuffer, ...operands: unknown[]) => void;

/** One module of a generation's `instructions/`. */
export interface FunctionModule {
  /** Lists of names with spaces between them, each with whether a target has those functions. */
  readonly names: (features: ReadonlySet<string>) => readonly (readonly [present: boolean, names: string])[];
  readonly load: () => Readonly<Record<string, Opcode>>;
}

export interface Functions {
  readonly emit: Readonly<Record<string, Emit>>;
  readonly encode: Readonly<Record<string, Encode>>;
}

/** Each makes its table when it is first called. */
export type FunctionTables = { readonly [Key in keyof Functions]: () => Functions[Key] };

/**
 * It is empty whenever a caller's code runs, a getter among the modifiers included: an instruction is stored only
 * after all its arguments are read, and is taken out at once.
 */
const scratch = new CodeBuffer(64);

function takeBytes(): Uint8Array {
  const size = scratch.end;
  scratch.end = 0;
  // A view of its memory would move that off the heap, so it is filled byte by byte. V8 unrolls no loop by itself.
  const bytes = new Uint8Array(size);
  for (let at = 0; at < size; at += 4) {
    const word = scratch.data.getInt32(at, true);
    bytes[at + 3] = word >> 24;
    bytes[at + 2] = word >> 16;
    bytes[at + 1] = word >> 8;
    bytes[at] = word;
  }
  return bytes;
}

/** Named parameters spare an array for each call. Most functions need only the shorter list. */
function returningBytes(emit: Emit): Encode {
  if (emit.length <= 7) {
    return (a, b, c, d, e, f): Uint8Array => {
      emit(scratch, a, b, c, d, e, f);
      return takeBytes();
    };
  }
  return (a, b, c, d, e, f, g, h, i, j): Uint8Array => {
    emit(scratch, a, b, c, d, e, f, g, h, i, j);
    return takeBytes();
  };
}

/**
 * The first use of a name loads its module, and leaves a plain property. Reading megabytes of functions at the start
 * would take longer than Node does to start.
 */
function defineOnFirstUse<Value>(object: object, names: readonly string[], make: (name: string) => Value): void {
  function access(this: string, ...assigned: Value[]): Value {
    const value = assigned.length > 0 ? assigned[0] : make(String(this));
    // A frozen object keeps its getter.
    Reflect.defineProperty(object, this, { value, writable: true });
    return value;
  }
  const descriptor: PropertyDescriptor = { get: undefined, set: undefined, enumerable: true, configurable: true };
  for (let at = 0; at < names.length; at++) {
    descriptor.get = descriptor.set = access.bind(names[at]);
    Object.defineProperty(object, names[at], descriptor);
  }
}

/** An ordinary object that is a hash table from the start. V8 would otherwise make a class for each of its first keys. */
const emptyTable = <Value>(): Record<string, Value> => Object.setPrototypeOf(Object.create(null), Object.prototype);

/** Every kernel has an end, so that alone tells a buffer whose code it holds, and other calls pay nothing for it. */
const notingOrigin =
  (emit: Emit, isa: Isa): Emit =>
  (code, operand, modifiers, extra): void => {
    emit(code, operand, modifiers, extra);
    noteOrigin(code, isa);
  };

/**
 * In the typed API, `.l` and `.h` work wherever the hardware has them, whatever assembly would need.
 *
 * @param ends The mnemonics that end a wave.
 */
export function bindFunctions(
  generation: Generation,
  modules: readonly FunctionModule[],
  processor: Processor,
  features: Iterable<string>,
  ends: readonly string[] = [],
): FunctionTables {
  const all = new Set(features);
  if (all.has('true16')) all.add('real-true16');
  const isa = createIsa(generation, processor, all);
  const endNames = ends.map(functionName);
  const bound = new Map<Opcode, Emit>();
  const bind = (opcode: Opcode, name: string): Emit =>
    cached(bound, opcode, () => Object.defineProperty(opcode.bind(isa), 'name', { value: name }));
  const lists = modules.flatMap(({ load, names }) => {
    const functions = onDemand(load);
    const present = names(isa.features).filter(([isPresent]): boolean => isPresent);
    return present.map(([, list]) => ({ names: list.split(' '), functions }));
  });
  function tableOf<Value>(wrap: (emit: Emit, name: string) => Value): Record<string, Value> {
    const table = emptyTable<Value>();
    for (const { names, functions } of lists)
      defineOnFirstUse(table, names, (name): Value => wrap(bind(functions()[name], name), name));
    return table;
  }
  return {
    emit: onDemand(() => tableOf((emit, name): Emit => (endNames.includes(name) ? notingOrigin(emit, isa) : emit))),
    encode: onDemand(() => tableOf(returningBytes)),
  };
}
