import { loadTarget } from '../../src';
import { refusal } from '../kernel/support';

describe('the newest name of an instruction', () => {
  test.each<[string, string, (gpu) => unknown[], string]>([
    [
      'gfx942',
      'globalLoadB32',
      ({ v, s }) => [v(1), v(0), s.x2(4), { offset: 8 }],
      'global_load_dword v1, v0, s[4:5] offset:8',
    ],
    ['gfx600', 'dsLoadB64', ({ v }) => [v.x2(2), v(0)], 'ds_read_b64 v[2:3], v0'],
    ['gfx942', 'vAddNcU32E64', ({ v }) => [v(0), v(1), v(2)], 'v_add_u32_e64 v0, v1, v2'],
    ['gfx803', 'vAddCoU32', ({ v, vcc }) => [v(0), vcc, v(1), v(2)], 'v_add_u32_e32 v0, vcc, v1, v2'],
    ['gfx600', 'vAddCoCiU32', ({ v, vcc }) => [v(0), vcc, v(1), v(2), vcc], 'v_addc_u32_e32 v0, vcc, v1, v2, vcc'],
    ['gfx1100', 'sAddCoU32', ({ s }) => [s(0), s(1), 1], 's_add_u32 s0, s1, 1'],
    [
      'gfx90a',
      'vMfmaF32_32x32x4_2bBf16',
      ({ a, v }) => [a.x32(0), v.x2(0), v.x2(2), 0],
      'v_mfma_f32_32x32x4bf16_1k a[0:31], v[0:1], v[2:3], 0',
    ],
  ])('on %s, %s', async (id, name, operands, text) => {
    const gpu = await loadTarget(id);
    const code = new gpu.CodeBuffer();
    expect(gpu.has(name)).toBe(true);
    gpu.emit[name](code, ...operands(gpu));
    expect(gpu.decode(code.bytes())).toMatchObject([{ text }]);
    expect(gpu.encode[name](...operands(gpu))).toEqual(code.bytes());
    expect(Object.keys(gpu.emit)).not.toContain(name);
  });

  test.each([
    ['gfx803', 'v_add_nc_u32', 'its v_add_u32 has a carry'],
    ['gfx600', 'v_add_nc_i32', 'its v_add_i32 has a carry'],
    ['gfx906', 'v_dot4_i32_iu8', 'its v_dot4_i32_i8 is always signed'],
    ['gfx908', 'v_mfma_f32_32x32x4_2b_bf16', 'its namesake has one block'],
    ['gfx942', 'ds_cmpstore_b32', 'the operands are in the other order'],
    ['gfx700', 'global_load_b32', 'it has no global segment'],
    ['gfx942', 'toString', 'that is no instruction'],
  ])('%s has no %s, as %s', async (id, name) => expect((await loadTarget(id)).has(name)).toBe(false));
});

test.each([
  ['gfx1201', 'sBarrier', /^gfx1201 has no sBarrier: .*s_barrier_signal, followed by s_barrier_wait/],
  ['gfx1100', 'dsCmpstB32', /^gfx1100 has no dsCmpstB32: .*ds_cmpstore_b32/],
  ['gfx1100', 'vMfmaF32_16x16x4F32', /^gfx1100 has no .* exists on gfx940/],
  ['gfx1100', 'vAddF32Sdwa', /^gfx1100 has no vAddF32Sdwa: sdwa variant/],
  ['gfx942', 'vAdF32', /did you mean .*vAddF32/],
  ['gfx942', 'v_add_f32', /it is spelled vAddF32/],
])('%s says why it has no %s', async (id, name, message) => {
  const { emit, encode, CodeBuffer } = await loadTarget(id);
  expect(name in emit).toBe(false);
  expect(() => emit[name](new CodeBuffer())).toThrow(refusal('unknown-mnemonic', message));
  expect(() => encode[name]()).toThrow(refusal('unknown-mnemonic', message));
});

test('emit stays an ordinary object for tools', async () => {
  const { emit } = await loadTarget('gfx942');
  expect([emit.then, emit.toJSON, String(emit)]).toEqual([undefined, undefined, '[object Object]']);
});

