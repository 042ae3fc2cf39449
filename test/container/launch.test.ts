/* A kernel that could not run is refused alike from a source and from an object. */
import { disassembleObject, link, loadTarget, openContainer } from '../../src';
import { loadAsRocm, sectionOf } from '../object/support';

const block = (fields: Record<string, number>, name = 'k') =>
  `.rodata\n.p2align 6\n.amdhsa_kernel ${name}\n${Object.entries({ next_free_sgpr: 8, ...fields })
    .map(([field, value]) => `.amdhsa_${field} ${value}\n`)
    .join('')}.end_amdhsa_kernel\n`;
const code = (body: string, name = 'k') => `.text\n.globl ${name}\n.p2align 8\n${name}:\n${body}\ns_endpgm\n`;
/** All zeros but for its entry, so it allocates the fewest registers. */
const asData = (attributes: string) =>
  `.protected k\n.rodata\n.globl k.kd\n${attributes}\nk.kd: .zero 16\n.quad k@rel64+16\n.zero 40\n`;
const metadata = (symbol: string) => `.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: k, .symbol: ${symbol}, .kernarg_segment_size: 0, .kernarg_segment_align: 8, .group_segment_fixed_size: 0,
      .private_segment_fixed_size: 0, .max_flat_workgroup_size: 64, .wavefront_size: 64, .sgpr_count: 8, .vgpr_count: 4 }
.end_amdgpu_metadata
`;

async function bothWays(id: string, source: string) {
  const gpu = await loadTarget(id);
  const object = gpu.assemble(source);
  expect(object.ok).toBe(true);
  return [gpu.assemble(source, { output: 'hsaco' }), link([object.bytes])];
}

const errorsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);

const move = (register: string) =>
  ({ v: 'v_mov_b32 #, 0', a: 'v_accvgpr_write_b32 #, 0', s: 's_mov_b32 #, 0' })[register[0]]!.replace('#', register);

test.each<[string, Record<string, number>, string, string]>([
  ['gfx900', { next_free_vgpr: 5 }, 'v7', 'v8'],
  ['gfx900', { next_free_vgpr: 4 }, 's15', 's16'],
  ['gfx908', { next_free_vgpr: 5 }, 'a7', 'a8'],
  ['gfx942', { next_free_vgpr: 9, accum_offset: 12 }, 'v15', 'v16'],
  ['gfx942', { next_free_vgpr: 256, accum_offset: 160 }, 'a95', 'a96'],
  ['gfx1010', { next_free_vgpr: 1 }, 'v7', 'v8'],
  ['gfx1030', { next_free_vgpr: 1 }, 'v15', 'v16'],
  ['gfx1100', { next_free_vgpr: 1 }, 'v23', 'v24'],
  ['gfx1250', { next_free_vgpr: 1 }, 'v15', 'v16'],
])('on %s with %j, a wave has %s and lacks %s', async (id, fields, last, past) => {
  for (const result of await bothWays(id, code(move(last)) + block(fields))) expect(result.ok).toBe(true);
  for (const result of await bothWays(id, code(move(past)) + block(fields))) {
    expect(errorsOf(result)).toEqual([expect.stringContaining(`the kernel uses ${past}, but`)]);
    expect(result.bytes).toHaveLength(0);
  }
});

test('shared VGPRs follow those of a wave64', async () => {
  const gpu = await loadTarget('gfx1030', { waveSize: 64 });
  const build = (register: string) =>
    gpu.assemble(code(move(register)) + block({ next_free_vgpr: 8, shared_vgpr_count: 2 }), { output: 'hsaco' });
  expect(build('v23').diagnostics).toEqual([]);
  expect(build('v24').ok).toBe(false);
});

test('an AGPR that is past the end is named, and not a VGPR that is within it', async () => {
  const source = code(`${move('v235')}\n${move('a120')}`) + block({ next_free_vgpr: 256, accum_offset: 160 });
  expect((await bothWays('gfx942', source)).map(({ diagnostics }) => diagnostics)).toMatchObject([
    [{ message: 'the kernel uses a120, but .amdhsa_next_free_vgpr is 256 and AGPRs start at 160, which leaves 96' }],
    [{ message: 'k: the kernel uses a120, but its descriptor allocates 96 AGPRs' }],
  ]);
});

