/* Pieces of TypeScript source. All text from definitions goes through `literal`, `templateText` or `comment`, and so stays text. */

/** Source that `literal` passes on as it is. */
export class Code {
  constructor(readonly text: string) {}
}

export const hex = (value: number): string => (value >>> 0 < 10 ? String(value) : `0x${(value >>> 0).toString(16)}`);
export const word = (value: number): string => `0x${(value >>> 0).toString(16).padStart(8, '0')}`;
/** A word as a small integer, which V8 passes without a box. */
export const signedWord = (value: number): string => (value >> 31 ? `${word(value)} | 0` : value ? word(value) : '0');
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

/** Text of several lines as a template literal. */
export const templateText = (text: string): string => `\`${text.replace(/[\\`$]/g, '\\$&')}\``;

/** JSON with a line for each row. */
export const jsonLines = (open: string, rows: readonly string[], close: string): string =>
  `${open}\n${rows.join(',\n')}\n${close}`;

/** A list as a call of `JSON.parse`, which V8 reads several times as fast as a literal. */
export const parsedList = (rows: readonly string[]): string => `JSON.parse(${templateText(jsonLines('[', rows, ']'))})`;

/** `a, b or c`. */
export const either = (items: readonly (string | number)[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} or ${items.at(-1)}`;
