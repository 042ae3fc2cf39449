/**
 * Symbolic operands in the typed API. Each `encode` function takes a typed value or the raw number, and returns the
 * field's bits, or -1 when the value is refused; `explainSymbolic` then says why.
 */
import { decodeFields, encodeFields, explainFields, type FieldValues } from './fields';
import { decodeSendmsg, explainSendmsg } from './message';
import { decodeSwizzle, explainSwizzle, type SwizzlePattern } from './swizzle';
import { formatLayout, type Layout, nameOf, type SymbolTables } from './tables';

export { encodeSendmsg } from './message';
export { encodeSwizzle } from './swizzle';
export type { SymbolTables };

export type SymbolicKind =
  | 'waitcnt'
  | 'depctr'
  | 'delayAlu'
  | 'hwreg'
  | 'sendmsg'
  | 'gprIdx'
  | 'version'
  | 'vgprMsb'
  | 'swizzle'
  | 'bufferFormat'
  | 'exportTarget';

export type SymbolicValue = FieldValues | SwizzlePattern | string | number;

const SIMM16 = 0xffff;

export const encodeWaitcnt = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.waitcnt, value, SIMM16);

export const encodeDepctr = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.depctr, value, SIMM16);

export const encodeDelayAlu = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.delayAlu, value, SIMM16);

export const encodeHwreg = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.hwreg, value, SIMM16);

export const encodeGprIdx = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.gprIdx, value, symbols.gprIdx.mask);

export const encodeVersion = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.version, value, SIMM16);

export const encodeVgprMsb = (symbols: SymbolTables, value: unknown): number =>
  encodeFields(symbols.vgprMsb, value, SIMM16);

/** A format that is left out gives the default's bits, which are not 0. */
export function encodeBufferFormat(symbols: SymbolTables, value: unknown): number {
  const layout = formatLayout(symbols);
  return value === undefined ? layout.initial : encodeFields(layout, value, layout.mask);
}

/** A number must be that of a target which the processor has. */
export function encodeExportTarget({ exportTarget }: SymbolTables, value: unknown): number {
  const { names } = exportTarget.fields[0];
  if (typeof value === 'string') return names?.numbers.get(value) ?? -1;
  return typeof value === 'number' && nameOf(names, value) !== undefined ? value : -1;
}

const layoutOf = (kind: Exclude<SymbolicKind, 'sendmsg' | 'swizzle'>, symbols: SymbolTables): Layout =>
  kind === 'bufferFormat' ? formatLayout(symbols) : symbols[kind];

/** Why the value was refused, and what is allowed. */
export function explainSymbolic(kind: SymbolicKind, symbols: SymbolTables, value: unknown): string {
  if (kind === 'sendmsg') return explainSendmsg(symbols, value);
  if (kind === 'swizzle') return explainSwizzle(symbols, value);
  const layout = layoutOf(kind, symbols);
  if (kind === 'exportTarget') return `this processor's export targets are ${layout.fields[0].names?.list.join(', ')}`;
  return explainFields(layout, value, kind === 'gprIdx' || kind === 'bufferFormat' ? layout.mask : SIMM16);
}

/** The typed value, or the raw number where no typed value gives these bits. */
export function decodeSymbolic(kind: SymbolicKind, symbols: SymbolTables, bits: number): SymbolicValue {
  if (kind === 'sendmsg') return decodeSendmsg(symbols, bits);
  if (kind === 'swizzle') return decodeSwizzle(symbols, bits);
  return decodeFields(layoutOf(kind, symbols), bits);
}
