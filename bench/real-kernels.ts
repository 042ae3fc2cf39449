/** Public kernels and shipped code objects, a fresh process for each, and all of them in one build. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { checkSame, command, environment, race, type Result, run, type Settings, textOf, write } from './harness';
import repositories from './real-kernels.json';
import { shippedCalls } from './shipped-calls';

const RUNS = 10;
const BUILD_RUNS = 2;
/** Of each disassembly, in the build. */
const COPIES = 24;
const WORKER_COPIES = 3;
const LLVM_MC = ['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', '-filetype=obj'];
const LINKING_PEER = 'llvm-mc, ld.lld';

type Repository = (typeof repositories)[number];

const rootOf = ({ scratch }: Settings, { repository }: Repository): string => join(scratch, repository);

/** Copies a file out of git, with the files that it includes, and returns its path. */
function checkOut(settings: Settings, from: Repository, name: string): string {
  const path = join(rootOf(settings, from), name);
  if (existsSync(path)) return path;
  const git = ['--git-dir', join(settings.repositories!, from.repository.replace('/', '+'), 'repo')];
  const content = execFileSync('git', [...git, 'show', `${from.commit}:${join(from.folder, name)}`], {
    maxBuffer: 2 ** 26,
  });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  for (const [, included] of content.toString().matchAll(/^\s*\.include\s+"(.+?)"/gm))
    checkOut(settings, from, join(dirname(name), included));
  return path;
}

const geometricMean = (values: readonly number[]): number =>
  Math.exp(values.reduce((sum, value): number => sum + Math.log(value), 0) / values.length);

/** The mean, and the file on which we do worst. */
function summary(work: string, results: readonly Omit<Result, 'work'>[]): Result[] {
  const [ours, theirs] = (['ours', 'theirs'] as const).map((side) => geometricMean(results.map((each) => each[side]!)));
  const worst = results.reduce((least, each) => (each.theirs! / each.ours < least.theirs! / least.ours ? each : least));
  return [
    { ...worst, work: `${work}, mean of ${results.length}`, ours, theirs },
    { ...worst, work: `${work}, worst` },
  ];
}

const raced = (peer: string, pairs: readonly number[][]): Omit<Result, 'work'>[] =>
  pairs.map(([ours, theirs]) => ({ ours, unit: 'ms', peer, theirs }));

function eachSource(settings: Settings): Result[] {
  const [ours, object, theirs] = ['ours.hsaco', 'llvm.o', 'llvm.hsaco'].map((name) => join(settings.scratch, name));
  const pairs = repositories.flatMap((from) =>
    Object.entries(from.sources ?? {}).map(([name, flags]): number[] => {
      const path = checkOut(settings, from, name);
      const words = [...flags!.split(' '), '-I', dirname(path), path];
      const pair = race(
        RUNS,
        () => run(command(settings, '-filetype=hsaco', ...words, '-o', ours)),
        () => [run([...LLVM_MC, ...words, '-o', object]), run(['ld.lld-22', '-shared', object, '-o', theirs])],
      );
      checkSame(name, textOf(ours), textOf(theirs));
      return pair;
    }),
  );
  return summary('a real kernel to .hsaco', raced(LINKING_PEER, pairs));
}

function eachObject(settings: Settings, objects: readonly string[]): Result[] {
  const pairs = objects.map((object): number[] =>
    race(
      RUNS,
      () => run(command(settings, '-disassemble', object, '-o', `${object}.s`)),
      () => run(['llvm-objdump-22', '-d', object], 'ignore'),
    ),
  );
  return summary('a shipped object to text', raced('llvm-objdump', pairs));
}

/** Of the objects' disassemblies. */
const copiesOf = (
  settings: Settings,
  objects: readonly string[],
  copies: number,
): { path: string; processor: string }[] =>
  Array.from({ length: copies * objects.length }, (_, index) => {
    const text = readFileSync(`${objects[index % objects.length]}.s`, 'utf8');
    return { path: write(settings, `copy${index}.s`, text), processor: /amdhsa--(gfx\w+)/.exec(text)![1] };
  });

/** Both sides build one kernel at a time, as a generator would. */
function throughWorker(settings: Settings, objects: readonly string[]): Result {
  const sources = copiesOf(settings, objects, WORKER_COPIES);
  const requests = sources.map(({ path }) =>
    JSON.stringify({ arguments: ['-filetype=hsaco', path, '-o', `${path}.ours`] }),
  );
  const [program, ...words] = command(settings, '--persistent_worker');
  const [ours, theirs] = race(
    RUNS,
    () => execFileSync(program, words, { input: `${requests.join('\n')}\n`, env: environment }),
    () =>
      sources.forEach(({ path, processor }): void => {
        run([...LLVM_MC, `-mcpu=${processor}`, path, '-o', `${path}.o`]);
        run(['ld.lld-22', '-shared', `${path}.o`, '-o', `${path}.hsaco`]);
      }),
  );
  for (const { path } of sources) checkSame(path, textOf(`${path}.ours`), textOf(`${path}.hsaco`));
  return { work: `${sources.length} kernels through a worker`, ours, unit: 'ms', peer: LINKING_PEER, theirs };
}

/** LLVM's tools run on every core, as `make -j` would run them. */
function oneBuild(settings: Settings, objects: readonly string[]): Result {
  const sources = copiesOf(settings, objects, COPIES);
  const list = write(settings, 'build.txt', sources.map(({ path, processor }) => `${processor}\0${path}\0`).join(''));
  const script = `${LLVM_MC.join(' ')} -mcpu=$0 "$1" -o "$1.o" && ld.lld-22 -shared "$1.o" -o "$1.hsaco"`;
  const built = join(settings.scratch, 'built');
  const [ours, theirs] = race(
    BUILD_RUNS,
    () => run(command(settings, '-filetype=hsaco', '-out-dir', built, ...sources.map(({ path }) => path))),
    () => run(['xargs', '-0', '-a', list, '-n2', `-P${availableParallelism()}`, 'sh', '-c', script]),
  );
  objects.forEach((object, index) => checkSame(object, textOf(join(built, `copy${index}.hsaco`)), textOf(object)));
  const work = `${sources.length} kernels in one command`;
  return { work, ours, unit: 'ms', peer: `${LINKING_PEER} on every core`, theirs };
}

const shippedObjects = (settings: Settings): string[] =>
  repositories.flatMap((from) => (from.objects ?? []).map((name) => checkOut(settings, from, name)));

export function realKernels(settings: Settings): Result[] {
  const objects = shippedObjects(settings);
  return [
    ...eachSource(settings),
    ...eachObject(settings, objects),
    oneBuild(settings, objects),
    throughWorker(settings, objects),
  ];
}

export function realCalls(settings: Settings): Result[] {
  const results = shippedObjects(settings).map((object) => shippedCalls(settings, object));
  return [
    ...summary(
      "a shipped kernel's calls, warm",
      results.map(([warm]) => warm),
    ),
    ...summary(
      'their first run, with the import',
      results.map(([, first]) => first),
    ),
  ];
}
