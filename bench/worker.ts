/** One measurement in a warm process of the built package. It prints one number, and writes the bytes that it made. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as Package from '../src';

export interface Job {
  readonly kind: 'emit' | 'encode' | 'heap' | 'source' | 'kernel';
  readonly dist: string;
  readonly processor: string;
  /** A module that exports a `Program`; for `source`, an assembly file. */
  readonly input: string;
  readonly output: string;
}

interface Program {
  readonly calls: number;
  readonly shifts: readonly number[];
  /** `shift` is added to register numbers and offsets. A program of `encode` calls gives its results to `sink`. */
  run(sink: unknown, shift: number): void;
}

const KERNEL_INSTRUCTIONS = 1000;
const ROUND_MS = 40;
/** Rounds go on until this many in a row have gained less than 2%: the optimising compiler is then done. */
const STEADY_ROUNDS = 25;
/** It works through a long program bit by bit, with little gain from each. */
const COMPILE_MS_PER_CALL = 2;

/** Milliseconds for one action, in the best round. */
function timeWarm(action: () => void, leastMs: number = 0): number {
  const end = performance.now() + leastMs;
  let best = Infinity;
  for (let steady = 0; steady < STEADY_ROUNDS || performance.now() < end;) {
    const start = performance.now();
    let count = 0;
    let elapsed: number;
    do {
      action();
      count++;
    } while ((elapsed = performance.now() - start) < ROUND_MS);
    steady = elapsed / count < 0.98 * best ? 0 : steady + 1;
    best = Math.min(best, elapsed / count);
  }
  return best;
}

async function perform({ kind, dist, processor, input }: Job): Promise<[figure: number, bytes: Uint8Array]> {
  const { CodeBuffer, loadTarget } = require(join(dist, 'index.js')) as typeof Package;
  if (kind === 'source') {
    const target = await loadTarget(processor);
    const source = readFileSync(input, 'utf8');
    const assemble = (): Uint8Array => target.assemble(source, { output: 'hsaco' }).bytes;
    return [timeWarm(assemble), assemble()];
  }

  const { calls, shifts, run } = require(input) as Program;
  const code = new CodeBuffer(1 << 16);
  if (kind === 'kernel') {
    const target = await loadTarget(processor);
    const build = (): Uint8Array => {
      const kernel = target.kernel({ name: 'typed', args: { data: 'pointer', count: 'u32' } });
      code.reset();
      for (let round = 0; round * calls < KERNEL_INSTRUCTIONS; round++) run(code, shifts[round % shifts.length]);
      target.emit.sEndpgm(code);
      return kernel.build(code);
    };
    return [timeWarm(build), build()];
  }

  // Each result stays reachable for a while, so that its allocation cannot be optimised away.
  const results = new Array<Uint8Array>(calls);
  const sink = kind === 'encode' ? results : code;
  const passes = Math.ceil(20_000 / (calls * shifts.length));
  const batchCalls = passes * shifts.length * calls;
  const batch = (): void => {
    for (let pass = 0; pass < passes; pass++) {
      code.reset();
      for (let index = 0; index < shifts.length; index++) run(sink, shifts[index]);
    }
  };
  let figure = (timeWarm(batch, calls * COMPILE_MS_PER_CALL) * 1e6) / batchCalls;
  if (kind === 'heap') {
    gc!();
    const before = process.memoryUsage().heapUsed;
    for (let count = 0; count < 10; count++) batch();
    figure = (process.memoryUsage().heapUsed - before) / (10 * batchCalls);
  }
  if (kind !== 'encode') return [figure, code.bytes()];
  return [figure, Buffer.concat(shifts.flatMap((shift) => (run(results, shift), [...results])))];
}

const job = JSON.parse(process.argv[2]) as Job;
void perform(job).then(([figure, bytes]) => {
  writeFileSync(job.output, bytes);
  console.log(figure);
});
