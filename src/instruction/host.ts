import type { Scanner } from '../syntax/scanner';

/** An expression whose value is not known yet: it has a label, a forward reference or a relocation specifier. */
export interface Deferred {
  /** 1 for a bare symbol. */
  readonly depth: number;
  /** The expression as a listing shows it. */
  toString(): string;
}

/** A 64-bit integer: a `number` wherever that is exact, else a signed `bigint`. */
export type Integer = number | bigint;

/**
 * Where a deferred value goes. `branch` is the 16-bit word distance in the low half of the instruction, `literal32`
 * and `literal64` are whole literals.
 */
export type FixupKind = 'branch' | 'literal32' | 'literal64';

/** What the instruction parser needs from the assembler around it. Faults are thrown as `SourceError`. */
export interface InstructionHost {
  expression(scanner: Scanner): Integer | Deferred;
  /** One term with its unary operators: between the bars of `|x|`, a whole expression would take the closing bar. */
  primaryExpression(scanner: Scanner): Integer | Deferred;
  /** Called after the instruction is in the buffer, with zeros at `offset`. `at` is the expression's source offset. */
  fixup(kind: FixupKind, offset: number, value: Deferred, at: number): void;
  warn(at: number, message: string): void;
}
