/* An analysis in words: as a report, and as comments beside the instructions. */

import { counted, printable } from '../../core/wording';
import { type ByFile, FILES } from './liveness';
import type { Resource } from './occupancy-limits';
import type { Analysis, KernelReport, LoopReport, NeedlessWait, OccupancyReport, Place } from './types';

const FILE_NAMES: ByFile<string> = { sgprs: 'SGPR', vgprs: 'VGPR', agprs: 'AGPR' };
const RESOURCE_NAMES: Record<Resource, string> = { vgprs: 'vector registers', sgprs: 'SGPRs', lds: 'bytes of LDS' };
const COMMENT_COLUMN = 56;

const placeOf = ({ offset, line }: Place): string =>
  line === undefined ? `offset ${offset < 0 ? '-' : ''}0x${Math.abs(offset).toString(16)}` : `line ${line}`;

function occupancyText({ waves, limitedBy, toGainWave }: OccupancyReport): string {
  const head = `${counted(waves, 'wave')} for each SIMD`;
  if (limitedBy === 'hardware') return `${head}, the most that it holds`;
  if (limitedBy === 'workgroup') return `${head}, limited by the size of its work-groups`;
  const limits = Object.entries(toGainWave).map(([resource, each]) => ({
    ...each,
    name: RESOURCE_NAMES[resource as Resource],
  }));
  const takes = limits.map(({ takes: amount, name }): string => `${amount} ${name}`).join(' and ');
  return `${head}, limited by ${takes}; ${limits.map(({ less }): number => less).join(' and ')} fewer would gain a wave`;
}

function loopText({ instructions, mix, cycles, boundBy }: LoopReport): string {
  const units = Object.entries(mix).map(([unit, count]): string => `${count} ${unit}`);
  return `${counted(instructions, 'instruction')} (${units.join(', ')}); at least ${counted(cycles, 'cycle')} a round, bound by ${boundBy}`;
}

const adviceOf = ({ enough }: NeedlessWait): string => (enough === '' ? 'needless' : `'${enough}' would be enough`);

function* linesOf(kind: string, report: KernelReport): Generator<string> {
  const { name, instructions, live, liveAt, unused, occupancy, loops, needlessWaits } = report;
  const peaks = FILES.filter((file) => liveAt[file]).map(
    (file): string => `${counted(live[file], FILE_NAMES[file])} at ${placeOf(liveAt[file]!)}`,
  );
  yield `${kind} ${printable(name)}: ${counted(instructions, 'instruction')}`;
  yield `  occupancy   ${occupancyText(occupancy)}`;
  yield `  most live   ${peaks.join(', ') || 'no registers'}`;
  if (unused.length > 0) yield `  never used  ${unused.join(', ')}`;
  for (const loop of loops) yield `  loop        depth ${loop.depth}, at ${placeOf(loop)}: ${loopText(loop)}`;
  for (const wait of needlessWaits) yield `  wait        '${wait.text}' at ${placeOf(wait)}: ${adviceOf(wait)}`;
}

/** Line by line, with the line feeds. */
export function* formatAnalysis({ kernels, functions }: Analysis): Generator<string> {
  const reports = [
    ...kernels.map((each) => ['kernel', each] as const),
    ...functions.map((each) => ['function', each] as const),
  ];
  if (reports.length === 0) yield 'There is no code.\n';
  for (const [index, [kind, report]] of reports.entries()) {
    if (index > 0) yield '\n';
    for (const line of linesOf(kind, report)) yield `${line}\n`;
  }
  if (reports.some(([, { loops }]): boolean => loops.length > 0))
    yield '\nCycles come from a model of issue rates, which leaves latency out.\n';
}

/** By line. Where routines share code, the first speaks. */
function remarksOf({ kernels, functions }: Analysis): Map<number | undefined, string[]> {
  const remarks = new Map<number | undefined, string[]>();
  for (const { live, liveAt, loops, needlessWaits, occupancy, perInstruction = [] } of [...kernels, ...functions]) {
    const own = new Map<number | undefined, string[]>();
    const files = FILES.filter((file): boolean => file !== 'agprs' || live.agprs > 0);
    for (const each of perInstruction) {
      if (remarks.has(each.line)) continue;
      const first = [`live ${files.map((file): string => `${file[0]}:${each[file]}`).join(' ')}`];
      if (each.offset === 0) first.push(`occupancy: ${occupancyText(occupancy)}`);
      remarks.set(each.line, first);
      own.set(each.line, first);
    }
    for (const file of FILES) if (liveAt[file]) own.get(liveAt[file].line)?.push(`most ${FILE_NAMES[file]}s`);
    for (const loop of loops) own.get(loop.line)?.push(`loop of depth ${loop.depth}: ${loopText(loop)}`);
    for (const wait of needlessWaits) own.get(wait.line)?.push(adviceOf(wait));
  }
  return remarks;
}

/**
 * The text with a comment on each instruction. It gets no new line, so that findings still name the right ones.
 *
 * @param analysis Of that very text, with `perInstruction`.
 */
export function* annotate(text: string, analysis: Analysis): Generator<string> {
  const remarks = remarksOf(analysis);
  let number = 0;
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const own = remarks.get(++number);
    yield own ? `${line.trimEnd().padEnd(COMMENT_COLUMN)} ; ${own.join(' | ')}\n` : line;
  }
}
