import type { Mnemonic, ModifierWord } from './mnemonics';

/** More than any instruction has, with room for the modifiers and a last undefined argument. */
export const MOST_OPERANDS = 10;
export const MOST_MODIFIERS = 16;

/** The parts of the instruction being assembled, and where each stood. One object serves for every line. */
export class Statement {
  mnemonic: Mnemonic = undefined!;
  start: number = 0;

  operandCount: number = 0;
  readonly operands: unknown[] = new Array<unknown>(MOST_OPERANDS + 2).fill(undefined);
  /** Start and end of each operand. */
  readonly operandSpans: Int32Array = new Int32Array(2 * MOST_OPERANDS);

  modifierCount: number = 0;
  modifiers: Record<string, unknown> | undefined = undefined;
  readonly words: ModifierWord[] = [];
  readonly modifierStarts: Int32Array = new Int32Array(MOST_MODIFIERS);
}

/** The written operands, with those that were left out put in. */
export function withImplied(written: readonly unknown[], implied: readonly unknown[]): unknown[] {
  let next = 0;
  return implied.map((value): unknown => value ?? written[next++]);
}
