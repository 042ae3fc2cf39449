/** `emit` and `encode` beside LLVM's in-process encoder. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../src';
import { checkSame, inWorker, llvmMc, type Result, run, type Settings } from './harness';
import { allocationFreeProgram, emitProgram, encodeProgram, packerProgram, variantsOf, varyingCall } from './programs';
import type { Job } from './worker';
import { hotMix, MEMORY_MIX, mixedLines } from './workloads';

const OPCODES = 240;
const PEER = "LLVM's encoder";

function time(
  settings: Settings,
  { processor }: Target,
  kind: Job['kind'],
  input: string,
): { figure: number; output: string } {
  const output = input.replace(/js$/, 'bin');
  return { figure: inWorker({ kind, dist: settings.dist, processor, input, output }), output };
}

/** Nanoseconds per instruction for the same code, where LLVM's headers are installed. */
function timeLlvm({ scratch, withLlvm }: Settings, { processor }: Target, code: string): number | undefined {
  if (!withLlvm || !existsSync(join(run(['llvm-config-22', '--includedir']).trim(), 'llvm/MC'))) return undefined;
  // It lies beside this program, which makes it last from one run to the next.
  const peer = join(__dirname, 'llvm-encode');
  if (!existsSync(peer)) {
    const flags = run(['llvm-config-22', '--cxxflags', '--ldflags', '--libs']).trim().split(/\s+/);
    run(['g++', '-O2', 'bench/llvm-encode.cpp', ...flags, '-o', peer]);
  }
  const output = join(scratch, 'llvm.bin');
  const nanoseconds = Number(run([peer, processor, code, output]));
  checkSame('typed calls', readFileSync(code), readFileSync(output));
  return nanoseconds;
}

const callsOf = (target: Target, lines: readonly string[]): string[] => lines.map((line) => varyingCall(target, line));

function besideLlvm(
  settings: Settings,
  target: Target,
  work: string,
  atLeast: number,
  ours: ReturnType<typeof time>,
): Result {
  return {
    work,
    ours: ours.figure,
    unit: 'ns',
    peer: PEER,
    theirs: timeLlvm(settings, target, ours.output),
    target: { atLeast },
  };
}

export function memoryCalls(settings: Settings, target: Target): Result[] {
  const ours = time(settings, target, 'emit', emitProgram(settings, target, callsOf(target, MEMORY_MIX)));
  return [besideLlvm(settings, target, 'emit, memory instructions', 5, ours)];
}

export function hotCalls(settings: Settings, target: Target): Result[] {
  const calls = callsOf(target, hotMix(target.processor));
  const ours = time(settings, target, 'emit', emitProgram(settings, target, calls));
  const packer = time(settings, target, 'emit', packerProgram(settings, target, calls));
  checkSame('the packer', readFileSync(ours.output), readFileSync(packer.output));
  const work = 'emit, hot mix';
  return [
    besideLlvm(settings, target, work, 10, ours),
    { work, ours: ours.figure, unit: 'ns', peer: 'unchecked packer', theirs: packer.figure },
  ];
}

export function heapGrowth(settings: Settings, target: Target): Result[] {
  const calls = callsOf(target, [...MEMORY_MIX, ...hotMix(target.processor)]);
  const { figure } = time(settings, target, 'heap', allocationFreeProgram(settings, target, calls));
  return [{ work: 'emit, heap growth per call', ours: figure, unit: 'B' }];
}

/** The peer builds its instructions by decoding ours, and its decoder refuses or rewrites a few. */
function keptByLlvm({ processor }: Target, instructions: readonly Uint8Array[]): Set<string> {
  const [program, ...args] = llvmMc(processor, '-disassemble', '-show-encoding');
  const input = instructions.map((bytes) => `[${bytes.join()}]\n`).join('');
  const { stdout } = spawnSync(program, args, { input, encoding: 'utf8', maxBuffer: 1 << 30 });
  return new Set(
    Array.from(stdout.matchAll(/encoding: \[(.*)\]/g), ([, bytes]) => bytes.split(',').map(Number).join()),
  );
}

export function manyOpcodes(settings: Settings, target: Target): Result[] {
  const byOpcode = new Map<string, { call: string; variants: Uint8Array[] }>();
  for (const line of mixedLines(settings, target)) {
    const opcode = line.split(' ')[0].replace(/(_e32|_e64|_dpp|_sdwa)+$/, '');
    if (byOpcode.has(opcode)) continue;
    const call = varyingCall(target, line);
    try {
      byOpcode.set(opcode, { call, variants: variantsOf(target, call) });
    } catch {
      // Moving its registers broke a rule, so another line takes its place.
    }
    if (byOpcode.size === 2 * OPCODES) break;
  }
  let candidates = [...byOpcode.values()];
  if (settings.withLlvm) {
    const kept = keptByLlvm(
      target,
      candidates.flatMap(({ variants }) => variants),
    );
    candidates = candidates.filter(({ variants }) => variants.every((bytes) => kept.has(bytes.join())));
  }
  const calls = candidates.slice(0, OPCODES).map(({ call }) => call);
  const ours = time(settings, target, 'emit', emitProgram(settings, target, calls));
  return [besideLlvm(settings, target, `emit, ${calls.length} opcodes`, 5, ours)];
}

export function encodeCalls(settings: Settings, target: Target): Result[] {
  const ours = time(
    settings,
    target,
    'encode',
    encodeProgram(settings, target, callsOf(target, hotMix(target.processor))),
  );
  return [besideLlvm(settings, target, 'encode, hot mix', 2, ours)];
}
