/* Text that would be read as something else than its author meant: lines of the C preprocessor, and bytes that are no UTF-8. */
import { readObject } from '../../src/object/read';
import { hex, loadTargets, messages, output } from './support';

beforeAll(() => loadTargets('gfx900'));

const metadata = (...lines: string[]) =>
  ['.amdgpu_metadata', 'amdhsa.version: [1, 2]', 'amdhsa.kernels: []', ...lines, '.end_amdgpu_metadata'].join('\n');

describe('the C preprocessor', () => {
  test.each([
    '#if 0',
    '#if A > 1 && B // both',
    '#if(A)',
    '# if defined(A) || B',
    '# if !defined A',
    '#ifdef A',
    '  #  ifndef a /* not yet */',
    '#elif A',
    '#else',
    '# endif',
    '#define A 1',
    '#define a',
    '# define SUM v0',
    '# define sum v[0:1]',
    '# define add(x) \\',
    '#undef A',
    '#include "a.h"',
    '# include <a.h>',
    '#include HEADER',
  ])('`%s` is one error, with the command', (line) => {
    for (const end of ['\n', '\r\n']) {
      expect(messages([line, 'MACRO(1)', '#endif'].join(end))).toEqual([
        expect.stringMatching(
          /^1:\d error: this file needs the C preprocessor.*'cpp -undef -x assembler-with-cpp a.s'/,
        ),
      ]);
    }
  });

  test.each([
    '# if it is zero',
    '#if it is zero',
    '# if x > 0',
    '# if defined by the caller',
    '# else',
    '#else we go on',
    '# define the loop',
    '# include the offset',
    '#include the offset',
    '# undef is fine here',
    '#iffy',
    '#defines',
    // The preprocessor leaves it in its output.
    '#pragma unroll',
  ])('`%s` is a comment', (line) => expect(messages(line)).toEqual([]));

  test('an #if that could be prose is found by its #endif', () => {
    expect(messages('# if x > 0\ns_nop 0\n# endif')).toEqual([expect.stringMatching(/^3:1 error: .*#endif/)]);
  });

  test('a macro and metadata are no hiding places', () => {
    expect(messages('.macro m\n#ifdef A\n.endm\nm')).toEqual([expect.stringMatching(/^2:1 error: .*#ifdef/)]);
    expect(messages(metadata('# a comment', ' #if 0', '#endif'))).toEqual([
      expect.stringMatching(/^5:2 error: .*#if /),
    ]);
    expect(messages(metadata('amdhsa.printf: ["#if 0"] # if any'))).toEqual([]);
  });
});

describe('Latin-1', () => {
  const latin1 = (text: string) => Buffer.from(text, 'latin1');

  test.each([
    ['"k\xe9":', '1:1'],
    ['.globl "k\xe9"', '1:8'],
    ['.long "k\xe9"', '1:7'],
    ['s_branch "k\xe9"', '1:10'],
    ['.section "k\xe9"', '1:10'],
    ['.section .a,"G",@progbits,"k\xe9",comdat', '1:27'],
    ['.amdhsa_kernel "k\xe9"', '1:16'],
    ['.file "k\xe9.c"', '1:7'],
    ['.file 1 "k\\351.c"', '1:9'],
    ['.include "k\xe9.s"', '1:10'],
    [metadata('# caf\xe9', 'amdhsa.printf: ["k\xe9"]'), '5:19'],
  ])('is refused in %j', (source, place) => {
    expect(messages(latin1(source))[0]).toMatch(new RegExp(`^${place} error: .*is not UTF-8`));
  });

  test('stays as it is in data, and is free in comments', () => {
    expect(hex(output(latin1('.macro m s\n.ascii "\\s"\n.endm\nm "k\xe9" ; \xe8\n.ascii "\xe8"')))).toBe('6be9e8');
    expect(messages(latin1(metadata('# caf\xe9', 'amdhsa.printf: ["a"] // \xe8')))).toEqual([]);
  });

  test('is refused in the names of an object', () => {
    const object = Buffer.from(output('.globl name1\nname1:', { output: 'obj' }));
    object[object.indexOf('name1') + 4] = 0xe9;
    expect(() => readObject(object)).toThrow('is not UTF-8');
  });

  test('the same names in UTF-8 stay apart', () => {
    const names = ['k\xe9', 'k\xe8', 'k\ufffd'];
    const { symbols } = readObject(
      output(names.map((name) => `.globl "${name}"\n"${name}":`).join('\n'), { output: 'obj' }),
    );
    expect(symbols.map(({ name }) => name)).toEqual(names);
    expect(messages(metadata('amdhsa.printf: ["\xe9\ufffd"]'))).toEqual([]);
  });
});
