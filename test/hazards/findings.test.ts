import { type CodeLayout, findHazards, planFixes } from '../../src/hazards/check';
import { load } from '../support/targets';
import { analyse } from './support';

describe('a finding', () => {
  test('names the registers in common, the producer and the remedy', async () => {
    const { findings } = await analyse('gfx942', [
      's_nop 0',
      'ds_read_b128 v[4:7], v0',
      'global_store_dwordx4 v0, v[6:9], s[0:1]',
    ]);
    expect(findings).toEqual([
      {
        kind: 'wait',
        name: 'lds-load',
        line: 2,
        offset: 12,
        producerOffset: 4,
        register: 'v[6:7]',
        remedy: 's_waitcnt lgkmcnt(0)',
        message: 'global_store_dwordx4 reads v[6:7] before ds_read_b128 is known to be done (lds-load)',
      },
    ]);
  });

  test.each([
    [
      'gfx900',
      'v_cmp_eq_u32 vcc, v0, v1; s_nop 0; v_div_fmas_f32 v0, v1, v2, v3',
      'v_div_fmas_f32 reads vcc too soon after v_cmp_eq_u32: it needs 4 wait states between them, and has 1 (vcc-div-fmas)',
    ],
    [
      'gfx900',
      'exp mrt0 v0, v0, v0, v0; v_add_f32 v0, v0, v0',
      'v_add_f32 overwrites v0 before exp is known to be done with it (export-data)',
    ],
    [
      'gfx900',
      'ds_read_b32 v0, v1; v_add_f32 v0, v0, v0',
      'v_add_f32 reads v0 before ds_read_b32 is known to be done (lds-load)',
    ],
    [
      'gfx900',
      'ds_write_b32 v0, v1; s_barrier',
      's_barrier comes before ds_write_b32 is known to be done (lds-store-before-barrier)',
    ],
  ])('on %s says what is wrong with %s', async (target, source, message) => {
    expect((await analyse(target, source.split('; '))).findings.map((each) => each.message)).toEqual([message]);
  });

  test('stands only at the first use of loads that lie far back, but all are fixed', async () => {
    const source = (gap: number) => [
      'ds_read_b32 v1, v0',
      'ds_read_b32 v2, v0',
      ...Array(gap).fill('s_nop 0'),
      'v_mov_b32 v9, v1',
      'v_mov_b32 v9, v2',
    ];
    const [near, far] = [await analyse('gfx900', source(10)), await analyse('gfx900', source(300))];
    expect([near.findings.length, far.findings.length]).toEqual([2, 1]);
    expect(far.fixed.filter((line) => line.startsWith('+'))).toEqual([
      '+ s_waitcnt lgkmcnt(1)',
      '+ s_waitcnt lgkmcnt(0)',
    ]);
  });
});

describe('a layout', () => {
  async function offsetsFound(source: string, layout: CodeLayout) {
    const target = await load('gfx900');
    const { bytes } = target.assemble(source.replaceAll('; ', '\n'), { output: 'bin' });
    const offsets = findHazards(target.set, bytes, layout).map(({ offset }) => offset);
    expect(planFixes(target.set, bytes, layout).map(({ offset }) => offset)).toEqual(offsets);
    return offsets;
  }

  const TWO_USES = 'ds_read_b32 v1, v0; v_mov_b32 v9, v1; v_mov_b32 v9, v1';
  const JUMP = 'ds_read_b32 v1, v0; s_branch 100; v_mov_b32 v9, v1';
  const BRANCH = 'ds_read_b32 v1, v0; s_branch 0; v_mov_b32 v9, v1';

  test.each<[string, string, CodeLayout, number[]]>([
    ['says nothing', TWO_USES, {}, [8]],
    ['silences one use, and not the next', TWO_USES, { silenced: new Set([8]) }, [12]],
    ['has an entry that is fallen into', TWO_USES, { entries: [8] }, [8]],
    ['has two sections', TWO_USES, { sectionStarts: [0, 8] }, []],
    ['has data', TWO_USES, { data: [[8, 12]] }, []],
    [
      'has ranges that overlap, or lie outside',
      TWO_USES,
      {
        data: [
          [14, 99],
          [12, 15],
          [200, 300],
        ],
        entries: [-4, 400],
      },
      [8],
    ],
    ['gives a jump its target', JUMP, { targets: new Map([[8, 12]]) }, [12]],
    ['gives a jump a target within an instruction', JUMP, { targets: new Map([[8, 4]]) }, []],
    ['leaves a branch its own', BRANCH, {}, [12]],
    ['takes it away', BRANCH, { targets: new Map([[8, undefined]]) }, []],
  ])('%s', async (_, source, layout, offsets) => expect(await offsetsFound(source, layout)).toEqual(offsets));
});

test('too much code is refused at once', async () => {
  const { set } = await load('gfx900');
  expect(() => findHazards(set, new Uint8Array(2 ** 27 + 4))).toThrow('too much code to analyse: the limit is 128 MiB');
});
