import fc from 'fast-check';
import { packTables } from '../../codegen/engine/packing';
import { loadTarget } from '../../src';
import { TABLES_END, TABLES_START } from '../../src/engine/protocol';
import { Engine } from '../../src/engine/engine';
import { compiledEngine, withEngine } from '../../src/engine/pool';

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

test('any words come back from their text, which JSON need not escape', async () => {
  await loadTarget('gfx900');
  const engine = new Engine(compiledEngine()!);
  const pointer = fc.nat(200).map((index) => TABLES_START + 4 * index);
  const word = fc.oneof(
    pointer,
    fc.constant(Buffer.from('v_m0').readUInt32LE()),
    fc.nat(2000),
    fc.integer({ min: 0, max: 2 ** 32 - 1 }),
  );
  fc.assert(
    fc.property(fc.array(word, { size: 'large' }), (words) => {
      const text = packTables(new Uint8Array(Uint32Array.from(words).buffer), TABLES_START);
      expect(JSON.stringify(text)).toBe(`"${text}"`);
      engine.unpack(Buffer.from(text), TABLES_START, TABLES_END);
      expect([...engine.ints(TABLES_START, words.length)].map((each) => each >>> 0)).toEqual(words);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('an include resolver may assemble and disassemble for another processor', async () => {
  const [outer, inner] = await Promise.all([loadTarget('gfx900'), loadTarget('gfx1100')]);
  const include = () => {
    const { bytes } = inner.assemble('x = 2\ns_nop x\ns_endpgm', { output: 'bin' });
    return inner.disassemble(bytes).text;
  };
  const { bytes } = outer.assemble('x = 1\n.include "made.s"\ns_nop x', { output: 'bin', include });
  expect(hex(bytes)).toBe('020080bf000081bf010080bf');
});

test('a source that makes the memory grow leaves nothing behind for the next', async () => {
  const target = await loadTarget('gfx900');
  const size = () => withEngine((engine) => engine.bytes.length);
  const before = size();
  const symbols = Array.from({ length: 50_000 }, (_, index) => `name${index} = ${index % 8}\n`).join('');
  expect(hex(target.assemble(`${symbols}s_nop name49999`, { output: 'bin' }).bytes)).toBe('070080bf');
  const grown = size();
  expect(grown).toBeGreaterThan(before);
  expect(target.assemble('.ifdef name1\n.err\n.endif').ok).toBe(true);
  target.assemble(symbols);
  expect(size()).toBe(grown);
});

test('it can go back and forth between generations, and between processors of one', async () => {
  const ends = { gfx900: '000081bf', gfx1100: '0000b0bf', gfx906: '000081bf' };
  for (const [processor, bytes] of [...Object.entries(ends), ...Object.entries(ends)]) {
    const target = await loadTarget(processor);
    expect(hex(target.assemble('s_endpgm', { output: 'bin' }).bytes)).toBe(bytes);
    expect(target.assemble('v_xnor_b32 v0, v1, v2').ok).toBe(processor !== 'gfx900');
  }
});
