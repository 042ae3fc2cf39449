import { readObject } from '../../src/object/read';
import { hex, LANGUAGE_CASES, loadTargets, messages, output, run } from './support';

beforeAll(() => loadTargets('gfx900'));

describe.each(LANGUAGE_CASES.filter(({ valid }) => valid))('$name', ({ source, answer }) => {
  test("gives llvm-mc's bytes", () => {
    const { sections } = readObject(output(source, { output: 'obj' }));
    expect(hex(sections.find(({ name }) => name === '.text')!.bytes)).toBe(answer);
  });

  test('has a listing that assembles to the same sections', () => {
    const contents = (text: string) =>
      readObject(output(text, { output: 'obj' })).sections.map(({ name, bytes }) => [name, hex(bytes)]);
    expect(contents(run(source, { output: 'asm', showEncoding: true }).listing)).toEqual(contents(source));
  });
});

test.each(LANGUAGE_CASES.filter(({ valid }) => !valid))("$name gets llvm-mc's error", ({ source, answer }) => {
  const wanted = answer.replace(' ', ' error: ');
  expect(messages(source)[0].slice(0, wanted.length)).toBe(wanted);
});

test('there are cases of both kinds', () => {
  expect(new Set(LANGUAGE_CASES.map(({ valid }) => valid)).size).toBe(2);
});
