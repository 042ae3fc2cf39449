/* The check of a library call's options. A misspelt key or a value of the wrong type would be ignored in silence. */

import { EncodeError, show } from './errors';
import { enumerable } from './options';

const TYPES = {
  boolean: 'true or false',
  number: 'a number',
  string: 'a string',
  function: 'a function',
  strings: 'a list of strings',
  record: 'a plain object of names and values',
};

/** A type, a list of the allowed values, or `any` for a value that the caller checks itself. */
export type OptionRule = keyof typeof TYPES | readonly unknown[] | 'any';

/** A rule for every key, so that an option cannot be added to its type alone. */
export type OptionRules<Options> = Readonly<Record<keyof Options, OptionRule>>;

/** Whether `Object.entries` sees all that a value holds. It misses what a `Map` has, and a class's getters. */
export function hasOwnEntries(value: unknown): boolean {
  const entries = enumerable(value);
  for (const key in entries) if (!Object.hasOwn(value as object, key)) return false;
  return entries !== undefined;
}

function obeys(value: unknown, rule: OptionRule): boolean {
  if (value === undefined || rule === 'any') return true;
  if (typeof rule !== 'string') return rule.includes(value);
  if (rule === 'strings') return Array.isArray(value) && value.every((item): boolean => typeof item === 'string');
  // JSON has only `null` for what is left out.
  return value === null || (rule === 'record' ? hasOwnEntries(value) : typeof value === rule);
}

/** What is wrong with an object of options, if anything. Inherited keys and getters count, and a `Map` is refused. */
export function optionsFault<Options>(given: Options, rules: OptionRules<Options>): string | undefined {
  const options = enumerable(given);
  if (options === undefined) return `the options are ${show(given)}, and must be the properties of an object`;
  for (const key in options) {
    const value = options[key];
    if (!Object.hasOwn(rules, key)) {
      if (value !== undefined) return `there is no option ${show(key)}; there are ${Object.keys(rules).join(', ')}`;
      continue;
    }
    const rule: OptionRule = rules[key as keyof Options];
    if (obeys(value, rule)) continue;
    return typeof rule === 'string'
      ? `${key} is ${show(value)}, and must be ${TYPES[rule as keyof typeof TYPES]}`
      : `${key} is ${show(value)}; allowed are ${rule.join(', ')}`;
  }
  return undefined;
}

/** @param call The function's name, which starts the message. */
export function checkOptions<Options>(call: string, given: Options, rules: OptionRules<Options>): void {
  const fault = optionsFault(given, rules);
  if (fault !== undefined) throw new EncodeError('invalid-argument', `${call}: ${fault}`);
}
