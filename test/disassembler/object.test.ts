import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { assemble } from '../../src/assembler/assemble';
import { objectTarget } from '../../src/disassembler/target';
import { ObjectError } from '../../src/object/object-error';
import { readObject } from '../../src/object/read';
import { writeRelocatable } from '../../src/object/relocatable';
import { build, linkerView, load, loadAsRocm, loadedBytes, sectionOf, sourceOf } from '../object/support';

const sample = readFileSync(`${__dirname}/../object/sample.s`, 'utf8');
const kernel = (fields = '') =>
  `.globl k\n.p2align 8\nk: s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n${fields}\n.end_amdhsa_kernel\n`;

let set;
beforeAll(async () => (set = await load('gfx900')));

/** The source of a file, after checking that it gives the same file. */
function roundTrip(file: Uint8Array, of = set): string {
  const text = sourceOf(of, file);
  if (readObject(file).addresses) expect(loadedBytes(build(of, text))).toBe(loadedBytes(file));
  else expect(linkerView(build(of, text, 'obj'))).toEqual(linkerView(file));
  return text;
}

const withNops = (source: string) => source.replace(/^\t(\S+: )?s_.*$/gm, '$&\n\ts_nop 1');

test('the source of a linked object', () => {
  expect(roundTrip(build(set, sample))).toMatchSnapshot();
});

test('a relocatable object keeps its symbols and relocations', () => {
  expect(roundTrip(build(set, sample, 'obj'))).toContain('s_add_u32 s4, s4, table@rel32@lo+(.-.Lpc100)+8');
});

test.each(['obj', 'hsaco'] as const)('an instruction inserted after each one of an %s breaks nothing', (output) => {
  const edited = build(set, withNops(sourceOf(set, build(set, sample, output))));
  const { memory, addressOf, kernels, base } = loadAsRocm(edited, undefined, { imported: 77n });
  const first = addressOf('first');
  const reached = (start: number) =>
    start + 4 + memory.readUInt32LE(start + 12) + memory.readInt32LE(start + 24) * 2 ** 32;
  expect([0, 32, 96].map((offset) => reached(first + offset))).toEqual([
    addressOf('table') + 8,
    addressOf('helper'),
    addressOf('buffer'),
  ]);
  expect(memory.readBigUInt64LE(reached(first + 64))).toBe(77n);
  expect([memory.readInt16LE(first + 128), memory.readInt16LE(first + 136)]).toEqual([3, -3]);
  expect(memory.readBigUInt64LE(addressOf('pointers') + 8)).toBe(base + BigInt(addressOf('helper')));
  expect([kernels['second.kd'].entry, addressOf('second') % 256, first % 256]).toEqual([addressOf('second'), 0, 0]);
  expect(readObject(edited).symbols.find(({ name }) => name === 'first')!.size).toBe(152);
});

describe.each(['obj', 'hsaco'] as const)('distances within the code of an %s', (output) => {
  test.each([
    ['gfx900', 's_getpc_b64 s[0:1]\n.Lpc:\ns_add_u32 s0, s0, (far-.Lpc)&0xffffffff\ns_addc_u32 s1, s1, (far-.Lpc)>>32'],
    ['gfx900', 's_getpc_b64 s[0:1]\n.Lpc:\ns_add_u32 s0, s0, (back-.Lpc)&0xffffffff\ns_addc_u32 s1, s1, -1'],
    ['gfx900', 's_getpc_b64 s[0:1]\n.Lpc:\ns_add_i32 s2, far-.Lpc-4, 4\ns_add_u32 s0, s0, s2\ns_addc_u32 s1, s1, 0'],
    [
      'gfx900',
      's_getpc_b64 s[0:1]\n.Lpc:\ns_add_i32 s2, back-.Lpc-4, 4\ns_abs_i32 s2, s2\ns_sub_u32 s0, s0, s2\ns_subb_u32 s1, s1, 0',
    ],
    [
      'gfx1200',
      's_getpc_b64 s[0:1]\n.Lpc:\ns_sext_i32_i16 s1, s1\ns_add_co_u32 s0, s0, far-.Lpc\ns_add_co_ci_u32 s1, s1, 0',
    ],
    ['gfx900', 's_getpc_b64 s[0:1]\n.Lpc:\ns_sub_u32 s0, s0, .Lpc-back\ns_subb_u32 s1, s1, 0'],
    ['gfx1250', 's_get_pc_i64 s[0:1]\n.Lpc:\ns_add_nc_u64 s[0:1], s[0:1], far-.Lpc'],
    ['gfx1250', 's_add_pc_i64 back-.Lpc\ns_nop 0\n.set .Lpc, back+16'],
  ])('%s %j', async (id, sequence) => {
    const of = await load(id);
    const source = (padding: string) =>
      `back: s_nop 2\n${padding}${sequence.replace('back+16', `back+${padding ? 20 : 16}`)}\n${padding}far: s_nop 3\n`;
    const text = roundTrip(build(of, source(''), output), of);
    const edited = text.replace('s_nop 2', 's_nop 2\ns_nop 1').replace('far:', 's_nop 1\nfar:');
    expect(sectionOf(build(of, edited), '.text').bytes).toEqual(
      sectionOf(build(of, source('s_nop 1\n')), '.text').bytes,
    );
  });
});

