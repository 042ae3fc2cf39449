import { doubleBufferedGemm } from '../../examples/double-buffered-gemm';
import { matrixGemm } from '../../examples/matrix-gemm';
import { sgemm } from '../../examples/sgemm';
import { softmax } from '../../examples/softmax';
import { loadTarget } from '../../src';
import { bytesOfSymbol } from '../kernel/support';
import { withKernel } from './support';

const SPEC = { args: { data: 'pointer', count: 'u32' } };
const mnemonics = (lines: string[]) =>
  lines.map((line) => (/^s_(wait|clause|delay)/.test(line) ? line : line.split(' ')[0]));

describe('a wait for what was loaded before a loop', () => {
  test('goes before it, with the count that is needed there', async () => {
    const { lines } = await withKernel('gfx900', SPEC, ({ code, vgpr, repeat, input }, { emit, v }) => {
      const [factor, later, value] = ['factor', 'later', 'value'].map((name) => vgpr(name));
      for (const each of [factor, later]) emit.globalLoadB32(code, each, v(0), input('arguments'));
      repeat(4, () => {
        emit.globalLoadB32(code, value, v(0), input('arguments'));
        repeat(2, () => emit.vMulF32(code, vgpr('product'), factor, factor));
      });
    });
    expect(mnemonics(lines).slice(2, 6)).toEqual(['s_mov_b32', 's_waitcnt vmcnt(1)', 'global_load_dword', 's_mov_b32']);
    expect(lines.filter((line) => line.startsWith('s_wait'))).toHaveLength(1);
  });

  test('goes before the branch that may skip the loop', async () => {
    const { lines } = await withKernel('gfx900', SPEC, ({ code, vgpr, repeat, input, workgroupId }, { emit, v }) => {
      const factor = vgpr('factor');
      emit.globalLoadB32(code, factor, v(0), input('arguments'));
      repeat(workgroupId('x'), () => emit.vMulF32(code, vgpr('product'), factor, factor));
    });
    expect(mnemonics(lines).slice(4, 7)).toEqual(['s_waitcnt vmcnt(0)', 's_cbranch_scc1', 'v_mul_f32_e32']);
  });

  test('stays inside if the loop loads it again', async () => {
    const { lines } = await withKernel('gfx900', SPEC, ({ code, vgpr, repeat, input }, { emit, v }) => {
      const value = vgpr('value');
      const load = () => emit.globalLoadB32(code, value, v(0), input('arguments'));
      load();
      repeat(4, () => (emit.vMulF32(code, vgpr('product'), value, value), load()));
    });
    const [waits, branch] = [lines.filter((line) => line.startsWith('s_wait')), lines.at(-1)];
    expect([waits, branch]).toEqual([['s_waitcnt vmcnt(0)'], 's_cbranch_scc1 65529']);
  });
});

describe('clauses and delays', () => {
  const write = ({ code, vgpr, input }, { emit, v }) => {
    const [one, other] = [vgpr('one'), vgpr('other')];
    for (const each of [one, other]) emit.globalLoadB32(code, each, v(0), input('arguments'));
    emit.vExpF32(code, one, other);
    emit.vAddF32(code, other, one, one);
    emit.vAddF32(code, one, other, other);
  };
  const hintsOf = async (processor: string, options = {}, own = write) =>
    (await withKernel(processor, SPEC, own, options)).lines.filter((line) => /^s_(clause|delay)/.test(line));
  const [CLAUSE, DELAY] = ['s_clause 0x1', 's_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)'];

  test.each([
    ['gfx942', {}, []],
    ['gfx1030', {}, [CLAUSE]],
    ['gfx1201', {}, [CLAUSE, DELAY]],
    ['gfx1201', { clauses: false }, [DELAY]],
    ['gfx1201', { delayAlu: false }, [CLAUSE]],
    ['gfx1201', { hazards: 'check', allow: ['missing-wait'] }, []],
    ['gfx1201', { hazards: 'check', allow: ['missing-wait'], clauses: true }, [CLAUSE]],
  ])('on %s with %j', async (processor, options, expected) => {
    expect(await hintsOf(processor, options)).toEqual(expected);
  });

  test("the author's own clause stays alone", async () => {
    const own = (kernel, gpu) => (gpu.emit.sClause(kernel.code, 1), write(kernel, gpu));
    expect(await hintsOf('gfx1030', {}, own)).toEqual([CLAUSE]);
  });

  test('where a clause may be replayed, it overwrites none of its sources', async () => {
    const own = ({ code, vgpr, input, workitemId }, { emit }) => {
      const address = workitemId('x');
      for (const each of [vgpr('value'), address]) emit.globalLoadB32(code, each, address, input('arguments'));
    };
    expect([await hintsOf('gfx1010', {}, own), await hintsOf('gfx1010:xnack-', {}, own)]).toEqual([[], [CLAUSE]]);
  });

  test('code that takes its own address keeps its size', async () => {
    const own = (kernel, gpu) => (gpu.emit.sGetpcB64(kernel.code, kernel.sgpr('here', 2)), write(kernel, gpu));
    expect(await hintsOf('gfx1201', {}, own)).toEqual([]);
  });

  test('no island of a far branch cuts a clause', async () => {
    const { gpu, file } = await withKernel('gfx1100', SPEC, ({ code, vgpr, when, exec, input }, { emit, v }) => {
      const values = vgpr('values', 32);
      when(exec, () => {
        for (let count = 0; count < 20_000; count++)
          emit.globalLoadB32(code, values.at(count % 32), v(0), input('arguments'));
      });
    });
    expect(gpu.check(file)).toEqual([]);
    expect(gpu.disassemble(file).text).toContain('s_clause 0x1f');
  });
});

