/** `npm run bench`: the built package beside its peers. docs/performance.md has the method. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { loadTarget, type Target } from '../src';
import { isInstalled, type Result, type Settings } from './harness';
import { macroKernel, typedKernel } from './kernels';
import { assembly, disassembly, memoryLines, scaling, startUp } from './processes';
import { printHeading, printResult, recordInManual } from './report';
import { encodeCalls, firstCall, heapGrowth, hotCalls, manyOpcodes, memoryCalls } from './typed-calls';

const BENCHMARKS: Record<string, (settings: Settings, target: Target) => Result[]> = {
  emit: hotCalls,
  'emit-memory': memoryCalls,
  'emit-wide': manyOpcodes,
  heap: heapGrowth,
  encode: encodeCalls,
  import: firstCall,
  assemble: assembly,
  'assemble-memory': memoryLines,
  disassemble: disassembly,
  macros: macroKernel,
  kernel: typedKernel,
  start: startUp,
  scaling,
};

const USAGE = `Usage: npm run bench -- [flags]
  --only A,B     out of ${Object.keys(BENCHMARKS).join(', ')}
  --mcpu A,B     out of gfx942, gfx1100, gfx1250
  --lines N      the size of the large sources (500000)
  --no-llvm      our figures alone
  --dist FOLDER  the build to measure (dist)
  --keep FOLDER  leave the last programs and sources there, for profiling
  --record       write the results into docs/performance.md`;

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      only: { type: 'string', default: Object.keys(BENCHMARKS).join() },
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
  if (names.some((name) => !Object.hasOwn(BENCHMARKS, name)) || !(Number(values.lines) > 0)) throw new Error(USAGE);

  const scratch = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), 'amdgpu-bench-'));
  mkdirSync(scratch, { recursive: true });
  const withLlvm = !values['no-llvm'] && ['llvm-mc-22', 'ld.lld-22'].every(isInstalled);
  const settings = { dist: resolve(values.dist), scratch, lines: Number(values.lines), withLlvm };
  const results: [processor: string, result: Result][] = [];
  printHeading(withLlvm);
  try {
    for (const name of names) {
      for (const processor of values.mcpu.split(',')) {
        for (const result of BENCHMARKS[name](settings, await loadTarget(processor))) {
          // Peak memory is not known without GNU time.
          if (Number.isNaN(result.ours)) continue;
          printResult(processor, result);
          results.push([processor, result]);
        }
      }
    }
  } finally {
    if (!values.keep) rmSync(scratch, { recursive: true });
  }
  if (values.record) recordInManual(results);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
