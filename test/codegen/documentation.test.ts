import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from '../../codegen/load';
import { flagsPage } from '../../codegen/pages';
import { opcodeText } from '../../codegen/print-opcode';
import { root } from './support';

const { definitions } = load(join(root, 'defs'));
const page = readFileSync(join(root, 'docs/flags.md'), 'utf8');

test('docs/flags.md is what `npm run docs` writes', () => {
  expect(page).toBe(flagsPage(definitions));
});

test('every flag that a class, a multiclass or an instruction sets is explained there', () => {
  const used = new Set<string>();
  for (const section of [definitions.classes, definitions.multiclasses, definitions.instructions]) {
    JSON.stringify([...section.values()], (key, value) => {
      const lists: string[] = key === 'with' ? [value].flat() : [];
      for (const flag of lists.flatMap((list) => list.split(' if ')[0].split(' '))) used.add(flag);
      return value;
    });
  }
  expect(used.size).toBeGreaterThan(50);
  expect([...used].filter((flag) => !new RegExp(`^\\| \`${flag}\` +\\| \\S.{5}`, 'm').test(page))).toEqual([]);
});

describe('an opcode with its classes resolved', () => {
  test('has its classes, flags, bits, operands, modifiers and rules', () => {
    const text = opcodeText(definitions, 'ds_gws_init', 'gfx90a');
    expect(text).toMatch(/^ds_gws_init in gfx90a\n {2}line +GlobalWaveSync.*\n {2}classes +GlobalWaveSync, DS\n/);
    expect(text).toContain('gds-only: Exists for the global data share alone.');
    expect(text).toContain('words     0xd9320000 0x00000000');
    expect(text).toMatch(/operand +data0: data; bits 39:32; acc in bit 25/);
    expect(text).toMatch(/modifier +offset: written offset; bits 15:0; default 0/);
    expect(text).toMatch(/rule +evenData: refuses .*index\(data0\)/);
  });

  test('has each encoding of a processor, or of every generation', () => {
    const headings = (...call: [string, string?]) => opcodeText(definitions, ...call).match(/^\S.*/gm);
    expect(headings('v_add_f32', 'gfx600')).toEqual(['v_add_f32_e32 in gfx6', 'v_add_f32_e64 in gfx6']);
    expect(headings('s_endpgm')).toHaveLength(definitions.generations.size);
    expect(headings('v_dual_mov_b32', 'gfx11')![0]).toMatch(/^v_dual_mov_b32 in gfx11/);
  });

  test.each([
    ['v_nope', undefined, '"v_nope" is no instruction'],
    ['s_nop', 'gfx5', '"gfx5" is no processor or generation'],
    ['v_dot2_f32_f16', 'gfx900', 'gfx900 has no v_dot2_f32_f16'],
  ])('%s on %s is refused', (mnemonic, where, message) => {
    expect(() => opcodeText(definitions, mnemonic, where)).toThrow(message);
  });
});
