import fc from 'fast-check';
import { checkSymbols } from '../../codegen/symbols';
import definitions from '../../defs/symbols.json';
import { decodeSymbolic, explainSymbolic, type SymbolicKind } from '../../src/core/symbolic';
import { loadTargets } from '../assembler/support';
import { encode, has, parse, print, symbolsOf } from './support';

beforeAll(() =>
  loadTargets('gfx600', 'gfx700', 'gfx803', 'gfx900', 'gfx942', 'gfx1010', 'gfx1100', 'gfx1200', 'gfx1250'),
);

// The bits are llvm-mc 22's.
// prettier-ignore
const VECTORS: [processor: string, kind: SymbolicKind, typed: unknown, text: string, bits: number][] = [
  ['gfx803', 'waitcnt', { vmcnt: 0 }, 'vmcnt(0)', 0x0f70],
  ['gfx900', 'waitcnt', { vmcnt: 49, lgkmcnt: 1 }, 'vmcnt(49) lgkmcnt(1)', 0xc171],
  ['gfx900', 'waitcnt', {}, 'vmcnt(63) expcnt(7) lgkmcnt(15)', 0xcf7f],
  ['gfx900', 'waitcnt', 0xffff, '0xffff', 0xffff],
  ['gfx1100', 'waitcnt', { vmcnt: 4, expcnt: 4, lgkmcnt: 35 }, 'vmcnt(4) expcnt(4) lgkmcnt(35)', 0x1234],
  ['gfx1010', 'depctr', { vaVdst: 0 }, 'depctr_va_vdst(0)', 0x0f1f],
  ['gfx1030', 'depctr', { vaVdst: 0 }, 'depctr_va_vdst(0)', 0x0f9f],
  ['gfx1250', 'delayAlu', { instskip: 'SKIP_4', instid1: 'SALU_CYCLE_3' }, 'instskip(SKIP_4) | instid1(SALU_CYCLE_3)', 0x05d0],
  ['gfx942', 'hwreg', 'HW_REG_XCC_ID', 'hwreg(HW_REG_XCC_ID)', 0xf814],
  ['gfx900', 'hwreg', { id: 20 }, 'hwreg(20)', 0xf814],
  ['gfx1200', 'hwreg', { id: 'HW_REG_WAVE_MODE', offset: 2, size: 4 }, 'hwreg(HW_REG_WAVE_MODE, 2, 4)', 0x1881],
  ['gfx900', 'sendmsg', { id: 'MSG_GS', op: 'GS_OP_EMIT', stream: 1 }, 'sendmsg(MSG_GS, GS_OP_EMIT, 1)', 0x0122],
  ['gfx900', 'sendmsg', { id: 'MSG_GS_DONE', op: 'GS_OP_NOP' }, 'sendmsg(MSG_GS_DONE, GS_OP_NOP)', 3],
  ['gfx900', 'sendmsg', { id: 3, op: 0, stream: 1 }, 'sendmsg(3, 0, 1)', 0x0103],
  ['gfx1100', 'sendmsg', 'MSG_DEALLOC_VGPRS', 'sendmsg(MSG_DEALLOC_VGPRS)', 3],
  ['gfx900', 'gprIdx', { src0: true, dst: true }, 'gpr_idx(SRC0,DST)', 9],
  ['gfx1200', 'version', { code: 'UC_VERSION_GFX12', w32: true }, 'UC_VERSION_GFX12|UC_VERSION_W32_BIT', 0x4009],
  ['gfx1250', 'vgprMsb', { src1: 1, dst: 2 }, '0x84', 0x84],
  ['gfx700', 'swizzle', { swap: 1 }, 'swizzle(SWAP,1)', 0x041f],
  ['gfx700', 'swizzle', { broadcast: { groupSize: 2, lane: 1 } }, 'swizzle(BROADCAST,2,1)', 0x003e],
  ['gfx700', 'swizzle', { bitmaskPerm: '01pi1' }, 'swizzle(BITMASK_PERM,"01pi1")', 0x0926],
  ['gfx700', 'swizzle', { quadPerm: [0, 1, 2, 3] }, 'swizzle(QUAD_PERM,0,1,2,3)', 0x80e4],
  ['gfx803', 'swizzle', 0xc000, '49152', 0xc000],
  ['gfx900', 'swizzle', { rotateLeft: 0 }, 'swizzle(ROTATE,0,0)', 0xc000],
  ['gfx900', 'bufferFormat', { dfmt: 'BUF_DATA_FORMAT_32', nfmt: 'BUF_NUM_FORMAT_FLOAT' }, '[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]', 0x74],
  ['gfx1010', 'bufferFormat', 'BUF_FMT_32_32_32_32_FLOAT', '[BUF_FMT_32_32_32_32_FLOAT]', 77],
  ['gfx1100', 'bufferFormat', 'BUF_FMT_32_32_32_32_FLOAT', '[BUF_FMT_32_32_32_32_FLOAT]', 63],
  ['gfx1030', 'exportTarget', 'param31', 'param31', 63],
];

