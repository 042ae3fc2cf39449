import { kernelSource } from '../container/support';
import { sectionOf } from '../object/support';
import { hex, loadTargets, messages, output, run } from './support';

beforeAll(() => loadTargets('gfx600', 'gfx803', 'gfx900', 'gfx908', 'gfx90a', 'gfx1030'));

function listingOf(source: string, id?: string): string {
  const { listing } = run(source, { output: 'asm' }, id);
  expect(hex(output(listing, {}, id))).toBe(hex(output(source, {}, id)));
  return listing;
}

test.each([
  [
    'gfx90a',
    '.amdhsa_accum_offset 4\n.amdhsa_user_sgpr_dispatch_ptr 1',
    /kernarg_size 0\n.*user_sgpr_count 2\n[^]*preload_offset 0\n.*private_segment_size 0\n/,
  ],
  ['gfx900', '.amdhsa_user_sgpr_dispatch_ptr later', /kernarg_size 0\n.*segment_buffer 0\n.*dispatch_ptr later\n/],
  ['gfx1030', '.amdhsa_shared_vgpr_count 1', /forward_progress 1\n.*shared_vgpr_count 1\n/],
])('a listing for %s has every field of a descriptor', (id, fields, expected) => {
  expect(listingOf(`${kernelSource('k', 's_endpgm', fields)}later = 1`, id)).toMatch(expected);
});

test('a listing has metadata in the order of its note', () => {
  const odd = `z: [!str 1, !float 2, !nil x, 'a@b', "c;\\n'd", [], {}, [[1], true]]`;
  const listing = listingOf(
    `.amdgpu_metadata\n${odd}\namdhsa.version: [1, 2]\namdhsa.kernels: []\n.end_amdgpu_metadata`,
  );
  expect(listing).toContain(
    "amdhsa.kernels: []\namdhsa.version:\n  - 1\n  - 2\nz:\n  - !str 1\n  - !float 2\n  - !nil nil\n  - 'a@b'\n",
  );
});

test.each([
  ['gfx90a', '0c2d3500'],
  ['gfx908', '072d2d00'],
])('.kernel.vgpr_count on %s counts AGPRs, for each kernel anew', (id, bytes) => {
  const count = (names: string) => `.data\n.byte ${names.replace(/\w+/g, '.kernel.$&_count')}\n.text\n`;
  const source = `v_accvgpr_write_b32 a3, v6\n${count('vgpr')}v_accvgpr_write_b32 a44, v0\n${count('agpr, vgpr')}.amdgpu_hsa_kernel k\n${count('vgpr')}`;
  expect(hex(sectionOf(output(source, { system: 'mesa3d' }, id), '.data').bytes)).toBe(bytes);
});

test.each([
  ['gfx803', 'v_add_u32 v1, v2, 4.0', /Such operands are for gfx9$/],
  ['gfx600', 's_load_dword s1, s[2:3], 0x100', /offset is 0x100; allowed: 0 to 255. Such operands are for gfx7, /],
  ['gfx803', 'buffer_load_format_d16_xy v1, off, s[4:7], s1', /Such operands are for gfx810, /],
])('on %s, %s names the processors that take it', (id, line, message) => {
  expect(messages(line, {}, id)).toEqual([
    expect.stringMatching(/^1:1 error: operands are not valid for this GPU or mode: /),
  ]);
  expect(messages(line, {}, id)[0]).toMatch(message);
});

test('the options of a build', () => {
  expect(output('', { codeObjectVersion: 4 })[8]).toBe(2);
  expect(output('.amdhsa_code_object_version 5', { codeObjectVersion: 4 })[8]).toBe(3);
  expect(messages('.warning "w"', { warnings: 'ignore' })).toEqual([]);
  expect(run('.warning "w"', { warnings: 'error' })).toMatchObject({ ok: false, diagnostics: [{ severity: 'error' }] });
  expect(sectionOf(output('.long 0\n.reloc 0, BFD_RELOC_32, x', {}), '.text').relocations).toMatchObject([{ type: 6 }]);
});

