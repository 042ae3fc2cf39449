import { CodeBuffer } from '../../src/core/code-buffer';
import { defineKernel } from '../../src/kernel/kernel';
import { build, load, loadAsRocm, loadedBytes, toHex, sourceOf } from '../object/support';
import { kernelsOf } from './support';

async function built(id: string, source: string, spec = {}, registers?) {
  const set = await load(id);
  const file = defineKernel(set, { name: 'k', ...spec }).build(build(set, `${source}\ns_endpgm`, 'bin'), registers);
  return { set, file, metadata: kernelsOf(file)[0], text: sourceOf(set, file) };
}

test('arguments are laid out like a C structure', async () => {
  const args = { flag: 'u8', out: 'pointer', half: 'f16', tile: { size: 32, align: 16 }, last: 'i8' } as const;
  const kernel = defineKernel(await load('gfx942'), { name: 'k', args });
  expect([kernel.offsets, kernel.argumentsSize]).toEqual([{ flag: 0, out: 8, half: 16, tile: 32, last: 64 }, 68]);
  const { metadata } = await built('gfx942', 's_endpgm', { args });
  expect(metadata).toMatchObject({ '.kernarg_segment_size': 68, '.kernarg_segment_align': 16 });
  expect(metadata['.args'].slice(0, 2)).toEqual([
    { '.name': 'flag', '.offset': 0, '.size': 1, '.value_kind': 'by_value' },
    { '.name': 'out', '.offset': 8, '.size': 8, '.value_kind': 'global_buffer', '.address_space': 'global' },
  ]);
});

test.each([
  ['gfx900', {}, 's[0:1] s2'],
  ['gfx900', { scratchSize: 16, dimensions: 3 }, 's[4:5] s6 s7 s8'],
  ['gfx942', { scratchSize: 16, descriptor: { user_sgpr_dispatch_ptr: 1, user_sgpr_dispatch_id: 1 } }, 's[2:3] s6'],
  ['gfx1100', {}, 's[0:1] s15'],
  ['gfx1100', { dimensions: 2 }, 's[0:1] s14 s15'],
  ['gfx1101', {}, 's[0:1] s2'],
  ['gfx1200', { dimensions: 3 }, 's[0:1] ttmp9 ttmp7 ttmp7'],
])('the inputs on %s with %j', async (id, spec, expected) => {
  const kernel = defineKernel(await load(id), { name: 'k', ...spec } as any);
  expect([kernel.argumentPointer, ...kernel.workgroupId].join(' ')).toBe(expected);
});

test.each([
  ['gfx900', 's_endpgm', [9, 1, undefined]],
  ['gfx900', 'global_load_dwordx4 v[37:40], v0, s[20:21]', [28, 41, undefined]],
  ['gfx900', 'v_add_f32 v0, -|v9|, s30\ns_mov_b32 ttmp11, vcc_lo', [37, 10, undefined]],
  ['gfx908', 'v_accvgpr_write_b32 a30, v4', [9, 31, 31]],
  ['gfx942', 'v_accvgpr_write_b32 a30, v4', [9, 39, 31]],
  ['gfx1030', 'image_load v0, [v1, v70], s[8:15] dmask:1 dim:2D', [18, 71, undefined]],
  ['gfx1100', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v99, v2', [18, 100, undefined]],
  ['gfx1100', '.long 0x7f063902 ; v_mov_b16 v3.h, v2.l', [18, 4, undefined]],
  ['gfx900', 'buffer_load_dword v[6:7], off, s[0:3], 0 tfe', [10, 8, undefined]],
  ['gfx1250', 's_set_vgpr_msb 0x80\nv_mov_b32 v7, 0', [4, 520, undefined]],
])('the registers of %s %j', async (id, source, counts) => {
  const { metadata } = await built(id, source);
  expect(['.sgpr_count', '.vgpr_count', '.agpr_count'].map((key) => metadata[key])).toEqual(counts);
});

test('the descriptor allocates those registers', async () => {
  const { text } = await built('gfx942', 'v_accvgpr_write_b32 a30, v4\ns_mov_b32 s50, 0');
  expect(text).toMatch(/next_free_vgpr 40\n.*next_free_sgpr 58\n.*accum_offset 8\n/);
});

test('given counts are minimums, and let raw words pass', async () => {
  const { metadata } = await built('gfx900', '.long -1\ns_mov_b32 s20, 0', {}, { sgprs: 4, vgprs: 64 });
  expect(metadata).toMatchObject({ '.sgpr_count': 27, '.vgpr_count': 64 });
});

test.each(['gfx600', 'gfx802', 'gfx90a:xnack-', 'gfx1030', 'gfx12-generic', 'gfx1250'])(
  'a kernel for %s loads, and is what the assembler makes of its source',
  async (id) => {
    const { set, file, text } = await built(id, 's_nop 0', {
      args: { n: 'u32' },
      ldsSize: 1024,
      scratchSize: 8,
    });
    const { kernels, memory } = loadAsRocm(file);
    const { entry, ...rest } = kernels['k.kd'];
    expect(rest).toMatchObject({ ldsSize: 1024, scratchSize: 8, argumentsSize: 4, waveSize: set.target.waveSize });
    expect([entry % 256, toHex(memory.subarray(entry, entry + 4))]).toEqual([0, '000080bf']);
    expect(text).toMatch(/^\t\.amdhsa_kernel k\n[^]*^\t\.amdgpu_metadata\n/m);
    expect(loadedBytes(build(set, text))).toBe(loadedBytes(file));
  },
);

test.each([
  [{ name: '' }, /the name must be a string/],
  [{ args: { n: 'int' } }, /argument n has the type "int"; allowed are i8/],
  [{ args: { n: { size: 4, align: 3 } } }, /align is a power of two/],
  [{ args: { 0: 'u32' } }, /the argument name "0" is no identifier/],
  [{ args: ['u32'] }, /allowed is an object from names to types/],
  [{ ldsSize: 65537 }, /ldsSize is 65537; allowed are integers from 0 to 65536/],
  [{ maxWorkgroupSize: 1.5 }, /maxWorkgroupSize is 1.5/],
  [{ lds: 4 }, /there is no option "lds"/],
  [{ descriptor: { tg_split: 1 } }, /requires gfx90a/],
  [{ descriptor: { next_free_vgpr: 1 } }, /worked out from the options and the code/],
  [{ descriptor: { ieee_mode: 2 } }, /value out of range: \.amdhsa_ieee_mode is 2/],
])('%j is refused', async (spec, message) => {
  const set = await load('gfx900');
  expect(() => defineKernel(set, { name: 'k', ...spec } as any).build(build(set, 's_endpgm', 'bin'))).toThrow(
    expect.objectContaining({ code: 'invalid-kernel', message: expect.stringMatching(message) }),
  );
});

test('bad code is refused', async () => {
  const kernel = defineKernel(await load('gfx900'), { name: 'k' });
  const code = new CodeBuffer();
  expect(() => kernel.build(code)).toThrow('the code is empty');
  expect(() => kernel.build('s_endpgm' as any)).toThrow('no CodeBuffer or Uint8Array');
  code.word(-1);
  expect(() => kernel.build(code)).toThrow('the word at offset 0 is no gfx900 instruction');
  expect(() => kernel.build(code, { sgprs: 1, vgprs: 257 })).toThrow('vgprs is 257');
});
