/** The format of a typed buffer instruction: split into data and numeric format before gfx10, unified after. */
import {
  type Field,
  fieldValue,
  formatLayout,
  isInRange,
  isPresent,
  nameOf,
  type SymbolTables,
  withField,
} from '../../core/symbolic/tables';
import { SourceError } from '../../engine/source-error';
import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET } from '../../syntax/characters';
import { isIdentifierStart, type Scanner } from '../../syntax/scanner';
import { absolute, acceptOneOf, acceptWordAnd, choicesOf, type Expressions, rangeOf, rawBits } from './tokens';

/** Takes the name of a data or numeric format. */
function parsePart(symbols: SymbolTables, scanner: Scanner): { field: Field; value: number } {
  if (!isIdentifierStart(scanner.peek())) throw new SourceError(scanner.at, 'expected a format string');
  for (const field of symbols.splitFormat.fields) {
    const name = acceptOneOf(scanner, field.names!.list);
    if (name) return { field, value: field.names!.numbers.get(name)! };
  }
  const choices = formatLayout(symbols).fields.flatMap((field) => field.names!.list);
  throw new SourceError(scanner.at, `unsupported format; this processor has ${choices.join(', ')}`);
}

function parseSplit(symbols: SymbolTables, scanner: Scanner): number {
  const layout = symbols.splitFormat;
  const first = parsePart(symbols, scanner);
  const bits = withField(layout.initial, first.field, first.value);
  if (!scanner.accept(COMMA)) return bits;
  const at = scanner.tokenStart();
  const { field, value } = parsePart(symbols, scanner);
  if (field === first.field) {
    throw new SourceError(at, field === layout.fields[0] ? 'duplicate data format' : 'duplicate numeric format');
  }
  return withField(bits, field, value);
}

/** The unified format whose name joins those of the two parts. Zero is the invalid format in both schemes. */
function unify(symbols: SymbolTables, split: number, at: number): number {
  const unified = symbols.unifiedFormat.fields[0].names!;
  const parts = symbols.splitFormat.fields.map((field) =>
    nameOf(field.names, fieldValue(split, field))?.slice(field.names!.prefix.length),
  );
  const format = split === 0 ? 0 : unified.numbers.get(unified.prefix + parts.join('_'));
  if (format === undefined) throw new SourceError(at, `unsupported format; ${choicesOf(unified)}`);
  return format;
}

function parseNames(symbols: SymbolTables, scanner: Scanner): number {
  const at = scanner.tokenStart();
  const layout = symbols.unifiedFormat;
  if (!isPresent(layout)) {
    if (!acceptOneOf(scanner, layout.elsewhere[0].names!.elsewhere)) return parseSplit(symbols, scanner);
    throw new SourceError(
      at,
      'unified format is not supported on this GPU; give a BUF_DATA_FORMAT and a BUF_NUM_FORMAT',
    );
  }
  const names = layout.fields[0].names!;
  const name = acceptOneOf(scanner, names.list);
  return name ? names.numbers.get(name)! : unify(symbols, parseSplit(symbols, scanner), at);
}

export function parseBufferFormat(symbols: SymbolTables, scanner: Scanner, host: Expressions): number {
  if (!scanner.accept(OPEN_BRACKET))
    return rawBits(scanner, host, 0, formatLayout(symbols).mask, 'out of range format');
  const bits = parseNames(symbols, scanner);
  scanner.expect(CLOSE_BRACKET, 'expected a closing square bracket');
  return bits;
}

/**
 * The older spelling, which stands before the scalar offset: `dfmt:N, nfmt:N` where formats are split, `format:N`
 * where they are unified. Takes the comma after it too. Returns -1, and takes nothing, when there is none.
 */
export function parseLeadingFormat(symbols: SymbolTables, scanner: Scanner, host: Expressions): number {
  const { fields, initial } = formatLayout(symbols);
  let bits = initial;
  let given = 0;
  for (;;) {
    const at = scanner.tokenStart();
    const field = fields.find((field) => !(given & field.mask) && acceptWordAnd(scanner, field.spelling, COLON));
    if (!field) return given ? bits : -1;
    const value = absolute(scanner, host);
    if (!isInRange(value, 0, field.maximum)) {
      throw new SourceError(at, `out of range ${field.spelling}; ${rangeOf(field)}`);
    }
    bits = withField(bits, field, value);
    given |= field.mask;
    scanner.accept(COMMA);
  }
}
