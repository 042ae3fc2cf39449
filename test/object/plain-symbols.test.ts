import { readObject } from '../../src/object/read';
import { build, load } from './support';

let set;
beforeAll(async () => (set = await load('gfx900')));

const SOURCE = `
  first: s_nop 0
  .globl entry
  entry: s_branch last
  wide = -0x123456789abcdef0
  .Lhidden: s_nop 0
  last: s_mov_b32 s0, outside@abs32@lo
  .data
  .long 0
  "é": .long 1
  .section .tdata, "awT"
  own: .long 2
`;

const symbolsOf = (file: Uint8Array) =>
  Object.fromEntries(
    readObject(file).symbols.map(({ name, place, value, type, binding }) => [
      name,
      [typeof place === 'string' ? place : place.name, value, type, binding],
    ]),
  );

const WANTED = {
  first: ['.text', 0, 0, 0],
  entry: ['.text', 4, 0, 1],
  wide: ['absolute', -0x123456789abcdef0n, 0, 0],
  last: ['.text', 12, 0, 0],
  é: ['.data', 4, 0, 0],
};

// A group and a section that the linker drops each need the symbols as objects.
describe.each(['', '.section .a, "aG", @progbits, first, comdat', '.section .b, "e"\ndropped:'])('with %j', (more) => {
  test('a relocatable object has them, and its relocations still name the right ones', () => {
    const file = build(set, `.globl outside\n${SOURCE}${more}`, 'obj');
    expect(symbolsOf(file)).toMatchObject({ ...WANTED, own: ['.tdata', 0, 6, 0] });
    expect(symbolsOf(file)).not.toHaveProperty(['.Lhidden']);
    const text = readObject(file).sections.find(({ name }) => name === '.text')!;
    expect(text.relocations.map(({ symbol }) => symbol!.name)).toEqual(['outside']);
  });

  test('a linked object has them at their addresses', () => {
    const symbols = symbolsOf(build(set, `outside = 1\n${SOURCE.replace(/\.section[^]*/, '')}${more}`));
    expect(symbols).toMatchObject(WANTED);
    expect(symbols).not.toHaveProperty('dropped');
  });
});

test('local symbols are in the order in which the source first names them', () => {
  const source = 'a = 1\n.type f, @function\nb = max(d, c)\nf: g: s_nop 0\nc = 2\nd = 3\n.type h, @object\nh: .long 0';
  expect(
    readObject(build(set, source, 'obj'))
      .symbols.map(({ name }) => name)
      .join(''),
  ).toBe('afbdcgh');
});
