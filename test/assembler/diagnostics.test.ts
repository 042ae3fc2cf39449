import { formatDiagnostic } from '../../src/assembler/diagnostic';
import { hex, KERNEL, loadTargets, messages, output, run } from './support';

beforeAll(() => loadTargets('gfx803', 'gfx900', 'gfx1100'));

const kernel = (code: string, settings: string) =>
  `.globl k\n.p2align 8\nk: ${code}\n.rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_sgpr 32\n${settings}\n.end_amdhsa_kernel\n`;

describe('what llvm-mc accepts in silence', () => {
  test.each([
    ['s_mov_b32 s4, later\n.set later, 12', 'ff0084be0c000000'],
    ['s_mov_b32 s4, size+1\na: s_endpgm\nsize = . - a', 'ff0084be05000000000081bf'],
    ['s_mov_b32 s4, c@abs32@hi\nc = 0x500000007', 'ff0084be05000000'],
    ['s_branch words\nwords = 3', '030082bf'],
  ])('a later constant is that constant: %j', (source, bytes) => expect(hex(output(source))).toBe(bytes));

  test.each(['obj', 'hsaco', 'bin', 'asm', 'null'] as const)('a typo is an error in %s', (kind) => {
    const wanted = [expect.stringMatching(/^\d:\d+ error: undefined symbol 'v2x'/)];
    expect(messages('v_mov_b32 v1, v2x', { output: kind })).toEqual(wanted);
    expect(messages('x = v2x + 4\n.long x', { output: kind })).toEqual(wanted);
    expect(messages('.set x, UNDEF\n.set y, UNDEF * 2\ns_endpgm', { output: kind })).toEqual([]);
  });

  test.each(['.globl x', '.weak x', '.extern x', '.hidden x'])('%s declares a symbol', (line) => {
    expect(messages(`${line}\nv_mov_b32 v1, x`)).toEqual([]);
  });

  test('a register beyond the descriptor is a warning, for that kernel alone', () => {
    const small = kernel('v_mov_b32 v40, 0', '.amdhsa_next_free_vgpr 4');
    expect(messages(small)).toEqual([expect.stringMatching(/^8:24 warning: .*v40.* is 4$/)]);
    expect(run(small).ok).toBe(true);
    expect(messages(small.replace('k: ', 'k: s_nop 0\nloop: '))).toHaveLength(1);
    expect(messages(small.replace('k: ', 'k: s_endpgm\n.type f,@function\nf: '))).toEqual([]);
  });

  test('more user SGPRs than the hardware loads is a warning', () => {
    const source = kernel('s_endpgm', '.amdhsa_next_free_vgpr 1\n.amdhsa_user_sgpr_count 25');
    expect(messages(source, {}, 'gfx1100')).toEqual([expect.stringMatching(/^9:25 warning: .*25.*16 at most/)]);
  });

  test.each([
    ['.byte x\nx = 256', /^1:7 error: value evaluated as 256 is out of range/],
    ['s_mov_b32 s0, x\nx = 1 << 32', /^1:15 error: value evaluated as 4294967296 is out of range/],
    ['.fill 1, 1, 256', /^1:13 warning: the fill value 256 has been truncated/],
    ['s_branch a\n.byte 0\na:', /^1:10 error: branch target is not aligned/],
  ])('no value is cut to fit: %j', (source, message) => {
    expect(messages(source)).toEqual([expect.stringMatching(message)]);
  });
});

