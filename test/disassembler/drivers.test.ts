import { disassembleObject, openContainer } from '../../src';
import { assemble } from '../../src/assembler/assemble';
import { readObject } from '../../src/object/read';
import { build, linkerView, load, sectionOf, sourceOf, toHex } from '../object/support';

let set;
beforeAll(async () => (set = await load('gfx803')));

const MESA = '.amdgcn_target "amdgcn-mesa-mesa3d--gfx803"\n';
const PAL = '.amdgcn_target "amdgcn-amd-amdpal--gfx803"\n';
const KERNEL = `.globl k\n.p2align 8\n.amdgpu_hsa_kernel k\nk: .amd_kernel_code_t
granulated_workitem_vgpr_count = vgprs / 4 - 1 ; set below
compute_pgm_rsrc2_user_sgpr = 6

workitem_vgpr_count = vgprs
wavefront_sgpr_count = 18
workgroup_group_segment_byte_size = 512
.end_amd_kernel_code_t
s_endpgm
vgprs = 40
`;
const PAL_BLOCK =
  ".amdgpu_pal_metadata\namdpal.pipelines:\n  - .registers:\n      '0x2c0a (SPI_SHADER_PGM_RSRC1_PS)': 5\n.end_amdgpu_pal_metadata";

function roundTrip(source: string): string {
  const file = build(set, source, 'obj');
  const text = sourceOf(set, file);
  const again = build(set, text, 'obj');
  expect(linkerView(again)).toEqual(linkerView(file));
  expect(sectionOf(again, '.note')?.bytes).toEqual(sectionOf(file, '.note')?.bytes);
  return text;
}

test('REL relocations have their addends in the bytes', () => {
  const source = `${MESA}.globl x\nx: s_mov_b32 s0, x@abs32@lo-8\ns_branch far\n.data\n.long 1\nd: .quad d+4\n.section .text.far,"ax"\ns_nop 0\ns_nop 0\nfar:`;
  const file = Buffer.from(build(set, source, 'obj'));
  expect([file.includes('.rel.text'), file.includes('.rela')]).toEqual([true, false]);
  expect(toHex(file)).toContain('ff0080bef8ffffff010082bf');
  expect(roundTrip(source)).toMatch(/s0, x@abs32@lo-8\n\ts_branch far\n/);
  expect(assemble(set, `${MESA}.long x@abs32@hi+0x100000000`).diagnostics[0].message).toContain(
    'does not fit in the 4 bytes',
  );
});

test('an amd_kernel_code_t has the bytes of llvm-mc, and comes back as a block', () => {
  expect(toHex(sectionOf(build(set, MESA + KERNEL, 'obj'), '.text').bytes.subarray(0, 108))).toBe(
    `01000000020000000100080000000300${'0001'.padEnd(64, '0')}090000000c000000${'0'.repeat(16)}00020000${'0'.repeat(32)}12002800${'0'.repeat(24)}04040406ffffffff`,
  );
  expect(roundTrip(MESA + KERNEL)).toMatch(
    /\.amdgpu_hsa_kernel k\nk:\n\t\.amd_kernel_code_t\n[^]*user_sgpr_count = 6\n[^]*_t\n\ts_endpgm/,
  );
});

describe('code object v2', () => {
  const NOTES =
    '.section .note,"a"\n.long 4, 16, 3\n.asciz "AMD"\n.long 0, 8, 0, 3\n.long 4, 8, 10\n.asciz "AMD"\n.ascii "Name: k\\n"';
  const source = `.amdhsa_code_object_version 2\n${KERNEL}${NOTES}`;

  test('comes back, with its notes as comments', () => {
    expect(readObject(build(set, source)).header).toEqual({ osAbi: 64, abiVersion: 0, flags: 0x2a });
    expect(roundTrip(source)).toMatch(/version 2\n[^]*\.amd_kernel_code_t[^]*; +8\.0\.3\n[^]*; +Name: k\n/);
  });

  test('may name its processor only in a note, and its kernels are listed', async () => {
    const file = build(set, source);
    file[48] = 0;
    expect((await disassembleObject(file, { kernel: 'k' })).processor).toBe('gfx803');
    const container = await openContainer(file);
    expect(await container.kernels(container.objects[0])).toMatchObject([
      { name: 'k', size: 4, vgprs: 40, sgprs: 18, lds: 512, occupancy: 6 },
    ]);
  });

  test('keeps bits that have no field with -editable', async () => {
    const file = build(set, source, 'obj');
    sectionOf(file, '.text').bytes[200] = 1;
    const { text } = await disassembleObject(file, { editable: true });
    expect(text).toContain('.end_amd_kernel_code_t ;! flip 50:0x00000001');
    expect(linkerView(build(set, text, 'obj'))).toEqual(linkerView(file));
  });
});

test.each([
  [
    '.amd_amdgpu_pal_metadata 2, 1, 1, 4\n.amd_amdgpu_pal_metadata 2, 2',
    '04000000100000000c000000414d440001000000040000000200000003000000',
    '_metadata 0x1, 0x4, 0x2, 0x3',
  ],
  [
    PAL_BLOCK,
    '070000002400000020000000414d44475055000081b0616d6470616c2e706970656c696e65739181aa2e72656769737465727381cd2c0a05',
    '.amdgpu_pal_metadata\n',
  ],
  [
    '.amd_amdgpu_isa "amdgcn--amdpal--gfx803"',
    `04000000160000000b000000414d4400${toHex(Buffer.from('amdgcn--amdpal--gfx803'))}0000`,
    'amdgcn--amdpal--gfx803',
  ],
])('the note of %j', (source, note, text) => {
  expect(toHex(sectionOf(build(set, PAL + source, 'obj'), '.note').bytes)).toBe(note);
  expect(roundTrip(PAL + source)).toContain(text);
});

const block = (line: string) => `${MESA}.amd_kernel_code_t\n${line}\n.end_amd_kernel_code_t\ns_endpgm`;

test.each([
  [
    block('user_sgpr_cont = 1'),
    '3:1 unexpected amd_kernel_code_t field name user_sgpr_cont; did you mean user_sgpr_count?',
  ],
  [block('user_sgpr_count = 32'), '3:19 value out of range: user_sgpr_count is 32, and has 5 bits'],
  [block('priv 1'), "3:6 expected '='"],
  [block('enable_wgp_mode = 1'), '3:19 enable_wgp_mode=1 is only allowed on GFX10+'],
  [block('wavefront_size = 5'), '3:18 wavefront_size=5 is only allowed on GFX10+'],
  [
    block('').replace(MESA, ''),
    '1:1 code object v2 is not supported; .amdhsa_kernel replaces it. Mesa and PAL have .amd_kernel_code_t',
  ],
  ['.amd_amdgpu_isa "amdgcn-amd-amdpal--gfx900"', '1:17 target id must match options'],
  ['.amd_amdgpu_pal_metadata 1, 2', '1:1 .amd_amdgpu_pal_metadata directive is not available on non-amdpal OSes'],
  [`${PAL}.amd_amdgpu_pal_metadata 1`, '2:27 expected an even number of values'],
  [PAL + PAL_BLOCK.replace('0x2c0a ', ''), "5:36 invalid PAL metadata: Unrecognized PAL metadata register key '(SPI"],
  [`${PAL}${PAL_BLOCK}\n${PAL_BLOCK}`, '7:1 an object has one .amdgpu_pal_metadata block'],
])('%j is refused', (source, message) => {
  const { diagnostics } = assemble(set, source);
  expect(diagnostics.map((each) => `${each.line}:${each.column} ${each.message}`.slice(0, message.length))).toEqual([
    message,
  ]);
});
