/* What the hardware would read otherwise than it is written. Another value is an error, in assembly and in a typed call. */
import type { Instruction } from '../../src';
import { bf16, bits, f16, f32, lit, lit64, neg, s, v } from '../../src/core/public';
import { functionName } from '../../src/core/names';
import { assembleLine, load, toHex } from '../support/targets';

const assemble = async (name: string, source: string) => (await load(name)).assemble(source, { output: 'bin' });

/* Each with llvm-mc's bytes for it, and with the line that follows the message's advice and its bytes. */
describe.each<[string, string, string, RegExp, string, string]>([
  [
    'gfx900',
    's_mov_b64 s[6:7], -100',
    'ff0186be9cffffff',
    /^19: .* -100 as 4294967196.*write 0xffffff9c/,
    's_mov_b64 s[6:7], 0xffffff9c',
    'ff0186be9cffffff',
  ],
  [
    'gfx900',
    's_mov_b64 s[6:7], 0xffffffffffffff9c',
    'ff0186be9cffffff',
    /with zeros/,
    's_mov_b64 s[6:7], 0xffffff9c',
    'ff0186be9cffffff',
  ],
  [
    'gfx900',
    's_mov_b64 s[6:7], lit(-1)',
    'ff0186beffffffff',
    /-1 as 4294967295/,
    's_mov_b64 s[6:7], 0xffffffff',
    'ff0186beffffffff',
  ],
  [
    'gfx1250',
    'v_lshl_add_u64 v[0:1], v[0:1], 1, -100',
    '000052d60003fd039cffffff',
    /^35: .*with zeros/,
    'v_lshl_add_u64 v[0:1], v[0:1], 1, 0xffffff9c',
    '000052d60003fd039cffffff',
  ],
  [
    'gfx900',
    's_bfe_i64 s[0:1], 2147483648, s3',
    'ff03009400000080',
    /with its sign; write -2147483648/,
    's_bfe_i64 s[0:1], -2147483648, s3',
    'ff03009400000080',
  ],
  [
    'gfx900',
    's_bfe_i64 s[0:1], 0x1 << 31, s3',
    'ff03009400000080',
    /with its sign/,
    's_bfe_i64 s[0:1], -2147483648, s3',
    'ff03009400000080',
  ],
  ['gfx900', 's_movk_i32 s0, 40000', '409c00b0', /^16: .* 40000 as -25536/, 's_movk_i32 s0, -25536', '409c00b0'],
  ['gfx900', 's_addk_i32 s0, 32768', '008000b7', /32768 as -32768/, 's_addk_i32 s0, 0x8000 /* bits */', '008000b7'],
  [
    'gfx900',
    'v_ceil_f64 v[0:1], 1.1',
    'ff30007e9999f13f',
    /1.1 as 1.0999994277954102.*write 0x3ff19999/,
    'v_ceil_f64 v[0:1], 0x3ff19999',
    'ff30007e9999f13f',
  ],
  [
    'gfx900',
    'v_add_u16 v0, 1.5, v1',
    'ff02004c0000c03f',
    /^15: .* 1.5 as 0x0.* 0x3e00/,
    'v_add_u16 v0, 0x3e00, v1',
    'ff02004c003e0000',
  ],
  [
    'gfx900',
    'v_add_u16 v0, 1.0, v1',
    'f202004c',
    /1.0 as 0x0.* 0x3c00/,
    'v_add_u16 v0, 0x3c00, v1',
    'ff02004c003c0000',
  ],
  [
    'gfx900',
    'v_add_u16 v0, 1e10, v1',
    'ff02004cf9021550',
    /as 0x2f9.*write an integer$/,
    'v_add_u16 v0, 1, v1',
    '8102004c',
  ],
  ['gfx1250', 'v_rcp_bf16 v0, 1.0', 'f2f2007e', /^16: .*write lit\(\)/, 'v_rcp_bf16 v0, lit(1.0)', 'fff2007e803f0000'],
  ['gfx1250', 'v_rcp_bf16 v0, 0x3f80', 'f2f2007e', /write lit\(\)/, 'v_rcp_bf16 v0, lit(0x3f80)', 'fff2007e803f0000'],
  [
    'gfx1250',
    'v_pk_add_bf16 v0, v1, 1.0',
    '004023cc01e50118',
    /op_sel/,
    'v_pk_add_bf16 v0, v1, 1.0 op_sel:[0,1]',
    '005023cc01e50118',
  ],
  [
    'gfx1250',
    'v_fma_mix_f32_bf16 v0, v1, v2, 1.0 op_sel_hi:[0,0,1]',
    '00403dcc0105ca03',
    /high half/,
    'v_fma_mix_f32_bf16 v0, v1, v2, 1.0',
    '00003dcc0105ca03',
  ],
  [
    'gfx1100',
    'v_fma_mix_f32 v0, 1.5, v1, v2',
    '000020ccff020a04003e0000',
    /^19: .*op_sel_hi/,
    'v_fma_mix_f32 v0, 1.5, v1, v2 op_sel_hi:[1,0,0]',
    '000020ccff020a0c003e0000',
  ],
  [
    'gfx1100',
    'v_dot4_i32_i8 v0, v1, v2, v3',
    '004016cc01050e1c',
    /neg_lo:\[1,1,0\]/,
    'v_dot4_i32_i8 v0, v1, v2, v3 neg_lo:[1,1,0]',
    '004016cc01050e7c',
  ],
  [
    'gfx1200',
    'v_dot8_i32_i4 v0, v1, v2, v3 neg_lo:[1,0,0]',
    '004018cc01050e3c',
    /neg_lo:\[1,1,0\]/,
    'v_dot8_i32_iu4 v0, v1, v2, v3 neg_lo:[1,1,0]',
    '004018cc01050e7c',
  ],
  [
    'gfx1250',
    'v_dot4_i32_i8 v0, v1, v2, v3',
    '004016cc01050e1c',
    /unsigned/,
    'v_dot4_i32_iu8 v0, v1, v2, v3 neg_lo:[1,1,0]',
    '004016cc01050e7c',
  ],
])('%s: `%s`', (name, line, theirs, error, advised, hex) => {
  test('is an error, whose advice works', async () => {
    const target = await load(name);
    expect(assembleLine(target, line)).toMatch(/^\d+: the hardware reads /);
    expect(assembleLine(target, line)).toMatch(error);
    expect(target.assemble(line, { output: 'asm' }).listing).toBe('');
    expect(assembleLine(target, advised)).toBe(hex);
  });

  test("llvm-mc's bytes for it disassemble to source that gives them back", async () => {
    const target = await load(name);
    const numbers = theirs.replace(/../g, '0x$& ');
    expect(assembleLine(target, target.disassemble(numbers).text)).toBe(theirs);
    for (const editable of [false, true]) {
      expect(assembleLine(target, target.disassemble(Buffer.from(theirs, 'hex'), { editable }).text)).toBe(theirs);
    }
  });
});

