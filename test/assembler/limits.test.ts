import fc from 'fast-check';
import { formatDiagnostic } from '../../src/assembler/diagnostic';
import { build } from '../../src/assembler/output';
import { createJob, translate } from '../../src/assembler/translate';
import { withEngine } from '../../src/engine/pool';
import { readObject } from '../../src/object/read';
import { instructionSetFor } from '../../src/target/instruction-set';
import { selectTarget } from '../../src/target/select';
import { hex, LANGUAGE_CASES, loadTargets, messages, output, run } from './support';

beforeAll(() => loadTargets('gfx900'));

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

test.each([
  ['a macro that calls itself', '.macro m\nm\nm\n.endm\nm', /nested more than 256 levels deep/],
  ['a macro whose argument grows', `.macro m a\nm ${'\\a'.repeat(1000)}\n.endm\nm x`, /too much text/],
  ['a file that includes itself', '.include "self"', /included more than 64 levels deep/],
  ['two billion rounds', '.rept 2000000000\ns_nop 0\n.endr', /too many rounds: the limit is 10000000/],
  ['loops in loops', '.rept 100000\n.rept 100000\n.endr\n.endr', /too many macro calls, repetitions and includes/],
  ['a terabyte of fill', '.fill 1 << 40, 1, 0', /output is too large: the limit is 256 MiB/],
  ['a terabyte of .bss', '.bss\n.zero 1 << 40', /'.bss' is too large/],
  ['a far .org', '.org 1 << 40', /output is too large/],
  ['the largest alignment', '.byte 0\n.p2align 31', /output is too large/],
  ['deep parentheses', `.long ${'('.repeat(100_000)}`, /nested more than 256 deep/],
  ['many signs', `.long ${'-'.repeat(100_000)}1`, /nested more than 256 deep/],
  ['deep calls', `.long ${'max('.repeat(100_000)}`, /nested more than 256 deep/],
  ['a long sum of addresses', `.long ${'a+'.repeat(100_000)}a`, /2000 operations at most/],
  ['conditions that stay open', '.rept 20000\n.if 1\n.endr', /too many open \.if/],
])('%s is one clear error', (_, source, message) => {
  expect(messages(source, { include: () => source })).toEqual([expect.stringMatching(message)]);
});

test('an error in a long loop is not reported without end', () => {
  const all = messages('.rept 1000000\n.err\n.endr');
  expect([all.length, all.at(-1)]).toEqual([1001, '2:1 error: stopping after 1000 errors']);
});

test('a long chain of calls is shown by its ends', () => {
  expect(run('.macro m\nm\n.endm\nm').diagnostics[0].notes.map(({ line }) => line)).toEqual([...Array(19).fill(2), 4]);
});

test('chains of symbols can be any length, and can share their links', () => {
  expect(hex(output(`.long x0\n${lines(50_000, (n) => `x${n} = x${n + 1} + 1`)}\nx50000 = 0`))).toBe('50c30000');
  expect(hex(output(`.quad x0\n${lines(60, (n) => `x${n} = x${n + 1} + x${n + 1}`)}\nx60 = 1`))).toBe(
    '0000000000000010',
  );
});

test('a large .bss takes no memory', () => {
  expect(output('.bss\n.zero 1 << 31', { output: 'obj' }).length).toBeLessThan(1000);
});

test('a source that is changed at random gets only diagnostics', () => {
  const sources = LANGUAGE_CASES.map(({ source }) => source);
  const words = [...new Set(sources.join(' ').match(/[\w.@]+|\W/g))];
  const splinter = fc.oneof(
    fc.constantFrom(...words),
    fc.constantFrom(...sources.flatMap((source) => source.split(/(?<=\n)/))),
    fc.constantFrom(
      '',
      '\r',
      '\0',
      '\\',
      '/*',
      '*/',
      '"',
      "'",
      '-1',
      '0x7fffffffffffffff',
      '1<<40',
      '\u00a0',
      '__proto__',
    ),
  );
  const edits = fc.array(fc.tuple(fc.nat(10_000), fc.nat(6), splinter), { minLength: 1, maxLength: 5 });
  const kinds = fc.constantFrom('obj', 'hsaco', 'bin', 'asm');
  fc.assert(
    fc.property(fc.constantFrom(...sources), edits, kinds, (original, changes, kind) => {
      const source = changes.reduce((text, [place, cut, insert]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + insert + text.slice(at + cut);
      }, original);
      const { ok, bytes, diagnostics } = run(source, { output: kind, showEncoding: true, lineMap: true });
      expect(ok).toBe(diagnostics.every(({ severity }) => severity === 'warning'));
      expect(ok || bytes.length === 0).toBe(true);
      for (const diagnostic of diagnostics) {
        expect(formatDiagnostic(diagnostic)).toMatch(/^a\.s(:[1-9]\d*:[1-9]\d*)?: (error|warning): /);
      }
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 1200) },
  );
});

describe('a section that is too large to be copied out of the engine', () => {
  const SIZE = 65 * 2 ** 20;
  const large = `.long last - first\nfirst: .zero ${SIZE - 8}\nlast: s_endpgm`;
  const ends = (bytes: Uint8Array) => [bytes.length, hex(bytes.subarray(0, 4)), hex(bytes.subarray(-4))];
  const EXPECTED = [SIZE, 'f8ff0f04', '000081bf'];

  test.each(['obj', 'hsaco'] as const)('reaches the %s with its fixups', (kind) => {
    const text = readObject(output(large, { output: kind })).sections.find(({ name }) => name === '.text')!;
    expect(ends(text.bytes)).toEqual(EXPECTED);
  });

  test('outlasts the growth of the engine, and later assemblies', () => {
    const grown = withEngine((engine) => {
      const { contents } = build(
        translate(createJob(engine, instructionSetFor(selectTarget('gfx900')), large, { output: 'null' }, [])),
      );
      const before = engine.bytes.length;
      engine.exports.allocate(before);
      expect(engine.bytes.length).toBeGreaterThan(before);
      return contents!.object.sections[0];
    });
    run(`.fill ${SIZE}, 1, 7`, { output: 'null' });
    expect(ends(grown.bytes)).toEqual(EXPECTED);
  });
});
