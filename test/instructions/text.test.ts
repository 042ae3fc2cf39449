/* Spellings, constants and refusals of single instructions. Bytes are llvm-mc 22's, except where a comment says not. */
import { loadTarget } from '../../src';
import { assembleLine, load } from '../support/targets';

test.each([
  ['gfx1100', 'flat_atomic_add v[0:1], v2', 'flat_atomic_add_u32 v[0:1], v2'],
  ['gfx1250', 'buffer_atomic_max_f64 v[2:3], off, s[4:7], s1', 'buffer_atomic_max_num_f64 v[2:3], off, s[4:7], s1'],
  [
    'gfx900',
    'buffer_load_dword v1, off, [s4,s5,s6,s7], s1, offset:4, glc',
    'buffer_load_dword v1, off, s[4:7], s1 offset:4 glc',
  ],
  ['gfx900', 'buffer_load_dword v[2-1] off s[2*2:7] s1 noglc slc', 'buffer_load_dword v1, off, s[4:7], s1 slc'],
  ['gfx900', 's_mov_b64 [exec_lo, exec_hi], [ttmp4, ttmp5]', 's_mov_b64 exec, ttmp[4:5]'],
  ['gfx1030', 'scratch_load_dword v1, off, null', 'scratch_load_dword v1, off, null offset:0'],
  [
    'gfx803',
    'tbuffer_load_format_x v1, off, s[4:7], dfmt:4, nfmt:7, s1',
    'tbuffer_load_format_x v1, off, s[4:7], s1 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]',
  ],
  ['gfx900', 'global_load_dword v1, v[2:3], off inst_offset:-8', 'global_load_dword v1, v[2:3], off offset:-8'],
  ['gfx1200', 'ds_subrev_u64 v1, v[2:3]', 'ds_rsub_u64 v1, v[2:3]'],
  ['gfx1100', 'v_cmp_tru_u32 vcc_lo, v1, v2', 'v_cmp_t_u32 vcc_lo, v1, v2'],
  ['gfx1250', 'ds_load_b64_tr_b4 v[0:1], v2', 'ds_load_tr4_b64 v[0:1], v2'],
  ['gfx1200', 'v_max_f16_fake16_e64 v0, v1, v2', 'v_max_num_f16_e64 v0, v1, v2'],
  ['gfx900', 's_mov_b32 s0, --4', 's_mov_b32 s0, 4'],
  ['gfx900', 'v_add_u32 v0, - - -4, v1', 'v_add_u32 v0, -4, v1'],
  ['gfx908', 'v_accvgpr_read v1, acc2', 'v_accvgpr_read_b32 v1, a2'],
  ['gfx1100', 'V_CMP_EQ_F32 v1, v2', 'v_cmp_eq_f32_e32 vcc_lo, v1, v2'],
  ['gfx900', 'v_add_f32 v0, neg(abs(v1)), s2', 'v_add_f32_e64 v0, -|v1|, s2'],
  ['gfx900', 'v_add_f32 v0, neg(1.0), v1', 'v_add_f32_e32 v0, -1.0, v1'],
  ['gfx900', 'v_add_f32 v0, 0x1.8p0, v1', 'v_add_f32_e32 v0, 15e-1, v1'],
  ['gfx900', 'v_mov_b32 v[010], v1', 'v_mov_b32 v8, v1'],
  [
    'gfx1100',
    'v_cmp_le_i16 s0, v233.l, v1.h op_sel:[0,1] row_shr:2',
    'v_cmp_le_i16_e64_dpp s0, v233.l, v1.h row_shr:2',
  ],
])('%s reads `%s` as `%s`', async (name, spelling, plain) => {
  const target = await load(name);
  expect(assembleLine(target, plain)).toMatch(/^[\da-f]+$/);
  expect(assembleLine(target, spelling)).toBe(assembleLine(target, plain));
});