test.each([
  [
    KERNEL.replace(/.*kernarg_segment_size.*\n/, ''),
    /error: .*(\.kernarg_segment_size.*\bk\b|\bk\b.*\.kernarg_segment_size)/,
  ],
  ['.hsa_code_object_version 2,1', /^1:1 error: code object v2 is not supported; \.amdhsa_kernel replaces it/],
  ['.amd_kernel_code_t\nwavefront_size = 6\n.end_amd_kernel_code_t', /^1:1 error: code object v2/],
  ['.amdhsa_code_object_version 3', /^1:29 error: code object v3 is not supported/],
  ['s_branch far\n.zero 0x20000\nfar:', /^1:10 error: branch size exceeds simm16: 'far' is 131072 bytes.* 131068/],
  ['.globl b\nb: .zero 0x20000\ns_branch b', /^3:10 error: branch size exceeds simm16: 'b' is -131076 bytes/],
  ['v_mov_b32 v1,\u00a0v2', /^1:14 error: invalid character in input: U\+00A0 \(no-break space\)/],
  ['s_nop 0 ; text\n\0\nbad', /^2:1 error: .*a null byte/],
  ['.long \u22121', /^1:7 error: .*U\+2212 \(minus sign\)/],
  [
    '.if n > 1\n.long 1\n.else\n.long 2\n.endif',
    /^1:5 error: expected absolute expression: 'n' is not defined at this/,
  ],
  ['v_mov_b32 v[base], 0', /^1:13 error: expected absolute expression: .*base/],
  ['.rept 1/0\nbad\n.endr', /^1:7 error: expected absolute expression: division by zero/],
  ['.macro m a a\nbad\n.endm', /^1:12 error: macro 'm' has multiple parameters named 'a'/],
  ['a = b\nb = a', /error: cyclic dependency detected for symbol/],
  ['a = a + 1', /^1:5 error: cyclic dependency detected for symbol 'a'/],
  ['a: .fill !(b - a)\nb:', /^1:10 error: this size depends on itself/],
  ['a: .zero a', /^1:10 error: expected assembly-time absolute expression: the address of 'a'/],
  ['a: .long a * 2', /^1:10 error: expected relocatable expression/],
  ['a: .short a', /^1:11 error: an address does not fit in 16 bits/],
  ['.long .Lx', /^1:7 error: Undefined temporary symbol \.Lx/],
  ['.data\na:\n.rodata\nb:\n.text\n.long a - b', /^6:7 error: Cannot represent a difference across sections/],
  ['.globl a\n.size a, b', /^2:10 error: Size expression must be absolute: 'b' is not defined/],
  ['.lnog 1', /^1:1 error: unknown directive \.lnog; did you mean \.long\?/],
  ['.ascii "a', /^1:8 error: unterminated string constant/],
  ['.long 1 /* a\n.long', /^1:9 error: unterminated comment/],
  ['.if 1', /^1:1 error: unmatched \.ifs/],
  ['.if 0\n.else\n.else\n.endif', /^3:1 error: Encountered a \.else/],
  ['.exitm', /^1:1 error: unexpected '\.exitm' in file/],
  ['.bss\n.long 1', /error: BSS section '\.bss' cannot have non-zero bytes/],
  ['.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1', /^1:16 error: this \.amdhsa_kernel has no \.end_amdhsa_kernel/],
  [kernel('s_endpgm', '.amdhsa_next_free_vgrp 1'), /^8:1 error: .*did you mean \.amdhsa_next_free_vgpr\?/],
  [kernel('s_endpgm', '.amdhsa_next_free_vgpr n'), /^8:24 error: .*'n' is not defined/],
  ['.amdgpu_metadata\na: 1', /^1:1 error: expected directive \.end_amdgpu_metadata not found/],
  ['.amdgcn_target "amdgcn-amd-amdhsa--gfx900+xnack"', /^1:16 error: .*code object v3/],
])('names the cause: %j', (source, message) => {
  expect(messages(source)).toEqual([expect.stringMatching(message)]);
});

test('every bad line is reported, and the good ones are listed', () => {
  const { ok, bytes, listing, diagnostics } = run('.long 1\n.long ,\ns_branch nowhere\n.long 2\n.bad', {
    output: 'asm',
  });
  expect(diagnostics.map(({ line }) => line).sort()).toEqual([2, 3, 5]);
  expect([ok, bytes.length, listing]).toEqual([false, 0, '\t.long\t1\n\t.long\t2\n']);
});

test('an error in an expansion shows the line of the body, and the chain of calls', () => {
  const include = () => ({
    name: 'inc/m.inc',
    content: '.macro inner n\n\n\t.byte \\n\n.endm\n.irp i, 1, 300\n inner \\i\n.endr',
  });
  const { diagnostics } = run('\n.include "m.inc"', { include });
  expect(
    diagnostics
      .map((each) => formatDiagnostic(each))
      .join('')
      .split('\n'),
  ).toEqual([
    'inc/m.inc:3:8: error: out of range literal value: 300 does not fit in 8 bits',
    '        .byte 300',
    '              ^',
    "inc/m.inc:6:2: note: while in macro instantiation of 'inner'",
    ' inner 300',
    ' ^',
    "inc/m.inc:5:1: note: while in macro instantiation of '.irp'",
    '.irp i, 1, 300',
    '^',
    'a.s:2:10: note: in the file included here',
    '.include "m.inc"',
    '         ^',
    '',
  ]);
});

test('an error found at the end still has the text of its expansion', () => {
  const { diagnostics } = run(
    '.macro m a\n.long \\a\n.endm\n.macro n a\n.byte \\a\n.endm\nm first\nn 1\nm second\nn 2',
  );
  expect(diagnostics.map(({ text, notes }) => [text, notes[0].text])).toEqual([
    ['.long first', 'm first'],
    ['.long second', 'm second'],
  ]);
});

test("the preprocessor's line markers give the original place", () => {
  expect(run('# 40 "k.S" 2\n\n.err').diagnostics).toMatchObject([{ file: 'k.S', line: 41 }]);
});

test('control characters of the source do not reach the terminal', () => {
  expect(formatDiagnostic(run('.error "\x1b[2J"').diagnostics[0])).not.toContain('\x1b');
});

test('.warning and .print do not fail', () => {
  const { ok, printed, diagnostics } = run('.warning "hm"\n.print "one"\n.print "two"');
  expect([ok, printed, diagnostics[0].message]).toEqual([true, 'one\ntwo\n', 'hm']);
});
