/** The command as a whole process, on sources that the benchmark writes. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../src';
import {
  checkSame,
  command,
  type Cost,
  llvmMc,
  measure,
  race,
  type Result,
  run,
  type Settings,
  textOf,
  write,
} from './harness';
import { labelSource, macroCallSource, mixedLines, repeated } from './workloads';

const RUNS = 2;
const START_RUNS = 20;

const count = (size: number): string => size.toLocaleString('en');

/** The words that assemble a source to `NAME.o`. */
const assembling = (settings: Settings, { processor }: Target, name: string, source: string): string[] => [
  `-mcpu=${processor}`,
  '-filetype=obj',
  write(settings, `${name}.s`, source),
  '-o',
  join(settings.scratch, `${name}.o`),
];

const codeOf = ({ scratch }: Settings, name: string): Uint8Array => textOf(join(scratch, `${name}.o`));

function timeAndMemory(work: string, peer: string, [ours, theirs]: readonly Cost[]): Result[] {
  return [
    { work, ours: ours.ms, unit: 'ms', peer, theirs: theirs?.ms },
    {
      work: `${work}, peak memory`,
      ours: ours.megabytes,
      unit: 'MB',
      peer,
      theirs: theirs?.megabytes,
      isCost: true,
    },
  ];
}

function besideLlvmMc(settings: Settings, target: Target, source: string): Cost[] {
  const ours = command(settings, ...assembling(settings, target, 'ours', source));
  if (!settings.withLlvm) return measure(settings, RUNS, ours);
  const theirs = llvmMc(target.processor, ...assembling(settings, target, 'llvm', source).slice(1));
  const costs = measure(settings, RUNS, ours, theirs);
  checkSame('assembling', codeOf(settings, 'ours'), codeOf(settings, 'llvm'));
  return costs;
}

export function assembly(settings: Settings, target: Target): Result[] {
  const costs = besideLlvmMc(settings, target, repeated(mixedLines(settings, target), settings.lines));
  return timeAndMemory(`${count(settings.lines)} mixed lines to an object`, 'llvm-mc', costs);
}

export function labels(settings: Settings, target: Target): Result[] {
  const size = settings.lines / 5;
  return timeAndMemory(
    `${count(size)} labels with branches`,
    'llvm-mc',
    besideLlvmMc(settings, target, labelSource(size)),
  );
}

export function disassembly(settings: Settings, target: Target): Result[] {
  run(
    command(settings, ...assembling(settings, target, 'input', repeated(mixedLines(settings, target), settings.lines))),
  );
  const object = join(settings.scratch, 'input.o');
  const peers = settings.withLlvm ? [['llvm-objdump-22', '-d', object]] : [];
  const costs = measure(settings, RUNS, command(settings, '-disassemble', object), ...peers);
  run(
    command(
      settings,
      ...assembling(settings, target, 'again', readFileSync(join(settings.scratch, 'stdout0'), 'utf8')),
    ),
  );
  checkSame('disassembling', codeOf(settings, 'again'), textOf(object));
  return timeAndMemory('that object back to text', 'llvm-objdump', costs);
}

export function startUp(settings: Settings, { processor }: Target): Result[] {
  const line = write(settings, 'line.s', 'v_add_f32 v0, 1.0, v1\n');
  const [ours, theirs] = race(
    START_RUNS,
    () => run(command(settings, `-mcpu=${processor}`, '-show-encoding', line)),
    () => run([process.execPath, '-e', '0']),
  );
  return [{ work: 'a one-line file', ours, unit: 'ms', peer: 'empty Node', theirs, isCost: true }];
}

export function scaling(settings: Settings, target: Target): Result[] {
  const sources = {
    lines: (size: number): string => repeated(mixedLines(settings, target), size),
    labels: labelSource,
    'macro calls': macroCallSource,
  };
  // A tenth of the lines would mostly measure the start of the process.
  const usual = settings.lines / 5;
  return Object.entries(sources).flatMap(([name, source]): Result[] => {
    const commands = [usual, 10 * usual].map((size) =>
      command(settings, ...assembling(settings, target, `size${size}`, source(size))),
    );
    const [small, large] = measure(settings, RUNS, ...commands);
    const row = { work: `ten times the ${name}`, peer: `ours at ${count(usual)}`, isCost: true };
    return [
      { ...row, ours: large.ms, unit: 'ms', theirs: small.ms },
      { ...row, work: `${row.work}, peak memory`, ours: large.megabytes, unit: 'MB', theirs: small.megabytes },
    ];
  });
}
