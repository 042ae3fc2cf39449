/** Why something was refused. The codes are stable; the messages may improve. */
export type ErrorCode =
  | 'operand-count'
  | 'invalid-operand'
  | 'unknown-modifier'
  | 'invalid-modifier'
  | 'missing-modifier'
  | 'illegal-combination'
  | 'invalid-register'
  | 'invalid-constant'
  | 'invalid-argument'
  | 'invalid-label'
  | 'unbound-label'
  | 'branch-out-of-range'
  | 'cannot-mend'
  | 'unknown-mnemonic'
  | 'unknown-processor'
  | 'invalid-feature';

/** llvm-mc's words. */
export const INVALID_OPERAND = 'invalid operand for instruction';

/** What the typed API throws. Nothing has been written when it does. */
export class EncodeError extends Error {
  override readonly name: string = 'EncodeError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The mnemonic, where an instruction was refused. */
    readonly instruction?: string,
    /** The name of the operand or modifier at fault. */
    readonly operand?: string,
  ) {
    super(message);
  }
}

/** `Map` for a map, and `Object` for a plain object or an instance of a user's class. */
export const tagOf = (value: object): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** Any value that a JavaScript caller may pass, as a message shows it. */
export function show(value: unknown, depth: number = 0): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth > 2) return '...';
  if (Array.isArray(value)) return `[${value.map((item: unknown): string => show(item, depth + 1)).join(', ')}]`;
  const tag = tagOf(value);
  if (tag !== 'Object') return `${/^[AEIO]/.test(tag) ? 'an' : 'a'} ${tag}`;
  if (value.toString !== undefined && value.toString !== Object.prototype.toString) return String(value);
  const entries = Object.entries(value).map(([key, item]): string => `${key}: ${show(item, depth + 1)}`);
  return `{ ${entries.join(', ')} }`;
}
