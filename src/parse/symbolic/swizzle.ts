/** `swizzle(SWAP,16)` and its kin, after `offset:`. */
import { encodeSwizzle, type SwizzlePattern } from '../../core/symbolic/swizzle';
import { isPresent, type SymbolTables } from '../../core/symbolic/tables';
import { SourceError } from '../../engine/source-error';
import { CLOSE, COMMA, LINE_FEED, OPEN, QUOTE } from '../../syntax/characters';
import type { Scanner } from '../../syntax/scanner';
import { absolute, acceptOneOf, type Expressions, rawBits } from './tokens';

const MACRO = ['swizzle'];
const MODES = ['QUAD_PERM', 'BITMASK_PERM', 'BROADCAST', 'SWAP', 'REVERSE', 'FFT', 'ROTATE'];

function parseMask(scanner: Scanner): string {
  scanner.expect(COMMA, 'expected a comma');
  const start = scanner.tokenStart();
  scanner.expect(QUOTE, 'expected a string');
  let end = start + 1;
  while (scanner.bytes[end] !== QUOTE) {
    if (scanner.bytes[end++] === LINE_FEED) throw new SourceError(start, 'unterminated string constant');
  }
  scanner.at = end + 1;
  const mask = scanner.text(start + 1, end);
  if (mask.length !== 5) throw new SourceError(start, 'expected a 5-character mask');
  if (/[^01pi]/.test(mask)) throw new SourceError(start, 'invalid mask; each character is 0, 1, p or i');
  return mask;
}

function parsePattern(symbols: SymbolTables, scanner: Scanner, host: Expressions): SwizzlePattern {
  let at = scanner.tokenStart();
  const argument = (minimum: number, maximum: number, message: string): number => {
    scanner.expect(COMMA, 'expected a comma');
    at = scanner.tokenStart();
    const value = absolute(scanner, host);
    if (value < minimum || value > maximum) throw new SourceError(at, message);
    return value;
  };
  const groupSize = (minimum: number, maximum: number): number => {
    const size = argument(minimum, maximum, `group size must be in the interval [${minimum},${maximum}]`);
    if (size & (size - 1)) throw new SourceError(at, 'group size must be a power of two');
    return size;
  };

  switch (acceptOneOf(scanner, MODES)) {
    case 'QUAD_PERM':
      return {
        quadPerm: symbols.quadSwizzle.fields.map((lane) => argument(0, lane.maximum, 'expected a 2-bit lane id')),
      };
    case 'BITMASK_PERM':
      return { bitmaskPerm: parseMask(scanner) };
    case 'BROADCAST': {
      const size = groupSize(2, 32);
      const lane = argument(0, size - 1, 'lane id must be in the interval [0,group size - 1]');
      return { broadcast: { groupSize: size, lane } };
    }
    case 'SWAP':
      return { swap: groupSize(1, 16) };
    case 'REVERSE':
      return { reverse: groupSize(2, 32) };
    case 'FFT':
      if (!isPresent(symbols.fftSwizzle)) {
        throw new SourceError(scanner.tokenStart(), 'FFT mode swizzle not supported on this GPU');
      }
      return { fft: argument(0, 31, 'FFT swizzle must be in the interval [0,31]') };
    case 'ROTATE': {
      if (!isPresent(symbols.rotateSwizzle)) {
        throw new SourceError(scanner.tokenStart(), 'Rotate mode swizzle not supported on this GPU');
      }
      const right = argument(0, 1, 'direction must be 0 (left) or 1 (right)');
      const count = argument(0, 31, 'number of threads to rotate must be in the interval [0,31]');
      return right ? { rotateRight: count } : { rotateLeft: count };
    }
  }
  throw new SourceError(at, `expected a swizzle mode: ${MODES.join(', ')}`);
}

export function parseSwizzle(symbols: SymbolTables, scanner: Scanner, host: Expressions): number {
  if (!acceptOneOf(scanner, MACRO)) {
    return rawBits(scanner, host, 0, 0xffff, 'expected a 16-bit offset', 'a swizzle macro');
  }
  scanner.expect(OPEN, 'expected a left parentheses');
  const pattern = parsePattern(symbols, scanner, host);
  scanner.expect(CLOSE, 'expected a closing parentheses');
  return encodeSwizzle(symbols, pattern);
}
