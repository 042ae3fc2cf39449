import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { findingsOf, withAdvice } from '../analysis/support';
import { COMPILED, compiledKernels, percent, record, shippedKernels } from './corpus';

jest.setTimeout(300_000);

function expectNoNewFinding(gpu, source: string) {
  expect(findingsOf(gpu, source)).toEqual(expect.arrayContaining(findingsOf(gpu, withAdvice(gpu, source))));
}

test('shipped objects have no finding but waits and hazards, and the advice on their waits adds none', async () => {
  for (const { gpu, lines } of await shippedKernels()) {
    expect(gpu.check(lines.join('\n')).filter(({ code, hazard }) => code && !hazard)).toEqual([]);
    expectNoNewFinding(gpu, lines.join('\n'));
  }
});

test.each(COMPILED)(
  "on %s, the advice adds no finding to LLVM's kernels with waits and nops strewn in",
  async (processor) => {
    const chances = fc.sample(fc.nat(15), { seed: 22, numRuns: 1009 });
    let next = 0;
    for (const { gpu, lines } of await compiledKernels(processor)) {
      const waits = gpu.has('s_wait_loadcnt')
        ? ['s_wait_loadcnt 0', 's_wait_loadcnt 1', 's_wait_dscnt 0', 's_wait_kmcnt 0']
        : ['s_waitcnt vmcnt(0)', 's_waitcnt vmcnt(1)', 's_waitcnt lgkmcnt(0)', 's_waitcnt 0'];
      const added = [...waits, 's_nop 0', 's_nop 2'];
      const plain = lines.filter((line) => !line.startsWith('s_clause'));
      expectNoNewFinding(
        gpu,
        plain.flatMap((line) => [added[chances[next++ % chances.length]] ?? '', line]).join('\n'),
      );
    }
  },
);

/** The cycles of a round in llvm-mca's simulation, and its bound by throughput alone. */
function mcaCycles(gpu, body: string[]): [simulated: number, throughput: number] | undefined {
  const flags = [
    '-mtriple=amdgcn',
    `-mcpu=${gpu.processor}`,
    `-mattr=+wavefrontsize${gpu.waveSize}`,
    '-iterations=20',
    '-all-views=0',
    '-summary-view',
  ];
  const { stdout } = spawnSync('llvm-mca-22', flags, { input: `${body.join('\n')}\n`, encoding: 'utf8' });
  const [, total, throughput] = /Total Cycles: +(\d+)[^]*Block RThroughput: ([\d.]+)/.exec(stdout) ?? [];
  // Before gfx10 it counts in turns of four cycles.
  const scale = /^gfx\d{2}\w$/.test(gpu.processor) ? 4 : 1;
  return total === undefined ? undefined : [(scale * Number(total)) / 20, scale * Number(throughput)];
}

test.each([
  ['shipped', shippedKernels],
  [
    'compiled',
    async () => (await Promise.all(COMPILED.map(compiledKernels))).flatMap((kernels) => kernels.slice(0, 60)),
  ],
])("the bounds of %s kernels' innermost loops, beside llvm-mca", async (name, kernels) => {
  const ratios: [number, number][] = [];
  for (const { gpu, lines } of await kernels()) {
    for (const { line, instructions, cycles } of gpu.analyze(lines.join('\n')).kernels.flatMap(({ loops }) => loops)) {
      const rest = lines.slice(line - 1).filter((each) => each.trim() !== '');
      const body = rest.slice(0, instructions);
      // It takes a loop as one run of instructions.
      const theirs =
        body.some((each) => each.endsWith(':')) || !/branch/.test(body.at(-1)!) ? undefined : mcaCycles(gpu, body);
      if (theirs) ratios.push([cycles / theirs[0], cycles / theirs[1]]);
    }
  }
  const median = (column: number) =>
    ratios.map((each) => each[column]).sort((one, other) => one - other)[ratios.length >> 1];
  const below = ratios.filter(([ratio]) => ratio <= 1).length;
  record(
    `${name}: ${ratios.length} loops, ${percent(below, ratios.length)} not above the simulation; medians ${median(0).toFixed(2)} of it and ${median(1).toFixed(2)} of the throughput`,
  );
  expect(below / ratios.length).toBeGreaterThan(0.95);
});
