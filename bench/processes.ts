/** The command as a whole process. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../src';
import {
  bestTime,
  checkSame,
  command,
  llvmMc,
  measure,
  type Result,
  run,
  type Settings,
  textOf,
  write,
} from './harness';
import { isMemory, labelSource, macroCallSource, mixedLines, repeated } from './workloads';

const RUNS = 3;
const START_RUNS = 20;

type Cost = ReturnType<typeof measure>;

const count = ({ lines }: Settings): string => lines.toLocaleString('en');
const ourOutput = ({ scratch }: Settings): string => join(scratch, 'ours.out');

function assembleWith(
  settings: Settings,
  { processor }: Target,
  type: string,
  source: string,
  runs: number = RUNS,
): Cost {
  const input = write(settings, 'input.s', source);
  return measure(
    settings,
    runs,
    command(settings, `-mcpu=${processor}`, `-filetype=${type}`, input, '-o', ourOutput(settings)),
  );
}

/** llvm-mc on the last source. One run is enough for seconds of work. */
function assembleWithLlvm(settings: Settings, { processor }: Target, ours: Uint8Array): Cost | undefined {
  if (!settings.withLlvm) return undefined;
  const output = join(settings.scratch, 'llvm.o');
  const cost = measure(
    settings,
    1,
    llvmMc(processor, '-filetype=obj', join(settings.scratch, 'input.s'), '-o', output),
  );
  checkSame('assembling', ours, textOf(output));
  return cost;
}

export function memoryLines(settings: Settings, target: Target): Result[] {
  const ours = assembleWith(
    settings,
    target,
    'bin',
    repeated(mixedLines(settings, target).filter(isMemory), settings.lines),
  );
  const theirs = assembleWithLlvm(settings, target, readFileSync(ourOutput(settings)));
  const work = `${count(settings)} memory lines to raw code`;
  return [{ work, ours: ours.ms, unit: 'ms', peer: 'llvm-mc', theirs: theirs?.ms, target: { atLeast: 6 } }];
}

export function assembly(settings: Settings, target: Target): Result[] {
  const ours = assembleWith(settings, target, 'obj', repeated(mixedLines(settings, target), settings.lines));
  const theirs = assembleWithLlvm(settings, target, textOf(ourOutput(settings)));
  const work = `${count(settings)} mixed lines to an object`;
  return [
    { work, ours: ours.ms, unit: 'ms', peer: 'llvm-mc', theirs: theirs?.ms, target: { atLeast: 12 } },
    {
      work: `${work}, peak memory`,
      ours: ours.megabytes,
      unit: 'MB',
      peer: 'llvm-mc',
      theirs: theirs?.megabytes,
      target: { atMost: 1 },
    },
  ];
}

export function disassembly(settings: Settings, target: Target): Result[] {
  assembleWith(settings, target, 'obj', repeated(mixedLines(settings, target), settings.lines), 1);
  const object = write(settings, 'input.o', readFileSync(ourOutput(settings)));
  const ours = measure(settings, RUNS, command(settings, '-disassemble', object));
  assembleWith(settings, target, 'obj', readFileSync(join(settings.scratch, 'stdout'), 'utf8'), 1);
  checkSame('disassembling', textOf(ourOutput(settings)), textOf(object));
  const theirs = settings.withLlvm ? measure(settings, 1, ['llvm-objdump-22', '-d', object]).ms : undefined;
  return [
    {
      work: 'that object back to text',
      ours: ours.ms,
      unit: 'ms',
      peer: 'llvm-objdump',
      theirs,
      target: { atLeast: 5 },
    },
  ];
}

export function startUp(settings: Settings, { processor }: Target): Result[] {
  const words = command(
    settings,
    `-mcpu=${processor}`,
    '-show-encoding',
    write(settings, 'line.s', 'v_add_f32 v0, 1.0, v1\n'),
  );
  let [ours, theirs] = [Infinity, Infinity];
  for (let round = 0; round < START_RUNS; round++) {
    ours = Math.min(
      ours,
      bestTime(1, () => run(words)),
    );
    theirs = Math.min(
      theirs,
      bestTime(1, () => run([process.execPath, '-e', '0'])),
    );
  }
  return [{ work: 'a one-line file', ours, unit: 'ms', peer: 'node -e 0', theirs, target: { atMost: 2 } }];
}

export function scaling(settings: Settings, target: Target): Result[] {
  const sources = {
    lines: (size: number): string => repeated(mixedLines(settings, target), size),
    labels: labelSource,
    'macro calls': macroCallSource,
  };
  return Object.entries(sources).flatMap(([name, source]): Result[] => {
    // A tenth of the lines would mostly measure the start of the process.
    const usual = settings.lines / 5;
    const [small, large] = [usual, 10 * usual].map((size) => assembleWith(settings, target, 'obj', source(size), 2));
    const row = { peer: `ours at ${usual.toLocaleString('en')}`, target: { atMost: 11 } };
    return [
      { ...row, work: `ten times the ${name}`, ours: large.ms, unit: 'ms', theirs: small.ms },
      {
        ...row,
        work: `ten times the ${name}, peak memory`,
        ours: large.megabytes,
        unit: 'MB',
        theirs: small.megabytes,
      },
    ];
  });
}
