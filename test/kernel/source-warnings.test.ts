import { readFileSync } from 'node:fs';
import { loadTarget } from '../../src';

const SOUND = readFileSync(`${__dirname}/../../examples/vector-add.s`, 'utf8');

/** The diagnostics for the example with some text replaced, each with the line that it points at. */
async function diagnosticsFor(text: string | RegExp, replacement: string, output: 'obj' | 'hsaco' = 'hsaco') {
  const source = SOUND.replace(text, replacement);
  expect(source).not.toBe(SOUND);
  const { ok, diagnostics } = (await loadTarget('gfx942')).assemble(source, { output });
  expect(ok).toBe(true);
  return diagnostics.map(({ line, message }) => [source.split('\n')[line! - 1].trim(), message]);
}

const KERNEL = '.amdhsa_kernel vector_add';

test.each<[string | RegExp, string, string, string]>([
  ['.p2align 8', '', KERNEL, 'entry is not aligned to 256 bytes: .text has an alignment of 64; put .p2align 8'],
  ['vector_add:', 's_nop 0\nvector_add:', KERNEL, 'entry is not aligned to 256 bytes: it is at offset 4 of .text'],
  [KERNEL, `.long 0\n${KERNEL}`, KERNEL, 'descriptor is not aligned to 64 bytes: it is at offset 4 of .rodata'],
  ['.globl vector_add', '', KERNEL, "'vector_add.kd' is not global, so the runtime cannot find the kernel"],
  [/\.globl vector_add([^]*)$/, '$1.globl vector_add.kd', KERNEL, "entry 'vector_add' is not global"],
  ['.globl vector_add', '.globl vector_add\n.hidden vector_add', KERNEL, "'vector_add.kd' is hidden"],
  ['vector_add.kd', 'vector_add', '.symbol: vector_add', 'names no kernel descriptor; did you mean vector_add.kd?'],
  ['vector_add.kd', 'other.kd', '.symbol: other.kd', ".symbol 'other.kd' names no kernel descriptor"],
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
  ['vgpr .amdgcn.next_free_vgpr', 'vgpr 64', '.vgpr_count: 4', '.amdhsa_next_free_vgpr is 64'],
  ['segment_size: 28', 'segment_size: 24', '.kernarg_segment_size: 24', '.amdhsa_kernarg_size is 28'],
  ['sgpr_count: 20', 'sgpr_count: 2', '.sgpr_count: 2', '.amdhsa_next_free_sgpr is 14'],
  ['sgpr_count: 20', 'sgpr_count: 80', '.sgpr_count: 80', '.amdhsa_next_free_sgpr is 14'],
  [
    '.rodata',
    '.globl absent\n.type absent,@object\n.rodata',
    '.type absent,@object',
    "'absent' has a type and is not defined",
  ],
])('with %s as %j, there is a warning', async (text, replacement, line, message) => {
  expect(await diagnosticsFor(text, replacement)).toEqual([[line, expect.stringContaining(message)]]);
});

test.each<[string, string]>([
  ['.globl vector_add', '.weak vector_add'],
  ['.amdhsa_kernarg_size 28', ''],
  ['.amdhsa_kernarg_size 28', '.amdhsa_kernarg_size 36'],
  ['vgpr_count: 4', 'vgpr_count: 8'],
  ['vgpr_count: 4', 'vgpr_count: 0'],
  ['vgpr .amdgcn.next_free_vgpr', 'vgpr 10'],
  ['sgpr_count: 20', 'sgpr_count: 14'],
  ['.rodata', '.globl import\n.rodata'],
  ['.rodata', '.hidden elsewhere\n.type elsewhere,@function\n.rodata'],
])('with %s as %j, there is none', async (text, replacement) => {
  expect(await diagnosticsFor(text, replacement, 'obj')).toEqual([]);
});
