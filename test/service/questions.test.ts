import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadTarget } from '../../src';
import { DIRECTIVES } from '../../src/service/directives';
import { type Files, open } from './support';

describe('hover', () => {
  async function hover(text: string | Files, options = {}) {
    const { source, cursor } = await open(text, options);
    return source
      .hover(cursor)
      ?.paragraphs.map((paragraph) => paragraph.text)
      .join('\n');
  }

  test('an instruction has its bytes, fields, operands, ranges and processors', async () => {
    const text = await hover('s_nop 0\nds_lo‸ad_b32 v1, v0 offset:16');
    for (const part of [
      'Bytes: 10 00 d8 d8 00 00 00 01',
      'at 0x4',
      /vdst +1 +v1/,
      /vdst +a VGPR/,
      /offset: +0 to 65535/,
      'is on gfx11 and gfx12',
    ])
      expect(text).toMatch(part);
  });

  test.each([
    ['a branch', 's_nop 0\ntop: s_nop 0\ns_br‸anch top', 'to offset 0x4 (top)'],
    ['a line beside an error', 'v_bad\ns_end‸pgm', 'Bytes: 00 00 b0 bf'],
    ['a line with an error', 'v_add_f‸32 v0', /^vdst +a VGPR/],
    ["another processor's mnemonic", 'v_mfma_f32_4x4x1‸f32', /is on gfx908/],
    ["a macro's line", '.macro m r\n v_mo‸v_b32 v\\r, 0\n.endm\nm 1\nm 2', /first of 2 [^]*0x4: v_mov_b32_e32 v2, 0/],
    [
      'a call',
      '.macro m r\n v_mov_b32 v\\r, 0\n.long 7\n.endm\n‸m 1',
      /^\.macro m r\n0x0: v_mov_b32_e32 v1, 0 +; 80 02 02 7e\n0x4: 07 00 00 00$/,
    ],
    ['data', '.rodata\n.sho‸rt 1, 2', /0x0: 01 00 02 00$/],
    ['a symbol on its line', 'n = 1\ns_nop ‸n\nn = 2', /Value: 1$/],
    ['a symbol that is set', 'n = 1\n.set ‸n, n + 31', /Value: 32 \(0x20\)$/],
    ['a symbol in a loop', 'i = 0\n.rept 3\ns_nop ‸i\ni = i + 1\n.endr', /Value, in turn: 0, 1, 2$/],
    ['a symbol of a later line', 's_mov_b32 s0, si‸ze\na: s_nop 0\nsize = . - a', /Value: 4$/],
    ['a symbol in a branch that is not taken', 'n = -5\n.if 0\ns_nop ‸n\n.endif', /at the end of the source: -5$/],
    [
      'a symbol in a descriptor',
      'n = 8\nk: s_endpgm\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr ‸n\n.end_amdhsa_kernel',
      /Value: 8$/,
    ],
    ['a label', 's_branch d‸one\n.globl done\ndone: s_endpgm', /Value: offset 0x4 in .text$/],
    ['a field', '.amdhsa_kernel k\n.amdhsa_float_denorm‸_mode_32 0', /0 to 3/],
  ])('of %s', async (_, text, expected) => expect(await hover(text)).toMatch(expected));

  test('in an included file, and of a symbol of the settings', async () => {
    const files = { 'main.s': 's_nop 0\n.include "a.inc"' };
    expect(await hover({ ...files, 'a.inc': 's_n‸op N' }, { symbols: { N: 3 } })).toMatch(
      /Bytes: 03 00 80 bf[^]*at 0x4/,
    );
    expect(await hover({ ...files, 'a.inc': 's_nop N‸' }, { symbols: { N: 3 } })).toMatch(/Value: 3$/);
  });

  test.each([
    ['plain code', ''],
    ['a function', 's_endpgm\n.type f,@function\nf:\n'],
  ])('live registers, in %s', async (_, start) => {
    const code =
      'v_mov_b32 v1, 0\nv_mov_b32 v2, 0\ns_mov_b32 s4, 0\nv_add3‸_u32 v3, v1, v2, s4\nds_store_b32 v3, v3\ns_endpgm';
    expect(await hover(start + code)).toContain('Live registers: 1 SGPRs, 2 VGPRs');
  });

  test('there is none in a comment', async () => expect(await hover('s_nop 0 ; s_n‸op')).toBeUndefined());
});

