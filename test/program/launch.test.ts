import { processors } from '../../generated/processors';
import { bytesOfSymbol, kernelsOf, refusal } from '../kernel/support';
import { UNSET, withKernel } from './support';

const withoutWaits = (lines: string[]) => lines.filter((line) => !/^s_(wait|nop)/.test(line));

test('neighbouring arguments share a load, and narrow ones are extended', async () => {
  const args = { a: 'pointer', b: 'pointer', n: 'u32', c: 'pointer', x: 'i8', y: 'u16', s: { size: 12, align: 4 } };
  const { lines } = await withKernel('gfx942', { args, hiddenArgs: ['blockCountX'] }, ({ loadArguments }) => {
    expect(Object.values(loadArguments()).join(' ')).toBe('s[4:5] s[6:7] s3 s[8:9] s10 s11 s[12:14] s15');
  });
  expect(lines).toEqual([
    's_load_dwordx4 s[4:7], s[0:1], 0x0',
    's_load_dword s3, s[0:1], 0x10',
    's_load_dwordx2 s[8:9], s[0:1], 0x18',
    's_load_dword s10, s[0:1], 0x20',
    's_load_dword s11, s[0:1], 0x20',
    's_load_dwordx4 s[12:15], s[0:1], 0x24',
    's_waitcnt lgkmcnt(0)',
    's_bfe_i32 s10, s10, 0x80000',
    's_bfe_u32 s11, s11, 0x100010',
  ]);
});

test('gfx6 counts the offset of a load in words, and has a register for a far one', async () => {
  const args = { a: 'u32', b: 'u32', gap: { size: 2000, align: 4 }, c: 'u32' };
  const { lines } = await withKernel('gfx600', { args }, ({ loadArguments }) => loadArguments('c', 'b'));
  expect(withoutWaits(lines)).toEqual([
    's_mov_b32 m0, -1',
    's_load_dword s3, s[0:1], 0x1',
    's_mov_b32 s5, 0x7d8',
    's_load_dword s4, s[0:1], s5',
  ]);
});

test.each([
  ['gfx942', 256, ['s_load_dword s7, s[0:1], 0xc', 's_bfe_u32 s8, s4, 0x100000']],
  [
    'gfx1100',
    0,
    [
      's_load_b64 s[2:3], s[0:1], null',
      's_load_b32 s4, s[0:1], 0x8',
      's_load_b32 s5, s[0:1], 0xc',
      's_bfe_u32 s4, s4, 0x100000',
    ],
  ],
])('%s preloads arguments if it can', async (id, entry, expected) => {
  const spec = { args: { p: 'pointer', h: 'f16', n: 'u32' }, preloadArgs: 2, dimensions: 2 };
  const { gpu, file } = await withKernel(
    id,
    spec,
    ({ loadArguments }) => expect(`${loadArguments().p}`).toBe('s[2:3]'),
    { clauses: false },
  );
  const lines = gpu.decode(bytesOfSymbol(file, 'k').subarray(entry, -4)).map(({ text }: any) => text);
  expect(withoutWaits(lines)).toEqual(expected);
});

test.each([
  ['gfx900', ['s_mov_b32 s5, s3', 's_mov_b32 s6, s4', 'v_mov_b32_e32 v3, v0', 'v_mov_b32_e32 v4, v2']],
  ['gfx1100', ['s_mov_b32 s2, s14', 's_mov_b32 s3, s15', 'v_bfe_u32 v1, v0, 0, 10', 'v_bfe_u32 v2, v0, 20, 10']],
  [
    'gfx1201',
    [
      's_bfe_u32 s2, ttmp7, 0x100000',
      's_bfe_u32 s3, ttmp7, 0x100010',
      'v_bfe_u32 v1, v0, 0, 10',
      'v_bfe_u32 v2, v0, 20, 10',
    ],
  ],
])('the IDs on %s', async (id, expected) => {
  const { lines } = await withKernel(id, { dimensions: 3 }, ({ workgroupId, workitemId }) => {
    ['y', 'z'].forEach(workgroupId);
    ['x', 'z'].forEach(workitemId);
  });
  expect(lines).toEqual(expected);
});

test.each(
  [
    [
      'gfx803',
      's_mov_b32 m0, -1',
      's_add_u32 s0, s0, s7',
      's_addc_u32 s1, s1, 0',
      'v_mov_b32_e32 v3, 8',
      'buffer_store_dword v1, v3, s[0:3], 0 offen',
      'buffer_store_dword v2, v3, s[0:3], 0 offen offset:4',
    ],
    [
      'gfx900',
      's_add_u32 flat_scratch_lo, s2, s5',
      's_addc_u32 flat_scratch_hi, s3, 0',
      's_mov_b32 s2, 8',
      'scratch_store_dwordx2 off, v[1:2], s2',
    ],
    [
      'gfx1030',
      's_add_u32 s2, s2, s5',
      's_addc_u32 s3, s3, 0',
      's_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s2',
      's_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s3',
      's_mov_b32 s2, 8',
      'scratch_store_dwordx2 off, v[1:2], s2',
    ],
    ['gfx1201', 's_mov_b32 s2, 8', 'scratch_store_b64 off, v[1:2], s2'],
  ].map(([id, ...lines]) => [id, lines] as const),
)('scratch memory on %s', async (id, expected) => {
  const { lines } = await withKernel(
    id,
    { scratchSize: 16 },
    ({ storeScratch, vgpr }) => storeScratch(8, vgpr('pair', 2)),
    UNSET,
  );
  expect(withoutWaits(lines)).toEqual(expected);
});

