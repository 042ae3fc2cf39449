/** `npm run bench`: the built package beside its peers. docs/performance.md has the method. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadTarget, type Target } from '../src';
import { editing } from './editing';
import { isInstalled, type Result, type Settings } from './harness';
import { hazards, hazardScaling } from './hazards';
import { macroKernel, typedKernel } from './kernels';
import { assembly, disassembly, labels, scaling, startUp } from './processes';
import { exampleProcess, wholeProgram } from './program';
import { realCalls, realKernels } from './real-kernels';
import { printHeading, printResult, recordInManual, type Results } from './report';
import { encodeCalls, heapGrowth, hotCalls, manyOpcodes, memoryCalls } from './typed-calls';

const BENCHMARKS: Record<string, (settings: Settings, target: Target) => Result[] | Promise<Result[]>> = {
  emit: hotCalls,
  'emit-memory': memoryCalls,
  'emit-wide': manyOpcodes,
  heap: heapGrowth,
  encode: encodeCalls,
  assemble: assembly,
  disassemble: disassembly,
  labels,
  macros: macroKernel,
  kernel: typedKernel,
  program: wholeProgram,
  softmax: exampleProcess,
  start: startUp,
  hazards,
  editing,
  scaling: (settings, target) => [...scaling(settings, target), ...hazardScaling(settings, target)],
};

/** Each of their files has its own processor. */
const REAL: Record<string, (settings: Settings) => Result[]> = { real: realKernels, 'real-calls': realCalls };
const NAMES = [...Object.keys(REAL), ...Object.keys(BENCHMARKS)];
/** Growth is of interest only after a change of an algorithm. */
const USUAL = NAMES.filter((name) => name !== 'scaling');

const USAGE = `Usage: npm run bench -- [flags]
  --only A,B     out of ${NAMES.join(', ')}
  --repos FOLDER git directories of the real kernels, each as OWNER+NAME/repo
  --mcpu A,B     out of gfx942, gfx1100, gfx1250
  --lines N      the size of the large sources (500000)
  --no-llvm      our figures alone
  --dist FOLDER  the build to measure (dist)
  --keep FOLDER  leave the last programs and sources there, for profiling
  --record       write the results into docs/performance.md`;

function shown(processor: string, results: readonly Result[]): Results {
  // Peak memory is not known without GNU time.
  const known = results.filter(({ ours }) => !Number.isNaN(ours));
  for (const result of known) printResult(processor, result);
  return known.map((result) => [processor, result]);
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      only: { type: 'string', default: USUAL.join() },
      repos: { type: 'string', default: process.env.KERNEL_REPOS },
      mcpu: { type: 'string', default: 'gfx942,gfx1100,gfx1250' },
      lines: { type: 'string', default: '500000' },
      'no-llvm': { type: 'boolean' },
      dist: { type: 'string', default: 'dist' },
      keep: { type: 'string' },
      record: { type: 'boolean' },
      help: { type: 'boolean' },
    },
  });
  const names = values.only.split(',');
  if (values.help) return console.log(USAGE);
  if (names.some((name) => !NAMES.includes(name)) || !(Number(values.lines) > 0)) throw new Error(USAGE);

  const scratch = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), 'amdgpu-bench-'));
  mkdirSync(scratch, { recursive: true });
  const withLlvm = !values['no-llvm'] && ['llvm-mc-22', 'ld.lld-22'].every(isInstalled);
  const settings = {
    dist: resolve(values.dist),
    scratch,
    lines: Number(values.lines),
    withLlvm,
    repositories: values.repos,
  };
  const realNames = names.filter((name) => name in REAL);
  const hasReal = realNames.length > 0 && withLlvm && values.repos !== undefined;
  if (values.record && !hasReal) throw new Error('--record needs the real kernels: LLVM and --repos');
  printHeading(withLlvm);
  try {
    const real = hasReal ? realNames.flatMap((name) => shown('various', REAL[name](settings))) : [];
    const byProcessor: Results[] = [];
    for (const name of names.filter((each) => each in BENCHMARKS)) {
      for (const processor of values.mcpu.split(',')) {
        byProcessor.push(shown(processor, await BENCHMARKS[name](settings, await loadTarget(processor))));
      }
    }
    if (values.record) recordInManual([real, byProcessor.flat()]);
    if (realNames.length > 0 && !hasReal) console.log('\nThe real kernels are left out: they need LLVM and --repos.');
  } finally {
    if (!values.keep) rmSync(scratch, { recursive: true });
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
