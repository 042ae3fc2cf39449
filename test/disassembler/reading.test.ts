import fc from 'fast-check';
import { assemble } from '../../src/assembler/assemble';
import { disassemble } from '../../src/disassembler';
import { readObject } from '../../src/object/read';
import { kernelSource } from '../container/support';
import { build, load, loadAsRocm, loadedBytes, sectionOf, toHex } from '../object/support';

let set;
beforeAll(async () => (set = await load('gfx900')));

const wordsOf = (...words: number[]) => new Uint8Array(Uint32Array.from(words).buffer);
const errors = (of, source: string) => assemble(of, source).diagnostics.map(({ message }) => message);

describe('-show-encoding', () => {
  const source = kernelSource('k', 's_mov_b32 s0, 0x12345\ns_branch k2\nk2: s_endpgm\n.fill 20, 4, 0xbf800000');

  test('gives addresses and words, and the text still assembles', () => {
    const file = build(set, source);
    const { text } = disassemble(set, file, { showEncoding: true });
    const at = (offset: number) =>
      (loadAsRocm(file).addressOf('k') + offset).toString(16).toUpperCase().padStart(12, '0');
    expect(text.replace(/ +\/\//g, ' //')).toContain(
      `s_mov_b32 s0, 0x12345 // ${at(0)}: BE8000FF 00012345\n\ts_branch k2 // ${at(8)}: BF820000\nk2:\n\ts_endpgm // ${at(12)}: BF810000\n\t.rept 20\n\ts_nop 0 // ${at(16)}: BF800000\n`,
    );
    expect(loadedBytes(build(set, text))).toBe(loadedBytes(file));
    expect(disassemble(set, text).text).toBe('\ts_mov_b32 s0, 0x12345\n\ts_branch 0\n\ts_endpgm\n\ts_nop 0\n');
  });
});

describe('hex', () => {
  test.each([
    'BE800080 BF810000',
    '0xBE800080,0xbf810000',
    '80 00 80 be 00 00 81 bf',
    '128 0 0x80 0276 0 0 0x81 0xbf',
    '\ufeffBE800080\r\nBF810000',
    '0000000 0080 be80 0000 bf81\n0000008',
    '00000000  80 00 80 be 00 00 81 bf                           |........|\n00000008',
    'a.o:\tfile format elf64-amdgpu\n\n0000000000001600 <k>:\n\ts_mov_b32 s0, 0  // 000000001600: BE800080\n\ts_endpgm // 000000001604: BF810000 <k+0x4>',
    '\t.text\n\ts_mov_b32 s0, 0 ; encoding: [0x80,0x00,0x80,0xbe]\nl:\n\ts_endpgm ; encoding: [0x00,0x00,0x81,0xbf]',
    '/* the\n code */\nstatic const uint32_t code[] = {\n  0xbe800080u, // clear\n  0xbf810000u,\n};',
    'const char *code = "\\x80\\x00\\x80\\xbe"\n  "\\0\\0\\201\\xbf";',
    "b'\\x80\\x00\\x80\\xbe\\x00\\x00\\x81\\xbf'",
  ])('%j', (text) => {
    expect(disassemble(set, text)).toEqual({ ok: true, text: '\ts_mov_b32 s0, 0\n\ts_endpgm\n', diagnostics: [] });
  });

  test.each([
    ["b'\\x01\\x03\\x00~'", '\tv_mov_b32_e32 v0, v1\n'],
    ['00000000', '\tv_cndmask_b32_e32 v0, s0, v0, vcc\n'],
  ])('%j', (text, listing) => expect(disassemble(set, text).text).toBe(listing));

  test.each([
    ['01 03 00 20', 'warning', /ambiguous: the numbers are read as decimal/],
    ['0x00 00 81 bf', 'warning', /ambiguous: it is read as hex/],
    ['ff0080be 45230100 ffff82bf', 'warning', /ambiguous: eight digits are read as one word/],
    ['0000 bf81', 'error', /two bytes in either order/],
    ['"\\x01\\x03\\x00a"', 'error', /ambiguous: in C/],
    ['s_branch l ; encoding: [A,A,0x82,0xbf]', 'error', /yet to be filled in/],
  ])('%j gets a %s', (text, severity, message) => {
    expect(disassemble(set, text).diagnostics).toContainEqual(
      expect.objectContaining({ severity, message: expect.stringMatching(message) }),
    );
  });
});

describe('one kernel', () => {
  const call = (name: string) =>
    `s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, ${name}@rel32@lo+4\ns_addc_u32 s1, s1, ${name}@rel32@hi+12\n`;
  const entry = (name: string) =>
    `  - { .name: ${name}, .symbol: ${name}.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 4, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64, .sgpr_count: 10, .vgpr_count: 100, .max_flat_workgroup_size: 64 }`;
  const variable = (name: string, value: string) =>
    `.p2align 3\n.type ${name},@object\n${name}: .quad ${value}\n.size ${name}, 8\n`;
  const source = `${kernelSource('first', `${call('unused')}s_nop 1`)}${kernelSource('second', `${call('helper')}s_nop 2`)}
.text\n.type helper,@function\nhelper: ${call('pointer')}s_nop 3\ns_setpc_b64 s[30:31]\n.type other,@function\nother: s_nop 4
.data\n${variable('unused', 'other')}${variable('pointer', 'target')}${variable('target', '77')}
.amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n${entry('first')}\n${entry('second')}\n.end_amdgpu_metadata`;

  test.each(['obj', 'hsaco'] as const)('of an %s comes with what it refers to, and nothing else', (output) => {
    const { text } = disassemble(set, build(set, source, output), { kernel: 'second' });
    expect(text).not.toMatch(/first|unused|other|s_nop [14]/);
    expect(text).toContain('.name: second');
    const { memory, addressOf, kernels, base } = loadAsRocm(build(set, text));
    const reached = (start: number) => start + 4 + memory.readInt32LE(start + 8);
    const pointer = reached(reached(kernels['second.kd'].entry));
    expect([pointer, addressOf('second') % 256]).toEqual([addressOf('pointer'), 0]);
    expect(memory.readUInt32LE(Number(memory.readBigUInt64LE(pointer) - base))).toBe(77);
  });

  test('that is not there is an error', () => {
    expect(disassemble(set, build(set, source), { kernel: 'secnd' }).diagnostics[0].message).toBe(
      'there is no kernel "secnd"; did you mean "second"?',
    );
  });
});

describe('-editable', () => {
  test.each([
    ['gfx1250', [0xcc280002, 0x18020d04], /\tv_pk_mul_f32 v\[2:3\], v\[4:5\], v\[6:7\] ;! flip 0:0x00004000\n/],
    [
      'gfx1250',
      [0xcc280002, 0x18000d04],
      /\tv_pk_mul_f32 v\[2:3\], v\[4:5\], s\[6:7\] op_sel_hi:\[1,0\] ;! flip 0:0x00004000 1:0x10000000\n/,
    ],
    ['gfx1030', [0xd4f10000, 0x00020902], /\tv_cmpx_lt_u64_e64 v\[2:3\], v\[4:5\] ;! flip 0:0x0000007e\n/],
  ])('%s %j is text whose registers can change', async (id, words, line) => {
    const of = await load(id);
    const code = wordsOf(...words);
    expect(disassemble(of, wordsOf(...words, ...words)).text.match(/-editable/g)).toHaveLength(1);
    const { text } = disassemble(of, code, { editable: true });
    expect(text).toMatch(line);
    expect(toHex(build(of, text, 'bin'))).toBe(toHex(code));
    const { listing } = assemble(of, text, { output: 'asm', showEncoding: true });
    expect(toHex(build(of, listing, 'bin'))).toBe(toHex(code));
    const edited = build(of, text.replace('v[4:5]', 'v[8:9]'), 'bin');
    expect(disassemble(of, edited, { editable: true }).text).toBe(text.replace('v[4:5]', 'v[8:9]'));
  });

  test.each(['gfx900', 'gfx950', 'gfx1030', 'gfx1250'])('any code for %s comes back', async (id) => {
    const of = await load(id);
    const word = fc.noBias(fc.nat(2 ** 32 - 1));
    const first = fc
      .tuple(fc.constantFrom(0xbe, 0xbf, 0xcc, 0xd1, 0xd3, 0xd4, 0xd5, 0xd8, 0xdc, 0xe0), word)
      .map(([top, rest]) => top * 2 ** 24 + (rest % 2 ** 24));
    const code = wordsOf(...fc.sample(fc.tuple(first, word), { seed: 1, numRuns: 700 }).flat());
    const { text } = disassemble(of, code, { editable: true, showEncoding: true });
    expect(text.match(/;! flip/g)!.length).toBeGreaterThan(10);
    expect(toHex(build(of, text, 'bin'))).toBe(toHex(code));
  });

  test("a descriptor's reserved bits stay while its fields change", async () => {
    const of = await load('gfx1030');
    const file = build(of, kernelSource('k'));
    sectionOf(file, '.rodata').bytes[49] |= 1;
    const { text } = disassemble(of, file, { editable: true });
    expect(text).toContain('.end_amdhsa_kernel ;! flip 12:0x00000100\n');
    expect(loadedBytes(build(of, text))).toBe(loadedBytes(file));
    const edited = readObject(build(of, text.replace('next_free_vgpr 104', 'next_free_vgpr 8')));
    expect([...edited.sections.find(({ name }) => name === '.rodata')!.bytes.subarray(48, 50)]).toEqual([0, 1]);
  });

  test.each([
    ['v_add_f32_e64 v0, v1, v2 ;! flip 0:0x7e', 'these bits have a meaning in this instruction'],
    [
      kernelSource('k').replace('end_amdhsa_kernel', '$& ;! flip 0:0x1'),
      'these bits have a meaning in this descriptor',
    ],
    ['s_nop 0 ;! flip 1:0x1', 'this instruction has no word 1'],
    ['s_nop 0\n;! flip 0:0x1', 'must follow an instruction'],
    ['s_nop 0 ;! flip 0x1', "has pairs of a word's number and a mask"],
  ])('%j is refused', (source, message) => expect(errors(set, source)).toEqual([expect.stringContaining(message)]));

  test('a bit that a rule forbids cannot stay once the rule allows it', async () => {
    const line = 'v_pk_mul_f32 v[2:3], v[4:5], v[6:7] op_sel_hi:[1,0] ;! flip 1:0x10000000';
    expect(errors(await load('gfx1250'), line)).toEqual([expect.stringContaining('these bits have a meaning')]);
  });

  test('any other comment is none of these', () => expect(errors(set, 's_nop 0 ;! flipped\n;!!!')).toEqual([]));
});
