import { CodeBuffer, formatDiagnostic } from '../../src';
import { bytesOf, loading, messagesOf, targets } from './support';

loading('gfx900', 'gfx942');

const CHECK = { hazards: 'check' } as const;
const [LOAD, USE] = ['global_load_dword v1, v[2:3], off', 'v_add_f32 v0, v1, v0'];
const linesOf = (source: string, options = {}) =>
  messagesOf('gfx900', source, { ...CHECK, ...options }).map((message) => parseInt(message));

test('a finding stands at the consumer, with the register, the remedy and the producer', () => {
  const { ok, diagnostics, bytes } = targets.gfx900.assemble(`${LOAD}\n  ${USE}`, {
    ...CHECK,
    output: 'bin',
    fileName: 'a.s',
  });
  expect([ok, bytes]).toEqual([true, bytesOf('gfx900', `${LOAD}\n${USE}`)]);
  expect(diagnostics.map((each) => formatDiagnostic(each))).toEqual([
    expect.stringMatching(
      /^a\.s:2:3: warning: v_add_f32 .*v1 .*; add 's_waitcnt vmcnt\(0\)' before it \[wait\]\n.*\n.*\na\.s:1:1: note: .*v1.*\nglobal_load/,
    ),
  ]);
  expect(diagnostics[0].hazard).toMatchObject({
    kind: 'wait',
    register: 'v1',
    remedy: 's_waitcnt vmcnt(0)',
    producer: 0,
  });
});

test('a hazard ends in [hazard]', () => {
  expect(messagesOf('gfx900', 'v_readfirstlane_b32 s0, v0\nglobal_load_dword v1, v0, s[0:1]', CHECK)).toEqual([
    expect.stringMatching(/^2 warning: .*s0.*add 's_nop 4' before it \[hazard\]$/),
  ]);
});

test('both instructions have their chain of calls', () => {
  const source = `.macro get\n${LOAD}\n.endm\n.macro use\n${USE}\n.endm\n.macro outer\nuse\n.endm\nget\nouter`;
  const [{ line, notes, hazard }] = targets.gfx900.assemble(source, CHECK).diagnostics;
  expect([line, notes.map((note) => note.line), hazard!.producer]).toEqual([5, [8, 11, 2, 10], 2]);
});

test.each([
  ['a comment', `${LOAD}\n${USE} ; hazard-ok: it is overwritten`, []],
  ['a comment of C', `${LOAD}\n${USE} // hazard-ok`, []],
  ['a comment on a call', `.macro use\n${USE}\n.endm\n${LOAD}\nuse ; hazard-ok`, []],
  ['a comment in a macro', `.macro use\n${USE} ; hazard-ok\n.endm\n${LOAD}\nuse`, []],
  ['a comment on another line', `${LOAD} ; hazard-ok\n${USE}`, [2]],
  ['a second use after a silenced one', `${LOAD}\n${USE} ; hazard-ok\n${USE}`, [3]],
  ['an instruction written as data', `${LOAD}\n.long 0x02000101`, [2]],
  ['such a one that only a branch reaches', `${LOAD}\ns_branch l\n.long 7\nl: .long 0x02000101`, [4]],
  ['a table that looks like code', `s_endpgm\n.long 0xdc508000, 0x017f0002, 0x02000101`, []],
  ['a function', `${LOAD}\n.type f,@function\nf: ${USE}`, [3]],
  ['a label', `${LOAD}\nf: ${USE}`, [2]],
  ['a branch that is left to the linker', `.globl f\n${LOAD}\ns_branch f\nf: ${USE}`, [4]],
  ['a branch back to a numeric label', `1: ${USE}\n${LOAD}\ns_cbranch_scc0 1b`, [1]],
  ['another section in between', `${LOAD}\n.section .text.b\n${USE}\n.text\n${USE}`, [5]],
  ['subsections', `.text 1\n${USE}\n.text 0\n${LOAD}\n.globl x`, [2]],
])('%s', (_, source, lines) => expect(linesOf(source)).toEqual(lines));

test('an included file can have a finding, and silence one', () => {
  const include = () => `${LOAD}\n${USE} ; hazard-ok\n${USE}`;
  const [{ file, line }, ...others] = targets.gfx900.assemble('.include "b.s"', { ...CHECK, include }).diagnostics;
  expect([file, line, others]).toEqual(['b.s', 3, []]);
});

test('a source with an error is not checked', () => {
  expect(messagesOf('gfx900', `${LOAD}\nv_nope\n${USE}`, CHECK)).toEqual([expect.stringMatching(/^2 error/)]);
});

test.each(['obj', 'hsaco', 'bin'] as const)('a finding in %s is at its line of the disassembly', (output) => {
  const { text, diagnostics } = targets.gfx900.disassemble(bytesOf('gfx900', `${LOAD}\n${USE}`, { output }), CHECK);
  expect(diagnostics.map(({ line, file }) => [file, text.split('\n')[line - 1]])).toEqual([
    ['<input> (disassembly)', '\tv_add_f32_e32 v0, v1, v0'],
  ]);
});

describe('checkHazards', () => {
  test('gives data for a buffer and for bytes', () => {
    const { emit, v, off, checkHazards } = targets.gfx942;
    const code = new CodeBuffer();
    emit.globalLoadDword(code, v(1), v.x2(2), off);
    emit.vAddF32(code, v(0), v(1), v(0));
    const finding = { kind: 'wait', offset: 8, producerOffset: 0, register: 'v1', remedy: 's_waitcnt vmcnt(0)' };
    expect(checkHazards(code)).toMatchObject([finding]);
    expect(checkHazards(code.bytes())).toMatchObject([finding]);
    expect(checkHazards(code, { ignore: [8] })).toEqual([]);
    expect(checkHazards(code, { entries: [8] })).toMatchObject([finding]);
  });

  test.each([
    [['s_nop 0'], /Uint8Array/],
    [[new Uint8Array(4), { ignored: [] }], /no option "ignored"/],
    [[new Uint8Array(4), { ignore: 4 }], /list of offsets/],
  ])('refuses %j', (call, message) => {
    expect(() => (targets.gfx900.checkHazards as any)(...call)).toThrow(message);
  });

  test('says where an object is checked', () => {
    expect(() => targets.gfx900.checkHazards(bytesOf('gfx900', 's_nop 0', { output: 'obj' }))).toThrow(/disassemble/);
  });
});
