import { execFileSync, spawnSync } from 'node:child_process';
import { catalogueOf, InstructionList } from '../../src/flow/instruction-list';
import { loadTarget } from '../../src';
import { randomInstructions } from '../support/random-instructions';

describe.each(['gfx803', 'gfx906', 'gfx90a', 'gfx950', 'gfx1030', 'gfx1100', 'gfx1201', 'gfx1250'])(
  "clang's output for %s",
  (processor) => {
    test.each(['loops.cl', 'image.cl', 'much-lds.cl'])(
      'of %s has the loops and the occupancy of its comments, and no fault',
      async (file) => {
        const flags = [
          '-w',
          '-cl-std=CL2.0',
          '--target=amdgcn-amd-amdhsa',
          `-mcpu=${processor}`,
          '-nogpulib',
          '-O2',
          '-S',
          '-o',
          '-',
        ];
        const source = execFileSync('clang-22', [...flags, `${__dirname}/sources/${file}`], { encoding: 'utf8' });
        const gpu = await loadTarget(processor);
        const { kernels } = gpu.analyze(source);
        expect(kernels.length).toBeGreaterThan(0);
        for (const { name, loops, occupancy } of kernels) {
          const [own, waves] = new RegExp(`^${name}:[^]*?; Occupancy: (\\d+)`, 'm').exec(source)!;
          const depths = Array.from(own.matchAll(/Loop Header: Depth=(\d+)/g), ([, depth]) => Number(depth));
          expect([loops.map(({ depth }) => depth), occupancy.waves]).toEqual([depths, Number(waves)]);
        }
        expect(gpu.check(source).filter(({ code, hazard }) => code && !hazard)).toEqual([]);
      },
    );
  },
);

test.each(['gfx1100', 'gfx1151', 'gfx1201', 'gfx1250'])(
  "the latencies of %s are those of LLVM's model",
  async (processor) => {
    const gpu = await loadTarget(processor);
    const ours = new Map<string, [line: string, latency: number]>();
    for (const { text } of randomInstructions(gpu.set, 1)) {
      // These have no result that an ALU instruction reads, or their latency is that of a branch.
      if (!/^[sv]_/.test(text) || /branch|call|pc_|barrier|_dual_|dpp|f8f6f4|rfe|subvector/.test(text)) continue;
      const { ok, bytes } = gpu.assemble(text, { output: 'bin' });
      const { mnemonic, effect } = ok ? new InstructionList(catalogueOf(gpu.set), bytes).operationOf(0) : ({} as any);
      if (effect?.latency && effect.unit !== 'control') ours.set(mnemonic, [text, effect.latency]);
    }
    const flags = [
      '-mtriple=amdgcn',
      `-mcpu=${processor}`,
      '-instruction-tables',
      '-resource-pressure=0',
      '-skip-unsupported-instructions=any',
    ];
    const { stdout } = spawnSync('llvm-mca-22', flags, {
      input: Array.from(ours.values(), ([line]) => line).join('\n'),
      encoding: 'utf8',
    });
    const theirs = Array.from(
      stdout.matchAll(/^ \d+ +(\d+) +[\d.]+[ *U]+(\w+?)(?:_e32|_e64)?(?: |$)/gm),
      ([, latency, mnemonic]) => [mnemonic, Number(latency)] as const,
    );
    expect(theirs.length).toBeGreaterThan(500);
    expect(theirs.filter(([mnemonic, latency]) => ours.has(mnemonic) && ours.get(mnemonic)![1] !== latency)).toEqual(
      [],
    );
  },
);