test.each([
  ['data', `${code('')}.long 0x7e500280\n`],
  ['code without a symbol', `${code('')}.size k, .-k\n${move('v40')}\n`],
  ['a function', `${code('')}.type f,@function\nf: ${move('v40')}\n`],
  ['another kernel', code('') + code(move('v40'), 'other') + block({ next_free_vgpr: 41 }, 'other')],
])('the registers of %s after a kernel are not its own', async (_, source) => {
  for (const result of await bothWays('gfx900', source + block({ next_free_vgpr: 4 })))
    expect(result.diagnostics).toEqual([]);
});

const FOUR = block({ next_free_vgpr: 4 });

test.each([
  ['uses v40, but its descriptor allocates 4 VGPRs', code(move('v40')) + asData('')],
  ['entry is not aligned to 256 bytes', code('').replace('k:', 's_nop 0\nk:') + FOUR],
  ['entry is not aligned to 256 bytes', code('').replace('k:', 's_nop 0\nk:') + asData('')],
  ['descriptor is not aligned to 64 bytes', code('') + asData('.long 0')],
  ['which is not executable', code('').replace('.text', '.data') + FOUR],
  [".symbol 'other.kd' names no kernel descriptor", code('') + FOUR + metadata('other.kd')],
  ['hidden', `.hidden k\n${code('')}${FOUR}${metadata('k.kd')}`],
])('is refused: %s', async (message, source) => {
  for (const result of await bothWays('gfx900', source))
    expect(errorsOf(result)).toEqual([expect.stringContaining(message)]);
});

test('a fixed distance to the entry gets a warning, and the layout stays as it is', async () => {
  const source = code('') + asData('').replace('k@rel64+16', '0x1040');
  for (const { bytes, diagnostics } of await bothWays('gfx900', source)) {
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('a fixed distance') }]);
    expect(sectionOf(bytes, '.rodata').alignment).toBe(1);
  }
});

test('link counts registers in a process that has loaded no processor', async () => {
  const { bytes } = (await loadTarget('gfx900')).assemble(code(move('v40')) + FOUR);
  jest.resetModules();
  expect(errorsOf(require('../../src').link([bytes]))).toEqual([expect.stringContaining('uses v40')]);
});

test('metadata may name the descriptor of another input', async () => {
  const gpu = await loadTarget('gfx900');
  const objects = [metadata('k.kd'), code('') + FOUR].map((source) => gpu.assemble(source).bytes);
  expect(link(objects)).toMatchObject({ ok: true, diagnostics: [] });
});

describe.each([
  ['size', '.type k.kd,@object'],
  ['size or type', ''],
])('a descriptor whose symbol has no %s', (_, attributes) => {
  const source = code('s_nop 3').replace('.p2align 8', '') + asData(attributes) + '.long 0x1234\n' + metadata('k.kd');

  test('is loaded, with its sections aligned', async () => {
    for (const { bytes, diagnostics } of await bothWays('gfx900', source)) {
      const { address, entry } = loadAsRocm(bytes).kernels['k.kd'];
      expect([diagnostics, address % 64, entry % 256]).toEqual([[], 0, 0]);
    }
  });

  test.each(['obj', 'hsaco'] as const)('is listed and disassembled in %s', async (output) => {
    const gpu = await loadTarget('gfx900');
    const { bytes } = gpu.assemble(source, { output });
    const container = await openContainer(bytes);
    expect(await container.kernels(container.objects[0])).toMatchObject([{ name: 'k', size: 8 }]);
    const { text } = await disassembleObject(bytes, { kernel: 'k' });
    expect(text).toMatch(/s_nop 3[^]*\.amdhsa_next_free_vgpr 4/);
    expect(text).not.toContain('1234');
    expect(gpu.assemble(text, { output: 'hsaco' }).diagnostics).toEqual([]);
  });
});

