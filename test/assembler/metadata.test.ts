import { loadTargets, messages, output } from './support';

beforeAll(() => loadTargets('gfx900'));

const block = (line: string) =>
  `.amdgpu_metadata\namdhsa.version: [1, 2] ; é\n${line}\namdhsa.kernels: []\n.end_amdgpu_metadata\n`;

test.each([
  ['amdhsa.target:\u00a0x', '3:15', 'U+00A0 (no-break space)'],
  ['amdhsa.printf: [a]\u200b', '3:19', 'U+200B (zero-width space)'],
  ['amdhsa.target\uff1a x', '3:14', 'U+FF1A (full-width colon)'],
  ['amdhsa.printf:\n  \u2013 a', '4:3', 'U+2013 (en dash)'],
])('%j is refused by the name of its character', (line, place, character) => {
  for (const source of [block(line), block(line).replaceAll('\n', '\r\n')]) {
    expect(messages(source)).toEqual([`${place} error: invalid HSA metadata: invalid character: ${character}`]);
  }
});

test('curly quotation marks, which YAML takes for a part of the name, get a warning', () => {
  expect(messages(block('amdhsa.target: \u201cx\u201d'))).toEqual([
    expect.stringMatching(/^3:16 warning: U\+201C \(left double quotation mark\) becomes a part of this name/),
    expect.stringMatching(/^3:20 warning: U\+201D/),
  ]);
});

test.each(['amdhsa.target: "\u201cx\u00a0y\u201d"', 'amdhsa.target: x # \u201cx\u201d', 'amdhsa.target: caf\u00e9'])(
  '%j is meant as it is',
  (line) => expect(output(block(line), { output: 'obj' }).length).toBeGreaterThan(0),
);

test('a fault has its column in bytes, with any line ends', () => {
  for (const end of ['\n', '\r\n', '\r']) {
    expect(messages(block('é: !int one').replaceAll('\n', end))).toEqual([
      expect.stringMatching(/^3:10 error: .*no !int/),
    ]);
  }
});

test.each([1, 99, 250])('a list in brackets may have %i lines of any indentation', (count) => {
  const words = Array.from({ length: count }, (_, index) => `w${index}`);
  expect(output(block(`amdhsa.printf: [\n${words.join('\n')}\n,\n,x\n]`), { output: 'obj' })).toEqual(
    output(block(`amdhsa.printf: [${words.join(' ')}, x]`), { output: 'obj' }),
  );
});
