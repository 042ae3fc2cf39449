// Compiled, never run: types.test.ts expects no error here, so each marked line must fail to compile.
import * as rdna from '../../generated/entries/gfx1100';
import * as wave64 from '../../generated/entries/gfx1100-wave64';
import { a, CodeBuffer, emit, encode, f16, neg, off, s, v } from '../../generated/entries/gfx942';
import type { Program } from '../../src/program/types';

const code = new CodeBuffer();
declare const width: number;

export const bytes: Uint8Array = encode.bufferLoadDword(v(5), off, s.x4(8), s(3), { offset: 4095, sc0: true });
emit.globalLoadDwordx2(code, a.x2(2), v(0), s.x2(4));
emit.globalLoadDwordx4(code, v.tuple(4, width), v.x2(0), off);
emit.globalAtomicAdd(code, v(1), v.x2(2), v(4), off, { sc0: true });
emit.bufferLoadDword(code, off, s.x4(8), 0, { lds: true });
emit.vFmaF32(code, v(1), 0.5, neg(s(3)), v.x2(4).at(1));
emit.vPkAddF16(code, v(1), f16(1), v(2), { opSel: [0, 1] });
emit.vMfmaF32_16x16x4F32(code, a.x4(0), v(0), v(1), 0);
emit.sWaitcnt(code, { vmcnt: 0 });
rdna.emit.vAddF16(code, v(1).h, v(2).l, v(3).h);
rdna.emit.flatAtomicAdd(code, v.x2(0), v(2));
rdna.emit.vCmpEqU32(code, rdna.vccLo, v(1), v(2));
wave64.emit.vCmpEqU32(code, wave64.vcc, v(1), v(2));

// @ts-expect-error The width is wrong.
emit.bufferLoadDword(code, v.x2(6), off, s.x4(8), s(3));
// @ts-expect-error The register file is wrong.
emit.sMovB32(code, v(0), 1);
// @ts-expect-error A literal width is checked too.
emit.vMovB32(code, v.tuple(0, 2), 1);
// @ts-expect-error gfx942 has no such opcode.
emit.bufferLoadB32(code, v(5), off, s.x4(8), s(3));
// @ts-expect-error gfx942 has no such modifier.
emit.globalLoadDword(code, v(1), v.x2(2), off, { dlc: true });
// @ts-expect-error A returning atomic needs its modifier.
emit.globalAtomicAdd(code, v(1), v.x2(2), v(4), off);
// @ts-expect-error One that returns nothing must not have it.
emit.globalAtomicAdd(code, v.x2(2), v(4), off, { sc0: true });
// @ts-expect-error A load to LDS has no data operand.
emit.bufferLoadDword(code, v(5), off, s.x4(8), 0, { lds: true });
// @ts-expect-error A packed operand takes no plain number.
emit.vPkAddF16(code, v(1), 1, v(2));
// @ts-expect-error An integer source takes no neg.
emit.vAndB32(code, v(1), neg(v(2)), v(3));
// @ts-expect-error gfx942 has no halves.
emit.vAddF16(code, v(1).h, v(2), v(3));
// @ts-expect-error An operand is missing.
emit.vAddF32(code, v(1), v(2));
// @ts-expect-error In wave32 a lane mask is one register.
rdna.emit.vCmpEqU32(code, s.x2(0), v(1), v(2));
// @ts-expect-error Dual issue needs wave32.
wave64.emit.vDualMovB32MovB32(code, v(0), v(1), v(3), v(2));
// @ts-expect-error With a scalar base, the vector address is a 32-bit offset.
rdna.emit.globalLoadB32(code, v(1), v.x2(2), s.x2(4));
// @ts-expect-error Without one, it has 64 bits.
rdna.emit.globalStoreB32(code, v(2), v(1), off);

export const withEmit = (functions: rdna.Emit): void => functions.sEndpgm(code);

declare const program: Program;
const scale = program.function(
  { name: 'f', params: { x: 'vgpr', p: 'sgpr2' }, results: { y: 'vgpr4' } },
  (body, { x, p, y }) => {
    rdna.emit.globalLoadB128(body.code, y, x, p);
  },
);
program.kernel({ name: 'k', args: { p: 'pointer', n: 'u32' }, hiddenArgs: ['heapV1'], calls: [scale] }, (kernel) => {
  const { p, n, heapV1 } = kernel.loadArguments();
  rdna.emit.globalLoadB64(code, kernel.vgpr('pair', 2), kernel.workitemId('x'), heapV1);
  rdna.emit.vCmpEqU32E32(code, kernel.vcc, n, kernel.vgpr('one'));
  kernel.when(kernel.vcc, () => kernel.call(scale, { x: 1, p, y: kernel.vgpr('y', 4) }));
  kernel.loadScratch(kernel.vgpr('wide', width), 0);
  kernel.storeScratch(0, kernel.vgpr('pair', 2));
  // @ts-expect-error The kernel has no such argument.
  kernel.loadArguments('m');
  // @ts-expect-error A pointer is a pair.
  rdna.emit.sMovB32(code, p, 0);
  // @ts-expect-error The width of a register is part of its type.
  rdna.emit.vMovB32(code, kernel.vgpr('pair', 2), 0);
  // @ts-expect-error A parameter is missing.
  kernel.call(scale, { x: 1 });
});