describe('a pointer that the loader stores', () => {
  const pointerTo = (definition: string) => `.globl f\n${definition}\n.data\n.globl p\np: .quad f+4\n`;

  test.each([
    ['code without a type', 'f: s_endpgm'],
    ['data without a type', '.rodata\nf: .long 0'],
    ['a weak label', '.weak f\nf: s_endpgm'],
    ['a function', '.type f,@function\nf: s_endpgm'],
  ])('leads to %s', async (_, definition) => {
    for (const { bytes } of await bothWays('gfx900', pointerTo(definition))) {
      const { memory, addressOf, base } = loadAsRocm(bytes);
      expect(memory.readBigUInt64LE(addressOf('p'))).toBe(base + BigInt(addressOf('f') + 4));
    }
  });

  test('leads to an import that has a type', async () => {
    for (const { bytes } of await bothWays('gfx900', pointerTo('.type f,@object'))) {
      const { memory, addressOf } = loadAsRocm(bytes, undefined, { f: 0x5000n });
      expect(memory.readBigUInt64LE(addressOf('p'))).toBe(0x5004n);
    }
  });

  test('is a constant that another input defines', async () => {
    const gpu = await loadTarget('gfx900');
    const { bytes } = link([pointerTo(''), '.globl f\n.set f, 0x70'].map((source) => gpu.assemble(source).bytes));
    const { memory, addressOf } = loadAsRocm(bytes);
    expect(memory.readBigUInt64LE(addressOf('p'))).toBe(0x74n);
  });

  test('in the GOT leads to a label without a type, also after a disassembly', async () => {
    const reach = (name: string) =>
      `s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, ${name}@gotpcrel32@lo+4\ns_addc_u32 s1, s1, ${name}@gotpcrel32@hi+12\n`;
    const source = `.globl f, g\nstart: ${reach('f')}${reach('g')}f: s_endpgm\n.type g,@function\ng: s_endpgm`;
    const gpu = await loadTarget('gfx900');
    const { bytes } = gpu.assemble(source, { output: 'hsaco' });
    const { memory, addressOf, base } = loadAsRocm(bytes);
    const slot = addressOf('start') + 4 + memory.readInt32LE(addressOf('start') + 8);
    expect(memory.readBigUInt64LE(slot)).toBe(base + BigInt(addressOf('f')));
    expect(loadAsRocm(gpu.assemble(gpu.disassemble(bytes).text, { output: 'hsaco' }).bytes).memory).toEqual(memory);
  });
});

test('constructors lie between their bounds by priority, and a section between its own', async () => {
  const section = (name: string, value: number) => `.section ${name},"aw"\n.quad ${value}\n`;
  const bounds = ['__init_array', '__fini_array'].flatMap((array) => [`${array}_start`, `${array}_end`]);
  const names = [...bounds, '__start_table', '__stop_table'];
  const source = [
    `.data\n.globl p, ${names}\np: .quad ${names}\n`,
    section('.init_array', 3),
    section('.init_array.1000', 2),
    section('table', 7),
    section('.init_array.200', 1),
  ].join('');
  for (const { bytes, diagnostics } of await bothWays('gfx900', source)) {
    const { memory, addressOf, base } = loadAsRocm(bytes);
    const pointer = (index: number) => Number(memory.readBigUInt64LE(addressOf('p') + 8 * index) - base);
    const between = (index: number) =>
      Array.from({ length: (pointer(index + 1) - pointer(index)) / 8 }, (_, at) => memory[pointer(index) + 8 * at]);
    expect([diagnostics, between(0), between(2), between(4)]).toEqual([[], [1, 2, 3], [], [7]]);
    const gpu = await loadTarget('gfx900');
    expect(
      loadAsRocm(gpu.assemble(gpu.disassemble(bytes).text, { output: 'hsaco' }).bytes).memory.subarray(addressOf('p')),
    ).toEqual(memory.subarray(addressOf('p')));
  }
});
