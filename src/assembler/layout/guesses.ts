import type { Integer } from '../../syntax/integer';
import type { Position } from '../source/frames';

interface Guess {
  readonly value: Integer;
  readonly position: Position;
  /** The true value, at the end of the pass. Nothing if there is none, which it has reported. */
  readonly actual: () => Integer | undefined;
}

/**
 * Every label gets its offset where it stands. So a size that depends on what comes later (`.fill end - start`) is
 * guessed, and the source is read again with the true sizes until they stay the same.
 */
export class LayoutGuesses {
  private readonly guesses: Guess[] = [];
  /** What the next pass should guess. */
  corrected: readonly Integer[] = [];

  constructor(private readonly known: readonly Integer[]) {}

  guess(position: Position, actual: Guess['actual']): Integer {
    const value = this.known[this.guesses.length] ?? 0;
    this.guesses.push({ value, position, actual });
    return value;
  }

  /** Where the first wrong guess was made, if any was. */
  check(): Position | undefined {
    this.corrected = this.guesses.map(({ value, actual }) => actual() ?? value);
    return this.guesses.find(({ value }, index) => value !== this.corrected[index])?.position;
  }
}
