/** Symbolic operands in assembly text, read and printed as llvm-mc does. */
import type { SymbolicKind, SymbolTables } from '../../core/symbolic';
import { type Layout, nameOf } from '../../core/symbolic/tables';
import { isIdentifierStart, type Scanner } from '../../syntax/scanner';
import { SourceError } from '../../syntax/source-error';
import type { InstructionHost } from '../host';
import { parseBufferFormat, printBufferFormat } from './buffer-format';
import { parseDelayAlu, parseDepctr, parseWaitcnt, printCounters, printDelayAlu } from './counters';
import { parseGprIdx, printGprIdx, printVersion } from './flags';
import { parseHwreg, printHwreg } from './hwreg';
import { parseSendmsg, printSendmsg } from './sendmsg';
import { parseSwizzle, printSwizzle } from './swizzle';
import { acceptOneOf, choicesOf, here, hex } from './tokens';

export { parseLeadingFormat } from './buffer-format';
export { versionSymbols } from './flags';

/** llvm-mc prints a plain immediate in decimal as far as the inline constants go. */
const LAST_DECIMAL = 64;

function parseExportTarget(layout: Layout, scanner: Scanner, host: InstructionHost): number {
  const names = layout.fields[0].names!;
  const at = here(scanner);
  const name = acceptOneOf(scanner, names.list);
  if (name) return names.numbers.get(name)!;
  let message = 'invalid exp target';
  if (!isIdentifierStart(scanner.peek())) {
    host.expression(scanner);
    message = 'invalid operand for instruction';
  } else if (acceptOneOf(scanner, names.elsewhere)) {
    message = 'exp target is not supported on this GPU';
  }
  throw new SourceError(at, `${message}; ${choicesOf(names)}`);
}

function parseImmediate16(scanner: Scanner, host: InstructionHost): number {
  const at = here(scanner);
  const value = host.expression(scanner);
  if (typeof value === 'number' && value >= -0x8000 && value <= 0xffff) return value & 0xffff;
  throw new SourceError(at, 'invalid operand for instruction; it takes a constant from -32768 to 65535');
}

/** The operand's bits. The scanner is at the operand, or just past `offset:` or `format:`. */
export function parseSymbolic(
  kind: SymbolicKind,
  symbols: SymbolTables,
  scanner: Scanner,
  host: InstructionHost,
): number {
  switch (kind) {
    case 'waitcnt':
      return parseWaitcnt(symbols.waitcnt, scanner, host);
    case 'depctr':
      return parseDepctr(symbols.depctr, scanner, host);
    case 'delayAlu':
      return parseDelayAlu(symbols.delayAlu, scanner, host);
    case 'hwreg':
      return parseHwreg(symbols.hwreg, scanner, host);
    case 'sendmsg':
      return parseSendmsg(symbols, scanner, host);
    case 'gprIdx':
      return parseGprIdx(symbols.gprIdx, scanner, host);
    case 'version':
    case 'vgprMsb':
      return parseImmediate16(scanner, host);
    case 'swizzle':
      return parseSwizzle(symbols, scanner, host);
    case 'bufferFormat':
      return parseBufferFormat(symbols, scanner, host);
    case 'exportTarget':
      return parseExportTarget(symbols.exportTarget, scanner, host);
  }
}

/**
 * The operand, or the text after a modifier's colon: empty where the modifier is left out. It is a number where
 * llvm-mc's text would lose bits.
 */
export function printSymbolic(kind: SymbolicKind, symbols: SymbolTables, bits: number): string {
  switch (kind) {
    case 'waitcnt':
    case 'depctr':
      return printCounters(symbols[kind], bits);
    case 'delayAlu':
      return printDelayAlu(symbols.delayAlu, bits);
    case 'hwreg':
      return printHwreg(symbols.hwreg, bits);
    case 'sendmsg':
      return printSendmsg(symbols, bits);
    case 'gprIdx':
      return printGprIdx(symbols.gprIdx, bits);
    case 'version':
      return printVersion(symbols.version, bits);
    case 'vgprMsb':
      return bits <= LAST_DECIMAL ? String(bits) : hex(bits);
    case 'swizzle':
      return printSwizzle(symbols, bits);
    case 'bufferFormat':
      return printBufferFormat(symbols, bits);
    case 'exportTarget':
      return nameOf(symbols.exportTarget.fields[0].names, bits) ?? `invalid_target_${bits}`;
  }
}