test('LDS areas follow those of the program, and dynamic LDS follows them', async () => {
  const { gpu } = await withKernel('gfx942', {});
  const program = gpu.program();
  const add = (name: string, write) =>
    program.kernel({ name }, (kernel) => (write(kernel), gpu.emit.sEndpgm(kernel.code)));
  add('before', ({ lds }) => expect(lds('own', 6).offset).toBe(0));
  expect(program.lds('shared', 20)).toEqual({ name: 'shared', offset: 0, size: 20 });
  add('after', ({ lds, dynamicLds }) =>
    expect([lds('own', 6).offset, lds('next', 1, 2).offset, dynamicLds(64)]).toEqual([32, 38, 64]),
  );
  expect(kernelsOf(program.build()).map((kernel) => kernel['.group_segment_fixed_size'])).toEqual([6, 64]);
});

test.each(
  processors
    .filter(({ name }) => !name.includes('generic'))
    .filter(({ generation }, index, all) => generation !== all[index + 1]?.generation),
)('every helper works on $name, and leaves nothing to mend', async ({ name }) => {
  const inputs = ['dispatchPacket', 'dispatchId'];
  const spec = {
    args: { n: 'u32' },
    hiddenArgs: ['gridDims'],
    inputs,
    workgroupSize: [8, 8],
    scratchSize: 64,
    preloadArgs: 1,
  };
  const { gpu, file } = await withKernel(name, spec, (kernel, { emit }) => {
    const { n } = kernel.loadArguments();
    kernel.loadDispatch('workgroupSizeY', 'ldsSize');
    const [id, lane, data] = [kernel.globalId('y'), kernel.laneId(), kernel.vgpr('data', 4)];
    kernel.repeat(n, (index) => {
      emit.vCmpEqU32(kernel.code, kernel.vcc, index, lane);
      kernel.when(kernel.vcc, () => kernel.loadScratch(data, id));
      emit.dsStoreB32(kernel.code, lane, data.at(3), { offset: kernel.lds('area', 256).offset });
      kernel.barrier();
    });
    kernel.settle();
  });
  expect(gpu.checkHazards(bytesOfSymbol(file, 'k'))).toEqual([]);
  expect(kernelsOf(file)[0]).toMatchObject({ '.reqd_workgroup_size': [8, 8, 1], '.kernarg_segment_size': 264 });
});

test.each<[object, (kernel) => void, string | RegExp]>([
  [{}, (k) => k.workgroupId('y'), 'workgroupId("y") needs dimensions: 2, and it has 1'],
  [{}, (k) => k.workitemId(0), 'workitemId takes "x", "y" or "z", and not 0'],
  [{}, (k) => k.globalId('x'), 'globalId needs a workgroupSize'],
  [{}, (k) => (k.releaseInputs(), k.workitemId('x')), 'cannot be read after being released'],
  [{}, (k) => k.loadDispatch('gridSizeX'), 'only with inputs: ["dispatchPacket"]'],
  [{ args: { n: 'u32' } }, (k) => k.loadArguments('m'), 'there is no argument "m"; there are n'],
  [{ args: { a: 'u8', s: { size: 4, align: 1 } } }, (k) => k.loadArguments(), 's starts within a word'],
  [{}, (k) => k.loadScratch(k.vgpr('x'), 0), 'loadScratch needs a scratchSize'],
  [{ scratchSize: 8 }, (k) => k.storeScratch(4, k.vgpr('x', 2)), 'from 0 to 0, and not 4'],
  [{}, (k) => (k.lds('a', 65000), k.lds('b', 1000)), /would end at byte 66008, and a work-group has 65536\n.*a: 65000/],
  [{}, (k) => (k.dynamicLds(), k.lds('a', 4)), 'it must come before dynamicLds'],
  [{}, (k) => k.when(k.sgpr('x'), () => {}), 'a pair of scalar registers'],
  [{}, (k) => k.repeat(k.vgpr('x'), () => {}), 'repeat takes an SGPR or an integer'],
  [{}, (k) => k.scope(async () => {}), 'must not be async'],
])('with %j, %s is refused', async (spec, write, message) => {
  await expect(withKernel('gfx942', spec, write)).rejects.toEqual(refusal('invalid-program', message));
});

test.each<[object, string, object?]>([
  [{ ldsSize: 4 }, 'there is no option "ldsSize"'],
  [{ inputs: ['packet'] }, 'allowed is a list out of dispatchPacket'],
  [{ hiddenArgs: ['gridSize'] }, 'there is no hidden argument "gridSize"'],
  [{ hiddenArgs: ['blockCountX'] }, 'needs code object version 5', { codeObjectVersion: 4 }],
  [{ workgroupSize: [64, 32] }, 'whose product is at most 1024'],
  [{ workgroupSize: [64], maxWorkgroupSize: 64 }, 'exclude each other'],
  [{ preloadArgs: 1 }, 'preloadArgs is 1; allowed are integers from 0 to 0'],
  [{ args: { s: { size: 60, align: 4 } }, preloadArgs: 1 }, 'the hardware loads 16 at most'],
])('%j is refused', async (...[spec, message, options]) => {
  await expect(withKernel('gfx942', spec, undefined, options)).rejects.toEqual(refusal('invalid-kernel', message));
});