test.each([
  ['gfx900', 'v_add_f32 v0, lit(1), v0', 'ff00000201000000'],
  ['gfx900', 'v_add_f16 v0, -17, v0', 'ff00003eefff0000'],
  ['gfx900', 'v_add_u16 v0, -17, v0', 'ff00004cefffffff'],
  ['gfx900', 'v_add_f16 v0, 0x3c00, v0', 'f200003e'],
  ['gfx900', 'v_ceil_f64 v[0:1], 0x3ff00000', 'f230007e'],
  ['gfx900', 'v_madak_f16 v0, v0, v0, -1', '0001004affffffff'],
  ['gfx1250', 'v_ceil_f64 v[0:1], 1.1', 'fe30007e9a9999999999f13f'],
  ['gfx1250', 's_mov_b64 s[0:1], -17', 'fe0180beefffffffffffffff'],
  ['gfx1250', 'v_pk_add_bf16 v0, 0.15915494, v0 op_sel:[1,0]', '004823ccf8000218'],
  ['gfx1250', 'v_pk_fmac_f16 v0, 0x3c003c00, v0', 'f2000078'],
  ['gfx900', 'v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0', 'fa02007e010109ff'],
  ['gfx1100', 'v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0', 'fa02007e010101ff'],
  // llvm-mc gives the bits of a 32-bit float for these two.
  ['gfx1200', 's_floor_f16 s0, 1.5', 'ff6c80be003e0000'],
  ['gfx1200', 's_cmp_eq_f16 s0, 1.5', '00ff52bf003e0000'],
])('%s encodes `%s`', async (name, line, bytes) => {
  expect(assembleLine(await load(name), line)).toBe(bytes);
});

