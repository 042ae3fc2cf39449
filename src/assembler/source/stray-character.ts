import { FatalError, SourceError } from '../../engine/source-error';
import { APOSTROPHE, QUOTE, SPACE, TAB } from '../../syntax/characters';
import { describeCharacter } from '../../syntax/lookalikes';
import { isLineEnd, type Scanner } from '../../syntax/scanner';

const DELETE = 0x7f;

/**
 * A character that the language does not have is what is wrong with a statement, whatever the parser made of it. This
 * finds the first one outside strings and comments.
 */
export function strayCharacter(scanner: Scanner, statementStart: number): SourceError | undefined {
  const { bytes } = scanner;
  scanner.at = statementStart;
  try {
    while (!scanner.atEndOfStatement()) {
      const { at } = scanner;
      const byte = bytes[at];
      if (byte === 0) return new FatalError(at, 'invalid character in input: a null byte, so this is no text');
      if (byte >= DELETE || (byte < SPACE && byte !== TAB && !isLineEnd(byte))) {
        return new SourceError(at, `invalid character in input: ${describeCharacter(scanner.text(at, at + 4))}`);
      }
      scanner.at = byte === QUOTE || byte === APOSTROPHE ? scanner.quotedEnd(at) : at + 1;
    }
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
  }
  return undefined;
}