describe('completion', () => {
  const PRELUDE = '.macro twice a\n.endm\ncount = 1\ntop:\n';
  test.each([
    ['v_mul_f‸23 v0', 'v_mul_f23', ['v_mul_f32', 'twice', '.p2align'], ['v_mfma_f32_4x4x1f32', 'count']],
    ['  loop: s_‸', 's_', ['s_endpgm'], []],
    ['/* a */ loop : ‸', '', ['s_endpgm'], []],
    ['global_load_b32 v1, v0, s[0:1] of‸', 'of', ['offset:', 'glc', 'count', 'top', 'vcc_lo'], ['s_endpgm', 'clamp']],
    ['global_load_b32 v1, v0, s[0:1] of‸s:4', 'ofs', ['offset'], ['offset:']],
    ['s_waitcnt ‸', '', ['vmcnt', 'lgkmcnt'], []],
    ['s_getreg_b32 s0, hwreg(HW‸)', 'HW', ['hwreg', 'HW_REG_MODE'], []],
    ['v_dual_mov_b32 v0, v1 :: v_‸', 'v_', ['v_dual_and_b32'], ['v_mov_b32']],
    ['.long c‸', 'c', ['count'], ['vcc']],
    ['.macro m first, n=count\n s_nop \\‸', '\\', ['\\first', '\\n'], ['\\count', '\\a']],
    [
      '.amdhsa_kernel top\n .amdhsa_‸',
      '.amdhsa_',
      ['.amdhsa_next_free_vgpr', '.end_amdhsa_kernel'],
      ['.amdhsa_accum_offset', 's_nop'],
    ],
  ])('of %j', async (text, replaced, offered, withheld) => {
    const { source, cursor, show } = await open(PRELUDE + text);
    const { range, items } = source.completions(cursor)!;
    const labels = items.map(({ label }) => label);
    expect(show({ file: 'main.s', range }).split(' ')[1]).toBe(replaced);
    expect([...offered, ...withheld].filter((label) => labels.includes(label))).toEqual(offered);
  });

  test("of a modifier's value", async () => {
    const { source, cursor } = await open('global_load_b32 v1, v0, s[0:1] scope:‸', { target: 'gfx1200' });
    expect(source.completions(cursor)!.items.map(({ label }) => label)).toEqual([
      'SCOPE_CU',
      'SCOPE_SE',
      'SCOPE_DEV',
      'SCOPE_SYS',
    ]);
  });

  test.each(['; v_‸', '/* a\n v_‸ */', '.ascii "v_‸', '.amdgpu_metadata\n  a‸', 's_nop 1‸', 'lo‸op:'])(
    'there is none in %j',
    async (text) => {
      const { source, cursor } = await open(text);
      expect(source.completions(cursor)).toBeUndefined();
    },
  );

  test("the directives are the assembler's and the manual's", async () => {
    const gpu = await loadTarget('gfx900');
    const manual = readFileSync(join(__dirname, '../../docs/source-language.md'), 'utf8');
    const isUnknown = (name: string) =>
      !name.startsWith('.end_') &&
      gpu.assemble(name).diagnostics.some(({ message }) => message.startsWith('unknown directive'));
    expect(['.absent', ...DIRECTIVES.keys()].filter((name) => isUnknown(name) || !manual.includes(name))).toEqual([
      '.absent',
    ]);
  });
});

test.each([
  ['v_add_f32 v0, ‸', 'v_add_f32_e32 vdst, src0, src1', 'src0'],
  ['v_add_f32 v0, v1, v2 clamp‸', 'v_add_f32_e64 vdst, src0, src1 [clamp] [mul:] [div:]', '[clamp]'],
  ['v_add_f32 v[max(1, ‸', 'v_add_f32_e32 vdst, src0, src1', 'vdst'],
  [
    'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, ‸',
    'v_dual_mov_b32 vdstX, src0X :: v_dual_mov_b32 vdstY, src0Y',
    'src0Y',
  ],
  ['.macro m a, b=2, c:req\n.endm\nm 1, ‸', 'm a, b, c', 'b'],
  ['.fill 1, 2, ‸', '.fill count, size, value', 'value'],
])('signature help for %j', async (text, expected, parameter) => {
  const { source, cursor } = await open(text);
  const { signatures, active } = source.signatureHelp(cursor)!;
  const { label, parameters, active: index } = signatures[active];
  expect([label, label.slice(parameters[index].start, parameters[index].end)]).toEqual([expected, parameter]);
});

