import fc from 'fast-check';
import { CodeBuffer } from '../../src';
import { bytesOf, loading, messagesOf, targets } from './support';

loading('gfx900', 'gfx1010', 'gfx1030', 'gfx1100', 'gfx1250');

const FIX = { hazards: 'fix' } as const;
const LOAD = 'global_load_dword v1, v[2:3], off';
const USE = 'v_add_f32 v0, v1, v0';
const WAIT = 's_waitcnt vmcnt(0)';
/** A use of a load. The wait is where the fixer must put it. */
const FAULT = `${LOAD}|+${WAIT}|${USE}`;

/** Lines are divided by `|`. One with `+` is only in the fixed source, and one with `-` only in the other. */
function versions(lines: string) {
  const without = (sign: string) =>
    lines
      .split(/\|(?! )/)
      .filter((line) => line[0] !== sign)
      .map((line) => line.replace(/^[+-]/, ''))
      .join('\n');
  return [without('+'), without('-')];
}

const JUMP = (distance: string) => `s_add_u32 s0, s0, ${distance}|s_addc_u32 s1, s1, 0|s_setpc_b64 s[0:1]`;
const load = (register: number, address = 8) => `global_load_dword v${register}, v${address}, s[0:1]`;
const delay = (fields: string) => `s_delay_alu ${fields.split(' ').join(' | ')}`;

/** What bytes alone say enough about, so that raw code is fixed alike. */
const PLAIN = [
  ['a label leads to the wait', 'gfx900', `${LOAD}|s_cbranch_scc0 l|s_nop 0|l:|+${WAIT}|${USE}|s_branch l`],
  ['a branch by a number', 'gfx900', `-s_cbranch_scc0 3|+s_cbranch_scc0 4|${FAULT}|-s_branch -5|+s_branch -6`],
  ['a branch to itself', 'gfx900', `${FAULT}|s_branch .`],
  [
    'a number added to the PC',
    'gfx900',
    `s_getpc_b64 s[0:1]|-s_add_u32 s0, s0, lit(28)|+s_add_u32 s0, s0, lit(32)|s_addc_u32 s1, s1, 0|s_setpc_b64 s[0:1]|${FAULT}|s_endpgm`,
  ],
  [
    'a number taken from it',
    'gfx900',
    `${FAULT}|s_getpc_b64 s[0:1]|-s_sub_u32 s0, s0, lit(16)|+s_sub_u32 s0, s0, lit(20)|s_setpc_b64 s[0:1]`,
  ],
  ['a difference of labels', 'gfx900', `s_getpc_b64 s[0:1]|.Lpc:|${JUMP('far-.Lpc')}|${FAULT}|far: s_endpgm`],
  ['a small constant that stays right', 'gfx900', `${FAULT}|s_getpc_b64 s[0:1]|${JUMP('12')}|s_endpgm`],
  [
    'a 64-bit sum',
    'gfx1250',
    `-s_add_pc_i64 lit64(12)|+s_add_pc_i64 lit64(16)|ds_load_b32 v1, v2|+s_wait_dscnt 0x0|${USE}|s_endpgm`,
  ],
  ['the first of a clause', 'gfx1030', `${load(8, 9)}|+${WAIT}|s_clause 1|${load(1)}|${load(2)}`],
  [
    'the second of a clause',
    'gfx1030',
    `${load(7)}|${load(6)}|+s_waitcnt vmcnt(1)|s_clause 1|${load(1)}|${load(2, 7)}`,
  ],
  [
    'the second of a clause, on another counter',
    'gfx1030',
    `ds_read_b32 v7, v0|ds_read_b32 v6, v0|+s_waitcnt lgkmcnt(1)|s_clause 1|${load(1)}|${load(2, 7)}`,
  ],
  [
    'the third of a clause',
    'gfx1030',
    `${load(7)}|-s_clause 3|+s_clause 1|${load(1)}|${load(2)}|+s_waitcnt vmcnt(2)|${load(3, 7)}|${load(4)}`,
  ],
  [
    'a clause that must not be replayed as a whole',
    'gfx1010',
    '-s_clause 2|+s_clause 1|s_load_dword s0, s[0:1]|+s_nop 0|s_load_dword s2, s[4:5]|s_load_dword s3, s[4:5]',
  ],
  ['a clause that depends on itself', 'gfx1030', `-s_clause 1|+s_nop 0|${load(1)}|+${WAIT}|${load(2, 1)}`],
  ['the instruction of a delay', 'gfx1100', `${LOAD}|+${WAIT}|${delay('instid0(VALU_DEP_1)')}|${USE}`],
  [
    'the second instruction of a delay',
    'gfx1100',
    `${LOAD}|-${delay('instid0(VALU_DEP_1) instskip(NEXT) instid1(VALU_DEP_2)')}|+${delay('instid0(VALU_DEP_1) instskip(SKIP_1) instid1(VALU_DEP_2)')}|v_mov_b32 v5, v6|+${WAIT}|${USE}`,
  ],
  [
    'a delay that no longer reaches',
    'gfx1100',
    `${LOAD}|-${delay('instid0(VALU_DEP_1) instskip(SKIP_4) instid1(VALU_DEP_2)')}|+${delay('instid0(VALU_DEP_1)')}|${'v_mov_b32 v5, v6|'.repeat(4)}+${WAIT}|${USE}|+${delay('instid0(VALU_DEP_2)')}|v_mov_b32 v7, v5`,
  ],
  [
    'a delay that no longer reaches into a clause',
    'gfx1100',
    `${LOAD}|-${delay('instid0(VALU_DEP_1) instskip(SKIP_4) instid1(VALU_DEP_2)')}|+${delay('instid0(VALU_DEP_1)')}|${'v_mov_b32 v5, v6|'.repeat(3)}+${WAIT}|${USE}|s_clause 1|${'global_store_b32 v5, v6, s[0:1]|'.repeat(2)}s_endpgm`,
  ],
];