test('every target has nullReg, and one without the register says so', async () => {
  const { encode, nullReg } = await loadTarget('gfx942');
  expect(() => encode.sMovB32(nullReg, 0)).toThrow('gfx942 does not have it');
  expect((await loadTarget('gfx1201')).nullReg).toBe(nullReg);
});

test('limits and features', async () => {
  const [cdna, rdna] = [await loadTarget('gfx950'), await loadTarget('gfx1100', { waveSize: 64 })];
  const limits = {
    sgprs: 102,
    vgprs: 256,
    agprs: 256,
    ldsSize: 163840,
    scratchSize: 131056,
    workgroupSize: 1024,
    occupancy: 8,
  };
  expect(cdna.limits).toEqual(limits);
  expect(rdna.limits).toMatchObject({ sgprs: 106, agprs: 0, scratchSize: 131068, occupancy: 16 });
  expect((await loadTarget('gfx802')).limits.sgprs).toBe(90);
  expect([cdna.features.has('mai-insts'), rdna.features.has('mai-insts')]).toEqual([true, false]);
});

test.each([
  ['gfx942', 'v_mfma_f32_32x32x4_2b_f16', [32, 32, 4, 2], 'f16 f16 f32', [2, 2, 32], false],
  ['gfx90a', 'v_mfma_f32_16x16x4bf16_1k', [16, 16, 4, 4], 'bf16 bf16 f32', [2, 2, 16], false],
  ['gfx90a', 'v_mfma_f64_4x4x4f64', [4, 4, 4, 4], 'f64 f64 f64', [2, 2, 2], false],
  ['gfx942', 'v_smfmac_f32_16x16x64_bf8_fp8', [16, 16, 64, 1], 'bf8 fp8 f32', [2, 4, 4], true],
  ['gfx950', 'v_mfma_scale_f32_16x16x128_f8f6f4', [16, 16, 128, 1], 'f8f6f4 f8f6f4 f32', [8, 8, 4], false],
  ['gfx1100', 'v_wmma_f16_16x16x16_f16', [16, 16, 16, 1], 'f16 f16 f16', [8, 8, 8], false],
  ['gfx1201', 'v_swmmac_i32_16x16x32_iu8', [16, 16, 32, 1], 'iu8 iu8 i32', [2, 4, 8], true],
])('%s has the shape of %s', async (id, mnemonic, [m, n, k, blocks], types, [a, b, d], sparse) => {
  const gpu = await loadTarget(id);
  const shape = gpu.matrixShapes.find((each) => each.mnemonic === mnemonic)!;
  expect(shape).toMatchObject({ m, n, k, blocks, registers: { a, b, d }, sparse });
  expect(Object.values(shape.types).join(' ')).toBe(types);
  expect(gpu.matrixShapes.filter(({ name }) => !gpu.has(name))).toEqual([]);
});

test('a processor without matrix cores has no shapes', async () => {
  expect((await loadTarget('gfx1030')).matrixShapes).toEqual([]);
});

// test/llvm/programs.test.ts compares many more with clang.
test.each([
  ['gfx900', {}, 10],
  ['gfx900', { vgprs: 65 }, 3],
  ['gfx900', { sgprs: 90 }, 8],
  ['gfx942', { vgprs: 126, agprs: 128 }, 2],
  ['gfx942', { ldsSize: 32768, workgroupSize: 256 }, 2],
  ['gfx942', { vgprs: 129, workgroupSize: 1024 }, 0],
  ['gfx942', { ldsSize: 65537 }, 0],
  ['gfx1100', { vgprs: 99 }, 12],
  ['gfx1102', { vgprs: 99 }, 9],
])('the occupancy on %s with %j', async (id, resources, waves) => {
  expect((await loadTarget(id)).occupancy(resources)).toBe(waves);
});

test('occupancy refuses what it does not know', async () => {
  const { occupancy } = await loadTarget('gfx942');
  expect(() => occupancy({ lds: 1 } as any)).toThrow(refusal('invalid-argument', 'there is no option "lds"'));
  expect(() => occupancy({ vgprs: -1 })).toThrow(refusal('invalid-argument', 'vgprs is -1'));
});
