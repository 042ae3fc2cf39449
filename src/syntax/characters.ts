/** The bytes that the grammar names. */
export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const EXCLAMATION = 0x21;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const DOLLAR = 0x24;
export const PERCENT = 0x25;
export const AMPERSAND = 0x26;
export const APOSTROPHE = 0x27;
export const OPEN = 0x28;
export const CLOSE = 0x29;
export const STAR = 0x2a;
export const PLUS = 0x2b;
export const COMMA = 0x2c;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const COLON = 0x3a;
export const SEMICOLON = 0x3b;
export const LESS = 0x3c;
export const EQUALS = 0x3d;
export const GREATER = 0x3e;
export const AT = 0x40;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const CARET = 0x5e;
export const BAR = 0x7c;
export const TILDE = 0x7e;

export const isLineEnd = (byte: number): boolean => byte === LINE_FEED || byte === CARRIAGE_RETURN;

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
export function describeCharacter(text: string): string {
  const code = text.codePointAt(0) ?? 0;
  const name = LOOKALIKES[code] ?? (code > 0xa0 ? `'${String.fromCodePoint(code)}'` : 'a control character');
  return `U+${code.toString(16).toUpperCase().padStart(4, '0')} (${name})`;
}
