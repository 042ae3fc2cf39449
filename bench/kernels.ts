/** A kernel to `.hsaco` in a warm process, beside spawning llvm-mc and then ld.lld. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../src';
import { bestTime, checkSame, inWorker, llvmMc, type Result, run, type Settings, textOf, write } from './harness';
import { emitProgram, varyingCall } from './programs';
import { hotMix } from './workloads';

const TURNS = 5;
const SPAWNS_PER_TURN = 10;

/**
 * The sides take turns, and each keeps its best.
 *
 * @param timeOurs Writes a code object to `output`, and gives the milliseconds for one build.
 * @param source What LLVM gets. Without it, that is the disassembly of our object.
 */
export function besideLinking(
  settings: Settings,
  target: Target,
  timeOurs: (output: string) => number,
  source?: string,
): Omit<Result, 'work'> {
  const [output, object, linked] = ['kernel.hsaco', 'llvm.o', 'llvm.hsaco'].map((name) => join(settings.scratch, name));
  let [ours, theirs] = [Infinity, Infinity];
  for (let turn = 0; turn < TURNS; turn++) {
    ours = Math.min(ours, timeOurs(output));
    if (!settings.withLlvm) continue;
    const input = source ?? write(settings, 'kernel.s', target.disassemble(readFileSync(output)).text);
    const spawn = (): void => {
      run(llvmMc(target.processor, '-filetype=obj', input, '-o', object));
      run(['ld.lld-22', '-shared', object, '-o', linked]);
    };
    theirs = Math.min(theirs, bestTime(SPAWNS_PER_TURN, spawn));
    checkSame('the kernel', textOf(output), textOf(linked));
  }
  return { ours, unit: 'ms', peer: 'llvm-mc, ld.lld', theirs: settings.withLlvm ? theirs : undefined };
}

export function macroKernel(settings: Settings, target: Target): Result[] {
  const { processor } = target;
  const text = readFileSync('bench/macro-kernel.s', 'utf8');
  const input = write(settings, 'kernel.s', processor === 'gfx942' ? text.replace(';cdna ', '') : text);
  const time = (output: string): number => inWorker({ kind: 'source', dist: settings.dist, processor, input, output });
  return [{ work: 'macro-heavy kernel to .hsaco', ...besideLinking(settings, target, time, input) }];
}

export function typedKernel(settings: Settings, target: Target): Result[] {
  const { processor } = target;
  const calls = hotMix(processor).map((line) => varyingCall(target, line));
  const input = emitProgram(settings, target, calls);
  const time = (output: string): number => inWorker({ kind: 'kernel', dist: settings.dist, processor, input, output });
  return [{ work: 'typed kernel to .hsaco', ...besideLinking(settings, target, time) }];
}
