/* What we print is the instruction that the bits are. */
import { readFileSync } from 'node:fs';
import type { Instruction } from '../../src';
import { explain } from '../../src/inspect';
import { assembleLine, load, TARGETS, toHex } from '../support/targets';

const sections = Object.keys(TARGETS).flatMap((generation) =>
  readFileSync(`${__dirname}/vectors/${generation}.tsv`, 'utf8')
    .split(/^# /m)
    .slice(1)
    .map((section) => section.trimEnd().split('\n'))
    .map(([name, ...rows]) => ({ name, vectors: rows.map((row) => row.split('\t')) })),
);

describe('a listing assembles to the same bits', () => {
  test.each([
    ['gfx900', 'v_nop_e64', 'v_nop_e64'],
    ['gfx900', 'v_nop_sdwa', 'v_nop_sdwa'],
    ['gfx900', 'v_nop_e32', 'v_nop'],
    ['gfx900', 'v_clrexcp_e64', 'v_clrexcp_e64'],
    ['gfx1100', 'v_pipeflush_e64', 'v_pipeflush_e64'],
    ['gfx900', 'v_add_u16 v0, -100, v1', 'v_add_u16_e32 v0, -0x64, v1'],
    ['gfx900', 'v_add_f16 v0, -100, v1', 'v_add_f16_e32 v0, 0xff9c, v1'],
    ['gfx900', 'v_madak_f16 v0, v1, v2, -100', 'v_madak_f16 v0, v1, v2, -0x64'],
  ])('%s lists `%s` as `%s`', async (name, line, listed) => {
    const target = await load(name);
    expect(target.assemble(line, { output: 'asm' }).listing).toBe(`\t${listed}\n`);
    expect(assembleLine(target, listed)).toBe(assembleLine(target, line));
  });

  test.each(sections)('for every vector of $name', async ({ name, vectors }) => {
    const target = await load(name);
    const { listing } = target.assemble(vectors.map(([, text]) => text).join('\n'), { output: 'asm' });
    const { lines } = target.assemble(listing, { output: 'bin', lineMap: true });
    expect(lines.map(({ bytes }) => toHex(bytes))).toEqual(vectors.map(([hex]) => hex));
  });
});

describe('a stray bit does not change which instruction is shown', () => {
  test.each([
    ['gfx942', '001051e001050180', 'buffer_load_dword v1, s[4:7], 0 offen lds'],
    ['gfx900', '001051e001058180', 'buffer_load_dword v1, s[4:7], 0 offen lds'],
    ['gfx900', '010040d100000000', 'v_nop_e64'],
  ])('%s: %s', async (name, hex, text) => {
    const target = await load(name);
    const code = Buffer.from(hex, 'hex');
    expect(target.decode(code)).toMatchObject([{ text, exact: false, writes: [] }]);
    expect(target.disassemble(code).text).toContain(` ; ${text}\n`);
    expect(assembleLine(target, target.disassemble(code, { editable: true }).text)).toBe(hex);
  });

  /** Fields that select another form or another width, or that belong to an operand which is 0 or a constant. */
  const SELECTORS = /^(lds|glc|tfe|d16|a16|offen|idxen|addr64|nsa|seg|soe|compr|offset|s[01d]|neg|negHi|abs)$/;

  test.each(sections)('in any vector of $name', async ({ name, vectors }) => {
    const target = await load(name);
    const changed: string[] = [];
    for (const [hex] of vectors) {
      const [{ text, fields }] = explain(target, Buffer.from(hex, 'hex'));
      for (const { runs } of fields.filter((field) => field.meaning === '' && !SELECTORS.test(field.name))) {
        const code = Buffer.from(hex, 'hex');
        code[runs[0].low >> 3] ^= 1 << (runs[0].low & 7);
        const [shown] = target.decode(code) as Instruction[];
        // A bit of a modifier adds that to the text.
        const stated = (line: string = '') => line.split(' ').filter((word) => !/^\w+:/.test(word));
        if (!shown.exact && stated(text).some((word) => !stated(shown.text).includes(word)))
          changed.push(`${text}: ${toHex(code)} is ${shown.text}`);
      }
    }
    expect(changed.slice(0, 10)).toEqual([]);
  });
});

test('a stray bit does not cut a scaled MFMA in two', async () => {
  const words = Uint32Array.of(0xd3ac5000, 0x180353ae, 0xd3ad8c24, 0x84924970);
  const decoded = (await load('gfx950')).decode(new Uint8Array(words.buffer));
  expect(decoded).toMatchObject([{ mnemonic: 'v_mfma_scale_f32_16x16x128_f8f6f4', size: 16, exact: false }]);
});
