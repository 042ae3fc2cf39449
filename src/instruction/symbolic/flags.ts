/** Operands that are mostly single bits: `gpr_idx(SRC0,DST)` and `UC_VERSION_GFX12|UC_VERSION_W32_BIT`. */
import { fieldValue, type Layout, nameOf, type SymbolTables } from '../../core/symbolic/tables';
import type { Scanner } from '../../syntax/scanner';
import { SourceError } from '../../syntax/source-error';
import type { InstructionHost } from '../host';
import { acceptWordAnd, CLOSE, COMMA, fieldSpelt, here, hex, OPEN, rawBits, spellings } from './tokens';

const flagsIn = (layout: Layout, bits: number): string[] =>
  layout.fields.filter((field) => field.flag && bits & field.mask).map((field) => field.spelling);

export function parseGprIdx(layout: Layout, scanner: Scanner, host: InstructionHost): number {
  if (!acceptWordAnd(scanner, 'gpr_idx', OPEN)) {
    return rawBits(scanner, host, 0, layout.mask, 'invalid immediate: only 4-bit values are legal');
  }
  let bits = 0;
  while (!scanner.accept(CLOSE)) {
    if (bits) scanner.expect(COMMA, 'expected a comma or a closing parenthesis');
    const start = here(scanner);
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

export const printGprIdx = (layout: Layout, bits: number): string =>
  bits & ~layout.mask ? hex(bits) : `gpr_idx(${flagsIn(layout, bits).join(',')})`;

/** The `UC_VERSION_*` names. They are ordinary symbols, which the assembler defines before it reads a source. */
export function versionSymbols({ version }: SymbolTables): [string, number][] {
  return version.fields.flatMap((field) => (field.names ? [...field.names.numbers] : [[field.spelling, field.mask]]));
}

export function printVersion(layout: Layout, bits: number): string {
  if (bits & ~layout.mask) return hex(bits);
  const code = fieldValue(bits, layout.fields[0]);
  return flagsIn(layout, bits).reduce(
    (text, flag, index) => (index === 0 ? `${text}|${flag}` : `(${text})|${flag}`),
    nameOf(layout.fields[0].names, code) ?? String(code),
  );
}
