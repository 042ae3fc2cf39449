import { FatalError, SourceError } from '../engine/source-error';
import { APOSTROPHE, QUOTE, SPACE, TAB } from '../syntax/characters';
import { isLineEnd, type Scanner } from '../syntax/scanner';

const DELETE = 0x7f;

/** Characters that word processors and web pages slip into code, and that look like something else or like nothing. */
const LOOKALIKES: Readonly<Record<number, string>> = {
  0x0b: 'vertical tab',
  0x0c: 'form feed',
  0x1a: 'Ctrl-Z',
  0x1b: 'escape, as in the colour codes of a terminal',
  0xa0: 'no-break space',
  0xad: 'soft hyphen',
  0x2009: 'thin space',
  0x200b: 'zero-width space',
  0x2010: 'hyphen',
  0x2011: 'non-breaking hyphen',
  0x2013: 'en dash',
  0x2014: 'em dash',
  0x2018: 'left single quotation mark',
  0x2019: 'right single quotation mark',
  0x201c: 'left double quotation mark',
  0x201d: 'right double quotation mark',
  0x202f: 'narrow no-break space',
  0x2212: 'minus sign',
  0x3000: 'ideographic space',
  0xfeff: 'byte-order mark',
  0xff0c: 'full-width comma',
  0xff1a: 'full-width colon',
  0xff1b: 'full-width semicolon',
  0xfffd: 'a byte that is not UTF-8',
};

/** `U+00A0 (no-break space)`, for the character that a text starts with. */
function describeCharacter(text: string): string {
  const code = text.codePointAt(0) ?? 0;
  const name = LOOKALIKES[code] ?? (code > 0xa0 ? `'${String.fromCodePoint(code)}'` : 'a control character');
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')} (${name})`;
}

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