const SYMBOLIC = [
  [
    'sizes and alignment',
    'gfx900',
    `.globl k|.type k,@function|k:|${FAULT}|.size k, .-k|.p2align 4|.globl j|j: s_endpgm|.data|.quad j|.long j-k`,
  ],
  ['a macro and a loop', 'gfx900', `.macro m|${FAULT}|.endm|.rept 3|m|.endr`],
  ['an instruction written as data', 'gfx900', `${LOAD}|+${WAIT}|.long 0x02000101`],
  ['subsections', 'gfx900', `.text 1|+${WAIT}|${USE}|l: s_branch l|.text 0|${LOAD}`],
  ['two sections', 'gfx900', `${FAULT}|.section .text.b|${FAULT}|.text|s_endpgm`],
  ['a size that depends on later labels', 'gfx900', `a:|${FAULT}|s_endpgm|.fill (c-b)/4, 4, 0|b:|${FAULT}|c:`],
  [
    'a relocated sum',
    'gfx900',
    `.globl t|s_getpc_b64 s[0:1]|${FAULT}|-s_add_u32 s0, s0, t@rel32@lo+16|+s_add_u32 s0, s0, t@rel32@lo+20|-s_addc_u32 s1, s1, t@rel32@hi+24|+s_addc_u32 s1, s1, t@rel32@hi+28`,
  ],
  [
    'a relocated sum that follows by itself',
    'gfx900',
    `.globl t|s_getpc_b64 s[0:1]|.Lpc:|${FAULT}|s_add_u32 s0, s0, t@rel32@lo+(.-.Lpc)+4`,
  ],
  [
    'a wait between a label and its s_getpc_b64',
    'gfx900',
    `s_load_dword s0, s[2:3], 0|.Lpc:|+s_waitcnt lgkmcnt(0)|s_getpc_b64 s[0:1]|-s_add_u32 s0, s0, far-.Lpc-4|+s_add_u32 s0, s0, far-.Lpc-8|s_setpc_b64 s[0:1]|far: s_endpgm`,
  ],
  [
    'a distance from the literal',
    'gfx900',
    `s_getpc_b64 s[0:1]|${FAULT}|-s_add_i32 s2, far, 16|+s_add_i32 s2, far+4, 16|${JUMP('s2')}|far: s_endpgm`,
  ],
  [
    'padding by a loop',
    'gfx900',
    `a:|${FAULT}|.rept -(.-a)/4 & 3|s_sleep 1|.endr|${FAULT}|.rept (.-a)/4|s_sleep 2|.endr|${FAULT}`,
  ],
  ['a silenced line', 'gfx900', `${LOAD}|${USE} ; hazard-ok`],
  ['an address that is vouched for', 'gfx900', `s_getpc_b64 s[0:1] ; hazard-ok|${JUMP('s9')}|${FAULT}`],
];