test.each(VECTORS)('%s %s %j is %s', (processor, kind, typed, text, bits) => {
  const symbols = symbolsOf(processor);
  expect(encode(kind, symbols, typed)).toBe(bits);
  expect(parse(processor, kind, text)).toBe(bits);
  expect(decodeSymbolic(kind, symbols, bits)).toEqual(typed);
  expect(print(processor, kind, bits)).toBe(text);
});

test.each<[string, SymbolicKind, string, number]>([
  ['gfx803', 'waitcnt', 'vmcnt_sat(99) & expcnt(0), lgkmcnt(0)', 0x000f],
  ['gfx803', 'waitcnt', '-1', 0xffff],
  ['gfx1200', 'hwreg', 'hwreg(HW_REG_MODE)', 0xf801],
  ['gfx900', 'hwreg', '{size: 4, id: 1}', 0x1801],
  ['gfx1100', 'bufferFormat', '[BUF_NUM_FORMAT_FLOAT, BUF_DATA_FORMAT_32]', 22],
])('%s %s also reads %s', (processor, kind, text, bits) => {
  expect(parse(processor, kind, text)).toBe(bits);
});

// prettier-ignore
test.each<[string, SymbolicKind, string, number, string]>([
  ['gfx803', 'waitcnt', 'vmcnt(16)', 6, 'too large value for vmcnt; the range is 0 to 15'],
  ['gfx803', 'waitcnt', 'vmcnt(0) &', 10, 'expected a counter name'],
  ['gfx803', 'waitcnt', '65536', 0, 'the range is -32768 to 65535'],
  ['gfx1010', 'depctr', 'depctr_hold_cnt(0)', 0, 'depctr_hold_cnt is not supported on this GPU'],
  ['gfx1100', 'delayAlu', 'instid0(VALU_DEP_1) | instid0(VALU_DEP_2)', 22, 'duplicate field instid0'],
  ['gfx1100', 'hwreg', 'hwreg(HW_REG_TBA_LO)', 6, 'invalid hardware register: not supported on this GPU'],
  ['gfx900', 'hwreg', 'hwreg(1, 0, 33)', 12, 'invalid bitfield width'],
  ['gfx900', 'sendmsg', 'sendmsg(MSG_GS, GS_OP_NOP)', 16, 'invalid operation id; MSG_GS takes GS_OP_CUT'],
  ['gfx1100', 'sendmsg', 'sendmsg(16, 1)', 12, "uses the operation's bits"],
  ['gfx900', 'gprIdx', 'gpr_idx(DST,DST)', 12, 'duplicate VGPR index mode'],
  ['gfx900', 'swizzle', 'swizzle(SWAP,3)', 13, 'group size must be a power of two'],
  ['gfx1100', 'bufferFormat', '[BUF_DATA_FORMAT_10_11_11]', 1, 'unsupported format'],
  ['gfx1100', 'exportTarget', 'param0', 0, 'exp target is not supported on this GPU'],
])('%s %s refuses %s', (processor, kind, text, at, message) => {
  expect(() => parse(processor, kind, text)).toThrow(
    expect.objectContaining({ at, message: expect.stringContaining(message) }),
  );
});

