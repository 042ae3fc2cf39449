/* A three-way merge of JSON: what a user changed in a release's value, applied to today's. */

import { below, type Place } from '../definitions';

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

/** The content of each file, by its path below the folder. */
export type Folder = ReadonlyMap<string, JsonObject>;

/** A value as it was released, as the user has it, and as it is today. */
export interface Versions<T> {
  readonly released: T;
  readonly own: T;
  readonly current: T;
}

/** Told of each value that both have changed. */
export type ConflictListener = (place: Place, outcome: string) => void;

/** The order of keys counts: it is that of an instruction's operands, for one. */
export const isSame = (one: Json | undefined, other: Json | undefined): boolean =>
  JSON.stringify(one) === JSON.stringify(other);

export const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A list of numbers is one value, such as a bit range. Any other is a list of names or of rules. */
const isList = (value: Json | undefined): value is readonly Json[] =>
  Array.isArray(value) && value.every((item): boolean => typeof item !== 'number');

/** `items`, with each of `own` that they lack placed after its predecessor. */
function withAdditions(items: readonly string[], own: readonly string[]): string[] {
  const merged = [...items];
  let next = 0;
  for (const item of own) {
    const found = merged.indexOf(item);
    if (found < 0) merged.splice(next, 0, item);
    next = (found < 0 ? next : found) + 1;
  }
  return merged;
}

function mergeLists(lists: Versions<readonly Json[]>, place: Place, onConflict: ConflictListener): Json[] {
  const [released, own, current] = [lists.released, lists.own, lists.current].map((list): string[] =>
    list.map((item): string => JSON.stringify(item)),
  );
  if (released.some((item): boolean => !own.includes(item) && !current.includes(item)))
    onConflict(place, "an item that you changed or removed has changed here too; the list has yours and today's");
  const isKept = (item: string): boolean => !released.includes(item) || (own.includes(item) && current.includes(item));
  return withAdditions(current.filter(isKept), own.filter(isKept)).map((item) => JSON.parse(item) as Json);
}

function mergeObjects(objects: Versions<JsonObject>, place: Place, onConflict: ConflictListener): JsonObject {
  const { released, own, current } = objects;
  const entries = withAdditions(Object.keys(current), Object.keys(own)).flatMap((key) => {
    const [was, yours, now] = [released, own, current].map((each) =>
      Object.hasOwn(each, key) ? each[key] : undefined,
    );
    const value = merge({ released: was, own: yours, current: now }, below(place, key), onConflict);
    return value === undefined ? [] : [[key, value] as const];
  });
  return Object.fromEntries(entries);
}

/** `undefined` is a value that is absent. Where the two changes cannot be combined, the user's wins. */
export function merge(
  { released, own, current }: Versions<Json | undefined>,
  place: Place,
  onConflict: ConflictListener,
): Json | undefined {
  if (isSame(own, released) || isSame(own, current)) return current;
  if (isSame(current, released)) return own;
  if (isObject(own) && isObject(current))
    return mergeObjects({ released: isObject(released) ? released : {}, own, current }, place, onConflict);
  if (isList(released) && isList(own) && isList(current))
    return mergeLists({ released, own, current }, place, onConflict);
  onConflict(place, `yours ${own === undefined ? 'stays removed' : 'is kept'}, though it has changed here too`);
  return own;
}
