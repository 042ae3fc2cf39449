/** The results, on the terminal and in the manual. */
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { run, type Result } from './harness';

const MANUAL = 'docs/performance.md';
const WIDTHS = [48, 9, 10, 17, 10, 0];

const hardware = `${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`;

const figure = (value: number): string => value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0);

function ratioOf({ ours, theirs, unit, isCost }: Result): string {
  if (theirs === undefined) return '';
  return isCost
    ? `${figure(ours / theirs)}x as ${unit === 'MB' ? 'much' : 'long'}`
    : `${figure(theirs / ours)}x as fast`;
}

const printRow = (...cells: string[]): void =>
  console.log(
    cells
      .map((cell, column) => cell.padEnd(WIDTHS[column]))
      .join(' ')
      .trimEnd(),
  );

export function printHeading(withLlvm: boolean): void {
  console.log(`${hardware}${withLlvm ? '' : ', without LLVM'}\n`);
  printRow('work', 'processor', 'ours', 'peer', 'theirs', 'ratio');
}

export function printResult(processor: string, result: Result): void {
  const { work, ours, unit, peer = '', theirs } = result;
  const beside = theirs === undefined ? [] : [peer, `${figure(theirs)} ${unit}`, ratioOf(result)];
  printRow(work, processor, `${figure(ours)} ${unit}`, ...beside);
}

export type Results = readonly (readonly [column: string, result: Result])[];

function tableOf(results: Results): string {
  const rows = new Map<string, string[]>();
  for (const [, result] of results) {
    const { work, peer = '', ours, unit } = result;
    if (!rows.has(work + peer)) rows.set(work + peer, [work, peer]);
    rows.get(work + peer)!.push([ratioOf(result), `${figure(ours)} ${unit}`].filter(Boolean).join(', '));
  }
  const head = ['work', 'peer', ...new Set(results.map(([column]) => column))];
  return [head, head.map(() => '---'), ...rows.values()].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** Replaces what stands between the manual's two `results` comments. */
export function recordInManual(tables: readonly Results[]): void {
  const text = [`Measured on ${hardware}.`, ...tables.map(tableOf)].join('\n\n');
  const [before, , after] = readFileSync(MANUAL, 'utf8').split('<!-- results -->');
  writeFileSync(MANUAL, [before, `\n\n${text}\n\n`, after].join('<!-- results -->'));
  run(['npx', 'prettier', '--write', MANUAL]);
}
