import fc from 'fast-check';
import { successors } from '../../generated/catalogue';
import { loadTarget } from '../../src';
import { type Files, open } from './support';

const [LOAD, USE, WAIT] = ['ds_load_b32 v1, v0', 'v_add_f32 v2, v1, v1', 's_waitcnt lgkmcnt(0)'];
/** `|` ends a line. */
const lines = (text: string) => text.replaceAll('|', '\n');

async function fixesOf(given: string | Files, target = 'gfx1100') {
  const opened = await open(typeof given === 'string' ? lines(given) : given, { target });
  return { ...opened, fixes: opened.source.fixes(opened.source.problems[0]) };
}

async function objectOf(files: Files, hazards?: 'fix') {
  const { bytes, diagnostics } = (await loadTarget('gfx1100')).assemble(files['main.s'], {
    hazards,
    include: (name) => files[name],
  });
  expect(diagnostics).toEqual([]);
  return Buffer.from(bytes).toString('hex');
}

describe('a missing wait', () => {
  // What stands in ⟦ ⟧ is added. With a → in it, what is before that is replaced.
  test.each([
    ['is indented as its use', `\t${LOAD}|\t⟦${WAIT}|\t⟧${USE}`],
    ['ends its line as the file does', `${LOAD}\r|⟦${WAIT}\r|⟧${USE}\r|`],
    ['goes after the end of a comment', `${LOAD}|/* a|*/ ⟦${WAIT}|   ⟧${USE}`],
    ['goes after a label that follows a comment', `${LOAD}|/* x */ foo: ⟦${WAIT}|             ⟧${USE}|s_branch foo`],
    ['goes after a label with a blank', `${LOAD}|foo : ⟦${WAIT}|      ⟧${USE}|s_branch foo`],
    ['leaves a branch to a label alone', `s_cbranch_scc0 out|${LOAD}|⟦${WAIT}|⟧${USE}|out: s_endpgm`],
    ['moves a branch by a number', `s_cbranch_scc0 ⟦3→4⟧ ; far|${LOAD}|⟦${WAIT}|⟧${USE}|s_endpgm`],
    ['moves a branch by a symbol', `skip = 3|s_cbranch_scc0 skip⟦ + 1⟧|${LOAD}|⟦${WAIT}|⟧${USE}|s_endpgm`],
    ['moves a branch that goes back', `back = -4|${LOAD}|⟦${WAIT}|⟧${USE}|s_cbranch_scc0 back⟦ - 1⟧|s_endpgm`],
    [
      'moves a sum with the program counter',
      `s_getpc_b64 s[0:1]|s_add_u32 s0, s0, ⟦lit(28)→lit(0x20)⟧|s_addc_u32 s1, s1, 0|${LOAD}|⟦${WAIT}|⟧${USE}|s_setpc_b64 s[0:1]|s_endpgm`,
    ],
    ['goes before a delay', `${LOAD}|v_mov_b32 v3, 0|⟦${WAIT}|⟧s_delay_alu instid0(VALU_DEP_1)|v_add_f32 v2, v1, v3`],
    [
      'shortens a clause',
      `${LOAD}|s_clause ⟦2→0x1⟧|global_load_b32 v4, v0, s[0:1]|global_load_b32 v5, v0, s[0:1]|⟦${WAIT}|⟧global_load_b32 v6, v1, s[0:1]`,
    ],
    ['goes before data', `${LOAD}|⟦${WAIT}|⟧.long 0x06040301`],
    ['divides a list of data', `${LOAD}|.long 0xbf800000⟦, →|${WAIT}|.long ⟧0x06040301, 0xbf800000`],
    ['goes before the call that starts with the use', `.macro use|${USE}|.endm|${LOAD}|⟦${WAIT}|⟧use|use`],
    ['goes into a macro whose calls all need it', `.macro both|${LOAD}|⟦${WAIT}|⟧${USE}|.endm|both|both`],
    ['stays after a label in a macro', `.macro use|1:|⟦${WAIT}|⟧${USE}|${LOAD}|s_cbranch_scc0 1b|.endm|use`],
    ['goes before a loop whose first round needs it', `${LOAD}|⟦${WAIT}|⟧.rept 3|${USE}|.endr`],
    ['goes into a loop whose rounds all need it', `${LOAD}|.rept 3|⟦${WAIT}|⟧${USE}|${LOAD}|.endr`],
    ['leaves an alignment alone', `${LOAD}|⟦${WAIT}|⟧${USE}|.p2align 4|s_endpgm`],
    [
      'leaves a loop that fills up alone',
      `top: ${LOAD}|⟦${WAIT}|⟧${USE}|s_endpgm|.rept (32 - (. - top)) / 4|.long 0xbf9f0000|.endr`,
    ],
    ['goes into another section', `s_endpgm|.section .text.b, "ax"|${LOAD}|⟦${WAIT}|⟧${USE}`],
  ])('%s', async (_, marked) => {
    const [before, after] = ['$1', '$2'].map((part) => marked.replace(/⟦(?:([^→⟧]*)→)?([^⟧]*)⟧/g, part));
    const { fixes, apply, files } = await fixesOf(before);
    expect(fixes.map(apply)).toEqual([{ 'main.s': lines(after) }]);
    expect(await objectOf(apply(fixes[0]))).toBe(await objectOf(files, 'fix'));
  });

  test('goes into an included file', async () => {
    const { fixes, apply } = await fixesOf({ 'main.s': '.include "a.inc"', 'a.inc': `${LOAD}\n${USE}` });
    expect(apply(fixes[0])['a.inc']).toBe(`${LOAD}\n${WAIT}\n${USE}`);
  });

  test('is offered alone, and with all others', async () => {
    const { fixes, apply } = await fixesOf(`s_cbranch_scc0 3|${LOAD}|${USE}|${LOAD}|${USE}`);
    expect(fixes.map((fix) => [fix.title, apply(fix)['main.s']])).toEqual([
      [`Add ${WAIT}, and adjust 1 instruction`, lines(`s_cbranch_scc0 4|${LOAD}|${WAIT}|${USE}|${LOAD}|${USE}`)],
      [
        'Add all missing waits and wait states, and adjust 1 instruction',
        lines(`s_cbranch_scc0 4|${LOAD}|${WAIT}|${USE}|${LOAD}|${WAIT}|${USE}`),
      ],
    ]);
  });

  test.each([
    [`.long 0xBFA10003|${LOAD}|${USE}|s_endpgm`, /^line 1: this s_cbranch_scc0 has to change .* is written as data/],
    [`${LOAD}|.quad 0x06040301bf800000`, /^line 2: something has to be inserted at byte 4 of this data/],
    [`.macro use|s_nop 0|${USE}|.endm|${LOAD}|use|use`, /^it belongs before line 3, and the other runs of that macro/],
    [
      `.macro hop|s_cbranch_scc0 3|.endm|hop|${LOAD}|${USE}|hop|s_nop 0|s_nop 0|s_nop 0|s_endpgm`,
      /^line 2 has to change with what is inserted/,
    ],
  ])('is declined in %s', async (text, reason) => {
    const { fixes } = await fixesOf(text);
    expect(fixes).toEqual([{ title: `Add ${WAIT}`, edits: [], refusal: expect.stringMatching(reason) }]);
  });

  test('after each first fix in turn, the code is what the fixer makes', async () => {
    const pieces = [
      LOAD,
      USE,
      USE,
      's_nop 0',
      'global_load_b32 v1, v0, s[0:1]',
      's_cbranch_scc0 1f|s_nop 0|1:',
      's_cbranch_scc0 3|' + LOAD + '|' + USE,
      `.rept 2|${LOAD}|${USE}|.endr`,
      's_clause 1|global_load_b32 v4, v0, s[0:1]|global_load_b32 v5, v1, s[0:1]',
      `s_delay_alu instid0(VALU_DEP_1) ¦ instskip(NEXT) ¦ instid1(VALU_DEP_1)|v_mov_b32 v7, v2|${USE}`,
    ];
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { minLength: 3, maxLength: 8 }), async (chosen) => {
        const original = { 'main.s': lines([...chosen, 's_endpgm'].join('|')).replaceAll('¦', '|') };
        let files: Files = original;
        for (let round = 0; ; round++) {
          const { source, apply } = await open(files);
          if (source.problems.length === 0) break;
          const [fix] = source.fixes(source.problems[0]);
          expect([fix.refusal, round < 30]).toEqual([undefined, true]);
          files = apply(fix);
        }
        expect(await objectOf(files, 'fix')).toBe(await objectOf(original, 'fix'));
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('a name', () => {
  test.each([
    ['gfx1100', 'v_mull_f32_e64 v0, v1, v2', 'v_mul_f32_e64 v0, v1, v2'],
    ['gfx1100', 'a: .p2aling 2', 'a: .p2align 2'],
    ['gfx1100', 'v_dual_movv_b32 v0, v1 :: v_dual_mov_b32 v1, v2', 'v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2'],
    ['gfx1100', '.macro do op|\\op 0|.endm|do s_nopp', '.macro do op|\\op 0|.endm|do s_nop'],
    ['gfx942', 'global_load_b32 v1, v0, s[0:1]', 'global_load_dword v1, v0, s[0:1]'],
    ['gfx1200', '  s_barrier ; all', '  s_barrier_signal -1|  s_barrier_wait -1 ; all'],
    [
      'gfx1100',
      'ds_cmpst_rtn_b64 v[0:1], v2, v[4:5], v[6:7] offset:8',
      'ds_cmpstore_rtn_b64 v[0:1], v2, v[6:7], v[4:5] offset:8',
    ],
    ['gfx1100', 'ds_cmpst_b32 v2, v4, v6', 'ds_cmpstore_b32 v2, v6, v4'],
  ])('on %s, %s', async (target, text, expected) => {
    const { fixes, apply } = await fixesOf(text, target);
    expect(apply(fixes[0])['main.s']).toBe(lines(expected));
    expect((await open(lines(expected), { target })).source.problems).toEqual([]);
  });

  test("is not changed to a successor's alone, where the operands are out of reach", async () => {
    const { fixes } = await fixesOf('.macro swap all:vararg|ds_cmpst_b32 \\all|.endm|swap v0, v1, v2');
    expect(fixes).toMatchObject([{ edits: [], refusal: expect.stringContaining('the operands have to change too') }]);
  });

  test('every successor has a note that the cases above cover', () => {
    const notes = new Set(Object.values(successors).map(({ note }) => note));
    expect([...notes]).toEqual(['followed by s_barrier_wait', 'whose data operands are in the other order']);
  });
});