test.each([...PLAIN, ...SYMBOLIC])('text: %s', (_, id, lines) => {
  const [faulty, sound] = versions(lines);
  const object = bytesOf(id, sound, { output: 'obj', hazards: 'check' });
  expect(bytesOf(id, faulty, { output: 'obj', ...FIX })).toEqual(object);
  const { listing } = targets[id].assemble(faulty, { output: 'asm', ...FIX });
  expect(bytesOf(id, listing, { output: 'obj' })).toEqual(object);
});

test.each(PLAIN)('raw code: %s', (_, id, lines) => {
  const [faulty, sound] = versions(lines);
  expect(targets[id].mend(bytesOf(id, faulty)).bytes).toEqual(bytesOf(id, sound));
});

test.each([
  [`s_getpc_b64 s[0:1]|${JUMP('s9')}|${FAULT}`, /^1 error: .*s_getpc_b64: .*cannot be traced.*hazard-ok/],
  [`s_getpc_b64 s[0:1]|${JUMP('24')}|${FAULT}|s_endpgm`, /^1 error: .*difference of labels/],
  [`s_getpc_b64 s[0:1]|${JUMP('0x1000')}|${FAULT}`, /^1 error: .*leads out of the code/],
  [`s_getpc_b64 s[0:1]|.Lpc: s_add_u32 s0, s0, t-.Lpc|${JUMP('s9')}|t:|${FAULT}`, /^1 error: .*cannot be traced/],
  [`s_swappc_b64 s[0:1], s[2:3]|${JUMP('8')}|${FAULT}`, /^1 error: .*s_swappc_b64: .*cannot be traced/],
  [`${FAULT}|s_branch 100`, /^3 error: this branch leaves the code/],
  [`.long 0xbf840003|${FAULT}`, /^1 error: this s_cbranch_scc0 .*written as data/],
  [`${LOAD}|.quad 0x02000101bf800000`, /^2 error: .*at byte 4 of this data/],
  [`a:|${FAULT}|.if .-a == 12|s_nop 0|.endif`, /^0 error: .*depends on where its labels are/],
  [`${LOAD}|.reloc ., R_AMDGPU_NONE, 0|${USE}`, /^3 error: a .reloc/],
  [`${FAULT}|.org 12`, /^3 error: invalid .org offset/],
  [`s_branch l|${FAULT}|.fill 32764, 4, 0xbf800000|l:`, /^1 error: .*'l' is 131072 bytes away.*-long-branches/],
  [`s_branch 32767|${FAULT}|.fill 32764, 4, 0xbf800000`, /^1 error: .*131072 bytes away.*-long-branches/],
])('%s is refused', (lines, message) => {
  const [faulty] = versions(lines);
  expect(messagesOf('gfx900', faulty)).toEqual([]);
  expect(messagesOf('gfx900', faulty, FIX)).toEqual([expect.stringMatching(message)]);
});

