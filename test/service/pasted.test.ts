/** Hex and listings among the statements, and what else only the playground asks. */
import { hasUndecodedCode, targetDirectives } from '../../src/service/syntax/scan';
import { open } from './support';

const openPasted = (text: string) => open(text, { pasted: true });
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

const [LOAD, USE, WAIT] = ['DC520000 02060000', 'D6130002 040A0208', 's_waitcnt vmcnt(0)'];

describe('pasted hex', () => {
  test('an instruction belongs to the line where it starts, and takes its room', async () => {
    const { source } = await openPasted('s_branch end\n02 00 13\nd6 08 02 0a 04 00\n00 b0 bf\nend:');
    expect(source.problems).toEqual([]);
    expect(
      source.fragments().map(({ line, offset, bytes, pasted }) => [line, offset, hex(bytes), pasted?.text]),
    ).toEqual([
      [0, 0, '0300a0bf', undefined],
      [1, 4, '020013d608020a04', 'v_fma_f32 v2, s8, v1, v2'],
      [2, 12, '0000b0bf', 's_endpgm'],
    ]);
  });

  test("a dump's characters open no comment", async () => {
    const { source } = await openPasted('00000000: 2f2a 80bf  /*..\ns_endpgm');
    expect(source.fragments().map(({ line }) => line)).toEqual([0, 1]);
  });

  test('is not looked for in comments, blocks, calls and branches that are not taken', async () => {
    const text = '/*\n12 zz\n*/\n.macro ab\n.endm\nab\n.if 0\n12 zz\n80 02\n.endif\n.rept 0\n12 zz\n.endr';
    expect((await openPasted(text)).source.problems).toEqual([]);
  });

  test('one that is cut short gives no code object', async () => {
    const { source, show } = await openPasted('s_nop 0\n  d6130002');
    expect(source.problems.filter(({ severity }) => severity === 'error').map(show)).toEqual(['main.s:2 d6130002']);
    expect([source.codeObject().ok, source.resources()]).toEqual([false, []]);
  });

  test('a finding and its producer are at their digits', async () => {
    const { source, show } = await openPasted(`BF800000 ${LOAD}\nBF800000 ${USE}`);
    const [problem] = source.problems;
    expect([show(problem), show(problem.producer!)]).toEqual(['main.s:2 D6130002', 'main.s:1 DC520000']);
  });

  test.each([
    [`${LOAD}\r\n${USE}`, `${LOAD}\r\n${WAIT}\r\n${USE}`],
    [`DC520000\n02060000 ${USE}`, `DC520000\n02060000 \n${WAIT}\n${USE}`],
    ['00 00 52 dc 00 00 06 02 02 00 13 d6 08 02 0a 04', `00 00 52 dc 00 00 06 02 \n${WAIT}\n02 00 13 d6 08 02 0a 04`],
    [
      `s_cbranch_scc0 far_away // 000000000000: BFA10004\n${LOAD}\n${USE}\ns_endpgm`,
      `s_cbranch_scc0 5 // 000000000000: BFA10004\n${LOAD}\n${WAIT}\n${USE}\ns_endpgm`,
    ],
  ])('a wait goes into %j', async (faulty, sound) => {
    const { source, apply } = await openPasted(faulty);
    expect(apply(source.fixes(source.problems[0])[0])['main.s']).toBe(sound);
  });

  test('a wait is declined within a string', async () => {
    const { source } = await openPasted(`"${'000052dc00000602020013d608020a04'.replace(/../g, '\\x$&')}"`);
    expect(source.fixes(source.problems[0])).toMatchObject([{ edits: [], refusal: expect.stringContaining('line 1') }]);
  });
});

test("a listing's headings are labels, except that of a section", async () => {
  const { source } = await openPasted(
    [
      '0000000000000000 <.text>:',
      '\ts_branch loc // 000000000000: BFA00003',
      '\t\t...',
      '0000000000000010 <loc>:',
      '\ts_endpgm // 000000000010: BFB00000',
    ].join('\n'),
  );
  expect([source.problems, source.fragments().map(({ offset }) => offset)]).toEqual([[], [0, 4, 16]]);
});

test('a wait goes between bytes of which the next is also its own first', async () => {
  const { source, apply } = await open('.byte 0,0,0xd8,0xd8,0,0,0,1, 7,3,4,6');
  expect(apply(source.fixes(source.problems[0])[0])['main.s']).toBe(
    '.byte 0,0,0xd8,0xd8,0,0,0,1\ns_waitcnt lgkmcnt(0)\n.byte 7,3,4,6',
  );
});

test('a line is tried on another processor at its distance from labels', async () => {
  const { source } = await open(
    '.macro m\ns_nop 0\n.endm\nm\ns_nop /*\n*/ 1\ns_branch end\ns_load_b32 s0, s[0:1], 0\nend:',
  );
  expect(await source.tryOn(6, 'gfx906')).toEqual({ bytes: Uint8Array.of(2, 0, 0x82, 0xbf) });
  expect(await source.tryOn(7, 'gfx906')).toEqual({ refusal: expect.stringContaining('s_load_dword') });
});

test('a forced target makes an error of a directive for another', async () => {
  const { source } = await open('.amdgcn_target "amdgcn-amd-amdhsa--gfx942"', { forcesTarget: true });
  expect([source.target?.processor, source.problems[0].message]).toEqual([
    'gfx1100',
    expect.stringContaining('gfx942'),
  ]);
});

test('a text is scanned for its targets, and for bytes that are no UTF-8', () => {
  const directive = (id: string) => `.amdgcn_target "amdgcn-amd-amdhsa--${id}"`;
  expect(
    targetDirectives(
      `/*\n${directive('gfx900')}\n*/ a: ${directive('gfx90a:xnack-')} ; -mattr=+a,-b\r\n; ${directive('gfx600')}`,
    ),
  ).toEqual([{ processor: 'gfx90a', attributes: ['+a', '-b'] }]);
  expect(['s_nop 0 ; \ufffd', '/*\n\ufffd */', 's_nop \ufffd'].map(hasUndecodedCode)).toEqual([false, false, true]);
});
