import fc from 'fast-check';
import { loadTarget } from '../../src';
import { kernelsOf, refusal } from '../kernel/support';
import { withKernel } from './support';

test.each([
  ['gfx900', 's3 s[4:5] s[8:10] v1 v[2:3] v4 v[5:6] s[6:7]'],
  ['gfx942', 's3 s[4:5] s[8:10] v1 v[2:3] v4 v[6:7] s[6:7]'],
  ['gfx1100', 's2 s[4:5] s[8:10] v1 v[2:3] v4 v[5:6] s3'],
])('on %s they are aligned, and clear of what the launch fills', (id, expected) =>
  withKernel(id, {}, ({ sgpr, vgpr, laneMask }, gpu) => {
    const given = [
      sgpr('a'),
      sgpr('b', 2),
      sgpr('c', 3),
      vgpr('d'),
      vgpr('e', 2),
      vgpr('f'),
      vgpr('g', 2),
      laneMask('h'),
    ];
    expect(given.join(' ')).toBe(expected);
    expect(given[3]).toBe(gpu.v(1));
  }),
);

test('they come back at the end of a scope, when freed, and with the inputs', async () => {
  const { file } = await withKernel(
    'gfx942',
    {},
    ({ vgpr, agpr, sgpr, scope, free, reserve, releaseInputs }, { v }) => {
      const kept = vgpr('kept');
      scope(() => {
        expect(`${vgpr('inner', 8)} ${agpr('sums', 4)}`).toBe('v[2:9] a[0:3]');
        free(kept);
        expect(`${vgpr('in its place')}`).toBe('v1');
      });
      expect(() => scope(() => (vgpr('lost'), vgpr('bad', 13)))).toThrow('the width 13');
      reserve('by number', v(2));
      expect([vgpr('a'), vgpr('b'), vgpr('c', 1, 8)].join()).toBe('v1,v3,v8');
      releaseInputs();
      expect(`${vgpr('d')} ${sgpr('e', 4)}`).toBe('v0 s[0:3]');
    },
  );
  expect(kernelsOf(file)[0]).toMatchObject({ '.vgpr_count': 16, '.agpr_count': 4 });
});

test('no two that are held overlap, and all keep to the budget', async () => {
  const gpu = await loadTarget('gfx942');
  const step = fc.tuple(
    fc.constantFrom('sgpr', 'vgpr', 'agpr'),
    fc.constantFrom(1, 2, 3, 4, 8, 16),
    fc.option(fc.nat(), { freq: 3 }),
  );
  const property = fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
    const result = gpu.program().kernel({ name: 'k', occupancy: 8, budget: { sgprs: 40 } }, (kernel: any) => {
      const held = [] as any[];
      for (const [file, width, kept] of steps) {
        if (kept === null && held.length > 0) kernel.free(held.splice(width % held.length, 1)[0]);
        try {
          held.push(kernel[file]('some', width));
        } catch (error) {
          expect(error).toEqual(refusal('out-of-registers', 'no room for some'));
        }
        const names = ['s0', 's1', 's2', 'v0', ...held.flatMap((tuple) => [...tuple].map(String))];
        expect(new Set(names).size).toBe(names.length);
      }
      gpu.emit.sEndpgm(kernel.code);
    });
    expect([result.occupancy, result.sgprs <= 40]).toEqual([8, true]);
  });
  fc.assert(property, { seed: 12, numRuns: 40 });
});

test('running out lists who holds what', async () => {
  const message = `kernel "k": no room for more, which needs 32 VGPRs in a row, at a multiple of 2; the limit is 48, on gfx942, for an occupancy of 8. These are held:
  v0          the launch's work-item IDs
  v[2:17]     tile
  a[0:15]     sums`;
  const write = ({ vgpr, agpr }) => (vgpr('tile', 16), agpr('sums', 16), vgpr('more', 32));
  await expect(withKernel('gfx942', { occupancy: 8 }, write)).rejects.toEqual(refusal('out-of-registers', message));
});

test.each<[string, object, string, number]>([
  ['gfx900', {}, 'vgpr', 256],
  ['gfx900', { maxWorkgroupSize: 1024 }, 'vgpr', 64],
  ['gfx900', { occupancy: 3, maxWorkgroupSize: 512 }, 'vgpr', 84],
  ['gfx900', { occupancy: 10, maxWorkgroupSize: 64 }, 'sgpr', 74],
  ['gfx802', {}, 'sgpr', 90],
  ['gfx1100', { occupancy: 16 }, 'vgpr', 96],
  ['gfx1100', { budget: { vgprs: 10 } }, 'vgpr', 10],
  ['gfx1100', {}, 'agpr', 0],
])('on %s with %j, %s goes up to %d', async (id, spec, file, count) => {
  const { result } = await withKernel(id, spec, (kernel) => {
    expect(() => Array.from({ length: 300 }, () => kernel[file]('one'))).toThrow(`the limit is ${count},`);
  });
  expect(result[`${file}s`]).toBe(count);
});

test.each<[object, (kernel, gpu) => void, string, string]>([
  [{}, ({ vgpr }) => vgpr(4), 'invalid-program', "a register's name is a string, and comes first"],
  [{}, ({ vgpr }) => vgpr('x', 1, 3), 'invalid-program', 'no power of two'],
  [{}, ({ vgpr, free }) => free(vgpr('x', 2).at(0)), 'invalid-program', 'it is not all of x'],
  [{}, ({ free }, { v }) => free(v(9)), 'invalid-program', 'v9 cannot be freed: it is not held'],
  [{}, ({ free, vcc }) => free(vcc), 'invalid-program', 'vcc is no SGPR'],
  [{}, ({ reserve }, { s }) => reserve('x', s(1)), 'invalid-program', 'the input arguments holds s1'],
  [{ budget: { regs: 1 } }, () => {}, 'invalid-program', 'in budget, there is no option "regs"'],
  [{ budget: { vgprs: 8 } }, ({ code }, { emit, v }) => emit.vMovB32(code, v(8), 0), 'invalid-kernel', '[over-budget]'],
  [{ occupancy: 4 }, ({ lds }) => lds('all', 65536), 'invalid-kernel', 'the occupancy is 1 and not 4'],
])('%j and %s is refused', async (spec, write, code, message) => {
  await expect(withKernel('gfx942', spec, write)).rejects.toEqual(refusal(code, message));
});