test('what cannot be traced is no obstacle while nothing is missing', () => {
  expect(messagesOf('gfx900', versions(`s_getpc_b64 s[0:1]|${JUMP('s9')}|${FAULT}`)[1], FIX)).toEqual([]);
});

test('an added instruction has its bytes in a listing, and the line of the one that needs it', () => {
  const { listing, lines } = targets.gfx900.assemble(`${LOAD}\n${USE}`, {
    ...FIX,
    output: 'asm',
    showEncoding: true,
    lineMap: true,
  });
  expect(listing).toMatch(/\ts_waitcnt vmcnt\(0\) +; encoding: \[0x70,0x0f,0x8c,0xbf\]\n/);
  expect(lines.map(({ line, offset }) => [line, offset])).toEqual([
    [1, 0],
    [2, 8],
    [2, 12],
  ]);
});

describe('a buffer', () => {
  function faulty() {
    const { emit, v, off } = targets.gfx900;
    const code = new CodeBuffer();
    emit.globalLoadDword(code, v(1), v.x2(2), off);
    emit.vAddF32(code, v(0), v(1), v(0));
    return code;
  }

  test('keeps its alignments and its tables, and is not changed', () => {
    const code = faulty();
    targets.gfx900.emit.sEndpgm(code);
    code.align(16);
    const table = code.bind(code.label());
    for (const word of [0xdc508000, 0x017f0002, 0x02000101]) code.word(word);
    const before = code.bytes();
    const { bytes, offsetOf } = targets.gfx900.mend(code);
    const source = `${LOAD}\n${WAIT}\n${USE}\ns_endpgm\n.p2align 4\n.long 0xdc508000, 0x017f0002, 0x02000101`;
    expect([bytes, offsetOf(table.offset!), code.bytes()]).toEqual([bytesOf('gfx900', source), 32, before]);
  });

  test('is only checked if that is asked for', () => {
    const { bytes, findings } = targets.gfx900.mend(faulty(), { hazards: 'check' });
    expect([bytes, findings.length]).toEqual([faulty().bytes(), 1]);
  });

  test('is refused with a code and an offset', () => {
    const code = faulty();
    targets.gfx900.emit.sBranch(code, 100);
    expect(() => targets.gfx900.mend(code)).toThrow(
      expect.objectContaining({ code: 'cannot-mend', message: expect.stringMatching(/^at offset 12: /) }),
    );
  });
});

test('random code is fixed alike as text and as bytes, and nothing is left', () => {
  const register = fc.integer({ min: 1, max: 5 });
  const label = fc.nat(3);
  const line = fc.oneof(
    fc.tuple(register, register).map(([to, from]) => load(to, from)),
    fc
      .tuple(register, register, register, register)
      .map(([a, b, c, d]) => `s_clause 2\n${load(a, b)}\n${load(c, d)}\n${load(b, a)}`),
    fc.tuple(register, register).map(([to, from]) => `ds_load_b32 v${to}, v${from}`),
    fc.tuple(register, register).map(([to, from]) => `v_rcp_f32 v${to}, v${from}`),
    fc.tuple(register, register).map(([to, from]) => `v_mov_b32 v${to}, v${from}`),
    fc.nat(5).map((skip) => `s_delay_alu ${0x81 | (skip << 4)}`),
    label.map((number) => `s_cbranch_scc0 l${number}`),
  );
  const blocks = fc.array(fc.array(line, { maxLength: 6 }), { minLength: 4, maxLength: 4 });
  const property = fc.property(blocks, (all) => {
    const source = `${all.map((lines, number) => `l${number}:\n${lines.join('\n')}`).join('\n')}\ns_endpgm`;
    const bytes = bytesOf('gfx1100', source, FIX);
    expect(targets.gfx1100.checkHazards(bytes)).toEqual([]);
    expect(targets.gfx1100.mend(bytesOf('gfx1100', source)).bytes).toEqual(bytes);
  });
  fc.assert(property, { seed: 11, numRuns: 150 });
});
