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
