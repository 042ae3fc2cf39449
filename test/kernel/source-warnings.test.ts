import { readFileSync } from 'node:fs';
import { loadTarget } from '../../src';

const SOUND = readFileSync(`${__dirname}/../../examples/vector-add.s`, 'utf8');

/** The diagnostics for the example with some text replaced, each with the line that it points at. */
async function diagnosticsFor(text: string | RegExp, replacement: string, output: 'obj' | 'hsaco') {
  const source = SOUND.replace(text, replacement);
  expect(source).not.toBe(SOUND);
  const { diagnostics } = (await loadTarget('gfx942')).assemble(source, { output });
  return diagnostics.map(({ severity, line, message }) => [severity, source.split('\n')[line! - 1].trim(), message]);
}

const KERNEL = '.amdhsa_kernel vector_add';

test.each<[string | RegExp, string, string, string]>([
  ['vector_add:', 's_nop 0\nvector_add:', KERNEL, 'entry is not aligned to 256 bytes: it is at offset 4 of .text'],
  [KERNEL, `.long 0\n${KERNEL}`, KERNEL, 'descriptor is not aligned to 64 bytes: it is at offset 4 of .rodata'],
  ['\t.text', '.section .code,"a"', KERNEL, 'entry is in .code, which is not executable'],
  ['.globl vector_add', '', KERNEL, "'vector_add.kd' is not global, so the runtime cannot find the kernel"],
  ['.globl vector_add', '.globl vector_add\n.hidden vector_add', KERNEL, "'vector_add.kd' is hidden"],
  ['vector_add.kd', 'vector_add', '.symbol: vector_add', 'names no kernel descriptor; did you mean vector_add.kd?'],
  ['vector_add.kd', 'other.kd', '.symbol: other.kd', ".symbol 'other.kd' names no kernel descriptor"],
  [/vector_add.kd([^]*)/, 'a.kd$1.globl a.kd\na.kd: .long 0', '.symbol: a.kd', "'a.kd' names no kernel descriptor"],
  [/vector_add.kd([^]*)/, 'a.kd$1a.kd: .zero 64', '.symbol: a.kd', "'a.kd' is not global"],
])('with %s as %j, an object has a warning, and a .hsaco an error', async (text, replacement, line, message) => {
  const cause = expect.stringContaining(message);
  expect(await diagnosticsFor(text, replacement, 'obj')).toEqual([['warning', line, cause]]);
  expect(await diagnosticsFor(text, replacement, 'hsaco')).toEqual([['error', line, cause]]);
});

test('an import with a type has a warning in an object', async () => {
  expect(await diagnosticsFor('.rodata', '.globl absent\n.type absent,@object\n.rodata', 'obj')).toEqual([
    ['warning', '.type absent,@object', expect.stringContaining("'absent' has a type and is not defined")],
  ]);
});

test('a section that lacks alignment is only a fault where another linker takes it', async () => {
  const cause = expect.stringContaining('entry is not aligned to 256 bytes: .text has an alignment of 64');
  expect(await diagnosticsFor('.p2align 8', '', 'obj')).toEqual([['warning', KERNEL, cause]]);
  expect(await diagnosticsFor('.p2align 8', '', 'hsaco')).toEqual([]);
});

test.each<[string | RegExp, string, string, string]>([
  [/\.globl vector_add([^]*)$/, '$1.globl vector_add.kd', KERNEL, "entry 'vector_add' is not global"],
  [/\.globl vector_add([^]*)\.amdgpu_metadata[^]*/, '$1', KERNEL, "'vector_add.kd' is not global"],
  ['segment_size: 28', 'segment_size: 32', '.kernarg_segment_size: 32', '.amdhsa_kernarg_size is 28'],
  [
    'group_segment_fixed_size: 0',
    'group_segment_fixed_size: 64',
    '.group_segment_fixed_size: 64',
    '.amdhsa_group_segment_fixed_size is 0',
  ],
  [KERNEL, `${KERNEL}\n.amdhsa_private_segment_fixed_size 8`, '.private_segment_fixed_size: 0', '_fixed_size is 8'],
  ['wavefront_size: 64', 'wavefront_size: 32', '.wavefront_size: 32', "descriptor of 'vector_add': it is for wave64"],
  ['vgpr_count: 4', 'vgpr_count: 40', '.vgpr_count: 40', '.amdhsa_next_free_vgpr is 4'],
  ['segment_size: 28', 'segment_size: 24', '.kernarg_segment_size: 24', '.amdhsa_kernarg_size is 28'],
  ['sgpr_count: 20', 'sgpr_count: 80', '.sgpr_count: 80', '.amdhsa_next_free_sgpr is 14'],
])('with %s as %j, there is a warning', async (text, replacement, line, message) => {
  expect(await diagnosticsFor(text, replacement, 'hsaco')).toEqual([
    ['warning', line, expect.stringContaining(message)],
  ]);
});

test.each<[string, string]>([
  ['.globl vector_add', '.weak vector_add'],
  ['.amdhsa_kernarg_size 28', ''],
  ['.amdhsa_kernarg_size 28', '.amdhsa_kernarg_size 36'],
  ['vgpr_count: 4', 'vgpr_count: 8'],
  ['vgpr_count: 4', 'vgpr_count: 0'],
  ['vgpr .amdgcn.next_free_vgpr', 'vgpr 10'],
  ['vgpr .amdgcn.next_free_vgpr', 'vgpr 257'],
  ['sgpr_count: 20', 'sgpr_count: 14'],
  ['sgpr_count: 20', 'sgpr_count: 2'],
  ['.rodata', '.globl import\n.rodata'],
  ['.rodata', '.hidden elsewhere\n.type elsewhere,@function\n.rodata'],
])('with %s as %j, there is none', async (text, replacement) => {
  expect(await diagnosticsFor(text, replacement, 'obj')).toEqual([]);
});
