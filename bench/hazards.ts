/** Checking and fixing beside plain assembling, as whole processes. */
import type { Target } from '../src';
import { command, measure, type Result, type Settings, write } from './harness';
import { hotMix } from './workloads';

const KERNEL_SIZE = 5000;
const LARGE = 1_000_000;
const LOOPS = 10_000;
const RUNS = 3;

/** The mix again and again, so that each round uses what the last has loaded. */
export function faulty({ processor }: Target, instructions: number): string[] {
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

export function sound(target: Target, lines: readonly string[]): string {
  const { ok, listing, diagnostics } = target.assemble(lines.join('\n'), { output: 'asm', hazards: 'fix' });
  if (!ok) throw new Error(`the source cannot be fixed: ${diagnostics[0].message}`);
  return listing;
}

const [CHECK, FIX, ANALYZE] = ['-check-hazards', '-fix-hazards', '-analyze'];

/** Races two commands, each a source's text and its flags. */
function compare(settings: Settings, target: Target, work: string, peer: string, ...sides: string[][]): Result {
  const commands = sides.map(([source, ...flags], at): string[] => {
    const output = flags.includes(ANALYZE) ? [] : ['-filetype=obj'];
    return command(settings, `-mcpu=${target.processor}`, ...output, write(settings, `side${at}.s`, source), ...flags);
  });
  const [ours, theirs] = measure(settings, RUNS, ...commands);
  return { work, ours: ours.ms, unit: 'ms', peer, theirs: theirs.ms, isCost: true };
}

export function hazards(settings: Settings, target: Target): Result[] {
  const [kernel, large] = [KERNEL_SIZE, LARGE].map((size): string => sound(target, faulty(target, size)));
  const looped = sound(target, inLoops(faulty(target, LARGE), 1));
  const unsound = faulty(target, LARGE).join('\n');
  return [
    compare(settings, target, 'check 5,000 instructions', 'assembling', [kernel, CHECK], [kernel]),
    compare(settings, target, 'check 1,000,000 instructions', 'assembling', [large, CHECK], [large]),
    compare(settings, target, 'analyse 1,000,000 instructions', 'assembling', [large, ANALYZE], [large]),
    compare(settings, target, 'the same in loops', 'assembling', [looped, ANALYZE], [looped]),
    compare(settings, target, 'fix 1,000,000 instructions', 'assembling', [unsound, FIX], [unsound]),
  ];
}

export function hazardScaling(settings: Settings, target: Target): Result[] {
  const [many, few] = [LARGE, LARGE / 10].map((size): string[] => faulty(target, size));
  const [nested, flat] = [1000, 1].map((depth): string => sound(target, inLoops(few, depth)));
  return [
    compare(
      settings,
      target,
      'check ten times as many',
      'a tenth',
      [sound(target, many), CHECK],
      [sound(target, few), CHECK],
    ),
    compare(settings, target, 'check loops 1,000 deep', 'loops 1 deep', [nested, CHECK], [flat, CHECK]),
    compare(
      settings,
      target,
      'analyse ten times as many',
      'a tenth',
      [sound(target, many), ANALYZE],
      [sound(target, few), ANALYZE],
    ),
    compare(settings, target, 'analyse loops 1,000 deep', 'loops 1 deep', [nested, ANALYZE], [flat, ANALYZE]),
    compare(settings, target, 'fix ten times as many', 'a tenth', [many.join('\n'), FIX], [few.join('\n'), FIX]),
  ];
}
