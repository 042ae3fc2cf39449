/** `gpr_idx(SRC0,DST)`. */
import type { Layout } from '../../core/symbolic/tables';
import { SourceError } from '../../engine/source-error';
import { CLOSE, COMMA, OPEN } from '../../syntax/characters';
import type { Scanner } from '../../syntax/scanner';
import { acceptWordAnd, type Expressions, fieldSpelt, rawBits, spellings } from './tokens';

export function parseGprIdx(layout: Layout, scanner: Scanner, host: Expressions): number {
  if (!acceptWordAnd(scanner, 'gpr_idx', OPEN)) {
    return rawBits(scanner, host, 0, layout.mask, 'invalid immediate: only 4-bit values are legal');
  }
  let bits = 0;
  while (!scanner.accept(CLOSE)) {
    if (bits) scanner.expect(COMMA, 'expected a comma or a closing parenthesis');
    const start = scanner.tokenStart();
    const end = scanner.identifierEnd(start);
    const field = fieldSpelt(layout.fields, scanner, start, end);
    if (!field) {
      const expected = bits ? 'expected a VGPR index mode' : 'expected a VGPR index mode or a closing parenthesis';
      throw new SourceError(start, `${expected}; the modes are ${spellings(layout)}`);
    }
    if (bits & field.mask) throw new SourceError(start, 'duplicate VGPR index mode');
    bits |= field.mask;
    scanner.at = end;
  }
  return bits;
}
