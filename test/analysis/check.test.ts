import { loadTarget } from '../../src';
import { kernelOf } from './support';

/** Each finding but waits and hazards. Lines count from the first instruction. */
async function faultsOf(processor: string, body: string, fields = '') {
  const diagnostics = (await loadTarget(processor)).check(kernelOf(processor, body, fields));
  expect(diagnostics.filter(({ code }) => code === undefined)).toEqual([]);
  return diagnostics.filter(({ hazard }) => !hazard).map((each) => ({ ...each, line: each.line - 1 }));
}
const placesOf = async (...given: [string, string, string?]) =>
  (await faultsOf(...given)).map(({ line, code }) => `${line} ${code}`);

describe('unwritten-register', () => {
  test.each([
    ['gfx900', 'v_mov_b32 v1, v5', 'reads v5,'],
    ['gfx906', 'v_fmac_f32 v1, v0, v0', 'reads v1,'],
    ['gfx900', 's_addk_i32 s9, 1', 'reads s9,'],
    ['gfx900', 's_addc_u32 s9, s0, 0', 'reads scc,'],
    ['gfx900', 'v_cndmask_b32 v1, 0, v0, vcc', 'reads vcc,'],
    ['gfx1100', 'v_cndmask_b32 v1, 0, v0, vcc_lo', 'reads vcc_lo,'],
    ['gfx803', 'ds_read_b32 v1, v0', 'reads m0,'],
    ['gfx900', 's_movrels_b32 s4, s9', 'reads m0,'],
    ['gfx900', 'global_load_dword v3, v[0:1], off', 'system_vgpr_workitem_id 1 enables'],
    ['gfx942', 'v_mov_b32 v3, v2', "workitem_id 2 enables the work-item's ID in z, which is in bits 29:20 of v0"],
    ['gfx906', 's_mov_b32 s9, s3', 'system_sgpr_workgroup_id_y 1 enables'],
    ['gfx906', 's_mov_b32 s9, s4', 'system_sgpr_workgroup_id_z 1 enables'],
    ['gfx1201', 's_mov_b32 s9, ttmp7', 'system_sgpr_workgroup_id_y 1 or'],
    ['gfx1201', 's_mov_b32 s9, s2', 'reads s2,'],
    ['gfx942', 'v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v0, a[0:3]', 'reads a[0:3],'],
  ])('%s: %s', async (processor, line, cause) => {
    expect(await faultsOf(processor, `${line} / s_endpgm`)).toMatchObject([
      { line: 1, code: 'unwritten-register', message: expect.stringContaining(cause) },
    ]);
  });

  test.each([
    ['a write on one path', 's_cmp_eq_u32 s2, 0 / s_cbranch_scc1 x / v_mov_b32 v1, 0 / x: v_mov_b32 v2, v1'],
    [
      'a value of the round before',
      'l: s_cmp_eq_u32 s2, 0 / s_cbranch_scc1 x / v_mov_b32 v2, v1 / x: v_mov_b32 v1, 0 / s_cbranch_scc0 l',
    ],
    ['a lane', 'v_writelane_b32 v5, s0, 0 / v_readlane_b32 s9, v5, 0'],
    ['a part', 'v_mov_b32_sdwa v5, v0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE'],
    ['a half', 'global_load_short_d16_hi v5, v0, s[0:1]'],
    ['an index', 's_set_gpr_idx_on s2, gpr_idx(DST) / v_mov_b32 v5, 0 / s_set_gpr_idx_off / v_mov_b32 v1, v7'],
    ['a call', 's_swappc_b64 s[30:31], s[0:1] / v_mov_b32 v1, v7'],
    ['the high half of a field', 's_bfe_i64 s[8:9], s[2:3], 0x10000'],
    ['a mask of the lanes so far', 's_andn2_b64 s[8:9], s[8:9], exec'],
    ['code that nothing leads to', 's_endpgm / v_mov_b32 v1, v7'],
    ['a line that is exempt', 'v_mov_b32 v1, v7 ; hazard-ok'],
  ])('is not reported for %s', async (_, body) => {
    expect(await placesOf('gfx900', `${body} / s_endpgm`)).toEqual([]);
  });

  test('what the descriptor enables is filled', async () => {
    const fields = '.amdhsa_system_sgpr_workgroup_id_z 1\n.amdhsa_system_vgpr_workitem_id 1';
    expect(await placesOf('gfx900', 'v_add_u32 v5, s3, v1 / v_add_u32 v5, s4, v2 / s_endpgm', fields)).toEqual([
      '2 unwritten-register',
      '2 unwritten-register',
    ]);
  });

  test('a write later in the same round does not count, and each register is reported once', async () => {
    const body =
      'l: v_mov_b32 v2, v5 / v_mov_b32 v3, v5 / s_cmp_eq_u32 s2, 0 / s_cbranch_scc1 x / v_mov_b32 v5, 0 / x: s_cbranch_scc0 l / s_endpgm';
    expect(await placesOf('gfx900', body)).toEqual(['1 unwritten-register']);
  });

  test('a far branch is followed', async () => {
    const jump = 's_getpc_b64 s[8:9] / p: s_add_u32 s8, s8, x - p / s_addc_u32 s9, s9, 0 / s_setpc_b64 s[8:9]';
    expect(await placesOf('gfx900', `${jump} / x: v_mov_b32 v1, v7 / s_endpgm`)).toEqual(['5 unwritten-register']);
  });
});

