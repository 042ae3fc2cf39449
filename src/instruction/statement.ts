import type { Mnemonic } from './mnemonics';
import type { ModifierWord } from './modifier-index';

/** More than any instruction has. */
export const MOST_OPERANDS = 10;
export const MOST_MODIFIERS = 16;

/** The parts of the instruction being assembled, and where each stood. One object serves for every line. */
export class Statement {
  mnemonic: Mnemonic = undefined!;
  start: number = 0;

  operandCount: number = 0;
  /** With room for the modifiers and a last undefined argument. */
  readonly operands: unknown[] = new Array<unknown>(MOST_OPERANDS + 2).fill(undefined);
  /** Start and end of each operand. */
  readonly operandSpans: Int32Array = new Int32Array(2 * MOST_OPERANDS);

  modifierCount: number = 0;
  readonly words: ModifierWord[] = new Array<ModifierWord>(MOST_MODIFIERS).fill(undefined!);
  /** As the typed API would take them. */
  readonly values: unknown[] = new Array<unknown>(MOST_MODIFIERS).fill(undefined);
  readonly modifierStarts: Int32Array = new Int32Array(MOST_MODIFIERS);

  addOperand(operand: unknown, start: number, end: number): void {
    const position = this.operandCount++;
    this.operands[position] = operand;
    this.operandSpans[2 * position] = start;
    this.operandSpans[2 * position + 1] = end;
  }

  addModifier(word: ModifierWord, value: unknown, start: number): void {
    const position = this.modifierCount++;
    this.words[position] = word;
    this.values[position] = value;
    this.modifierStarts[position] = start;
  }
}

/** The written operands, with those that were left out put in. */
export function withImplied(written: readonly unknown[], implied: readonly unknown[]): unknown[] {
  let next = 0;
  return implied.map((value): unknown => value ?? written[next++]);
}
