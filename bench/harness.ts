/** Running programs, timing them, and comparing what they made. */
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readObject } from '../src/object/read';
import type { Job } from './worker';

export interface Settings {
  /** The build that is measured. */
  readonly dist: string;
  readonly scratch: string;
  /** How many lines the large sources have. */
  readonly lines: number;
  readonly withLlvm: boolean;
  /** The folder with the git directories that `real-kernels.json` names, each as `OWNER+NAME/repo`. */
  readonly repositories: string | undefined;
}

export interface Result {
  readonly work: string;
  readonly ours: number;
  readonly unit: string;
  readonly peer?: string;
  /** None without LLVM. */
  readonly theirs?: number;
  /** Whether the ratio says how many times as much we take. Else it says how many times as fast we are. */
  readonly isCost?: boolean;
}

/** Reading extra certificates triples Node's start. */
export const environment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const GNU_TIME = '/usr/bin/time';

export const isInstalled = (program: string): boolean => spawnSync(program, ['--version']).status === 0;

/** Standard output goes to the file descriptor, if there is one. */
export function run([program, ...args]: readonly string[], output?: number | 'ignore'): string {
  const done = spawnSync(program, args, {
    env: environment,
    encoding: 'utf8',
    stdio: ['ignore', output ?? 'pipe', 'pipe'],
    maxBuffer: 1 << 30,
  });
  if (done.status !== 0)
    throw new Error(`${program} ${args.join(' ')}: ${done.error?.message ?? done.stderr.slice(0, 2000)}`);
  return done.stdout;
}

export function write({ scratch }: Settings, name: string, content: string | Uint8Array): string {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

export const command = ({ dist }: Settings, ...args: string[]): string[] => [
  process.execPath,
  join(dist, 'amdgpu-mc.js'),
  ...args,
];

export const llvmMc = (processor: string, ...args: string[]): string[] => [
  'llvm-mc-22',
  '-triple=amdgcn-amd-amdhsa',
  `-mcpu=${processor}`,
  ...args,
];

/** The shortest of some runs, in milliseconds: whatever else the computer does only adds time. */
export function bestTime(runs: number, action: () => void): number {
  let best = Infinity;
  for (let count = 0; count < runs; count++) {
    const start = performance.now();
    action();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

/** The best time of each side. They take turns, so that a slow spell of the machine hits them alike. */
export function race(runs: number, ...sides: (() => unknown)[]): number[] {
  const best = sides.map((): number => Infinity);
  for (let turn = 0; turn < runs; turn++) {
    sides.forEach((side, index) => (best[index] = Math.min(best[index], bestTime(1, side))));
  }
  return best;
}

export interface Cost {
  readonly ms: number;
  /** Peak resident memory. It is not a number without GNU time. */
  readonly megabytes: number;
}

/** Races whole processes. The output of each is left in `stdout0`, `stdout1` and so on. */
export function measure({ scratch }: Settings, runs: number, ...commands: (readonly string[])[]): Cost[] {
  const hasTime = existsSync(GNU_TIME);
  const report = (index: number): string => join(scratch, `memory${index}`);
  const sides = commands.map((words, index) => (): void => {
    const output = openSync(join(scratch, `stdout${index}`), 'w');
    run(hasTime ? [GNU_TIME, '-f', '%M', '-o', report(index), ...words] : words, output);
    closeSync(output);
  });
  return race(runs, ...sides).map((ms, index): Cost => {
    return { ms, megabytes: hasTime ? Number(readFileSync(report(index), 'utf8')) / 1024 : NaN };
  });
}

/** Runs a job in a process of its own, so that no measurement inherits another's type feedback. */
export function inWorker(job: Job): number {
  const flags = job.kind === 'heap' ? ['--expose-gc', '--min-semi-space-size=64'] : [];
  return Number(run([process.execPath, ...flags, join(__dirname, 'worker.js'), JSON.stringify(job)]));
}

export const textOf = (objectFile: string): Uint8Array =>
  readObject(readFileSync(objectFile)).sections.find(({ name }) => name === '.text')!.bytes;

export function checkSame(what: string, ours: Uint8Array, theirs: Uint8Array): void {
  if (ours.length > 0 && Buffer.compare(ours, theirs) === 0) return;
  const at = ours.findIndex((byte, index) => byte !== theirs[index]);
  throw new Error(`${what}: the two sides made different bytes, from offset ${at < 0 ? ours.length : at}`);
}