test('a read of the program counter that leads nowhere is marked', () => {
  expect(roundTrip(build(set, 's_getpc_b64 s[0:1]\ns_add_u32 s0, s0, s9'))).toMatch(
    /s_getpc_b64 s\[0:1\] ; its target is unknown/,
  );
});

test.each([
  ['a branch to a global symbol', '.globl f\nf: s_branch f\n.L: s_branch .L'],
  ['a branch into an instruction', 's_branch 1\ns_mov_b32 s0, 0x12345'],
  ['a symbol inside an instruction', 's_mov_b32 s0, 0x12345\n.set inside, .-2'],
  ['data in code', '.type t,@object\nt: .long 0xbf810000\n.byte 1\n.size t, 5\ns_endpgm'],
  ['every relocation in data', '.globl x\n.data\n.byte 1\n.long x, x+4-., x@abs32@hi, x@gotpcrel\n.quad x-8, x@rel64'],
  ['every relocation in code', '.globl x\ns_mov_b32 s0, x+4\nv_mov_b32 v0, x@abs32@lo\n.long 0xbe8000ff, x'],
  ['merged strings', '.section .rodata.str,"aMS",@progbits,1\n.asciz "a"\n.Lb: .asciz "b"\n.data\n.quad .Lb, .Lb+1'],
  [
    'symbols in no section',
    '.comm c, 8, 4\n.amdgpu_lds l, 16, 8\n.weak w\n.set n, -5\n.globl big\n.set big, 0x123456789abcdef0',
  ],
  ['a group', '.section .text.f,"axG",@progbits,f,comdat\n.weak f\nf: s_endpgm'],
  ['names that read as registers', '"v0": s_branch "v0"\n"vcc": s_mov_b32 s0, "vcc"@rel32@lo'],
  ['a hidden kernel', `.hidden k\n${kernel()}`],
  ['a local kernel', kernel().replace('.globl k\n', '')],
])('%s', (_, source) => {
  roundTrip(build(set, source, 'obj'));
});

test.each(['obj', 'hsaco'] as const)('a GOT slot behind a 64-bit literal in an %s', async (output) => {
  const of = await load('gfx1250');
  const source = 's_get_pc_i64 s[0:1]\ns_add_nc_u64 s[0:1], s[0:1], imported@gotpcrel+4';
  expect(roundTrip(build(of, source, output), of)).toContain('s[0:1], imported@gotpcrel+(.-.Lpc0)\n');
});

test('sections of one name stay apart', () => {
  const source = '.section .x,"a",@progbits,unique,1\n.byte 1\n.section .x,"a",@progbits,unique,2\n.byte 2';
  const again = readObject(build(set, sourceOf(set, build(set, source, 'obj')), 'obj'));
  expect(again.sections.filter(({ name }) => name === '.x').map(({ bytes }) => [...bytes])).toEqual([[1], [2]]);
});

test.each(['obj', 'hsaco'] as const)(
  'a descriptor with a reserved bit in an %s is data that still finds its kernel',
  (output) => {
    const file = build(set, kernel(), output);
    sectionOf(file, '.rodata').bytes[12] = 1;
    const text = roundTrip(file);
    expect(text).toMatch(
      /; no \.amdhsa_kernel block gives this descriptor[^]*; +\.amdhsa_next_free_vgpr 4[^]*\.quad k@rel64\+16/,
    );
  },
);

