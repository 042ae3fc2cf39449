/** The strip under the editor with the analysis: the most live registers, the loops, and the needless waits. */
import type { LoopReport, NeedlessWait } from '../src/analysis/tuning/types';
import { counted } from '../src/core/wording';
import { byId, element, firstRows } from './dom';
import { liveCounts, liveText } from './live-plot';
import type { Summary, Tuning } from './protocol';

interface Remark {
  readonly line: number;
  readonly text: string;
}

function ofLoop({ line, depth, instructions, mix, cycles, boundBy }: LoopReport): Remark {
  const units = Object.entries(mix).map(([unit, count]) => `${count} ${unit}`);
  const loop = `${depth > 1 ? `Loop at depth ${depth}` : 'Loop'} of ${counted(instructions, 'instruction')}`;
  const bound = `bound by ${boundBy}, at least ${counted(cycles, 'cycle')} a round by a model of issue rates`;
  return { line: line!, text: `${loop} (${units.join(', ')}): ${bound}` };
}

const ofWait = ({ line, text, enough }: NeedlessWait): Remark => ({
  line: line!,
  text: enough === '' ? `${text} is not needed` : `${text} waits for more than is needed: ${enough} is enough`,
});

const remarksOf = ({ loops, needlessWaits }: Tuning): Remark[] => [...loops.map(ofLoop), ...needlessWaits.map(ofWait)];

/** What the analysis says of one line. */
export function tuningAt({ tunings, live }: Summary, line: number): string[] {
  const remarks = tunings.flatMap(remarksOf).filter((remark) => remark.line === line);
  return [...(live.has(line) ? [liveText(live.get(line)!)] : []), ...new Set(remarks.map(({ text }) => text))];
}

/** It is the plot's legend too. */
function drawPeaks({ name, live }: Tuning, isAlone: boolean): HTMLElement {
  const counts = liveCounts(live).map(([file, text]) => element('span', `swatch ${file}`, text));
  const title = element('b', '', isAlone ? 'Most live' : `Most live in ${name}`);
  return element('p', '', title, ...counts.flatMap((count) => [' ', count]));
}

export function showTuning(tunings: readonly Tuning[], goTo: (line: number) => void): void {
  const draw = (item: Tuning | Remark): HTMLElement => {
    if ('live' in item) return drawPeaks(item, tunings.length === 1);
    const link = element('button', 'link', `Line ${item.line}`);
    link.onclick = (): void => goTo(item.line);
    return element('p', '', link, ` ${item.text}`);
  };
  const items = tunings.flatMap((tuning) => [tuning, ...remarksOf(tuning)]);
  byId('tuning').replaceChildren(...firstRows(items, draw));
}
