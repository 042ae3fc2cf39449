/* What counts as an object of modifiers. Generated readers walk its keys with `for...in`, which misses a class's getters. */

import { Label } from './code-buffer';
import { Constant } from './constant';
import { tagOf } from './errors';
import { Register } from './register';

export type Options = Readonly<Record<string, unknown>>;

/** Whether a value can be meant as an instruction's modifiers: a surplus operand must not pass for them. */
export function isModifiers(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return !(value instanceof Register || value instanceof Constant || value instanceof Label || Array.isArray(value));
}

/** By prototype: the names of its instances' getters, or `null` where they keep their content out of properties. */
const gettersByPrototype = new WeakMap<object, readonly string[] | null>();

function gettersOf(prototype: object | null): string[] {
  if (prototype === null) return [];
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([key, { get }]): boolean => get !== undefined && key !== '__proto__')
    .map(([key]): string => key);
  return [...own, ...gettersOf(Object.getPrototypeOf(prototype))];
}

function withGetters(instance: Options, getters: readonly string[]): Options {
  const copy: Record<string, unknown> = Object.create(null);
  for (const key in instance) copy[key] = instance[key];
  for (const key of getters) copy[key] = instance[key];
  return copy;
}

/**
 * An object in which `for...in` meets every modifier given. A `Map`, an array or a number has none. Generated readers
 * spare a plain object the call, each with a test of its own, which V8 fits to the few shapes that it sees.
 */
export function enumerable(value: unknown): Options | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (value.constructor === Object) return value as Options;
  if (!isModifiers(value)) return undefined;
  const prototype: object | null = Object.getPrototypeOf(value);
  if (prototype === null) return value as Options;
  let getters = gettersByPrototype.get(prototype);
  if (getters === undefined) {
    getters = tagOf(value) === 'Object' ? gettersOf(prototype) : null;
    gettersByPrototype.set(prototype, getters);
  }
  if (getters === null) return undefined;
  return getters.length === 0 ? (value as Options) : withGetters(value as Options, getters);
}

/** For a form without modifiers: whether an object of them says nothing. */
export function isEmpty(modifiers: unknown): boolean {
  const options = enumerable(modifiers);
  for (const key in options) if (options[key] !== undefined) return false;
  return options !== undefined;
}
