import fc from 'fast-check';
import { loadTarget } from '../../src';
import { findingsOf, kernelOf, reportOn, withAdvice } from './support';

const load = (register: number) => `global_load_dword v${register}, v0, s[0:1]`;
const use = (register: number) => `v_mov_b32 v9, v${register}`;
const [VM0, LGKM0] = ['s_waitcnt vmcnt(0)', 's_waitcnt lgkmcnt(0)'];
const STORE = 'global_store_dword v0, v0, s[0:1]';

const adviceOn = async (processor: string, lines: string[]) =>
  Object.fromEntries(
    (await reportOn(processor, [...lines, 's_endpgm'].join(' / '))).needlessWaits.map(({ line, enough }) => [
      line! - 1,
      enough,
    ]),
  );

test.each<[string, string[], object]>([
  ['nothing is pending', [VM0], { 1: '' }],
  ['a second wait', [load(1), VM0, VM0, use(1)], { 2: '' }],
  ['a younger load is not needed yet', [load(1), load(2), VM0, use(1), VM0, use(2)], { 3: 's_waitcnt vmcnt(1)' }],
  ['one counter of several', [load(1), 's_waitcnt 0', use(1)], { 2: VM0 }],
  [
    'an earlier wait has served',
    ['s_load_dword s4, s[0:1], 0', 's_load_dword s5, s[0:1], 4', LGKM0, 's_mov_b32 s6, s4', LGKM0, 's_mov_b32 s6, s5'],
    { 5: '' },
  ],
  [
    'two buffers in a loop',
    [load(1), `l: ${load(2)}`, VM0, use(1), load(1), VM0, use(2), 's_cbranch_scc1 l'],
    { 3: 's_waitcnt vmcnt(1)', 6: 's_waitcnt vmcnt(1)' },
  ],
  ['the shorter path decides', [load(1), 's_cbranch_scc1 x', load(2), `x: ${VM0}`, use(1)], {}],
  ['a nop for nothing', ['s_nop 3'], { 1: '' }],
  ['a nop that is too long', ['v_mov_b32 v1, 0', 's_nop 7', 'v_mov_b32_dpp v2, v1 row_shr:1'], { 2: 's_nop 1' }],
  [
    'a wait is a wait state too',
    [load(3), 'v_mov_b32 v1, 0', VM0, 's_nop 1', 'v_add_u32_dpp v2, v1, v3 row_shr:1'],
    { 4: 's_nop 0' },
  ],
  ['padding', ['v_mov_b32 v1, 0', '.p2align 5'], {}],
  ['a line that is exempt', [`${VM0} ; hazard-ok`], {}],
  ['a use that is exempt', [load(1), VM0, `${use(1)} ; hazard-ok`], {}],
  ['indexed registers', [load(5), VM0, 's_set_gpr_idx_on s2, gpr_idx(SRC0)', use(1), 's_set_gpr_idx_off'], {}],
  ['a callee', [load(5), VM0, 's_nop 4', 's_swappc_b64 s[30:31], s[0:1]'], {}],
])('%s', async (_, lines, expected) => {
  expect(await adviceOn('gfx900', lines)).toEqual(expected);
});

test.each<[string, string, string[]]>([
  ['a store before a barrier', 'gfx900', [STORE, VM0, 's_barrier']],
  ['a store before a flag', 'gfx1030', [STORE, 's_waitcnt_vscnt null, 0', STORE]],
  ['the same on gfx12', 'gfx1201', [STORE, 's_wait_storecnt 0', STORE]],
  ['LDS before a barrier', 'gfx900', ['ds_write_b32 v0, v0', LGKM0, 's_barrier']],
  ['a load before a barrier', 'gfx900', ['ds_read_b32 v1, v0', LGKM0, 's_barrier', LGKM0, use(1)]],
  ['a load before a release', 'gfx900', [load(1), VM0, STORE]],
  ['an acquire', 'gfx900', [load(1), VM0, 'buffer_wbinvl1_vol']],
  ['an acquire through LDS', 'gfx900', ['ds_read_b32 v1, v0', LGKM0, load(2)]],
  ['volatile loads', 'gfx900', [`${load(1)} glc`, VM0, `${load(2)} glc`]],
  [
    'loads to LDS',
    'gfx942',
    ['global_load_lds_dword v0, s[0:1]', 'global_load_lds_dword v0, s[0:1]', 's_waitcnt vmcnt(1)'],
  ],
])('the first wait may order %s', async (_, processor, lines) => {
  expect(await adviceOn(processor, lines)).not.toHaveProperty([
    1 + lines.findIndex((line) => line.startsWith('s_wait')),
  ]);
});

test.each(['gfx906', 'gfx942', 'gfx1010', 'gfx1100', 'gfx1201', 'gfx1250'])(
  'all advice together adds no finding on %s',
  async (processor) => {
    const gpu = await loadTarget(processor);
    const [vector, scalar] = [fc.integer({ min: 1, max: 5 }), fc.integer({ min: 4, max: 7 })];
    const waits = gpu.has('s_wait_loadcnt')
      ? ['s_wait_loadcnt #', 's_wait_dscnt #', 's_wait_kmcnt #', 's_wait_loadcnt_dscnt #']
      : ['s_waitcnt vmcnt(#)', 's_waitcnt lgkmcnt(#)', 's_waitcnt vmcnt(#) lgkmcnt(0)'];
    const line = fc.oneof(
      vector.map(load),
      vector.map((register) => `ds_read_b32 v${register}, v0`),
      scalar.map((register) => `s_load_dword s${register}, s[0:1], 0`),
      fc.tuple(vector, scalar, vector).map(([to, one, other]) => `v_xor_b32 v${to}, s${one}, v${other}`),
      fc.tuple(vector, vector).map(([to, from]) => `v_mov_b32_dpp v${to}, v${from} row_shr:1`),
      fc.tuple(fc.constantFrom(...waits, 's_nop #'), fc.nat(2)).map(([text, count]) => text.replace('#', `${count}`)),
      fc.nat(3).map((label) => `s_cbranch_execz l${label}`),
    );
    let advised = 0;
    fc.assert(
      fc.property(
        fc.array(fc.array(line, { maxLength: 8 }), { minLength: 4, maxLength: 4 }),
        fc.boolean(),
        (blocks, isFixed) => {
          const body = ['s_mov_b32 s8, 0', ...blocks.flatMap((lines, label) => [`l${label}:`, ...lines]), 's_endpgm'];
          const plain = kernelOf(processor, body.join(' / '));
          const source = isFixed ? gpu.assemble(plain, { output: 'asm', hazards: 'fix' }).listing : plain;
          const changed = withAdvice(gpu, source);
          if (changed !== source) advised++;
          expect(findingsOf(gpu, source)).toEqual(expect.arrayContaining(findingsOf(gpu, changed)));
        },
      ),
      { seed: 22, numRuns: 150 },
    );
    expect(advised).toBeGreaterThan(50);
  },
);
