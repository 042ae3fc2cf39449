/** A kernel to `.hsaco` in a warm process, beside spawning llvm-mc and then ld.lld. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../src';
import { bestTime, checkSame, inWorker, llvmMc, type Result, run, type Settings, textOf, write } from './harness';
import { emitProgram, varyingCall } from './programs';
import { hotMix } from './workloads';

const PEER = 'llvm-mc, ld.lld';

function timeLlvm(
  { scratch, withLlvm }: Settings,
  { processor }: Target,
  source: string,
  ours: string,
): number | undefined {
  if (!withLlvm) return undefined;
  const [object, linked] = [join(scratch, 'llvm.o'), join(scratch, 'llvm.hsaco')];
  const ms = bestTime(10, () => {
    run(llvmMc(processor, '-filetype=obj', source, '-o', object));
    run(['ld.lld-22', '-shared', object, '-o', linked]);
  });
  checkSame('the kernel', textOf(ours), textOf(linked));
  return ms;
}

export function macroKernel(settings: Settings, target: Target): Result[] {
  const { processor } = target;
  const text = readFileSync('bench/macro-kernel.s', 'utf8');
  const input = write(settings, 'kernel.s', processor === 'gfx942' ? text.replace(';cdna ', '') : text);
  const output = join(settings.scratch, 'kernel.hsaco');
  const ours = inWorker({ kind: 'source', dist: settings.dist, processor, input, output });
  const theirs = timeLlvm(settings, target, input, output);
  return [{ work: 'macro-heavy kernel to .hsaco', ours, unit: 'ms', peer: PEER, theirs, target: { atLeast: 10 } }];
}

export function typedKernel(settings: Settings, target: Target): Result[] {
  const { processor } = target;
  const input = emitProgram(
    settings,
    target,
    hotMix(processor).map((line) => varyingCall(target, line)),
  );
  const output = join(settings.scratch, 'kernel.hsaco');
  const ours = inWorker({ kind: 'kernel', dist: settings.dist, processor, input, output });
  const theirs = timeLlvm(
    settings,
    target,
    write(settings, 'kernel.s', target.disassemble(readFileSync(output)).text),
    output,
  );
  return [{ work: 'typed kernel to .hsaco', ours, unit: 'ms', peer: PEER, theirs, target: { atLeast: 100 } }];
}
