/* Control flows across sections and into functions, and addresses lead beyond their symbols. */
import { loading, messagesOf, targets } from './support';

loading('gfx942', 'gfx1100');

const LOAD = 'ds_read_b32 v1, v0';
const USE = 'v_add_f32 v2, v1, v1';
const WAIT = '+s_waitcnt lgkmcnt(0)';
const OTHER = '.section .text.b,"ax"';

/** A line with `+` is what a fix adds, and one with `-` is what it takes away. */
const without = (mark: string, lines: string) =>
  lines
    .split('|')
    .filter((line) => !line.startsWith(mark))
    .map((line) => line.replace(/^[+-]/, ''))
    .join('\n');

const call = (low: string, high: string) => [`s_add_u32 s0, s0, ${low}`, `s_addc_u32 s1, s1, ${high}`];
const callTo = (was: number, is: number) =>
  [
    's_getpc_b64 s[0:1]',
    ...call(`u@rel32@lo+${4 + was}`, `u@rel32@hi+${12 + was}`).map((line) => `-${line}`),
    ...call(`u@rel32@lo+${4 + is}`, `u@rel32@hi+${12 + is}`).map((line) => `+${line}`),
    's_setpc_b64 s[0:1]',
  ].join('|');
const FUNCTION = `u:|${LOAD}|${WAIT}|${USE}|s_nop 1|s_endpgm`;

test.each([
  ['a branch to another section', `${LOAD}|s_branch f|${OTHER}|f:|${WAIT}|${USE}`],
  ['and back', `${LOAD}|s_branch f|g:|${WAIT}|${USE}|s_endpgm|${OTHER}|s_endpgm|f:|s_cbranch_scc0 g|s_endpgm`],
  ['a branch to a global label there', `.globl f|${LOAD}|s_cbranch_scc0 f|s_endpgm|${OTHER}|f:|${WAIT}|${USE}`],
  ['to an instruction that is written as data', `${LOAD}|s_branch f|${OTHER}|s_endpgm|f:|${WAIT}|.long 0x02040301`],
  ['no fall from one section into the next', `s_cbranch_scc0 f|${LOAD}|${OTHER}|${USE}|f:|s_endpgm`],
  ['a fall into a function', `${LOAD}|.type f,@function|f:|${WAIT}|${USE}`],
  ['through its alignment', `${LOAD}|.p2align 6|.type f,@function|f:|${WAIT}|${USE}`],
  ['no fall past the end of a wave', `${LOAD}|s_endpgm|.p2align 6|.type f,@function|f:|${USE}`],
  ['an address beyond a label', `${callTo(12, 16)}|${FUNCTION}`],
  ['beyond a global one', `.globl u|${callTo(12, 16)}|${FUNCTION}`],
  ['in another section', `${callTo(12, 16)}|${OTHER}|${FUNCTION}`],
  ['that of the instruction that gets the wait', `${callTo(8, 8)}|${OTHER}|${FUNCTION}`],
])('%s', (_, lines) => {
  const [faulty, sound] = [without('+', lines), without('-', lines)];
  const { assemble } = targets.gfx942;
  const fixed = assemble(faulty, { output: 'obj', hazards: 'fix' });
  expect(fixed.diagnostics).toEqual([]);
  expect(fixed.bytes).toEqual(assemble(sound, { output: 'obj' }).bytes);
  expect(assemble(assemble(faulty, { output: 'asm', hazards: 'fix' }).listing).bytes).toEqual(fixed.bytes);
  expect(messagesOf('gfx942', faulty, { hazards: 'check' })).toHaveLength(lines.includes(WAIT) ? 1 : 0);
  expect(messagesOf('gfx942', sound, { hazards: 'check' })).toEqual([]);
});

test.each([
  [
    'a wait that is written as data, and follows the labels',
    `${LOAD}|a:|${WAIT}|${USE}|b:|${LOAD}|.long 0xbf8cc07f+((b-a-4)<<8)|${WAIT}|${USE}`,
  ],
  [
    'padding that was the wait state',
    `${LOAD}|${WAIT}|${USE}|s_nop 0|s_nop 0|s_nop 0|s_mov_b32 m0, s0|.p2align 5|+s_nop 0|s_sendmsg sendmsg(MSG_INTERRUPT)`,
  ],
])('what an insertion breaks is fixed in turn: %s', (_, lines) => {
  const fixed = targets.gfx942.assemble(without('+', lines), { hazards: 'fix', output: 'bin' });
  expect(fixed.bytes).toEqual(targets.gfx942.assemble(without('-', lines), { output: 'bin' }).bytes);
  expect(fixed.diagnostics).toEqual([]);
});

test('a finding names its producer in the other section', () => {
  const source = without('+', `${LOAD}|s_branch f|${OTHER}|f:|${USE}`);
  const [{ line, notes }] = targets.gfx942.assemble(source, { hazards: 'check' }).diagnostics;
  expect([line, notes[0].line]).toEqual([5, 1]);
});

test('typed code falls into its entries', () => {
  const { assemble, checkHazards } = targets.gfx942;
  const { bytes } = assemble(`${LOAD}\n${USE}`, { output: 'bin' });
  expect(checkHazards(bytes, { entries: [0, 8] }).map(({ offset }) => offset)).toEqual([8]);
});

describe('one kernel of an object', () => {
  const routine = (name: string, code: string) => `.globl ${name}|.p2align 8|.type ${name},@function|${name}:|${code}|`;
  const descriptor = (name: string) =>
    `.p2align 6|.amdhsa_kernel ${name}|.amdhsa_next_free_vgpr 8|.amdhsa_next_free_sgpr 8|.end_amdhsa_kernel|`;
  const PADDING = '.p2alignl 7, 0xbf9f0000|.fill 96, 4, 0xbf9f0000';

  function cut(code: string, output: 'obj' | 'hsaco') {
    const { assemble, disassemble } = targets.gfx1100;
    const source = `${code}${routine('other', 'v_mov_b32 v7, 7|s_endpgm')}${PADDING}|.rodata|${descriptor('k')}${descriptor('other')}`;
    const { text } = disassemble(assemble(without('+', source), { output }).bytes, { kernel: 'k' });
    const rebuilt = assemble(text, { output, lineMap: true });
    expect(rebuilt.diagnostics).toEqual([]);
    const words = new Uint32Array(rebuilt.bytes.slice().buffer, 0, rebuilt.bytes.length >> 2);
    expect(words.filter((word) => word === 0xbf9f0000).length).toBeGreaterThanOrEqual(96);
    return text.match(/v_mov_b32_e32 v\d/g)!.map((each) => each.slice(-2));
  }

  test.each(['obj', 'hsaco'] as const)('keeps what it falls into, and the padding, from %s', (output) => {
    const [k, f] = [routine('k', 'v_mov_b32 v1, 1'), routine('f', 'v_mov_b32 v2, 2')];
    const g = routine('g', 'v_mov_b32 v3, 3|s_endpgm');
    expect(cut(k + f + g, output)).toEqual(['v1', 'v2', 'v3']);
    expect(cut(routine('k', 'v_mov_b32 v1, 1|s_endpgm') + f + g, output)).toEqual(['v1']);
    const entered = routine('k', 's_branch .Llate') + routine('f', 's_endpgm|.Llate:|v_mov_b32 v2, 2');
    expect(cut(entered + g, output)).toEqual(['v2', 'v3']);
  });
});