test('metadata that a block would not give back is data', () => {
  const file = Buffer.from(build(set, sample));
  file.write('.zgpr_count', file.indexOf('.sgpr_count'));
  expect(roundTrip(file)).toMatch(/; no \.amdgpu_metadata block gives this note[^]*; +\.zgpr_count: 38/);
});

test('names from a file stay text', () => {
  const object = readObject(build(set, 'a: s_branch a\nb: s_endpgm\nc:\n.section .x,"a"\n.byte 1', 'obj'));
  const names = ['x"\n.error "injected', 'same; \\', 'same; \\'];
  object.symbols.forEach((symbol, index) => (symbol.name = names[index]));
  object.sections[1].name = '"\n.error';
  const again = readObject(build(set, sourceOf(set, writeRelocatable(object)), 'obj'));
  expect(again.symbols.map(({ name }) => name)).toEqual(['x"_.error "injected', 'same; \\', 'same; \\_1']);
  expect(again.sections.map(({ name }) => name)).toEqual(['.text', '"_.error']);
});

test.each([
  ['gfx90a:sramecc+:xnack-', [], '.amdhsa_accum_offset 4', '"amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-"\n'],
  ['gfx1030', ['+wavefrontsize64'], '', '"amdgcn-amd-amdhsa--gfx1030" ; -mattr=+wavefrontsize64\n'],
  ['gfx11-generic', [], '', '"amdgcn-amd-amdhsa--gfx11-generic"\n'],
])('the target %s %j comes from the file', async (id, attributes, fields, line) => {
  const of = await load(id, ...attributes);
  const file = build(of, kernel(fields));
  expect(objectTarget(readObject(file))).toMatchObject({ ...of.target, features: expect.anything() });
  expect(roundTrip(file, of)).toContain(line);
});

test.each([
  ['none', 'amdgcn----gfx900'],
  ['amdpal', 'amdgcn-amd-amdpal--gfx900'],
] as const)('an object for the system %s keeps its header', async (system, id) => {
  const of = await load('gfx900:xnack-');
  const { bytes } = assemble(of, 's_endpgm', { system });
  expect(objectTarget(readObject(bytes)).xnack).toBe('off');
  expect(roundTrip(bytes, of)).toContain(`"${id}" ; -mattr=-xnack\n`);
});

describe('a bad file', () => {
  const changed = (at: number, ...bytes: number[]) => {
    const file = Buffer.from(build(set, sample));
    file.set(bytes, at < 0 ? file.length + at : at);
    return file;
  };
  const read = (file: Uint8Array) => (objectTarget(readObject(file)), sourceOf(set, file));

  test.each([
    [() => Buffer.from('s_nop 0\n'), /^not an ELF file/],
    [() => changed(0).subarray(0, 40), /^truncated ELF file: its header takes 64 bytes, and the file has 40/],
    [() => changed(0).subarray(0, 2000), /the section headers would end at byte \d+, and the file has 2000/],
    [() => changed(4, 1), /not 64-bit little-endian/],
    [() => changed(18, 62), /its ELF machine is 62, not EM_AMDGPU/],
    [() => changed(48, 0xfe), /unknown processor: EF_AMDGPU_MACH 0xfe/],
    [() => changed(8, 5), /code object v7 is not supported/],
    [() => changed(-64 + 27, 1), /section \d+ would end at byte/],
  ])('%#', (file, message) => {
    expect(() => read(file())).toThrow(
      expect.objectContaining({ code: 'invalid-object', message: expect.stringMatching(message) }),
    );
  });

  test.each(['obj', 'hsaco'] as const)('any damage to an %s gives source or an ObjectError', (output) => {
    const original = build(set, sample, output);
    const outcomes = new Set<string>();
    const damage = fc.array(
      fc.tuple(fc.nat(original.length - 1), fc.constantFrom(0, 1, 2, 4, 8, 0x40, 0x7f, 0x80, 0xff)),
      { minLength: 4 },
    );
    fc.assert(
      fc.property(damage, (edits) => {
        const file = Uint8Array.from(original);
        for (const [at, byte] of edits) file[file.length - 1 - at] = byte;
        try {
          outcomes.add(typeof read(file));
        } catch (error) {
          if (!(error instanceof ObjectError)) throw error;
          outcomes.add(error.code);
        }
      }),
      { seed: 3, numRuns: Number(process.env.RUNS ?? 400) },
    );
    expect(outcomes).toEqual(new Set(['string', 'invalid-object']));
  });
});
