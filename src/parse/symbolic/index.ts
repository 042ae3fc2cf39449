/** The symbolic operands that the engine leaves to the host, read as llvm-mc does. */
import type { SymbolTables } from '../../core/symbolic';
import type { Layout } from '../../core/symbolic/tables';
import { Symbolic } from '../../engine/protocol';
import { SourceError } from '../../engine/source-error';
import { isIdentifierStart, type Scanner } from '../../syntax/scanner';
import { parseBufferFormat, parseLeadingFormat } from './buffer-format';
import { parseGprIdx } from './gpr-idx';
import { parseHwreg } from './hwreg';
import { parseSendmsg } from './sendmsg';
import { parseSwizzle } from './swizzle';
import { acceptOneOf, choicesOf, type Expressions } from './tokens';

function parseExportTarget(layout: Layout, scanner: Scanner, host: Expressions): number {
  const names = layout.fields[0].names!;
  const at = scanner.tokenStart();
  const name = acceptOneOf(scanner, names.list);
  if (name) return names.numbers.get(name)!;
  let message = 'invalid exp target';
  if (!isIdentifierStart(scanner.peek())) {
    host.expression();
    message = 'invalid operand for instruction';
  } else if (acceptOneOf(scanner, names.elsewhere)) {
    message = 'exp target is not supported on this GPU';
  }
  throw new SourceError(at, `${message}; ${choicesOf(names)}`);
}

/** The operand's bits. The scanner is at the operand, or just past `offset:` or `format:`. */
export function parseSymbolic(kind: Symbolic, symbols: SymbolTables, scanner: Scanner, host: Expressions): number {
  switch (kind) {
    case Symbolic.hwreg:
      return parseHwreg(symbols.hwreg, scanner, host);
    case Symbolic.sendmsg:
      return parseSendmsg(symbols, scanner, host);
    case Symbolic.gprIdx:
      return parseGprIdx(symbols.gprIdx, scanner, host);
    case Symbolic.swizzle:
      return parseSwizzle(symbols, scanner, host);
    case Symbolic.bufferFormat:
      return parseBufferFormat(symbols, scanner, host);
    case Symbolic.leadingFormat:
      return parseLeadingFormat(symbols, scanner, host);
    default:
      return parseExportTarget(symbols.exportTarget, scanner, host);
  }
}
