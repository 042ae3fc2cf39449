/** The language server as one types into a large kernel. */
import { Range } from 'vscode-languageserver';
import type { Target } from '../src';
import { LspClient } from '../test/support/lsp-client';
import { bestTime, command, llvmMc, type Result, run, type Settings, write } from './harness';
import { faulty, sound } from './hazards';

const LINES = 20_000;
const EDITS = 1000;
/** Until then the heap grows to its working size. */
const EARLY_EDITS = 200;
const RUNS = 10;
const URI = 'untitled:kernel';

/** What is typed over one line in turn, and how many diagnostics follow. */
const TYPED: readonly (readonly [line: string, diagnostics: number])[] = [
  ['v_mov_b32 v40, v', 1],
  ['v_mov_b32 v40, v0', 0],
  ['ds_read_b32 v40, v0\nv_mov_b32 v41, v40', 1],
  ['s_nop 0', 0],
];

const residentMegabytes = (pid: number): number => Number(run(['ps', '-o', 'rss=', '-p', String(pid)])) / 1024;

export async function editing(settings: Settings, target: Target): Promise<Result[]> {
  const lines = sound(target, faulty(target, LINES))
    .split('\n')
    .slice(0, LINES - 1);
  const source = `${lines.join('\n')}\ns_endpgm\n`;
  const client = new LspClient(command(settings, '-lsp', `-mcpu=${target.processor}`));
  await client.initialize();
  await client.open(URI, source);

  const times: number[] = [];
  let [earlyMemory, typedLines] = [NaN, 0];
  for (let edit = 0; edit < EDITS; edit++) {
    const [text, expected] = TYPED[edit % TYPED.length];
    const start = performance.now();
    const { length } = await client.edit(URI, `${text}\n`, Range.create(LINES / 2, 0, LINES / 2 + typedLines, 0));
    times.push(performance.now() - start);
    if (length !== expected) throw new Error(`'${text}' gave ${length} diagnostics, and not ${expected}`);
    typedLines = text.split('\n').length;
    if (edit + 1 === EARLY_EDITS) earlyMemory = residentMegabytes(client.server.pid!);
  }
  const memory = residentMegabytes(client.server.pid!);
  await client.stop();

  const assemble = llvmMc(target.processor, '-filetype=obj', write(settings, 'edited.s', source));
  const theirs = settings.withLlvm ? bestTime(RUNS, () => run(assemble, 'ignore')) : undefined;
  const median = times.sort((one, other) => one - other)[EDITS / 2];
  return [
    { work: 'from an edit of 20,000 lines to diagnostics', ours: median, unit: 'ms', peer: 'llvm-mc', theirs },
    {
      work: 'memory after 1,000 edits',
      ours: memory,
      unit: 'MB',
      peer: `after ${EARLY_EDITS}`,
      theirs: earlyMemory,
      isCost: true,
    },
  ];
}