test.each([
  [
    'gfx900',
    'global_store_dword v[0:1], v2, off glc noglc',
    '40 error: duplicate cache policy modifier: noglc repeats',
  ],
  ['gfx900', 's_load_dwordx2 s[4:5], s[2:3], 8 slc', '1 error: invalid cache policy for SMEM instruction'],
  ['gfx900', 'ds_read_b32 v2, v4 offset:4 offset:8', '29 error: not a valid operand. offset repeats a modifier'],
  ['gfx900', 'v_add_f32 v0, v1, v2 mul:2 mul:2', '28 error: invalid operand for instruction: mul repeats'],
  ['gfx900', 'ds_read_b32 v1, v2 offset', '20 error: invalid operand for instruction: offset needs a colon'],
  ['gfx900', 'ds_swizzle_b32 v1, v2 offset 4', '30 error: expected a colon after offset'],
  [
    'gfx900',
    'tbuffer_load_format_x v1, off, s[4:7], offset:4',
    '40 error: not a valid operand. tbuffer_load_format_x takes 4',
  ],
  [
    'gfx900',
    'tbuffer_load_format_x v1, off, s[4:7], nfmt:2 nfmt:3 s0',
    '47 error: invalid operand for instruction: nfmt repeats',
  ],
  [
    'gfx900',
    'buffer_load_dwordx4 v1, s[4:7], s0 idxen lds',
    '36 error: invalid operand for instruction: it takes 4 operands here',
  ],
  ['gfx900', 'v_div_scale_f32 v0, vcc, |v1|, v2, v3', 'error: ABS not allowed in VOP3B instructions'],
  ['gfx900', 'v_floor_f32 v0, neg(neg(v1))', '21 error: failed parsing operand. Each source modifier can stand once'],
  ['gfx900', 's_mov_b64 s[0:1], [vcc, vcc_hi]', '25 error: register does not fit in the list'],
  ['gfx900', 's_mov_b64 s[0:1], [s2, t3]', '24 error: invalid register name: t3'],
  ['gfx900', 'v_mov_b32 v0, v[1 << 32]', '17 error: invalid register index: 4294967296'],
  ['gfx900', 's_store_dwordx s[0:1], s[2:3], 0', 'did you mean: s_store_dword, s_store_dwordx2, s_store_dwordx4?'],
  ['gfx908', 'v_accvgpr_write_b32 a0, s1', '25 error: source operand must be either a VGPR or an inline constant'],
  ['gfx90a', 'v_mfma_f32_4x4x1f32 a[0:3], v0, v1, 0 neg:[1,0,0]', '39 error: invalid modifier: neg is not supported'],
])("%s refuses `%s` in llvm-mc's words", (id, line, message) => {
  expect(messages(line, {}, id)).toEqual([expect.stringContaining(message)]);
});

test('fields of a descriptor that contradict each other are an error at its end, with a note', () => {
  const source = kernelSource('k', 's_endpgm', '.amdhsa_user_sgpr_count 1\n.amdhsa_user_sgpr_dispatch_ptr 1');
  const errors = run(source).diagnostics.filter(({ severity }) => severity === 'error');
  expect(errors).toMatchObject([{ text: '.end_amdhsa_kernel', notes: [{ text: '.amdhsa_user_sgpr_count 1' }] }]);
});

test("a listing names PAL's registers", () => {
  const registers = '0x2c0a: 1\n      11278 : 2\n      7: 3';
  const source = `.amdgpu_pal_metadata\namdpal.pipelines:\n  - .registers:\n      ${registers}\n.end_amdgpu_pal_metadata`;
  expect(listingOf(source)).toMatch(
    /0x2c0a \(SPI_SHADER_PGM_RSRC1_PS\): 1\n.*0x2c0e \(SPI_SHADER_USER_DATA_PS_2\) : 2\n +7: 3/,
  );
});

test('a code object version needs a triple for amdhsa', () => {
  expect(messages('.amdhsa_code_object_version 5', { system: 'amdpal' })).toEqual([
    expect.stringContaining('needs amdhsa'),
  ]);
});
