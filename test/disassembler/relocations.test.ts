import fc from 'fast-check';
import { build, linkerView, load, sourceOf } from '../object/support';

const PRELUDE = `.globl n, far, x, lds, big\n.weak w\n.amdgpu_lds lds, 4, 4\n.set big, 0x1234
.section .text.other,"ax"\nfar: s_nop 0\nnear: s_nop 1\n.data\n.long 1\nd: .long 2\n.text\nn: s_nop 0\nown: s_nop 0\n`;
const SYMBOLS = ['n', 'far', 'near', 'x', 'w', 'd', 'own', 'lds', 'SCRATCH_RSRC_DWORD0'];
const SPECIFIERS = ['', '@abs32@lo', '@abs32@hi', '@rel32@lo', '@rel32@hi', '@gotpcrel', '@gotpcrel32@lo'];
const TYPES = ['NONE', 'ABS32_LO', 'ABS32', 'ABS64', 'REL16', 'REL32', 'REL32_HI', 'REL64', 'GOTPCREL32_HI'];

const one = (values: readonly string[]) => fc.constantFrom(...values);
const joined = (...parts: (string | fc.Arbitrary<string>)[]) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
const addend = one(['', '', '+4', '-8']);
const address = joined(one(SYMBOLS), one(SPECIFIERS), addend);

const statement = (own: readonly string[]) =>
  fc.oneof(
    joined(one(['s_branch ', 's_cbranch_scc0 ', 's_cbranch_execz ']), one(['n', 'far', 'near', 'own'])),
    joined(one(['s_mov_b32 s0, ', 'v_mov_b32 v0, ', 's_add_u32 s0, s0, ', '.long ', ...own]), address),
    joined('.quad ', one(SYMBOLS.slice(0, -1)), one(['', '@rel64']), addend),
    joined('.reloc .', one(['', '+2', '+4']), ', R_AMDGPU_', one(TYPES), ', ', one([...SYMBOLS, '7']), addend),
    one(['s_nop 0', '.fill 17, 4, 0xbf800000', '.long 0xffffffff', 's_getpc_b64 s[0:1]', 's_mov_b32 s0, 0x12345']),
  );

/** Relocations at one offset come in any order. */
function view(file: Uint8Array) {
  const { sections, symbols } = linkerView(file);
  const rows = (relocations: object[]) => relocations.map((row) => JSON.stringify(row)).sort();
  return { symbols, sections: sections.map((each) => ({ ...each, relocations: rows(each.relocations) })) };
}

test('the second of two relocated branches keeps its relocation', async () => {
  const set = await load('gfx900');
  const text = sourceOf(set, build(set, '.globl n\nn: s_cbranch_scc0 n\ns_branch n', 'obj'));
  expect(text).toContain('\ts_cbranch_scc0 n\n\ts_branch n\n');
});

test.each([
  ['gfx900', ['s_mov_b64 s[0:1], ', 'v_add_f16 v0, 1.0, v1\ns_cmp_eq_u32 s0, ']],
  ['gfx1100', ['v_add3_u32 v0, v1, v2, ', 'v_fmaak_f32 v0, v1, v2, ']],
  ['gfx1250', ['s_mov_b64 s[0:1], ', 's_add_nc_u64 s[0:1], s[0:1], ']],
])('every relocation of a random mix comes back on %s', async (id, own) => {
  const set = await load(id);
  fc.assert(
    fc.property(fc.array(statement(own), { maxLength: 12 }), (lines) => {
      const file = build(set, `${PRELUDE}${lines.join('\n')}\ns_nop 0\ns_nop 0\ns_endpgm`, 'obj');
      expect(view(build(set, sourceOf(set, file), 'obj'))).toEqual(view(file));
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 120) },
  );
});
