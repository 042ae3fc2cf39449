/** Floating-point numbers and strings. */
import { SourceError } from '../engine/source-error';
import { BACKSLASH, DOT, MINUS, PLUS, QUOTE, ZERO } from './characters';
import { type Integer, wrap } from './integer';
import { roundDecimal, roundHexadecimal } from './rounding';
import { exactText, isDigit, type Scanner, textOf } from './scanner';

const LOWER_CASE = 0x20;
const [E, P, X] = [...'epx'].map((letter) => letter.charCodeAt(0));

/** 16 for a byte that is no digit. */
function hexDigit(byte: number): number {
  if (isDigit(byte)) return byte - ZERO;
  const letter = (byte | LOWER_CASE) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : 16;
}

function skipDigits(bytes: Uint8Array, start: number, radix: number): number {
  let at = start;
  while (hexDigit(bytes[at]) < radix) at++;
  return at;
}

/** Takes the decimal or hexadecimal floating-point number at the cursor, rounded to a float of `size` bytes. */
export function scanFloat(scanner: Scanner, size: 4 | 8 = 8): number {
  const { bytes, at: start } = scanner;
  const hex = bytes[start] === ZERO && (bytes[start + 1] | LOWER_CASE) === X;
  const radix = hex ? 16 : 10;
  const point = skipDigits(bytes, hex ? start + 2 : start, radix);
  const fractionEnd = bytes[point] === DOT ? skipDigits(bytes, point + 1, radix) : point;
  let end = fractionEnd;
  if ((bytes[end] | LOWER_CASE) === (hex ? P : E)) {
    end = skipDigits(bytes, bytes[end + 1] === PLUS || bytes[end + 1] === MINUS ? end + 2 : end + 1, 10);
  }
  scanner.at = end;
  const exponent = Number(scanner.text(fractionEnd + 1, end)) || 0;
  const whole = scanner.text(hex ? start + 2 : start, point);
  const fraction = scanner.text(point + 1, fractionEnd);
  if (!hex) return roundDecimal(whole, fraction, exponent, size);
  if (whole + fraction === '' || end === fractionEnd || !isDigit(bytes[end - 1])) {
    throw new SourceError(start, 'invalid hexadecimal floating-point constant: the form is 0x1.8p3');
  }
  return roundHexadecimal(whole, fraction, exponent, size);
}

const floatView = new DataView(new ArrayBuffer(8));

export function floatBits(value: number, size: 4 | 8): Integer {
  if (size === 4) floatView.setFloat32(0, value);
  else floatView.setFloat64(0, value);
  return size === 4 ? floatView.getUint32(0) : wrap(floatView.getBigInt64(0));
}

const ESCAPES: Readonly<Record<string, number>> = { b: 8, t: 9, n: 10, f: 12, r: 13, '"': QUOTE, '\\': BACKSLASH };

/** Takes the string that is next, and returns the bytes that it stands for. */
export function scanString(scanner: Scanner, message?: string): Uint8Array {
  const start = scanner.tokenStart();
  const raw = scanner.rawString(message);
  const bytes = new Uint8Array(raw.length);
  let size = 0;
  for (let at = 0; at < raw.length;) {
    let byte = raw[at++];
    if (byte === BACKSLASH) {
      const hex = (raw[at] | LOWER_CASE) === X;
      const first = hex ? at + 1 : at;
      const end = hex ? skipDigits(raw, first, 16) : Math.min(skipDigits(raw, first, 8), first + 3);
      if (end === first) byte = ESCAPES[String.fromCharCode(raw[at++])];
      else byte = hex ? parseInt(textOf(raw, Math.max(first, end - 2), end), 16) : parseInt(textOf(raw, first, end), 8);
      if (byte === undefined) {
        throw new SourceError(
          start,
          hex ? 'invalid hexadecimal escape sequence' : 'invalid escape sequence (unrecognized character)',
        );
      }
      if (byte > 0xff) throw new SourceError(start, 'invalid octal escape sequence (out of range)');
      at = Math.max(at, end);
    }
    bytes[size++] = byte;
  }
  return bytes.subarray(0, size);
}

export function scanStringText(scanner: Scanner, message?: string): string {
  const at = scanner.tokenStart();
  return exactText(scanString(scanner, message), at, 'string');
}

const ESCAPE_OF_BYTE = new Map(Object.entries(ESCAPES).map(([letter, byte]) => [byte, `\\${letter}`]));

/** A string literal for some bytes. */
export function quoteBytes(bytes: Uint8Array): string {
  const spell = (byte: number): string =>
    ESCAPE_OF_BYTE.get(byte) ??
    (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, '0')}`);
  return `"${Array.from(bytes, spell).join('')}"`;
}