test.each([
  ['gfx900', 'buffer_load_dword v3, v7, s[12:15], 0 offen offset:4100', /^45: .*0 to 4095/],
  ['gfx900', 'v_add_f32 v0, --4, v1', /^15: invalid syntax, expected 'neg' modifier/],
  ['gfx900', 'flat_load_dword v0, v[2:3] offset:1 inst_offset:1', /^37: .*repeats/],
  ['gfx900', 's_atc_probe 7, s[0:1], v0', /^24: .*is v0/],
  ['gfx1250', 'v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[10:11], v[0:7] neg_hi:[0,1,0]', /^57: invalid neg_hi/],
  ['gfx900', 's_nop 65539', /^7: invalid operand for instruction.*-32768 to 65535/],
  ['gfx1250', 'v_add_nc_u64 v[4:5], lit(0x500000007), v[8:9]', /^26: invalid operand/],
  ['gfx900', 's_mov_b32 src_scc, s0', /^11: .*does not fit the field/],
  ['gfx90a', 'global_atomic_add_f32 v[0:1], v2, off scc', /^39: .*no modifier scc/],
  ['gfx1030', 'buffer_atomic_swap v5, off, s[8:11], s3 dlc', /^41: .*no modifier dlc/],
  ['gfx942', 'buffer_inv nt', /^12: .*no modifier nt/],
  ['gfx908', 'v_pk_fmac_f16_e64 v1, v2, v3 op_sel:[1,0,0]', /^30: .*op_sel/],
  ['gfx1200', 'global_atomic_add_u32 v[0:1], v2, off th:TH_ATOMIC_RETURN', /th/],
  ['gfx942', 'global_load_dwordx2 v[3:4], v[6:7], off', /^21: .*the tuple must start at an even register/],
  ['gfx1010', 'v_cndmask_b32 v4, v3, v2, vcc', /wave32 takes vcc_lo.*-mattr=\+wavefrontsize64/],
  ['gfx1200', 'v_min_f16 v2.l, v4.h, v6.l', /^1: operands are not valid.*-mattr=\+real-true16/],
  [
    'gfx1100',
    'ds_cmpst_rtn_b32 v1, v0, v1, v2 offset:16',
    /exists on gfx6, gfx7, gfx8, gfx9 and gfx10.*ds_cmpstore_rtn_b32, whose data operands are in the other order/,
  ],
  [
    'gfx900',
    'buffer_load_b32 v1, off, s[0:3], 0',
    /^1: instruction not supported.*gfx11 and gfx12; on gfx900 it is buffer_load_dword/,
  ],
  ['gfx1151', 'v_max_f32 v6, v6, v6 row_bcast:31', /^22: .*row_bcast exists on gfx8 and gfx9 only/],
  ['gfx900', 'buffer_lod_dword v1, off, s[0:3], 0', /^1: invalid instruction, did you mean: buffer_load_dword\?/],
  ['gfx900', 'buffer_load_dword v0, v0, s[0:3], 0 offset:4 offen', /^46: .*offen must come before offset/],
  ['gfx900', 'buffer_load_dword v0, v0, s[0:3], 0 idxen offen', /^23: .*need 2 registers/],
  ['gfx900', 'flat_atomic_add v0, v[0:1], v2', /^1: instruction must use glc/],
  ['gfx900', 'v_add_f32 v0, v0, v0 clamp clamp', /^28: .*repeats/],
  ['gfx900', 'v_add_f32_e64 v0, s0, s1', /^23: invalid operand \(violates constant bus restrictions\)/],
  ['gfx900', 'v_add_f32_e64 v0, 1.5, v1', /^19: literal operands are not supported/],
  ['gfx900', 'v_add_f32_e64 v0, lit(1.0), v1', /literal operands are not supported/],
  ['gfx900', 'v_add_f16 v0, 65600.0, v1', /^15: .*does not fit f16/],
  ['gfx1100', 's_add_u32 s0, 100, 200', /^20: only one unique literal operand is allowed/],
  ['gfx1100', 's_add_u32 s0, lit(1), 200', /only one unique literal operand is allowed/],
  ['gfx1100', 's_mov_b64 s[1:2], 0', /^11: invalid register alignment/],
  ['gfx803', 's_mov_b32 s102, 0', /^11: s102 register not available on this GPU: gfx803 ends at s101/],
  ['gfx1100', 'v_swap_b16 v0.l, v255.l', /up to v127 only/],
  [
    'gfx1100',
    'v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v2, v6, v7',
    /^45: one dst register must be even and the other odd/,
  ],
  [
    'gfx1100',
    'v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v5, v7',
    /^49: src0 operands must use different VGPR banks/,
  ],
  [
    'gfx1100,+wavefrontsize64',
    'v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v3, v6, v7',
    /^1: instruction requires wavesize=32/,
  ],
  ['gfx1030', 'image_load v[0:2], v0, s[0:7] dmask:0x3 dim:1D', /image data size does not match.*need 2 registers/],
  ['gfx1030', 'image_load v0, v0, s[0:7] dmask:0x1 dim:3D', /image address size does not match.*need 3 registers/],
  [
    'gfx942',
    'v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, a[8:23]',
    /^41: source 2 operand must not partially overlap with dst/,
  ],
  ['gfx1100', 'v_add_f32_sdwa v0, v1, v2', /^1: sdwa variant of this instruction is not supported/],
])('%s refuses `%s`', async (name, line, error) => {
  expect(assembleLine(await load(name), line)).toMatch(error);
});

test("a refused line leaves no trace in the next one's modifiers", async () => {
  const target = await load('gfx900');
  const line = 'buffer_load_dword v1, off, s[4:7], s1 slc';
  const before = assembleLine(target, line);
  expect(assembleLine(target, 'buffer_load_dword v1, v0, s[4:7], s1 offen offset:5000 glc')).toMatch(/4095/);
  expect(assembleLine(target, line)).toBe(before);
});

test('gfx940 and gfx941 encode as gfx942 does, and an unknown name lists near ones', async () => {
  const line = 'global_load_dword v1, v[2:3], off sc0 nt';
  for (const name of ['gfx940', 'gfx941'])
    expect(assembleLine(await load(name), line)).toBe(assembleLine(await load('gfx942'), line));
  await expect(loadTarget('gfx943')).rejects.toMatchObject({
    code: 'unknown-processor',
    message: expect.stringContaining('gfx942'),
  });
  await expect(loadTarget('gfx900', { waveSize: 32 })).rejects.toMatchObject({ code: 'invalid-feature' });
});
