import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { processorsPage } from '../../codegen/pages';
import { CodeBuffer, createBundle, loadTarget, type Target } from '../../src';
import { describeMnemonic, explain, listMnemonics, listProcessors, toTypeScript } from '../../src/inspect';
import { formatMnemonic } from '../../src/inspect/describe';
import { formatExplanation } from '../../src/inspect/explain';
import { randomInstructions } from '../support/random-instructions';

let gfx1100: Target;
beforeAll(async () => void (gfx1100 = await loadTarget('gfx1100')));

function bytesOf(target: Target, source: string) {
  const { bytes, diagnostics } = target.assemble(source, { output: 'bin' });
  expect(diagnostics).toEqual([]);
  return bytes;
}

/** What each function of a printed module emits. */
function runModule(target: Target, text: string): Record<string, number[]> {
  const module = { exports: {} };
  new Function('module', 'require', transformSync(text, { loader: 'ts', format: 'cjs' }).code)(module, () => target);
  return Object.fromEntries(
    Object.entries<any>(module.exports).map(([name, build]) => {
      const code = new CodeBuffer();
      build(code);
      return [name, [...code.bytes()]];
    }),
  );
}

describe('explain', () => {
  test('gives each field its bits, value and meaning', () => {
    const explanations = explain(
      gfx1100,
      bytesOf(gfx1100, 'v_fma_f32 v1, -|v2|, 1.5, s3 clamp mul:2\n.long -1\n.byte 7'),
    );
    expect(explanations.map(formatExplanation).join('\n')).toMatchSnapshot();
  });

  test('accounts for every bit of any bytes exactly once', async () => {
    const target = await loadTarget('gfx942');
    const valid = fc.constantFrom(...randomInstructions(target.set, 1).map(({ bytes }) => bytes!));
    const property = fc.property(fc.oneof(valid, fc.uint8Array({ maxLength: 24 })), (bytes) => {
      for (const { words, fields } of explain(target, bytes)) {
        const rebuilt = new Array(32 * words.length).fill('');
        for (const { runs, value } of fields) {
          const positions = runs
            .toReversed()
            .flatMap(({ high, low }) => Array.from({ length: high - low + 1 }, (_, bit) => low + bit));
          positions.forEach((position, bit) => (rebuilt[position] += (value >>> bit) & 1));
        }
        expect(rebuilt.join()).toBe(words.flatMap((word) => [...word.toString(2).padStart(32, '0')].reverse()).join());
      }
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

describe('toTypeScript', () => {
  test('writes calls as a person would', () => {
    const source = `
      top: v_add_f32 v0, 0.1, v1
      v_add_f32_e64 v0, v1, v2
      v_cndmask_b32 v0, -|v1|, v2, vcc_lo
      global_load_b64 v[0:1], v[2:3], off offset:-8 glc
      s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)
      s_cbranch_scc1 end
      s_branch top
      s_branch 100
      end: s_endpgm
      .long -1`;
    const bytes = bytesOf(gfx1100, source);
    const text = toTypeScript(gfx1100, [{ name: '.text', bytes, labels: [{ name: 'top', offset: 0 }] }]);
    expect(text).toMatchSnapshot();
    expect(runModule(gfx1100, text)).toEqual({ emitText: [...bytes] });
  });

  test('only an f32 literal becomes a decimal', async () => {
    const target = await loadTarget('gfx1151');
    const calls = explain(target, bytesOf(target, 's_ceil_f32 s0, 0x3dcccccd\ns_ceil_f16 s0, 0x3dcccccd'));
    expect(calls.map(({ call }) => call)).toEqual([
      'emit.sCeilF32(code, s(0), 0.1)',
      'emit.sCeilF16(code, s(0), bits(0x3dcccccd))',
    ]);
  });

  test('imports the entry point of the wave size', async () => {
    const target = await loadTarget('gfx1100', { waveSize: 64 });
    expect(toTypeScript(target, new Uint8Array())).toContain("from 'amdgpu-encoder/gfx1100/wave64'");
  });

  test.each(['gfx600', 'gfx803', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1250'])(
    '%s: any bytes come back',
    async (name) => {
      const target = await loadTarget(name);
      const property = fc.property(fc.uint8Array({ minLength: 300, maxLength: 600 }), (bytes) => {
        expect(runModule(target, toTypeScript(target, bytes))).toEqual({ emitCode: [...bytes] });
      });
      fc.assert(property, { seed: 2, numRuns: 15 });
    },
  );

  test('names from a file stay text, and distinct', () => {
    const names = ['"); throw 1; ("', 'a\nthrow 1', 'a\u2028throw 1', '*/ throw 1', 'code', 'a.b', 'a_b', '', '${1}'];
    const bytes = bytesOf(gfx1100, 's_nop 0');
    const labels = names.map((name) => ({ name, offset: 0 }));
    const text = toTypeScript(
      gfx1100,
      names.map((name) => ({ name, bytes, labels })),
    );
    expect(Object.values(runModule(gfx1100, text))).toEqual(names.map(() => [...bytes]));
  });
});

test('toTypeScript refuses code with a value that only a linker knows', () => {
  const bytes = bytesOf(gfx1100, 's_add_u32 s0, s0, lit(0)');
  expect(() => toTypeScript(gfx1100, [{ name: '.text', bytes, relocations: [{ offset: 4, symbol: 't' }] }])).toThrow(
    /reference to "t" at 0x4 of ".text".*-filetype=hsaco/,
  );
});

describe.each<[string, (bytes: Uint8Array) => unknown]>([
  ['decode', (bytes) => gfx1100.decode(bytes)],
  ['explain', (bytes) => explain(gfx1100, bytes)],
  ['toTypeScript', (bytes) => toTypeScript(gfx1100, bytes)],
])('%s takes raw code', (name, call) => {
  const object = (output: 'obj' | 'hsaco') => gfx1100.assemble('s_endpgm', { output }).bytes;

  test.each(['obj', 'hsaco'] as const)('and no %s', (output) => {
    expect(() => call(object(output))).toThrow(`${name}: it takes raw code, and this is an ELF file; disassemble`);
  });

  test.each([undefined, 'zlib'] as const)('and no bundle, compressed with %s', async (compression) => {
    const bundle = await createBundle([object('hsaco')], { compression });
    expect(() => call(bundle)).toThrow(/an offload bundle; openContainer/);
  });

  test('even where its first instruction has the bytes of a magic number', () => {
    for (const word of [0x464c457f, 0x424f4343]) expect(call(bytesOf(gfx1100, `.long ${word}\ns_endpgm`))).toBeTruthy();
  });
});

describe('questions about the instruction set', () => {
  test('processors', () => {
    expect(listProcessors().find(({ aliases }) => aliases.includes('tonga'))).toMatchObject({
      name: 'gfx802',
      waveSizes: [64],
    });
    expect(listProcessors().find(({ name }) => name === 'gfx90a')).toMatchObject({
      registers: { s: 102, v: 256, a: 256, ttmp: 16 },
      settings: ['sramecc', 'xnack'],
      elfMachine: 0x3f,
    });
  });

  test('docs/processors.md is what `npm run docs` writes', () => {
    expect(readFileSync(`${__dirname}/../../docs/processors.md`, 'utf8')).toBe(processorsPage());
  });

  test("a target's mnemonics leave out aliases and what it lacks", () => {
    const mnemonics = listMnemonics(gfx1100);
    expect(mnemonics).toEqual(expect.arrayContaining(['buffer_load_b32', 'v_dual_add_f32']));
    for (const absent of ['buffer_load_dword', 's_add_f32', 'v_add_f32_e32']) expect(mnemonics).not.toContain(absent);
  });

  test('a mnemonic, asked for by an alias', async () => {
    const info = await describeMnemonic('S_LOAD_DWORDX2', gfx1100);
    expect(info).toMatchObject({ mnemonic: 's_load_dwordx2', target: 'gfx1100', aliases: ['s_load_b64'] });
    expect(info.processors).toEqual(expect.arrayContaining(['gfx600', 'gfx1100']));
    expect(info.forms[0]).toMatchObject({ function: 'sLoadB64', format: 'SMEM', size: 8, opcodes: [1] });
    expect(formatMnemonic(info)).toMatch(/operand +sbase +2 SGPRs/);
  });

  test('without a target, the latest processor that has it is shown', async () => {
    expect(await describeMnemonic('v_mfma_f32_16x16x8_xf32')).toMatchObject({ target: 'gfx942' });
    expect((await describeMnemonic('v_dual_mul_f32')).forms.length).toBeGreaterThan(20);
  });

  test.each([
    ['v_ad_f32', false, 'did you mean: v_add_f32'],
    ['constructor', false, 'invalid instruction'],
    ['v_accvgpr_read_b32', true, 'exists on gfx908'],
    [undefined, false, 'a mnemonic is a string'],
  ])('%s is refused', async (name, onTarget, cause) => {
    await expect(describeMnemonic(name!, onTarget ? gfx1100 : undefined)).rejects.toMatchObject({
      code: 'unknown-mnemonic',
      message: expect.stringContaining(cause),
    });
  });
});
