/** Checking and fixing beside plain assembling, as whole processes. */
import type { Target } from '../src';
import { command, measure, type Result, type Settings, write } from './harness';
import { hotMix } from './workloads';

const KERNEL_SIZE = 5000;
const LARGE = 1_000_000;
const LOOPS = 10_000;
const RUNS = 3;

/** The mix again and again, so that each round uses what the last has loaded. */
function faulty({ processor }: Target, instructions: number): string[] {
  const mix = hotMix(processor);
  return Array.from({ length: instructions }, (_, index): string => mix[index % mix.length]);
}

/** The lines in loops of one size, which lie `depth` deep within each other. */
function inLoops(lines: readonly string[], depth: number): string[] {
  const step = Math.floor(lines.length / (2 * LOOPS));
  return lines.flatMap((line, index): string[] => {
    const mark = index / step;
    if (!Number.isInteger(mark) || mark >= 2 * LOOPS) return [line];
    const [nest, place] = [Math.floor(mark / (2 * depth)), mark % (2 * depth)];
    return [place < depth ? `l${nest}_${place}:` : `s_cbranch_scc1 l${nest}_${2 * depth - 1 - place}`, line];
  });
}

function sound(target: Target, lines: readonly string[]): string {
  const { ok, listing, diagnostics } = target.assemble(lines.join('\n'), { output: 'asm', hazards: 'fix' });
  if (!ok) throw new Error(`the source cannot be fixed: ${diagnostics[0].message}`);
  return listing;
}

export function hazards(settings: Settings, target: Target): Result[] {
  const run = (file: string, ...flags: string[]): string[] =>
    command(settings, `-mcpu=${target.processor}`, '-filetype=obj', file, ...flags);
  const compare = (work: string, peer: string, atMost: number | undefined, ...commands: string[][]): Result => {
    const [ours, theirs] = measure(settings, RUNS, ...commands);
    return { work, ours: ours.ms, unit: 'ms', peer, theirs: theirs.ms, target: atMost ? { atMost } : undefined };
  };
  const sizes = { kernel: KERNEL_SIZE, tenth: LARGE / 10, large: LARGE };
  const [kernel, tenth, large] = Object.entries(sizes).map(([name, size]): string =>
    write(settings, `${name}.s`, sound(target, faulty(target, size))),
  );
  const [nested, flat] = [1000, 1].map((depth): string =>
    write(settings, `loops${depth}.s`, sound(target, inLoops(faulty(target, LARGE / 10), depth))),
  );
  const [small, big] = [LARGE / 10, LARGE].map((size): string =>
    write(settings, `faulty${size}.s`, faulty(target, size).join('\n')),
  );
  const [CHECK, FIX] = ['-check-hazards', '-fix-hazards'];
  return [
    compare('check 5,000 instructions', 'assembling', 2, run(kernel, CHECK), run(kernel)),
    compare('check 1,000,000 instructions', 'assembling', 2, run(large, CHECK), run(large)),
    compare('check ten times as many', 'a tenth', 10, run(large, CHECK), run(tenth, CHECK)),
    compare('check loops 1,000 deep', 'loops 1 deep', 2, run(nested, CHECK), run(flat, CHECK)),
    compare('mend 1,000,000 instructions', 'assembling', undefined, run(big, FIX), run(big)),
    compare('mend ten times as many', 'a tenth', 10, run(big, FIX), run(small, FIX)),
  ];
}
