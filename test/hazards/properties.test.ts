import fc from 'fast-check';
import { findHazards, planFixes } from '../../src/hazards/check';
import { load, TARGETS } from '../support/targets';
import { analyse, withInsertions } from './support';

const LABELS = 4;
const number = (most: number) => fc.integer({ min: 0, max: most });

/** Programs of some patterns, in which `$` is a small register number, `#` a count and `@` a label. */
function programsOf(patterns: readonly string[]) {
  const line = fc
    .tuple(
      fc.constantFrom(...patterns, 's_cbranch_scc1 @', 's_branch @'),
      fc.array(number(LABELS - 1), { minLength: 3, maxLength: 3 }),
    )
    .map(([pattern, numbers]) => {
      let next = 0;
      return pattern.replace(/[$#@]/g, (mark) => (mark === '@' ? 'label' : '') + numbers[next++]);
    });
  return fc
    .array(fc.array(line, { maxLength: 7 }), { minLength: LABELS, maxLength: LABELS })
    .map((blocks) => [...blocks.flatMap((block, index) => [`label${index}:`, ...block]), 's_endpgm']);
}

/** Whether some path reads a register that a load has yet to fill. It tries them all, with the hardware's queue. */
function canGoWrong(lines: readonly string[]): boolean {
  // A queue has a digit for each load. Older loads than any count here tells apart are kept once each.
  const most = Math.max(LABELS, ...lines.map((line) => Number(/vmcnt\((\d+)/.exec(line)?.[1] ?? 0)));
  const shortened = (queue: string) => [...new Set(queue.slice(0, -most))].sort().join('') + queue.slice(-most);
  const open = new Set(lines.map((_, at) => `${at} `));
  for (const state of open) {
    const [place, queue] = state.split(' ');
    const line = lines[+place];
    const digit = (pattern: RegExp) => pattern.exec(line)?.[1];
    const go = (at: number, next: string) => open.add(`${at} ${shortened(next)}`);
    const [label, count] = [digit(/ label(\d)/), digit(/vmcnt\((\d+)/)];
    if (label !== undefined) go(lines.indexOf(`label${label}:`), queue);
    if (/^s_(endpgm|branch)/.test(line)) continue;
    if (queue.includes(digit(/^v_mov_b32 v9, v(\d)/) ?? 'none')) return true;
    if (count !== undefined) go(+place + 1, queue.slice(Math.max(0, queue.length - +count)));
    else go(+place + 1, queue + (digit(/^global_load_dword v(\d)/) ?? ''));
  }
  return false;
}

test('there is a finding exactly where some path goes wrong, and none does once it is fixed', () =>
  fc.assert(
    fc.asyncProperty(
      programsOf([
        'global_load_dword v$, v8, s[0:1]',
        'global_load_dword v$, v8, s[0:1]',
        's_waitcnt vmcnt(#)',
        'v_mov_b32 v9, v$',
      ]),
      async (lines) => {
        const { findings, fixed } = await analyse('gfx900', lines);
        expect(findings.length > 0).toBe(canGoWrong(lines));
        expect(canGoWrong(withInsertions(fixed))).toBe(false);
      },
    ),
    { seed: 11, numRuns: 300 },
  ));

const EVERYWHERE = [
  'buffer_load_dword v$, off, s[0:3], s$',
  'buffer_store_dword v$, off, s[0:3], s$',
  'ds_read_b32 v$, v$',
  'ds_write_b32 v$, v$',
  's_load_dword s$, s[2:3], 0',
  'v_rcp_f32 v$, v$',
  'v_add_f32 v$, s$, v$',
  'v_readlane_b32 s$, v$, s$',
  's_add_u32 s$, s$, 1',
  's_mov_b32 exec_lo, s$',
  's_mov_b32 m0, s$',
  's_cbranch_vccz @',
  's_nop #',
];

test.each([
  ['gfx600', 'v_cmp_eq_u32 vcc, v$, v$', 's_barrier'],
  [
    'gfx908:xnack+',
    'v_mfma_f32_16x16x4f32 a[0:3], v$, v$, a[0:3]',
    'v_accvgpr_read_b32 v$, a$',
    'v_accvgpr_write_b32 a$, v$',
  ],
  [
    'gfx950',
    'v_mfma_f32_16x16x4_f32 v[0:3], v$, v$, v[0:3]',
    'v_mov_b32 v$, v$ row_shr:1',
    'global_load_lds_dword v$, s[0:1]',
  ],
  ['gfx1010', 'v_cmpx_eq_u32 v$, v$', 'v_permlane16_b32 v$, v$, s0, s1'],
  [
    'gfx1100,+wavefrontsize64',
    'v_cndmask_b32 v$, v$, v$, s[0:1]',
    'v_cmpx_eq_u32 v$, v$',
    'v_permlane16_b32 v$, v$, s0, s1',
  ],
  ['gfx1200', 'v_add_co_ci_u32 v$, vcc_lo, v$, v$, vcc_lo', 'ds_param_load v$, attr0.x'],
  ['gfx1250', 's_setreg_imm32_b32 hwreg(1, 25, 1), 1', 'v_wmma_f32_16x16x32_f16 v[8:15], v[0:7], v[0:7], v[8:15]'],
])('on %s fixed code has no finding', (target, ...own) =>
  fc.assert(
    fc.asyncProperty(programsOf([...EVERYWHERE, ...own, ...own]), async (lines) => {
      const fixed = withInsertions((await analyse(target, lines)).fixed);
      expect(await analyse(target, fixed)).toEqual({ findings: [], fixed, applied: [] });
      // Typed code relies on that, and is not checked again.
      const gpu = await load(target);
      const bytesOf = (source: string[]) => gpu.assemble(source.join('\n'), { output: 'bin' }).bytes;
      expect(gpu.checkHazards(gpu.mend(bytesOf(lines)).bytes)).toEqual([]);
    }),
    { seed: 11, numRuns: 100 },
  ),
);

test.each(Object.values(TARGETS).map(([first]) => first))('%s checks any bytes', async (name) => {
  const { set } = await load(name);
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 2000, size: 'max' }), (bytes) => {
      const offsets = planFixes(set, bytes).map(({ offset }) => offset);
      expect(offsets).toEqual([...new Set(offsets)].sort((one, other) => one - other));
      for (const { offset } of findHazards(set, bytes)) expect(offsets).toContain(offset);
    }),
    { seed: 11, numRuns: 20 },
  );
});
