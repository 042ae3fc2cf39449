import * as symbolic from '../../src/core/symbolic';
import type { SymbolicKind, SymbolTables } from '../../src/core/symbolic';
import { selectTarget } from '../../src/target/select';
import { run } from '../assembler/support';

export function symbolsOf(name: string): SymbolTables {
  const { processor, features } = selectTarget(name);
  return require(`../../generated/${processor.generation}/symbols`).symbols(features);
}

export const encode = (kind: SymbolicKind, symbols: SymbolTables, value: unknown): number =>
  symbolic[`encode${kind[0].toUpperCase()}${kind.slice(1)}`](symbols, value);

/** An instruction for each kind: the text before and after the operand, and where its bits are in the first word. */
const CARRIERS: Record<SymbolicKind, [before: string, after: string, shift: number, size: number]> = {
  waitcnt: ['s_waitcnt ', '', 0, 16],
  depctr: ['s_waitcnt_depctr ', '', 0, 16],
  delayAlu: ['s_delay_alu ', '', 0, 16],
  hwreg: ['s_getreg_b32 s0, ', '', 0, 16],
  sendmsg: ['s_sendmsg ', '', 0, 16],
  gprIdx: ['s_set_gpr_idx_mode ', '', 0, 16],
  version: ['s_version ', '', 0, 16],
  vgprMsb: ['s_set_vgpr_msb ', '', 0, 16],
  swizzle: ['ds_swizzle_b32 v0, v0 offset:', '', 0, 16],
  bufferFormat: ['tbuffer_load_format_x v0, off, s[0:3], s0 format:', '', 19, 7],
  exportTarget: ['exp ', ' off, off, off, off', 4, 6],
};

/** Whether a processor, which must be loaded, has such an operand there. */
export const has = (processor: string, kind: SymbolicKind) =>
  !/not supported on this GPU/.test(run(CARRIERS[kind][0], {}, processor).diagnostics[0]?.message ?? '');

/** The operand's bits. It throws the fault, with its offset in `text`. */
export function parse(processor: string, kind: SymbolicKind, text: string): number {
  const [before, after, shift, size] = CARRIERS[kind];
  const { bytes, diagnostics } = run(before + text + after, { output: 'bin' }, processor);
  for (const { column, message } of diagnostics)
    throw Object.assign(new Error(message), { at: column - 1 - before.length });
  return (Buffer.from(bytes).readUint32LE() >>> shift) % 2 ** size;
}

/** The operand as a listing has it: empty, where a modifier is left out. */
export function print(processor: string, kind: SymbolicKind, bits: number): string {
  const [before, after] = CARRIERS[kind];
  const written = kind === 'exportTarget' ? symbolic.decodeSymbolic(kind, symbolsOf(processor), bits) : bits;
  const { listing, diagnostics } = run(before + written + after, { output: 'asm' }, processor);
  expect(diagnostics).toEqual([]);
  // A later generation may list the mnemonic under another name.
  const operands = listing.trim().replace(/^\S+/, '');
  return operands.slice(before.replace(/^\S+/, '').length, operands.length - after.length);
}
