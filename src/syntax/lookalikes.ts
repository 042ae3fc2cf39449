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

export const isLookalike = (character: string): boolean => character.charCodeAt(0) in LOOKALIKES;

/** `U+00A0 (no-break space)`, for the character that a text starts with. */
export function describeCharacter(text: string): string {
  const code = text.codePointAt(0) ?? 0;
  const name = LOOKALIKES[code] ?? (code > 0xa0 ? `'${String.fromCodePoint(code)}'` : 'a control character');
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')} (${name})`;
}
