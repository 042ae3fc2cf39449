import { loadTarget } from '../../src';
import { kernelOf, reportOn } from './support';

describe('live registers', () => {
  const liveVgprs = async (processor: string, body: string) =>
    (await reportOn(processor, body, '', { perInstruction: true })).perInstruction!.map(({ vgprs }) => vgprs).join('');

  test.each([
    ['v_mov_b32 v1, 1 / v_add_u32 v2, v0, v1 / global_store_dword v0, v2, s[0:1] / s_endpgm', '2220'],
    ['v_mov_b32 v1, 1 / l: v_add_u32 v2, v0, v1 / s_cbranch_scc1 l / s_endpgm', '2220'],
    // Before its first write, a register that is written in parts holds nothing.
    ['s_nop 0 / v_writelane_b32 v5, s0, 0 / v_readlane_b32 s4, v5, 0 / s_endpgm', '0110'],
    ['s_cbranch_execz x / v_mov_b32 v5, 0 / x: v_mov_b32 v6, v5 / s_endpgm', '0110'],
    [
      'v_mov_b32 v1, 0 / s_nop 0 / ds_read_u16_d16 v1, v0 / ds_read_u16_d16_hi v1, v0 / v_mov_b32 v2, v1 / s_endpgm',
      '112210',
    ],
  ])('%s', async (body, expected) => {
    expect(await liveVgprs('gfx900', body)).toBe(expected);
  });

  test('the peaks have their places, and what is allocated and never named is listed', async () => {
    const body =
      'v_accvgpr_write_b32 a1, v0 / v_mov_b32 v2, s2 / v_accvgpr_read_b32 v3, a1 / v_add_u32 v2, v2, v3 / s_endpgm';
    expect(await reportOn('gfx942', body, '.amdhsa_next_free_vgpr 40')).toMatchObject({
      instructions: 5,
      live: { sgprs: 1, vgprs: 2, agprs: 1 },
      liveAt: { vgprs: { offset: 12, line: 4 }, agprs: { offset: 0, line: 2 } },
      unused: ['s[0:1]', 's[3:33]', 'v1', 'v[4:31]', 'a0', 'a[2:7]'],
    });
  });
});

test.each([
  ['gfx900', '.amdhsa_next_free_vgpr 24', { waves: 10, limitedBy: 'hardware', toGainWave: {} }],
  [
    'gfx900',
    '.amdhsa_next_free_vgpr 68',
    { waves: 3, limitedBy: 'vgprs', toGainWave: { vgprs: { takes: 68, less: 4 } } },
  ],
  [
    'gfx942',
    '.amdhsa_next_free_vgpr 264',
    { waves: 1, limitedBy: 'vgprs', toGainWave: { vgprs: { takes: 264, less: 8 } } },
  ],
  [
    'gfx900',
    '.amdhsa_next_free_vgpr 24\n.amdhsa_group_segment_fixed_size 16384',
    { waves: 1, limitedBy: 'lds', toGainWave: { lds: { takes: 16384, less: 3584 } } },
  ],
])('the occupancy on %s with %j', async (processor, fields, expected) => {
  expect((await reportOn(processor, 's_endpgm', fields)).occupancy).toEqual(expected);
});

describe('loops', () => {
  test('nest, and the bound counts only what every round runs', async () => {
    const body =
      'a: v_mov_b32 v1, 0 / b: v_exp_f32 v1, v1 / s_cbranch_execz x / v_exp_f32 v1, v1 / x: s_cbranch_scc1 b / s_cbranch_scc0 a / c: s_add_u32 s4, s4, 1 / s_add_u32 s4, s4, 1 / s_cbranch_scc1 c / s_endpgm';
    expect((await reportOn('gfx900', body)).loops).toEqual([
      { offset: 0, line: 2, depth: 1, instructions: 6, mix: { valu: 3, control: 3 }, cycles: 20, boundBy: 'valu' },
      { offset: 4, line: 3, depth: 2, instructions: 4, mix: { valu: 2, control: 2 }, cycles: 16, boundBy: 'valu' },
      { offset: 24, line: 8, depth: 1, instructions: 3, mix: { salu: 2, control: 1 }, cycles: 8, boundBy: 'salu' },
    ]);
  });

  test.each([
    ['gfx942', 'v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[0:1], a[0:15]', 32],
    ['gfx90a', 'v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[0:1], a[0:15]', 64],
    ['gfx1100', 'v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[0:7], v[8:15]', 32],
  ])('a matrix product on %s', async (processor, line, cycles) => {
    const { loops } = await reportOn(processor, `l: ${line} / s_cbranch_scc1 l / s_endpgm`);
    expect(loops).toMatchObject([{ cycles, boundBy: 'matrix' }]);
  });

  test("a SIMD's only wave issues one instruction at a time", async () => {
    const body = 'l: v_mov_b32 v1, 0 / s_mov_b32 s4, 0 / ds_read_b32 v2, v0 / s_cbranch_scc1 l / s_endpgm';
    expect((await reportOn('gfx900', body, '.amdhsa_next_free_vgpr 256')).loops).toMatchObject([
      { cycles: 12, boundBy: 'issue' },
    ]);
  });

  test('a branch back that closes no cycle is none', async () => {
    expect((await reportOn('gfx900', 's_branch b / a: s_endpgm / b: s_branch a')).loops).toEqual([]);
  });
});

describe('gpu.analyze', () => {
  const source = `.type f,@function\nf: s_setpc_b64 s[30:31]\n.p2align 8\n${kernelOf('gfx900', 's_nop 0 / l: s_cbranch_scc1 l / s_endpgm')}`;

  test('an object gives what its source does, without lines', async () => {
    const gpu = await loadTarget('gfx900');
    const { kernels, functions } = gpu.analyze(source);
    expect([kernels, functions].map((list) => list.map(({ name }) => name))).toEqual([['k'], ['f']]);
    const withoutLines = JSON.parse(JSON.stringify(kernels, (key, value) => (key === 'line' ? undefined : value)));
    expect(gpu.analyze(gpu.assemble(source, { output: 'hsaco' }).bytes).kernels).toEqual(withoutLines);
  });

  test('code without a descriptor stands for a kernel', async () => {
    const { kernels } = (await loadTarget('gfx900')).analyze('v_add_u32 v0, v1, v2\ns_endpgm');
    expect(kernels).toMatchObject([{ name: '.text', live: { vgprs: 2 } }]);
  });

  test('one kernel can be chosen, and a name that none has is an error', async () => {
    const gpu = await loadTarget('gfx900');
    expect(gpu.analyze(source, { kernel: 'k' }).functions).toEqual([]);
    expect(gpu.analyze(source, { kernel: 'x' })).toMatchObject({
      ok: false,
      diagnostics: [{ message: 'there is no kernel or function "x"' }],
    });
  });
});
