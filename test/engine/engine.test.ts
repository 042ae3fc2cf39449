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

test('it has 12 imports at most', async () => {
  await loadTarget('gfx900');
  expect(WebAssembly.Module.imports(compiledEngine()!).length).toBeLessThanOrEqual(12);
});

test('labels, expressions, data, warnings and a listing need no call to the host', async () => {
  const target = await loadTarget('gfx900');
  const source = `start: s_branch end
    1: s_mov_b32 s0, end - 1b
    size = end - .
    .long size, start@abs32@lo
    s_ashr_i64 s[0:1], 0x80000000, 1
    end: s_getreg_b32 s0, hwreg(1)`;
  const engine = withEngine((idle) => idle);
  const calls: string[] = [];
  let host = engine.host;
  Object.defineProperty(engine, 'host', {
    configurable: true,
    set: (next) => (host = next),
    get: () => new Proxy(host, { get: (each, name) => calls.push(String(name)) && Reflect.get(each, name) }),
  });
  const { listing, diagnostics, lines } = target.assemble(source, { output: 'asm', showEncoding: true, lineMap: true });
  Object.defineProperty(engine, 'host', { value: host, writable: true });
  expect(new Set(calls)).toEqual(new Set(['parseSymbolic', 'printSymbolic']));
  expect(listing).toContain('value: end-.Ltmp.0, kind: FK_Data_4');
  expect(diagnostics.map(({ severity, line }) => `${severity} ${line}`)).toEqual(['warning 5']);
  expect(lines.map(({ line }) => line)).toEqual([1, 2, 5, 6]);
});

test("its warnings keep their place among the host's diagnostics, and outlast their expansion", async () => {
  const target = await loadTarget('gfx900');
  const source = `.macro shift value\ns_ashr_i64 s[0:1], \\value, 1\n.endm
    shift 0x80000001
    .warning "between"
    shift 0x80000002
    bad`;
  expect(target.assemble(source).diagnostics.map(({ text }) => text.trim())).toEqual([
    's_ashr_i64 s[0:1], 0x80000001, 1',
    '.warning "between"',
    's_ashr_i64 s[0:1], 0x80000002, 1',
    'bad',
  ]);
});
