/** `emit` and `encode` beside LLVM's in-process encoder. */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../src';
import { checkSame, inWorker, llvmMc, type Result, run, type Settings } from './harness';
import { allocationFreeProgram, emitProgram, encodeProgram, variantsOf, varyingCall } from './programs';
import type { Job } from './worker';
import { hotMix, MEMORY_MIX, mixedLines } from './workloads';

const OPCODES = 240;
const TURNS = 3;
const PEER = "LLVM's encoder";

const outputOf = (program: string): string => program.replace(/js$/, 'bin');

function time(
  settings: Settings,
  processor: string,
  kind: Job['kind'],
  input: string,
): { figure: number; output: string } {
  const output = outputOf(input);
  return { figure: inWorker({ kind, dist: settings.dist, processor, input, output }), output };
}

/** LLVM's encoder as a program, where LLVM's headers are installed. */
function llvmEncoder({ withLlvm }: Settings): string | undefined {
  if (!withLlvm || !existsSync(join(run(['llvm-config-22', '--includedir']).trim(), 'llvm/MC'))) return undefined;
  // It lies beside this program, which makes it last from one run to the next.
  const peer = join(__dirname, 'llvm-encode');
  if (!existsSync(peer)) {
    const flags = run(['llvm-config-22', '--cxxflags', '--ldflags', '--libs']).trim().split(/\s+/);
    run(['g++', '-O2', 'bench/llvm-encode.cpp', ...flags, '-o', peer]);
  }
  return peer;
}

const callsOf = (target: Target, lines: readonly string[]): string[] => lines.map((line) => varyingCall(target, line));

/** The sides take turns, and the peer is run again until it has had as long as we had. Each keeps its best. */
export function besideLlvm(
  settings: Settings,
  processor: string,
  kind: Job['kind'],
  program: string,
  turns: number = TURNS,
): Omit<Result, 'work'> {
  const peer = llvmEncoder(settings);
  const output = join(settings.scratch, 'llvm.bin');
  let [ours, theirs] = [Infinity, Infinity];
  for (let turn = 0; turn < turns; turn++) {
    const start = performance.now();
    const { figure, output: code } = time(settings, processor, kind, program);
    ours = Math.min(ours, figure);
    if (peer === undefined) continue;
    const end = 2 * performance.now() - start;
    while (performance.now() < end) theirs = Math.min(theirs, Number(run([peer, processor, code, output])));
    checkSame('typed calls', readFileSync(code), readFileSync(output));
  }
  return { ours, unit: 'ns', peer: PEER, theirs: peer === undefined ? undefined : theirs };
}

export function memoryCalls(settings: Settings, target: Target): Result[] {
  const program = emitProgram(settings, target, callsOf(target, MEMORY_MIX));
  return [{ work: 'emit, memory instructions', ...besideLlvm(settings, target.processor, 'emit', program) }];
}

export function hotCalls(settings: Settings, target: Target): Result[] {
  const program = emitProgram(settings, target, callsOf(target, hotMix(target.processor)));
  return [{ work: 'emit, hot mix', ...besideLlvm(settings, target.processor, 'emit', program) }];
}

export function heapGrowth(settings: Settings, target: Target): Result[] {
  const calls = callsOf(target, [...MEMORY_MIX, ...hotMix(target.processor)]);
  const { figure } = time(settings, target.processor, 'heap', allocationFreeProgram(settings, target, calls));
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
  const figures = besideLlvm(settings, target.processor, 'emit', emitProgram(settings, target, calls));
  return [{ work: `emit, ${calls.length} opcodes`, ...figures }];
}

export function encodeCalls(settings: Settings, target: Target): Result[] {
  const program = encodeProgram(settings, target, callsOf(target, hotMix(target.processor)));
  return [{ work: 'encode, hot mix', ...besideLlvm(settings, target.processor, 'encode', program) }];
}