test.each([
  ['gfx900', 's_load_dword s4, s[0:1], 16', true],
  ['gfx900', 's_load_dwordx4 s[4:7], s[0:1], 12', false],
  ['gfx700', 's_load_dword s4, s[0:1], 4', true],
  ['gfx700', 's_load_dword s4, s[0:1], 3', false],
  ['gfx700', 's_load_dword s4, s[0:1], 0x1000', true],
  ['gfx1100', 's_load_b32 s4, s[0:1], 0x20', true],
  ['gfx1201', 's_load_u16 s4, s[0:1], 0x10', true],
  ['gfx900', 's_load_dword s4, s[0:1], s2', false],
  ['gfx900', 's_add_u32 s0, s0, -16 / s_load_dword s4, s[0:1], 16', false],
])('argument-out-of-range on %s: %s is %s', async (processor, body, isFound) => {
  expect(await placesOf(processor, `${body} / s_endpgm`)).toEqual(isFound ? ['1 argument-out-of-range'] : []);
});

test.each([
  ['s_nop 0', [1]],
  ['s_nop 0 / .p2align 8', [1]],
  ['s_mov_b32 s4, 0 / s_code_end', [1]],
  ['s_cmp_eq_u32 s2, 0 / s_cbranch_scc1 x / s_endpgm / x:', [2]],
  ['s_nop 0 / .type t,@object / t: .long 0xbf810000 / .size t, 4', [1]],
  ['s_nop 0 / .type f,@function / f: s_endpgm', []],
  ['s_trap 2', []],
  ['x: s_branch x', []],
])('runs-off-end in %s', async (body, lines) => {
  expect(await placesOf('gfx1030', body)).toEqual(lines.map((line) => `${line} runs-off-end`));
});

test.each([
  ['gfx1030', 'global_load_dword v1, v0, s[0:1] / global_store_dword v0, v0, s[0:1]', undefined],
  ['gfx1100', 'global_load_b32 v1, v0, s[0:1] / global_store_b32 v0, v0, s[0:1]', 'in a clause of vector loads'],
  ['gfx1250', 'global_load_b32 v1, v0, s[0:1] / global_store_b32 v0, v0, s[0:1]', undefined],
  ['gfx1100', 's_load_b32 s4, s[0:1], 0 / s_nop 0', undefined],
  ['gfx1100', 'v_mov_b32 v1, 0 / v_mov_b32 v2, 0', undefined],
  ['gfx1100', 's_mov_b32 s4, 0 / s_mov_b32 s5, 0', 'number 1 is s_mov_b32'],
  ['gfx1201', 'ds_load_b32 v1, v0', 'number 2 is s_endpgm'],
])('broken-clause on %s: %s', async (processor, body, cause) => {
  const expected = cause ? [{ line: 1, code: 'broken-clause', message: expect.stringContaining(cause) }] : [];
  expect(await faultsOf(processor, `s_clause 1 / ${body} / s_endpgm`)).toMatchObject(expected);
});

describe('gpu.check', () => {
  const source = kernelOf('gfx900', 's_load_dword s4, s[0:1], 0 / v_add_u32 v1, s4, v7 / s_endpgm');

  test('gives waits and faults in the order of the code, for a source and for its object', async () => {
    const gpu = await loadTarget('gfx900');
    for (const input of [source, gpu.assemble(source).bytes, gpu.assemble(source, { output: 'hsaco' }).bytes])
      expect(gpu.check(input).map(({ code }) => code)).toEqual(['wait', 'unwritten-register']);
    expect(gpu.assemble(source, { hazards: 'fix', check: true }).diagnostics).toMatchObject([
      { code: 'unwritten-register' },
    ]);
  });

  test('takes typed code, which is no kernel', async () => {
    const gpu = await loadTarget('gfx1100');
    const code = new gpu.CodeBuffer();
    gpu.emit.sClause(code, 1);
    gpu.emit.sEndpgm(code);
    expect(gpu.check(code)).toMatchObject([{ code: 'broken-clause' }]);
    expect(gpu.check(code.bytes(), { raw: true })).toMatchObject([{ code: 'broken-clause' }]);
  });

  test("passes over a descriptor's symbol that lies outside its section", async () => {
    expect((await loadTarget('gfx900')).check('k: s_endpgm\n.rodata\nstart: .zero 64\nk.kd = start - 8')).toEqual([]);
  });

  test('names a wrong argument, and a damaged object', async () => {
    const gpu = await loadTarget('gfx900');
    const object = gpu.assemble(source).bytes;
    expect(() => gpu.check(3 as any)).toThrow('check: the source is 3');
    expect(() => gpu.check(source, { output: 'obj' } as any)).toThrow('there is no option "output"');
    expect(() => gpu.check(object, { symbols: { a: 1 } })).toThrow('symbols goes with a source');
    expect(gpu.check(object.subarray(0, 100))).toMatchObject([
      { severity: 'error', message: expect.stringContaining('truncated') },
    ]);
  });
});