test.each<[string, string, string, number, string]>([
  ['gfx900', 'v_cmp_eq_i64 vcc, 0xffffff9c, v[0:1]', 'ff00c47d9cffffff', 19, 'reads 4294967196 as -100'],
  ['gfx900', 's_bfe_i64 s[0:1], lit( 0X80000000 ), s3', 'ff03009400000080', 19, 'with its sign'],
  ['gfx1100', 'v_ashrrev_i64 v[0:1], 1, 0x80000000', '00003ed781fe010000000080', 26, 'with its sign'],
  ['gfx1250', 's_mov_b32 s0, lit64(5)', 'ff0080be05000000', 15, 'lit64() gives a 32-bit literal'],
  ['gfx1030', 'v_cvt_pkrtz_f16_f32 v10, v10, v10 div:2', '0a002fd50a150218', 1, 'ignores mul and div'],
  ['gfx900', 'v_cvt_i32_f32 v0, v1 mul:2', '000048d101010008', 1, 'ignores mul and div'],
  ['gfx1100', 'v_dot2_f32_f16 v0, v1, v2, v3 clamp', '00c013cc01050e1c', 1, 'ignores clamp'],
])('%s warns of `%s`', async (name, line, hex, column, words) => {
  const { bytes, diagnostics } = await assemble(name, line);
  expect(diagnostics).toMatchObject([{ severity: 'warning', column, message: expect.stringContaining(words) }]);
  expect(toHex(bytes)).toBe(hex);

  // What has been decoded can always be written again.
  const target = await load(name);
  const [{ mnemonic, operands, modifiers, warning }] = target.decode(bytes) as Instruction[];
  expect(toHex(target.encode[functionName(mnemonic)](...operands, modifiers))).toBe(hex);
  if (words.includes('ignores')) expect(warning).toContain(words);
});

