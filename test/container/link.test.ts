import { link } from '../../src';
import { readObject } from '../../src/object/read';
import { loadAsRocm } from '../object/support';
import { kernelSource, objectFor } from './support';

async function linked(sources: string[], ids: string[] = [], options = {}) {
  const objects = await Promise.all(
    sources.map((source, index) => objectFor(ids[index] ?? 'gfx900', source, { output: 'obj' })),
  );
  const { bytes, diagnostics } = link(objects, { names: ['a.o', 'b.o', 'c.o'], ...options });
  return { bytes, messages: diagnostics.map(({ file, severity, message }) => `${file}: ${severity}: ${message}`) };
}

const CALL = 's_getpc_b64 s[0:1]\ns_add_u32 s0, s0, f@rel32@lo+4\ns_addc_u32 s1, s1, f@rel32@hi+12';
const GOT = 's_add_u32 s0, s0, f@gotpcrel32@lo';
const defining = (binding: string, nop: number) => `${binding} f\nf: s_nop ${nop}\n`;
const grouped = (nop: number) =>
  `.section .text.f,"axG",@progbits,f,comdat\n.weak f\nf:\n.Lf: s_nop ${nop}\n.section .debug_x\n.quad .Lf`;

test.each([
  ['the only one', [defining('.globl', 1)], 1],
  ['a global one after a weak one', [defining('.weak', 1), defining('.globl', 2)], 2],
  ['the first of two weak ones', [defining('.weak', 1), defining('.weak', 2)], 1],
  ['a global one, and no local one', [defining('.local', 1), defining('.globl', 2)], 2],
  ['the first of two groups', [grouped(1), grouped(2)], 1],
])('a call reaches %s', async (_, others, nop) => {
  const { bytes, messages } = await linked([kernelSource('k', CALL), ...others]);
  expect(messages).toEqual([]);
  const { memory, kernels } = loadAsRocm(bytes);
  const { entry } = kernels['k.kd'];
  expect(memory.readUInt32LE(entry + 4 + memory.readInt32LE(entry + 8))).toBe(0xbf800000 + nop);
});

test('common symbols join, the strictest visibility wins, and constructors go by priority', async () => {
  const first = '.comm c, 4, 2\n.hidden f\n.section .init_array,"aw"\n.quad f';
  const { bytes } = await linked([
    first,
    `.comm c, 16, 3\n${defining('.globl', 0)}g:\n.section .init_array.7,"aw"\n.quad g`,
  ]);
  const { memory, addressOf, base } = loadAsRocm(bytes);
  const { symbols, sections, addresses } = readObject(bytes);
  expect(symbols.filter(({ name }) => /^[cf]$/.test(name))).toMatchObject([
    { name: 'f', binding: 0 },
    { name: 'c', size: 16 },
  ]);
  const array = addresses!.addressOf(sections.find(({ name }) => name === '.init_array')!);
  expect([0, 8].map((at) => Number(memory.readBigUInt64LE(array + at) - base))).toEqual([
    addressOf('g'),
    addressOf('f'),
  ]);
});

test('a feature that one object takes either way is set by the other', async () => {
  const { bytes } = await linked(['', ''], ['gfx900', 'gfx900:xnack+']);
  expect(readObject(bytes).header).toEqual(readObject(await objectFor('gfx900:xnack+', '')).header);
});

test.each([
  [[CALL, ''], [], {}, 'a.o: error: undefined symbol: f: .text+0x8 refers to it, and no input defines it'],
  [
    ['', GOT],
    [],
    {},
    'b.o: warning: undefined symbol: f: .text+0x4 refers to it, and no input defines it, so the loader must supply it',
  ],
  [
    ['', GOT],
    [],
    { noUndefined: true },
    'b.o: error: undefined symbol: f: .text+0x4 refers to it, and no input defines it',
  ],
  [[defining('.globl', 1), '', defining('.globl', 1)], [], {}, 'c.o: error: duplicate symbol: f: a.o defines it too'],
  [
    ['', ''],
    ['gfx900', 'gfx1030'],
    {},
    'b.o: error: incompatible target: this is for gfx1030 (code object v6), and a.o is for gfx900 (code object v6)',
  ],
  [
    ['', '', ''],
    ['gfx900', 'gfx900:xnack+', 'gfx900:xnack-'],
    {},
    'c.o: error: incompatible target: this is for gfx900:xnack- (code object v6), and b.o is for gfx900:xnack+ (code object v6)',
  ],
  [
    ['', '.amdhsa_code_object_version 5'],
    [],
    {},
    'b.o: error: incompatible target: this is for gfx900 (code object v5), and a.o is for gfx900 (code object v6)',
  ],
])('%j %j %j', async (sources, ids, options, message) => {
  const { bytes, messages } = await linked(sources, ids, options);
  expect([messages, bytes.length > 0]).toEqual([[message], message.includes('warning')]);
});

test('what is linked already, or is no object, is named', async () => {
  expect(link([await objectFor('gfx900'), new Uint8Array(4)]).diagnostics).toMatchObject([
    { file: 'object 1', message: expect.stringContaining('linked already') },
    { file: 'object 2', message: 'not an ELF file' },
  ]);
});