test.each([
  ...['gfx942', 'gfx1100', 'gfx1201'].flatMap((processor) =>
    [sgemm, softmax, matrixGemm].map((build) => [build.name, processor, build] as const),
  ),
  ['doubleBufferedGemm', 'gfx950', doubleBufferedGemm] as const,
])('%s on %s has no finding', async (_, processor, build) => {
  const gpu = await loadTarget(processor);
  expect(gpu.check(build(gpu))).toEqual([]);
});

describe('the listing', () => {
  async function made(name = 'value') {
    const gpu = await loadTarget('gfx1100');
    const program = gpu.program();
    program.kernel({ name: 'k', args: { data: 'pointer' } }, ({ code, vgpr, loadArguments, repeat }) => {
      const [{ data }, value] = [loadArguments(), vgpr(name)];
      program.constant('table', Uint8Array.of(1));
      gpu.emit.globalLoadB32(code, value, gpu.v(0), data);
      repeat(2, () => gpu.emit.vAddF32(code, value, value, value));
      gpu.emit.sEndpgm(code);
    });
    return { gpu, program };
  }

  test('has names, lines and what was inserted', async () => {
    const { program } = await made();
    const lines = program
      .listing()
      .replace(/ +;/g, ' ;')
      .replace(/\.ts:\d+/g, '.ts:N')
      .split('\n');
    expect(lines.slice(0, 4)).toEqual([
      'k:',
      '\ts_load_b64 s[2:3], s[0:1], null ; s[2:3]=data, s[0:1]=the input arguments | by loadArguments | tuning.test.ts:N',
      '\ts_waitcnt lgkmcnt(0) ; inserted',
      "\tglobal_load_b32 v1, v0, s[2:3] ; v1=value, v0=the launch's work-item IDs, s[2:3]=data | tuning.test.ts:N",
    ]);
  });

  test('assembles to the code whatever the names are, and changes nothing', async () => {
    const { gpu, program } = await made('a\ns_endpgm */');
    const before = program.build();
    expect(gpu.assemble(program.listing(), { output: 'bin' }).bytes).toEqual(
      new Uint8Array(bytesOfSymbol(before, 'k')),
    );
    expect(program.build()).toEqual(before);
  });
});

describe('bufferResource', () => {
  const wordsOf = async (processor: string) =>
    (
      await withKernel(processor, {}, ({ bufferResource, input }) => void bufferResource(input('arguments'), 1000), {
        delayAlu: false,
      })
    ).lines.slice(processor === 'gfx1250' ? 5 : 1);

  test.each([
    ['gfx942', ['s_and_b32 s5, s1, 0xffff', 's_mov_b32 s6, 0x3e8', 's_mov_b32 s7, 0x20000']],
    ['gfx1030', ['s_and_b32 s5, s1, 0xffff', 's_mov_b32 s6, 0x3e8', 's_mov_b32 s7, 0x31014000']],
    ['gfx1201', ['s_and_b32 s5, s1, 0xffff', 's_mov_b32 s6, 0x3e8', 's_mov_b32 s7, 0x31004000']],
    [
      'gfx1250',
      [
        's_and_b32 s5, s1, 0x1ffffff',
        's_lshl_b32 s6, 0x3e8, 25',
        's_or_b32 s5, s5, s6',
        's_lshr_b32 s6, 0x3e8, 7',
        's_mov_b32 s7, 0',
      ],
    ],
  ])('on %s', async (processor, expected) => expect(await wordsOf(processor)).toEqual(expected));

  test('names a wrong argument', async () => {
    await expect(withKernel('gfx942', {}, ({ bufferResource }, { v }) => bufferResource(v.x2(0), 1))).rejects.toThrow(
      'in two SGPRs',
    );
    await expect(withKernel('gfx942', {}, ({ bufferResource }, { s }) => bufferResource(s.x2(0), -1))).rejects.toThrow(
      '32 bits, and not -1',
    );
  });
});