test.each([
  ['gfx900', 's_mov_b64 s[6:7], 0xffffff9c'],
  ['gfx900', 's_mov_b64 exec, -16'],
  ['gfx900', 's_movk_i32 s0, 0xffff'],
  ['gfx900', 's_cmpk_eq_u32 s0, 65535'],
  ['gfx900', 'v_add_u16 v0, 0.0, v1'],
  ['gfx1030', 'v_dot4_i32_i8 v0, v1, v2, v3'],
  ['gfx1100', 'v_fma_mix_f32 v0, 1.0, 0x1234, v2'],
  ['gfx900', 's_ashr_i64 s[0:1], -100, -100'],
  ['gfx1250', 's_mov_b64 s[6:7], -100'],
  ['gfx1250', 'v_cmp_eq_i64 vcc_lo, 0xffffff9c, v[0:1]'],
  ['gfx1250', 'v_rcp_bf16 v0, lit(1.0)'],
  ['gfx1250,+real-true16', 'v_rcp_bf16_e64 v0.l, 1.0 op_sel:[1,0]'],
  ['gfx1250', 'v_pk_add_bf16 v0, v1, 1.0 op_sel:[0,1]'],
  ['gfx1250', 'v_fma_mix_f32_bf16 v0, v1, v2, 1.0 op_sel_hi:[1,1,0]'],
  ['gfx1030', 'v_cvt_f16_f32 v0, v1 clamp div:2'],
  ['gfx900', 's_mov_b64 exec, X\nX = 0xffffffff'],
  ['gfx900', 's_ashr_i64 s[0:1], X, 1\nX = -100'],
  ['gfx1250', 's_mov_b64 exec, X\nX = -1'],
])('%s has nothing to say of %j', async (name, source) => {
  expect((await assemble(name, source)).diagnostics).toEqual([]);
});

test.each([
  ['gfx900', 's_mov_b64 exec, X\nX = -1', /^17: value evaluated as -1 .*unsigned/],
  ['gfx900', 'a: s_and_b64 s[0:1], s[0:1], a - b\nb:', /^30: value evaluated as -8 .*unsigned/],
  ['gfx900', 's_bfe_i64 s[0:1], X, s2\nX = 0x80000000', /^19: value evaluated as 2147483648 .* as signed/],
  ['gfx1250', 'v_lshl_add_u64 v[0:1], v[0:1], 1, X\nX = -100', /^35: .*unsigned/],
  ['gfx1200', 's_cmp_eq_f16 s0, X\nX = 0x13c00', /^18: .*16 bits/],
  ['gfx1100', 'v_add_f64 v[0:1], lit64(1.5), v[2:3]', /^19: .*this processor has no 64-bit literal/],
  ['gfx900', 's_mov_b32 s0, lit64(5)', /^15: .*this processor has no 64-bit literal/],
  ['gfx1250', 'v_fma_f64 v[4:5], v[6:7], lit64(1.0), v[8:9]', /no 64-bit literal can stand here/],
  ['gfx1250', 'v_add_nc_u64 v[4:5], v[6:7], lit64(1)', /no 64-bit literal can stand here/],
  ['gfx900', 's_and_b64 s[0:1], -100, v0', /^25: .*ssrc1 is v0/],
  ['gfx1200', 'v_dual_add_f32 v0, v4, v1 :: v_dual_mul_f32 v1, v8, v2', /src0 operands must use different/],
  ['gfx1100', 'v_dual_add_f32 v0, v4, v1 :: v_dual_mul_f32 v1, v4, v2', /src0 operands must use different/],
])('%s refuses %j', async (name, source, error) => {
  expect(assembleLine(await load(name), source)).toMatch(error);
});

