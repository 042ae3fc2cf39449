/** Public kernels and shipped code objects, a fresh process for each, and all of them in one build. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { checkSame, command, race, type Result, run, type Settings, textOf, write } from './harness';
import repositories from './real-kernels.json';

const RUNS = 10;
const BUILD_RUNS = 2;
/** Of each disassembly, in the build. */
const COPIES = 24;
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

/** The mean, and the file on which we do worst, which may be half as good. */
function summary(work: string, peer: string, atLeast: number, pairs: readonly number[][]): Result[] {
  const mean = [0, 1].map((side): number => geometricMean(pairs.map((pair): number => pair[side])));
  const worst = pairs.reduce((least, pair) => (pair[1] / pair[0] < least[1] / least[0] ? pair : least));
  return [
    { work: `${work}, mean of ${pairs.length}`, ours: mean[0], unit: 'ms', peer, theirs: mean[1], target: { atLeast } },
    { work: `${work}, worst`, ours: worst[0], unit: 'ms', peer, theirs: worst[1], target: { atLeast: atLeast / 2 } },
  ];
}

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
  return summary('a real kernel to .hsaco', LINKING_PEER, 1, pairs);
}

function eachObject(settings: Settings, objects: readonly string[]): Result[] {
  const pairs = objects.map((object): number[] =>
    race(
      RUNS,
      () => run(command(settings, '-disassemble', object, '-o', `${object}.s`)),
      () => run(['llvm-objdump-22', '-d', object], 'ignore'),
    ),
  );
  return summary('a shipped object to text', 'llvm-objdump', 0.8, pairs);
}

/** LLVM's tools run on every core, as `make -j` would run them. */
function oneBuild(settings: Settings, objects: readonly string[]): Result {
  const sources = Array.from({ length: COPIES * objects.length }, (_, index) => {
    const text = readFileSync(`${objects[index % objects.length]}.s`, 'utf8');
    return { path: write(settings, `copy${index}.s`, text), processor: /amdhsa--(gfx\w+)/.exec(text)![1] };
  });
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
  return { work, ours, unit: 'ms', peer: `${LINKING_PEER} on every core`, theirs, target: { atLeast: 10 } };
}

export function realKernels(settings: Settings): Result[] {
  const objects = repositories.flatMap((from) => (from.objects ?? []).map((name) => checkOut(settings, from, name)));
  return [...eachSource(settings), ...eachObject(settings, objects), oneBuild(settings, objects)];
}
