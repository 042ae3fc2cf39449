/* Pieces of TypeScript source. All text from definitions goes through `literal` or `comment`, and so stays text. */

import * as core from '../../src/core';

/** Source that `literal` passes on as it is. */
export class Code {
  constructor(readonly text: string) {}
}

export const hex = (value: number): string => (value >>> 0 < 10 ? String(value) : `0x${(value >>> 0).toString(16)}`);
export const word = (value: number): string => `0x${(value >>> 0).toString(16).padStart(8, '0')}`;
export const capitalized = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);
export const comment = (text: string): string => text.replaceAll('*/', '*\\/').replace(/\s+/g, ' ');

/** A value as source. Properties that are undefined are left out. */
export function literal(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, item]): boolean => item !== undefined);
  return `{ ${entries.map(([key, item]): string => `${JSON.stringify(key)}: ${literal(item)}`).join(', ')} }`;
}

/** `a, b or c`. */
export const either = (items: readonly (string | number)[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} or ${items.at(-1)}`;

/** Gives each distinct thing one name, so that it is generated once. */
export class Interned<T> {
  private readonly byKey = new Map<string, { name: string; value: T }>();
  /** The core's names are taken, since generated files import them. */
  private readonly uses = new Map<string, number>(Object.keys(core).map((name) => [name, 1]));

  name(key: string, value: T, wanted: () => string): string {
    if (!this.byKey.has(key)) {
      const stem = wanted();
      const count = (this.uses.get(stem) ?? 0) + 1;
      this.uses.set(stem, count);
      this.byKey.set(key, { name: count === 1 ? stem : `${stem}_${count}`, value });
    }
    return this.byKey.get(key)!.name;
  }

  get entries(): { name: string; value: T }[] {
    return [...this.byKey.values()];
  }
}