// prettier-ignore
test.each<[string, SymbolicKind, unknown, string]>([
  ['gfx803', 'waitcnt', { vmcnt: 16 }, 'vmcnt takes an integer from 0 to 15, not 16'],
  ['gfx803', 'waitcnt', { vmcnt: 1.5 }, 'not 1.5'],
  ['gfx803', 'waitcnt', { vmcount: 0 }, "no field 'vmcount'"],
  ['gfx803', 'waitcnt', NaN, '{ vmcnt, expcnt, lgkmcnt } or an integer'],
  ['gfx803', 'waitcnt', undefined, '{ vmcnt, expcnt, lgkmcnt } or an integer'],
  ['gfx803', 'waitcnt', new Map([['vmcnt', 0]]), '{ vmcnt, expcnt, lgkmcnt } or an integer'],
  ['gfx900', 'hwreg', 'HW_REG_XCC_ID', 'this processor has no HW_REG_XCC_ID'],
  ['gfx900', 'hwreg', { size: 4 }, 'id must be given'],
  ['gfx900', 'sendmsg', 'MSG_GS', 'MSG_GS takes op (GS_OP_CUT, GS_OP_EMIT, GS_OP_EMIT_CUT)'],
  ['gfx900', 'sendmsg', { id: 'MSG_INTERRUPT', op: 1 }, 'takes no op'],
  ['gfx900', 'gprIdx', { src0: 1 }, 'true or false'],
  ['gfx900', 'swizzle', { swap: 3 }, '1, 2, 4, 8 or 16'],
  ['gfx900', 'swizzle', { swap: 1, reverse: 2 }, 'one of'],
  ['gfx803', 'swizzle', { fft: 1 }, 'broadcast, swap, reverse'],
  ['gfx1100', 'exportTarget', 9, 'export targets are mrt0'],
])('%s %s refuses the value %j', (processor, kind, value, cause) => {
  const symbols = symbolsOf(processor);
  expect(encode(kind, symbols, value)).toBe(-1);
  expect(explainSymbolic(kind, symbols, value)).toContain(cause);
});

test.each(['gfx600', 'gfx900', 'gfx1010', 'gfx1100', 'gfx1250'])(
  '%s: no bits are lost in text or typed value',
  (name) => {
    const symbols = symbolsOf(name);
    const kinds: SymbolicKind[] = [
      'waitcnt',
      'depctr',
      'delayAlu',
      'hwreg',
      'sendmsg',
      'version',
      'vgprMsb',
      'swizzle',
    ];
    const wide = fc.tuple(fc.constantFrom(...kinds), fc.oneof(fc.nat(0xffff), fc.nat(0x3ff)));
    const narrow = fc.tuple(fc.constant<SymbolicKind>('bufferFormat'), fc.nat(127));
    const property = fc.property(fc.oneof({ arbitrary: wide, weight: 9 }, narrow), ([kind, bits]) => {
      fc.pre(has(name, kind));
      const text = print(name, kind, bits);
      const fromText = text ? parse(name, kind, text) : encode(kind, symbols, undefined);
      return fromText === bits && encode(kind, symbols, decodeSymbolic(kind, symbols, bits)) === bits;
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  },
);

test('faulty definitions are reported with their path', () => {
  const faulty = JSON.parse(JSON.stringify(definitions));
  expect(checkSymbols(faulty)).toEqual([]);
  faulty.layouts.hwreg.fields[1].bits = '10:5';
  faulty.layouts.delayAlu.fields[0].names = 'nothing';
  faulty.names.delaySkips.groups.push({ numbers: { NEXT: 8 } });
  expect(checkSymbols(faulty)).toEqual([
    { path: '/layouts/delayAlu/fields/0', cause: 'unknown table of names "nothing"' },
    { path: '/layouts/delayAlu/fields/1', cause: 'NEXT (8) does not fit in "6:4"' },
    { path: '/layouts/hwreg/fields/1', cause: '"offset" overlaps "id"' },
    { path: '/names/delaySkips/groups/1', cause: 'NEXT is defined twice' },
  ]);
});
