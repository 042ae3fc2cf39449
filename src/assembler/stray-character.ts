import { APOSTROPHE, describeCharacter, isLineEnd, QUOTE, SPACE, TAB } from '../syntax/characters';
import { Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import type { Frame } from './frame';
import { FatalError } from './limits';

const DELETE = 0x7f;

/**
 * A character that the language does not have is what is wrong with a statement, whatever the parser made of it. This
 * finds the first one outside strings and comments.
 */
export function strayCharacter({ bytes, end }: Frame, statementStart: number): SourceError | undefined {
  const scanner = new Scanner(bytes, statementStart);
  scanner.limit = end;
  try {
    while (scanner.at < end && !scanner.atEndOfStatement()) {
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
