/* The symbolic operands that the engine leaves to the host. The text is a number where llvm-mc's would lose bits. */

import { decodeSendmsg, operationsOf } from '../core/symbolic/message';
import { decodeSwizzle, type SwizzlePattern } from '../core/symbolic/swizzle';
import {
  fieldValue,
  formatLayout,
  type Layout,
  messageLayout,
  nameOf,
  type SymbolTables,
} from '../core/symbolic/tables';
import { Symbolic } from '../engine/protocol';
import { hex } from './numbers';

export { decodeSymbolic } from '../core/symbolic';

const flagsIn = (layout: Layout, bits: number): string[] =>
  layout.fields.filter((field) => field.flag && bits & field.mask).map((field) => field.spelling);

const printGprIdx = (layout: Layout, bits: number): string | undefined =>
  bits & ~layout.mask ? undefined : `gpr_idx(${flagsIn(layout, bits).join(',')})`;

function printVersion(layout: Layout, bits: number): string {
  if (bits & ~layout.mask) return hex(bits);
  const code = fieldValue(bits, layout.fields[0]);
  return flagsIn(layout, bits).reduce(
    (text, flag, index) => (index === 0 ? `${text}|${flag}` : `(${text})|${flag}`),
    nameOf(layout.fields[0].names, code) ?? String(code),
  );
}

function printHwreg(layout: Layout, bits: number): string {
  const [id, offset, size] = layout.fields.map((field) => fieldValue(bits, field));
  const register = nameOf(layout.fields[0].names, id) ?? id;
  const whole = (bits & ~layout.fields[0].mask) === layout.initial;
  return whole ? `hwreg(${register})` : `hwreg(${register}, ${offset}, ${size})`;
}

function printSendmsg(symbols: SymbolTables, bits: number): string {
  const layout = messageLayout(symbols);
  if (bits & ~layout.mask) return String(bits);
  const value = decodeSendmsg(symbols, bits);
  if (typeof value === 'string') return `sendmsg(${value})`;
  const [id, operation = 0, stream = 0] = layout.fields.map((field) => fieldValue(bits, field));
  const rule = typeof value === 'object' && operationsOf(symbols, value.id);
  if (!rule) return `sendmsg(${id}, ${operation}, ${stream})`;
  return `sendmsg(${value.id}, ${value.op}${rule.withStream.includes(operation) ? `, ${stream}` : ''})`;
}

function printPattern(pattern: SwizzlePattern): string {
  if ('quadPerm' in pattern) return `QUAD_PERM,${pattern.quadPerm.join(',')}`;
  if ('bitmaskPerm' in pattern) return `BITMASK_PERM,"${pattern.bitmaskPerm}"`;
  if ('broadcast' in pattern) return `BROADCAST,${pattern.broadcast.groupSize},${pattern.broadcast.lane}`;
  if ('swap' in pattern) return `SWAP,${pattern.swap}`;
  if ('reverse' in pattern) return `REVERSE,${pattern.reverse}`;
  if ('rotateLeft' in pattern) return `ROTATE,0,${pattern.rotateLeft}`;
  if ('rotateRight' in pattern) return `ROTATE,1,${pattern.rotateRight}`;
  return `FFT,${pattern.fft}`;
}

function printSwizzle(symbols: SymbolTables, bits: number): string {
  const pattern = decodeSwizzle(symbols, bits);
  return typeof pattern === 'number' ? String(pattern) : `swizzle(${printPattern(pattern)})`;
}

function printBufferFormat(symbols: SymbolTables, bits: number): string {
  const layout = formatLayout(symbols);
  const names = layout.fields
    .filter((field) => fieldValue(bits, field) !== field.initial)
    .map((field) => nameOf(field.names, fieldValue(bits, field)));
  return names.includes(undefined) ? String(bits) : `[${names.join(',')}]`;
}

/** The operand, or the text after a modifier's colon. There is none for bits that the parser would refuse. */
export function printSymbolic(kind: Symbolic, symbols: SymbolTables, bits: number): string | undefined {
  switch (kind) {
    case Symbolic.hwreg:
      return printHwreg(symbols.hwreg, bits);
    case Symbolic.sendmsg:
      return printSendmsg(symbols, bits);
    case Symbolic.gprIdx:
      return printGprIdx(symbols.gprIdx, bits);
    case Symbolic.version:
      return printVersion(symbols.version, bits);
    case Symbolic.swizzle:
      return printSwizzle(symbols, bits);
    case Symbolic.bufferFormat:
      return printBufferFormat(symbols, bits);
    default:
      return nameOf(symbols.exportTarget.fields[0].names, bits);
  }
}
