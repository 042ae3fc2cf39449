import { readFileSync } from 'node:fs';
import type { Instruction } from '../../src';
import { describeMnemonic } from '../../src/inspect';
import { load } from '../support/targets';

test.each([
  ['gfx600', 'ds_write_b32 v0, v1', 'v0 v1 exec m0', ''],
  ['gfx900', 'ds_write_b32 v0, v1', 'v0 v1 exec', ''],
  ['gfx900', 's_addc_u32 ttmp2, s0, s0', 's0 scc', 'ttmp2 scc'],
  ['gfx900', 's_and_saveexec_b64 s[0:1], vcc', 'vcc exec', 's[0:1] exec scc'],
  ['gfx900', 's_setreg_b32 hwreg(HW_REG_MODE), s0', 's0 mode', 'mode hwreg(1)'],
  ['gfx900', 'buffer_atomic_add v1, off, s[0:3], 0', 'v1 s[0:3] exec', ''],
  ['gfx900', 'buffer_atomic_add v1, off, s[0:3], 0 glc', 'v1 s[0:3] exec', 'v1'],
  ['gfx900', 'ds_read_u16_d16_hi v1, v0', 'v0 exec', 'v1.h'],
  ['gfx90a', 'v_mfma_f32_4x4x1f32 a[0:3], v0, a4, 0', 'v0 a4 exec', 'a[0:3]'],
  ['gfx1030', 'v_div_fmas_f32 v0, v1, v2, 1.0', 'v1 v2 exec_lo vcc_lo mode', 'v0'],
  ['gfx1030,+wavefrontsize64', 'v_cmpx_eq_u32 v0, v1', 'v0 v1 exec', 'exec'],
  ['gfx1030', 'v_add_co_u32 v0, null, v1, v2', 'v1 v2 exec_lo', 'v0'],
  ['gfx1100', 'v_dual_fmac_f32 v0, v1, v2 :: v_dual_mov_b32 v3, s4', 'v0 v1 v2 s4 exec_lo mode', 'v0 v3'],
  ['gfx1250', 's_set_vgpr_msb 0x81\nv_and_b32 v0, v1, v2', 'v257 v2 exec_lo', 'v512'],
])('%s: %s', async (name, source, reads, writes) => {
  const target = await load(name);
  const last = target.decode(target.assemble(source, { output: 'bin' }).bytes).at(-1) as Instruction;
  expect([last.reads.join(' '), last.writes.join(' ')]).toEqual([reads, writes]);
});

test('a description has what a form can read and write, with any modifiers', async () => {
  const { forms } = await describeMnemonic('buffer_atomic_add', await load('gfx900'));
  expect(forms[0]).toMatchObject({ reads: ['vdata', 'vaddr', 'srsrc', 'soffset', 'exec'], writes: ['vdata'] });
});

test('so has the hover text of a typed function', () => {
  const declarations = readFileSync(`${__dirname}/../../generated/api.d.ts`, 'utf8');
  expect(/.*(?=\n\s*sAddcU32\()/.exec(declarations)![0]).toContain('` Reads ssrc0, ssrc1, scc. Writes sdst, scc.');
});