test.each<[string, string, unknown[], string, string]>([
  [
    'gfx1250',
    'vFmaF64',
    [v.x2(4), v.x2(6), lit(1), v.x2(8)],
    'v_fma_f64 v[4:5], v[6:7], lit(1.0), v[8:9]',
    '040014d606ff21040000f03f',
  ],
  ['gfx900', 'sBfeI64', [s.x2(0), -100, s(3)], 's_bfe_i64 s[0:1], -100, s3', 'ff0300949cffffff'],
  ['gfx900', 'sBfeI64', [s.x2(0), bits(0xffffff9c), s(3)], 's_bfe_i64 s[0:1], -100, s3', 'ff0300949cffffff'],
  [
    'gfx908',
    'vDot2cF32F16E32',
    [v(244), neg(bits(62)), v(222)],
    'v_dot2c_f32_f16_e32 v244, neg(62), v222',
    'ffbce96f3e800000',
  ],
  ['gfx900', 'vAddU16', [v(0), f16(1.5), v(1)], 'v_add_u16 v0, 0x3e00, v1', 'ff02004c003e0000'],
  [
    'gfx1100',
    'vFmaMixF32',
    [v(0), 1.5, v(1), v(2), { opSelHi: [1, 0, 0] }],
    'v_fma_mix_f32 v0, 1.5, v1, v2 op_sel_hi:[1,0,0]',
    '000020ccff020a0c003e0000',
  ],
  [
    'gfx1100',
    'vDot4I32I8',
    [v(0), v(1), v(2), v(3), { negLo: [1, 1, 0] }],
    'v_dot4_i32_iu8 v0, v1, v2, v3 neg_lo:[1,1,0]',
    '004016cc01050e7c',
  ],
  // llvm-mc 22 refuses these two, which the RDNA4 guide allows.
  [
    'gfx1200',
    'vDualAddF32MulF32',
    [v(0), v(4), v(1), v(1), v(4), v(2)],
    'v_dual_add_f32 v0, v4, v1 :: v_dual_mul_f32 v1, v4, v2',
    '040306c904050000',
  ],
  [
    'gfx1200',
    'vDualAddF32MulF32',
    [v(0), v(4), v(2), v(1), v(5), v(2)],
    'v_dual_add_f32 v0, v4, v2 :: v_dual_mul_f32 v1, v5, v2',
    '040506c905050000',
  ],
])('%s encodes %s', async (name, call, operands, line, hex) => {
  const target = await load(name);
  expect(assembleLine(target, line)).toBe(hex);
  expect(toHex(target.encode[call](...operands))).toBe(hex);
});

test.each<[string, string, unknown[], string]>([
  ['gfx900', 'sMovB64', [s.x2(6), -100], 'the hardware reads it as 4294967196'],
  ['gfx900', 'sMovB64', [s.x2(6), -100n], 'the hardware reads it as 4294967196'],
  ['gfx900', 'sMovB64', [s.x2(6), bits(-100)], 'with zeros'],
  ['gfx900', 'sMovB64', [s.x2(6), lit(-1)], 'with zeros'],
  ['gfx900', 'sBfeI64', [s.x2(0), 0xffffff9c, s(3)], 'the hardware reads it as -100'],
  ['gfx1100', 'vCmpLtI64', [s(0), v.x2(0), 2n ** 31n], 'with its sign'],
  ['gfx1100', 'vAddF64', [v.x2(0), lit64(1.5), v.x2(2)], 'no 64-bit literal'],
  ['gfx1250', 'sMovB32', [s(0), lit64(5)], 'no 64-bit literal'],
  ['gfx1250', 'vFmaF64', [v.x2(4), v.x2(6), lit64(1), v.x2(8)], 'no 64-bit literal'],
  ['gfx1250', 'vRcpBf16', [v(0), 1], 'into the high half'],
  ['gfx1250', 'vRcpBf16', [v(0), bits(0x3f80)], 'into the high half'],
  ['gfx900', 'vAddU16', [v(0), f32(1.5), v(1)], 'the hardware reads only half of its bits: write f16(1.5)'],
  ['gfx900', 'vAddU16', [v(0), f32(1), v(1)], 'src0 is f32(1)'],
  ['gfx1100', 'vFmaMixF32', [v(0), 1.5, v(1), v(2)], 'op_sel_hi'],
  ['gfx1100', 'vFmaMixF32', [v(0), v(1), v(2), f16(1.5), { opSelHi: [1, 1, 0] }], 'op_sel_hi'],
  ['gfx1100', 'vDot4I32I8', [v(0), v(1), v(2), v(3)], 'neg_lo:[1,1,0]'],
  ['gfx1200', 'vDot8I32I4', [v(0), v(1), v(2), v(3)], 'neg_lo:[1,1,0]'],
  ['gfx1250', 'vPkMulBf16', [v(0), v(1), bf16(2)], 'into the high half'],
])('%s refuses a call of %s', async (name, call, operands, words) => {
  const { encode } = await load(name);
  expect(() => encode[call](...operands)).toThrow(words);
});
