import { assemble } from '../../src/assembler/assemble';
import { readObject } from '../../src/object/read';
import { writeRelocatable } from '../../src/object/relocatable';
import { build, linkerView, load, sourceOf } from '../object/support';

const NAMES = [
  ...[
    'abs',
    'neg',
    'sext',
    'lit',
    'lit64',
    'v0',
    'v1.l',
    's999',
    'a16',
    'acc3',
    'ttmp1',
    'vcc',
    'exec_lo',
    'off',
    'null',
  ],
  ...['clamp', 'noclamp', 'glc', 'offset', 'v', 's', 'max', 'hwreg', 'inf', 'nan', 's_nop', 'Abs', 'abs.x', '_abs'],
  ...['.text', '.data', '.long', '.kernel.mine', '.amdgcn.x', '.5', '.e5', '1b', '0x10', '$', '$a', 'a?', 'a@rel32@lo'],
  ...['a b', 'a;b', 'a//b', 'a\\"b', 'a\\\\', '$&', 'größe', '-', '#', '.Lpc0', '.Lpc4', '.Lpc8', '.L0', '.L4'],
];

const source = (name: string, binding: string) => `${binding} "${name}"
s_nop 0
s_getpc_b64 s[0:1]
s_add_u32 s0, s0, "${name}"@rel32@lo+4
s_addc_u32 s1, s1, "${name}"@rel32@hi+12
v_add_co_u32 v0, s0, v1, "${name}"@abs32@lo
s_branch -7
s_branch "${name}"
.type "${name}",@function
"${name}": s_endpgm
.size "${name}", .-"${name}"
.data
.quad "${name}"`;

let set;
beforeAll(async () => (set = await load('gfx1030')));

describe.each(['.globl', '.local'])('a %s symbol', (binding) => {
  test.each(NAMES)('%s survives a disassembly and a listing', (name) => {
    const file = build(set, source(name, binding), 'obj');
    expect(linkerView(build(set, sourceOf(set, file), 'obj'))).toEqual(linkerView(file));
    const { listing } = assemble(set, source(name, binding), { output: 'asm' });
    expect(linkerView(build(set, listing, 'obj'))).toEqual(linkerView(file));
  });
});

test('a listing quotes only what its own instruction would misread', () => {
  const text = '.globl gds, abs\ns_mov_b32 s0, gds\ns_mov_b32 s0, 4+abs\ns_mov_b32 s0, "abs"+4';
  expect(assemble(set, text, { output: 'asm' }).listing).toContain(
    's0, gds\n\ts_mov_b32 s0, 4+abs\n\ts_mov_b32 s0, "abs"+4',
  );
});

test.each(['UC_VERSION_GFX10', '.amdgcn.next_free_vgpr', '.'])(
  'a label %s, which no source can have, is renamed',
  (name) => {
    const object = readObject(build(set, 's_branch a\na: s_endpgm', 'obj'));
    object.symbols[0].name = name;
    const again = readObject(build(set, sourceOf(set, writeRelocatable(object)), 'obj'));
    expect([again.symbols.map((each) => each.name), again.sections[0].bytes]).toEqual([
      [`${name}_1`],
      object.sections[0].bytes,
    ]);
  },
);
