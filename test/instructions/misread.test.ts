/* What the hardware would read otherwise than it is written. Assembly keeps llvm-mc's bytes and warns; a typed call is refused. */
import type { Instruction } from '../../src';
import { bf16, bits, lit, lit64, neg, s, v } from '../../src/core/public';
import { functionName } from '../../src/core/names';
import { assembleLine, load, toHex } from '../support/targets';

const assemble = async (name: string, source: string) => (await load(name)).assemble(source, { output: 'bin' });

test.each<[string, string, string, number, string]>([
  ['gfx900', 's_mov_b64 s[6:7], -100', 'ff0186be9cffffff', 19, 'reads -100 as 4294967196'],
  ['gfx900', 's_mov_b64 s[6:7], lit(-1)', 'ff0186beffffffff', 19, 'reads -1 as 4294967295'],
  ['gfx900', 'v_cmp_eq_u64 -100, v[0:1]', 'ff00d47d9cffffff', 14, 'with zeros'],
  ['gfx900', 'v_cmp_eq_i64 vcc, 0xffffff9c, v[0:1]', 'ff00c47d9cffffff', 19, 'reads 4294967196 as -100'],
  ['gfx900', 's_bfe_i64 s[0:1], 0x80000000, s3', 'ff03009400000080', 19, 'with its sign'],
  ['gfx1100', 'v_ashrrev_i64 v[0:1], 1, 0x80000000', '00003ed781fe010000000080', 26, 'with its sign'],
  ['gfx1250', 'v_lshl_add_u64 v[0:1], v[0:1], 1, -100', '000052d60003fd039cffffff', 35, 'with zeros'],
  ['gfx900', 'v_ceil_f64 v[0:1], 1.1', 'ff30007e9999f13f', 1, 'Low 32-bits will be set to zero'],
  ['gfx900', 'v_add_u16 v0, 1.5, v1', 'ff02004c0000c03f', 15, 'half the bits of a 32-bit float'],
  ['gfx1250', 's_mov_b32 s0, lit64(5)', 'ff0080be05000000', 15, 'lit64() gives a 32-bit literal'],
  ['gfx1250', 'v_rcp_bf16 v0, 1.0', 'f2f2007e', 1, 'into the high half'],
  ['gfx1250', 'v_pk_add_bf16 v0, v1, 1.0', '004023cc01e50118', 1, 'into the high half'],
  ['gfx1250', 'v_fma_mix_f32_bf16 v0, v1, v2, 1.0 op_sel_hi:[0,0,1]', '00403dcc0105ca03', 1, 'into the high half'],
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
  if (/ignores|high half/.test(words)) expect(warning).toContain(words);
});

test.each([
  ['gfx900', 's_mov_b64 s[6:7], 0xffffff9c'],
  ['gfx900', 's_mov_b64 exec, -16'],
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
  ['gfx900', 'sMovB64', [s.x2(6), -100], 'would read it as 4294967196'],
  ['gfx900', 'sMovB64', [s.x2(6), -100n], 'would read it as 4294967196'],
  ['gfx900', 'sMovB64', [s.x2(6), bits(-100)], 'with zeros'],
  ['gfx900', 'sMovB64', [s.x2(6), lit(-1)], 'with zeros'],
  ['gfx900', 'sBfeI64', [s.x2(0), 0xffffff9c, s(3)], 'would read it as -100'],
  ['gfx1100', 'vCmpLtI64', [s(0), v.x2(0), 2n ** 31n], 'with its sign'],
  ['gfx1100', 'vAddF64', [v.x2(0), lit64(1.5), v.x2(2)], 'no 64-bit literal'],
  ['gfx1250', 'sMovB32', [s(0), lit64(5)], 'no 64-bit literal'],
  ['gfx1250', 'vFmaF64', [v.x2(4), v.x2(6), lit64(1), v.x2(8)], 'no 64-bit literal'],
  ['gfx1250', 'vRcpBf16', [v(0), 1], 'into the high half'],
  ['gfx1250', 'vPkMulBf16', [v(0), v(1), bf16(2)], 'into the high half'],
])('%s refuses a call of %s', async (name, call, operands, words) => {
  const { encode } = await load(name);
  expect(() => encode[call](...operands)).toThrow(words);
});
