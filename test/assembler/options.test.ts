import { findProcessorIn } from '../../src/assembler/translate';
import { readObject } from '../../src/object/read';
import { hex, KERNEL, loadTargets, messages, output, run } from './support';

beforeAll(() => loadTargets('gfx900', 'gfx90a', 'gfx1030'));

test("the listing has llvm-mc's form", () => {
  const { listing } = run('a: s_mov_b32 s0, x@rel32@lo+4\nn = 2*3\ns_nop n\ns_branch a', {
    output: 'asm',
    showEncoding: true,
  });
  expect(listing.split('\n')).toEqual([
    'a:',
    '\ts_mov_b32 s0, x@rel32@lo+4              ; encoding: [0xff,0x00,0x80,0xbe,A,A,A,A]',
    '                                        ;   fixup A - offset: 4, value: x@rel32@lo+4, kind: FK_PCRel_4',
    '.set n, 6',
    '\ts_nop 6                                 ; encoding: [0x06,0x00,0x80,0xbf]',
    '\ts_branch a                              ; encoding: [A,A,0x82,0xbf]',
    '                                        ;   fixup A - offset: 0, value: a, kind: fixup_si_sopp_br',
    '',
  ]);
});

test('symbols can be given', () => {
  expect(hex(output('.quad a + b', { output: 'bin', symbols: { a: -1, b: 2n ** 63n } }))).toBe('ffffffffffffff7f');
  expect(messages('', { symbols: { a: 1.5 } })).toEqual([expect.stringContaining("symbol 'a' must be an integer")]);
});

test('the resolver is asked once for each file, and told who asks', () => {
  const files: Record<string, string | Uint8Array> = {
    a: '.rept 2\n.include "b"\n.endr',
    b: '.incbin "c", 1, 2',
    c: Uint8Array.of(1, 2, 3, 4),
  };
  const include = jest.fn((name: string) => files[name]);
  expect(hex(output('.include "a"', { output: 'bin', include }))).toBe('02030203');
  expect(include.mock.calls).toEqual([
    ['a', 'a.s'],
    ['b', 'a'],
    ['c', 'b'],
  ]);
});

test('raw code has every distance filled in, and refuses an address', () => {
  expect(hex(output('.globl g\ng: s_mov_b32 s0, g@rel32@lo\ns_branch g\n.rodata\n.quad g'))).toBe(
    'ff0080befcfffffffdff82bf',
  );
  expect(messages('s_mov_b32 s0, x@abs32@lo', { output: 'bin' })).toEqual([
    expect.stringMatching(/^1:15 error: raw code/),
  ]);
  expect(messages('s_nop 0\n.section .text.b\ns_nop 0', { output: 'bin' })).toEqual([
    expect.stringContaining('one section'),
  ]);
});

test('a code object is a shared object with the descriptor', () => {
  const { addresses, symbols } = readObject(output(KERNEL, { output: 'hsaco' }));
  expect(addresses).toBeDefined();
  expect(symbols.find(({ name }) => name === 'k.kd')).toMatchObject({ size: 64 });
});

test('the line map has final bytes and the lines of the source itself', () => {
  const { lines, labels } = run('.macro m\ns_branch end\n.endm\nm\n\nend: s_endpgm', { lineMap: true });
  expect(lines.map(({ line, offset, bytes }) => [line, offset, hex(bytes)])).toEqual([
    [4, 0, '000082bf'],
    [6, 4, '000081bf'],
  ]);
  expect(labels).toEqual([{ name: 'end', section: '.text', offset: 4 }]);
});

test('wrong arguments throw', () => {
  expect(() => run(5 as never)).toThrow('must be a string or a Uint8Array');
  expect(() => run('', { output: 'exe' as never })).toThrow('allowed are obj, hsaco');
});

describe('.amdgcn_target', () => {
  const directive = (id: string) => `.amdgcn_target "amdgcn-amd-amdhsa--${id}"`;
  const header = (source: string, id: string) => readObject(output(source, { output: 'obj' }, id)).header;

  test('is found behind conditions and instructions', () => {
    const source = `s_nop 0\n.if new\n${directive('gfx90a')}\n.else\n${directive('gfx900')}\n.endif`;
    expect(findProcessorIn(source, { symbols: { new: 1 } }).processor).toBe('gfx90a');
    expect(findProcessorIn(`\n${directive('gfx9')}`).obstacle).toMatchObject({ line: 2, column: 16 });
    expect(findProcessorIn('s_nop 0')).toEqual({});
    expect(findProcessorIn('.include "target.inc"').obstacle?.message).toContain('target.inc');
  });

  test('settles what is open, and must agree with the rest', () => {
    expect(header(directive('gfx90a:sramecc+'), 'gfx90a:xnack-')).toEqual(header('', 'gfx90a:sramecc+:xnack-'));
    expect(header(directive('gfx90a:sramecc+'), 'gfx90a')).not.toEqual(header('', 'gfx90a'));
    expect(messages(directive('gfx90a:xnack+'), {}, 'gfx90a:xnack-')).toEqual([
      expect.stringContaining('does not match'),
    ]);
    expect(messages(directive('gfx900'), { system: 'amdpal' })).toEqual([expect.stringContaining('does not match')]);
  });

  test("takes the wave size from a disassembly's comment", () => {
    const source = `${directive('gfx1030')} ; -mattr=+wavefrontsize64\nv_cndmask_b32 v4, v3, v2, vcc`;
    expect(hex(output(source, { output: 'bin' }, 'gfx1030'))).toBe('03050802');
    expect(run(source.replace(';', '; not'), {}, 'gfx1030').ok).toBe(false);
  });
});

describe('a file as people save it', () => {
  test.each<[string, (text: string) => string | Uint8Array]>([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['no last line feed', (text) => text.trimEnd()],
    ['blanks at the ends of lines', (text) => text.replaceAll('\n', ' \t\n')],
    ['empty lines', (text) => text.replaceAll('\n', '\n\n')],
    ['comments in other scripts', (text) => `; größer 大きい\n${text.replace('s_endpgm', 's_endpgm // конец')}`],
    ['a Latin-1 comment', (text) => Buffer.from(`; größer\n${text}`, 'latin1')],
    ['upper-case mnemonics', (text) => text.replace(/\b[sv]_(mov_b32|endpgm)/g, (word) => word.toUpperCase())],
  ])('with %s gives the same object', (_, change) => {
    expect(hex(output(change(KERNEL), {}))).toBe(hex(output(KERNEL, {})));
  });

  test('in UTF-16 is refused once', () => {
    expect(messages(Buffer.from(`\ufeff${KERNEL}`, 'utf16le'))).toEqual([expect.stringContaining('UTF-16')]);
    expect(messages(Buffer.from(KERNEL, 'utf16le'))).toEqual([expect.stringContaining('UTF-16')]);
  });

  test.each(['\n', '\r\n', '\r'])('has its lines counted with %j', (end) => {
    expect(messages(['.rept 1', '', '.err', '.endr', ' .err'].join(end))).toEqual([
      '3:1 error: .err encountered',
      '5:2 error: .err encountered',
    ]);
  });
});

test('the target of a long source is not one in a comment that runs past its top', () => {
  const named = (processor: string) => `.amdgcn_target "amdgcn-amd-amdhsa--${processor}"\n`;
  const find = (source: string) => findProcessorIn(new TextEncoder().encode(source)).processor;
  const filler = 's_nop 0\n'.repeat(9000);
  expect(find(named('gfx906') + filler)).toBe('gfx906');
  expect(find(`/*\n${named('gfx900')}${filler}*/\n${named('gfx1100')}`)).toBe('gfx1100');
});
