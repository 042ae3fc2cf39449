import { readFileSync } from 'node:fs';
import { createSection, createSymbol } from '../../src/object/model';
import { writeSharedObject } from '../../src/object/link';
import { readObject } from '../../src/object/read';
import { writeRelocatable } from '../../src/object/relocatable';
import { build, linkerView, load, loadAsRocm } from './support';

const sample = readFileSync(`${__dirname}/sample.s`, 'utf8');
const IMPORTED = 0x1234_5678_9000n;

let set;
beforeAll(async () => (set = await load('gfx900')));

describe('a loaded code object', () => {
  let image: ReturnType<typeof loadAsRocm>;
  beforeAll(() => (image = loadAsRocm(build(set, sample), undefined, { imported: IMPORTED })));

  /** Where the sequence of three instructions at `start` leads. */
  const reached = (start: number) =>
    start + 4 + image.memory.readUInt32LE(start + 8) + image.memory.readInt32LE(start + 16) * 2 ** 32;

  test('has aligned descriptors that lead to their kernels', () => {
    const { kernels, addressOf } = image;
    expect(Object.keys(kernels)).toEqual(['first.kd', 'second.kd']);
    expect(kernels['first.kd']).toMatchObject({ entry: addressOf('first'), ldsSize: 512, argumentsSize: 8 });
    expect(kernels['second.kd'].entry).toBe(addressOf('second'));
    expect(Object.values(kernels).flatMap(({ address, entry }) => [address % 64, entry % 256])).toEqual([0, 0, 0, 0]);
  });

  test('reaches constants, functions, imports and zeroed memory', () => {
    const { memory, addressOf } = image;
    const first = addressOf('first');
    expect(memory.readUInt32LE(reached(first))).toBe(30);
    expect(reached(first + 20)).toBe(addressOf('helper'));
    expect(memory.readBigUInt64LE(reached(first + 40))).toBe(IMPORTED);
    expect(memory.subarray(reached(first + 60))).toEqual(Buffer.alloc(100));
  });

  test('has its pointers filled in', () => {
    const { memory, addressOf, base } = image;
    const pointers = [0, 8, 16, 24].map((offset) => memory.readBigUInt64LE(addressOf('pointers') + offset));
    const inside = [addressOf('table') + 4, addressOf('helper'), addressOf('pointers') + 8];
    expect(pointers).toEqual([...inside.map((address) => base + BigInt(address)), IMPORTED]);
  });
});

test('an undefined symbol that nothing uses does not stop loading', () => {
  expect(loadAsRocm(build(set, `.set x, UNDEFINED\n${sample}`), 0n, { imported: 1n }).kernels).toHaveProperty([
    'first.kd',
  ]);
});

test('a branch to a global symbol is resolved', () => {
  const { memory, addressOf } = loadAsRocm(build(set, '.globl f\nf: s_nop 0\ns_branch f'));
  expect(memory.readInt16LE(addressOf('f') + 4)).toBe(-2);
});

test('a relocatable object survives being read and written', () => {
  const object = build(set, `${sample}\n.section .text.f,"axG",@progbits,f,comdat\nf: s_endpgm`, 'obj');
  expect(linkerView(writeRelocatable(readObject(object)))).toEqual(linkerView(object));
  expect(linkerView(object).sections.find(({ name }) => name === '.text.f')!.group).toEqual({
    signature: 'f',
    comdat: true,
  });
});

test('a relocation against a local symbol names its section, but for a GOT slot', () => {
  const source = '.data\n.long 0\nx: .long 0\n.text\ns_mov_b32 s0, x@rel32@lo+4\ns_mov_b32 s0, x@gotpcrel32@lo+4';
  expect(linkerView(build(set, source, 'obj')).sections[1].relocations).toEqual([
    { offset: 4, type: 10, symbol: '.data', addend: 8 },
    { offset: 12, type: 8, symbol: 'x', addend: 4 },
  ]);
});

test.each([
  ['s_mov_b32 s0, x@rel32@lo', /'x' at \.text\+0x4: the symbol is undefined/],
  ['.hidden x\ns_mov_b32 s0, x@gotpcrel32@lo', /its visibility keeps the loader from supplying it/],
  ['x: s_mov_b32 s0, x@abs32@lo', /its address is known only when loaded/],
  ['.rodata\nx: .quad x', /a \.quad in a writable section/],
  ['.amdgpu_lds x, 16\ns_mov_b32 s0, x@abs32@lo', /no loader allocates an \.amdgpu_lds symbol/],
  ['s_branch x\n.section .text.far,"ax"\n.fill 40000, 4, 0\nx:', /the value 40000 is not in the range -32768 to 32767/],
])('linking refuses %j', (source, message) => {
  const object = readObject(build(set, source, 'obj'));
  expect(() => writeSharedObject(object)).toThrow(
    expect.objectContaining({ code: 'link-failed', message: expect.stringMatching(message) }),
  );
});

test('an alignment that would make a huge file is refused', () => {
  const text = createSection('.text', 1, 6, 2 ** 31, new Uint8Array(4));
  const object = {
    header: { osAbi: 64, abiVersion: 4, flags: 0 },
    sections: [text],
    symbols: [createSymbol('f', text, 0)],
  };
  expect(() => writeSharedObject(object)).toThrow(/the limit is 1073741824/);
  expect(() => writeRelocatable(object)).toThrow(/the limit is 1073741824/);
});
