import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSource } from '../../src/service';
import { open } from './support';

const HAZARD = 'ds_load_b32 v1, v0\nv_add_f32 v2, v1, v1\ns_endpgm\n';

describe('ranges', () => {
  test.each([
    ['a tab', '\tv_add_f32 v0, v1, v[2:3]', 'main.s:1 v[2:3]'],
    ['CRLF', 's_nop 0\r\n\r\n  v_ad_f32 v0\r\n', 'main.s:3 v_ad_f32'],
    ['CR', 's_nop 0\r  v_ad_f32 v0\r', 'main.s:2 v_ad_f32'],
    ['characters outside the basic plane', '/* 😀é漢 */ v_ad_f32 v0', 'main.s:1 v_ad_f32'],
    ['a stray character', 's_nop 😀', 'main.s:1 😀'],
    ['a byte-order mark', '\ufeffs_nop 0 glc', 'main.s:1 glc'],
    ['a modifier', 'ds_load_b32 v1, v0 offset:99999 ; far', 'main.s:1 offset:99999'],
    ["the preprocessor's line markers", '# 70 "other.S"\nv_ad_f32', 'main.s:2 v_ad_f32'],
    ['a loop, once', '.rept 3\n v_ad_f32\n.endr', 'main.s:2 v_ad_f32'],
  ])('with %s', async (_, text, expected) => {
    const { source, show } = await open(text);
    expect(source.problems.map(show)).toEqual([expected]);
  });
});

test('a missing wait has its code, and its producer as a related place', async () => {
  const { source, show } = await open(HAZARD);
  expect(source.problems).toMatchObject([
    { severity: 'warning', code: 'wait', message: expect.stringMatching(/before it$/) },
  ]);
  expect(source.problems.map(show)).toEqual(['main.s:2 v_add_f32']);
  expect(source.problems[0].related.map(show)).toEqual(['main.s:1 ds_load_b32']);
});

test('the other findings of -check have their codes', async () => {
  const fields = '.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8';
  const { source, show } = await open(`k: v_mov_b32 v1, v5\n.rodata\n.amdhsa_kernel k\n${fields}\n.end_amdhsa_kernel`);
  expect(
    source.problems
      .filter(({ code }) => code)
      .map((each) => `${each.code} ${show(each)}`)
      .sort(),
  ).toEqual(['runs-off-end main.s:1 v_mov_b32', 'unwritten-register main.s:1 v_mov_b32']);
  expect(source.fixes(source.problems[0])).toEqual([]);
});

test('a fault in a macro of an included file shows there, at the call and at the include', async () => {
  const { source, show } = await open({
    'main.s': '\n\n\n\n.include "a.inc"',
    'a.inc': '.macro move to\n  v_mov_b32 \\to, v999\n.endm\nmove v10\n',
  });
  expect(source.problems.map(show)).toEqual([
    'a.inc:2 v_mov_b32 \\to, v999',
    'a.inc:4 move',
    expect.stringMatching(/^main.s:5 /),
  ]);
  expect(source.problems.map(({ origin }) => origin?.range.start.line)).toEqual([undefined, 1, 1]);
  expect(source.problems[1].message).toMatch(/^in macro 'move': /);
  expect(source.includedFiles).toEqual(['a.inc']);
});

test('of very many problems, a thousand are shown', async () => {
  const { source } = await open('mov eax, ebx\n'.repeat(1500));
  expect(source.problems).toHaveLength(1001);
  expect(source.problems[1000].message).toMatch(/^500 more problems/);
});

describe('the target', () => {
  const declared = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"';
  test.each([
    ['is that of the settings', 's_endpgm', { features: ['+wavefrontsize64'] }, 'gfx1100', 64],
    ['is that of the source first', declared, { features: ['+wavefrontsize64'] }, 'gfx1030', 32],
    [
      'takes features that go with no processor',
      declared,
      { target: undefined, features: ['+wavefrontsize64'] },
      'gfx1030',
      64,
    ],
    ["takes the directive's comment", `${declared} ; -mattr=+wavefrontsize64`, {}, 'gfx1030', 64],
    ['can be in an included file', '.include "a.inc"', { target: undefined }, 'gfx1030', 32],
    [
      'is that of the settings among several',
      `.if .amdgcn.gfx_generation_number == 11\n${declared.replace('1030', '1100')}\n.else\n${declared}\n.endif`,
      {},
      'gfx1100',
      32,
    ],
  ])('%s', async (_, text, options, processor, waveSize) => {
    const { source } = await open({ 'main.s': text, 'a.inc': declared }, options);
    expect([source.target, source.problems]).toEqual([{ processor, waveSize }, []]);
  });

  test.each([
    [HAZARD, undefined, /^no processor is given/],
    [HAZARD, 'gfx9999', /^in the settings: 'gfx9999' is not a recognized processor/],
    [`${declared.replace('1030', '103')}\n${HAZARD}`, undefined, /'gfx103' is not a recognized processor/],
  ])('that is missing is one problem, and labels still work', async (text, target, message) => {
    const { source, cursor, show } = await open(`${text}top: s_branch t‸op`, { target });
    expect(source.problems.map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
    expect(source.definitions(cursor).map(show)).toEqual([expect.stringMatching(/ top$/)]);
  });
});

test('no half-typed text makes a question throw', async () => {
  const whole = ['../../examples/vector-add.s', '../../bench/macro-kernel.s'].map((name) =>
    readFileSync(join(__dirname, name), 'utf8'),
  );
  const pieces = [
    '"',
    '/*',
    '\\',
    '::',
    ':',
    '[',
    '(',
    '\r',
    '😀',
    '=',
    ',',
    '\n.macro ',
    '\n.endr\n',
    '\n.irp ',
    '\n.include ',
    '\n.end\n',
    '\n1:',
    '\n.bss\n',
  ];
  const edit = fc.record({
    text: fc.constantFrom(...whole),
    at: fc.nat(),
    cut: fc.nat(60),
    piece: fc.constantFrom('', ...pieces),
  });
  await fc.assert(
    fc.asyncProperty(edit, async ({ text, at, cut, piece }) => {
      const offset = at % text.length;
      const { source, cursor } = await open(`${text.slice(0, offset)}${piece}‸${text.slice(offset + cut)}`);
      for (const ask of [source.hover, source.completions, source.signatureHelp, source.definitions, source.references])
        ask(cursor);
      source.problems.slice(0, 3).forEach(source.fixes);
      source.outline();
      source.fragments();
      const starts = source.spans().map(({ line, character }) => line * 1e4 + character);
      expect(starts).toEqual(starts.toSorted((one, other) => one - other));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ['null', null, ["Could not find include file 'a.inc'"]],
  ['content without a name', { content: 's_nop 0' }, []],
])('an include resolver may answer with %s, as for the assembler', async (_, answer, messages) => {
  const source = await openSource('.include "a.inc"\ns_endpgm', { target: 'gfx942', include: () => answer } as any);
  expect(source.problems.map(({ message }) => message)).toEqual(messages.map((each) => expect.stringContaining(each)));
});