describe('definitions and references', () => {
  const header = '.macro load to\n v_mov_b32 v[\\to], base ; base\n.endm\n.set base, 4\n';
  test.each([
    ['s_nop ba‸se', ['a.inc:4 base'], ['main.s:2 base', 'a.inc:2 base', 'a.inc:4 base']],
    ['lo‸ad 1\nload: s_branch load', ['a.inc:1 load'], ['main.s:2 load', 'a.inc:1 load']],
    ['"a b": s_branch "a‸ b"\n.ascii "a b"', ['main.s:2 "a b"'], ['main.s:2 "a b"', 'main.s:2 "a b"']],
    ['1: s_branch 1‸f\n1: s_branch 1b\n1:', ['main.s:3 1'], ['main.s:2 1f', 'main.s:3 1', 'main.s:3 1b']],
    ['.irp to, 1\n s_mov_b32 s\\t‸o, 0\n.endr', ['main.s:2 to'], ['main.s:2 to', 'main.s:3 \\to']],
    ['offset = 1\nds_load_b32 v1, v0 offset:off‸set', ['main.s:2 offset'], ['main.s:2 offset', 'main.s:3 offset']],
    ['.if 0\nx = 1\n.else\nx‸ = 2\n.endif', ['main.s:3 x', 'main.s:5 x'], ['main.s:3 x', 'main.s:5 x']],
    ['.include "a‸.inc"', ['a.inc:1 '], []],
    ['s_n‸op 0', [], []],
  ])('in %j', async (text, definitions, references) => {
    const { source, cursor, show } = await open({ 'main.s': `.include "a.inc"\n${text}`, 'a.inc': header });
    expect([source.definitions(cursor).map(show), source.references(cursor).map(show)]).toEqual([
      definitions,
      references,
    ]);
  });

  test('references can leave the definition out', async () => {
    const { source, cursor, show } = await open('‸a:\ns_branch a');
    expect(source.references(cursor, false).map(show)).toEqual(['main.s:2 a']);
  });
});

test('the outline', async () => {
  const { source } = await open(
    'n = 1\nn = 2\n.macro m\nin\\@:\n.endm\nk: 1:\n.amdgpu_metadata\nkey: 1\n.end_amdgpu_metadata',
  );
  expect(
    source
      .outline()
      .map(({ kind, name, range, children }) => [kind, name, range.end.line, children.map((each) => each.name)]),
  ).toEqual([
    ['symbol', 'n', 0, []],
    ['macro', 'm', 4, ['in\\@']],
    ['label', 'k', 5, []],
  ]);
});

test('spans', async () => {
  const text =
    '# note\nn = 0x10 /* a\nb */\ntop: ds_load_b32 v[n], v0 offset:4 gds\ns_waitcnt vmcnt(0)\n.ascii "a;b"\ns_branch top';
  const rows = text.split('\n');
  const spans = (await open(text)).source.spans();
  expect(
    spans
      .map(({ line, character, length, role }) => `${role} ${rows[line].slice(character, character + length)}`)
      .join(', '),
  ).toBe(
    'comment # note, symbol n, number 0x10, comment /* a, comment b */, label top, mnemonic ds_load_b32, register v, symbol n, ' +
      'register v0, modifier offset, number 4, modifier gds, mnemonic s_waitcnt, keyword vmcnt, number 0, directive .ascii, ' +
      'string "a;b", mnemonic s_branch, label top',
  );
});

test('fragments are instructions and data, by the line that gives them', async () => {
  const { source } = await open(
    '.macro m\ns_nop 1\n.byte 1, 2, 3, 4\n.endm\nm\nv_bad\ns_mov_b32 s0, x@abs32@lo\n.rodata\n.rept 2\n.short 7\n.endr',
  );
  const rows = source
    .fragments()
    .map((each) => [
      each.line,
      each.kind,
      each.section,
      each.offset,
      Buffer.from(each.bytes).toString('hex'),
      each.isRelocated,
    ]);
  expect(rows).toEqual([
    [4, 'instruction', '.text', 0, '010080bf', false],
    [4, 'data', '.text', 4, '01020304', false],
    [6, 'instruction', '.text', 8, 'ff0080be00000000', true],
    [8, 'data', '.rodata', 0, '07000700', false],
  ]);
});
