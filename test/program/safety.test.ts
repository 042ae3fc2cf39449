/* What a program does about loads to LDS, and about errata. */
import { doubleBufferedGemm } from '../../examples/double-buffered-gemm';
import definitions from '../../defs/hazards.json';
import { loadTarget } from '../../src';
import { UNSET, withKernel } from './support';

describe('loads to LDS', () => {
  /** The steps are letters: a and b load an area, A and B read it, R reads any, | is a barrier, and 1 and 2 name an area. */
  async function waitsOf(steps: string, options = {}) {
    const { lines } = await withKernel(
      'gfx942',
      {},
      (kernel, { emit, s }) => {
        const { code } = kernel;
        const areas = [kernel.lds('a', 256), kernel.lds('b', 256)];
        const address = kernel.vgpr('address');
        const load = () => emit.globalLoadLdsDword(code, address, s.x2(0));
        const read = () => emit.dsReadB32(code, kernel.vgpr('value'), address);
        for (const step of steps) {
          if (step === 'l') load();
          else if (step === 'R') read();
          else if (step === 'w') emit.sWaitcnt(code, { vmcnt: 1 });
          else if (step === '|') kernel.barrier();
          else if ('12'.includes(step)) kernel.barrier(areas[+step - 1]);
          else kernel.inLds(areas['ab'.indexOf(step.toLowerCase())], 'ab'.includes(step) ? load : read);
        }
      },
      { ...options, ...UNSET },
    );
    const short = { global_load_lds: 'load', ds_read: 'read', s_barrier: 'barrier' };
    return lines
      .flatMap(
        (line) =>
          /vmcnt\(\d+\)/.exec(line)?.[0] ?? short[/^(global_load_lds|ds_read|s_barrier)/.exec(line)?.[0] ?? ''] ?? [],
      )
      .join(' ');
  }

  test.each([
    ['lRlR', 'load vmcnt(0) read load vmcnt(0) read'],
    ['l|R', 'load vmcnt(0) barrier read'],
    ['llwR', 'load load vmcnt(1) vmcnt(0) read'],
    ['abAB', 'load load vmcnt(1) read vmcnt(0) read'],
    ['abR', 'load load vmcnt(0) read'],
    ['alA', 'load load vmcnt(0) read'],
    ['ab|A', 'load load vmcnt(0) barrier read'],
    ['ab1A2B', 'load load vmcnt(1) barrier read vmcnt(0) barrier read'],
    // The barrier names the wrong area, and must still cover what is read after it.
    ['ab1B', 'load load vmcnt(0) barrier read'],
    ['ab1R', 'load load vmcnt(0) barrier read'],
  ])('%s', async (steps, wanted) => {
    expect(await waitsOf(steps)).toBe(wanted);
  });

  test('with hazards: check, the areas show a count that is too high', async () => {
    expect(await waitsOf('abwA', { hazards: 'check' })).toBe('load load vmcnt(1) read');
    await expect(waitsOf('abwB', { hazards: 'check' })).rejects.toThrow('load-to-lds');
  });

  test.each([
    [(kernel) => kernel.inLds(7, () => {}), 'inLds takes LDS areas, which have an offset and a size, and not 7'],
    [(kernel) => kernel.inLds([], () => {}), 'inLds takes at least one LDS area'],
    [(kernel) => kernel.barrier('a'), 'barrier takes LDS areas'],
  ])('a wrong use is refused', async (write, cause) => {
    await expect(withKernel('gfx942', {}, write)).rejects.toThrow(cause);
  });

  test('the double-buffered GEMM drains its loads only for the last tile', async () => {
    const gpu = await loadTarget('gfx942');
    const { text, diagnostics } = gpu.disassemble(doubleBufferedGemm(gpu), { hazards: 'check' });
    expect(diagnostics).toEqual([]);
    expect(text.match(/vmcnt\(\d+\)(?=\s+s_barrier)/g)).toEqual(['vmcnt(2)', 'vmcnt(2)', 'vmcnt(2)', 'vmcnt(0)']);
  });
});

describe('errata', () => {
  const shiftByLast = (kernel, { emit }) => {
    const [pair, rest] = [kernel.vgpr('pair', 2), kernel.vgpr('rest', 4)];
    emit.vLshlrevB64(kernel.code, pair, rest.at(3), pair);
  };

  test("one more VGPR keeps a shift's amount from being the last", async () => {
    expect((await withKernel('gfx90a', {}, shiftByLast, UNSET)).result.vgprs).toBe(9);
    expect((await withKernel('gfx90a', {}, shiftByLast, { ...UNSET, hazards: 'check' })).result.vgprs).toBe(9);
    expect((await withKernel('gfx942', {}, shiftByLast, UNSET)).result.vgprs).toBe(8);
  });

  test('without room for it the kernel is refused', async () => {
    await expect(withKernel('gfx90a', { budget: { vgprs: 8 } }, shiftByLast)).rejects.toThrow('shift64-last-vgpr');
  });

  test('a kernel by hand is refused too, unless it is given more', async () => {
    const gpu = await loadTarget('gfx90a');
    const { bytes } = gpu.assemble('v_lshlrev_b64 v[2:3], v7, v[4:5]\ns_endpgm', { output: 'bin' });
    const kernel = gpu.kernel({ name: 'k' });
    expect(() => kernel.build(bytes, { hazards: 'fix' })).toThrow('shift64-last-vgpr');
    expect(kernel.check(bytes, { vgprs: 9 })).toEqual([]);
  });

  test('a multiply-add into a factor is refused, unless it is allowed', async () => {
    const write = (kernel, { emit, nullReg }) => {
      const pair = kernel.vgpr('pair', 2);
      emit.vMadU64U32(kernel.code, pair, nullReg, pair.at(0), 3, 0);
    };
    await expect(withKernel('gfx1100', {}, write)).rejects.toThrow('mad64-overlap');
    const { result } = await withKernel('gfx1100', {}, write, { allow: ['hazard', ...UNSET.allow] });
    expect(result.findings.map(({ code }) => code)).toEqual(['hazard', 'unwritten-register']);
  });
});

describe('on gfx1250', () => {
  test.each([{}, { hazards: 'check' }])(
    'a kernel starts with the entry sequence, outside its budget',
    async (options) => {
      const { lines, result } = await withKernel('gfx1250', { budget: { sgprs: 8 } }, undefined, options);
      const { remedy } = definitions.hazards.find(({ name }) => name === 'unclaused-entry')!;
      expect(lines.slice(0, 3).join('\n')).toBe(remedy);
      expect(result.sgprs).toBeLessThanOrEqual(8);
    },
  );

  test("a work-group's ID takes its cluster into account", async () => {
    const { lines } = await withKernel('gfx1250', { dimensions: 2 }, (kernel) => void kernel.workgroupId('y'), {
      delayAlu: false,
    });
    expect(lines.slice(5)).toEqual([
      's_bfe_u32 s4, ttmp6, 0x40010',
      's_add_co_u32 s4, s4, 1',
      's_mul_i32 s3, s2, s4',
      's_bfe_u32 s4, ttmp6, 0x40004',
      's_add_co_u32 s3, s3, s4',
      's_getreg_b32 s4, hwreg(HW_REG_IB_STS2, 6, 4)',
      's_cmp_eq_u32 s4, 0',
      's_cselect_b32 s2, s2, s3',
    ]);
  });
});
