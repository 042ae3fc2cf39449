/** The live registers of each line, as bars in a gutter. */
import { gutter, GutterMarker } from '@codemirror/view';
import { counted } from '../src/core/wording';
import { element } from './dom';
import { selectClickedLine } from './notes';
import type { LiveRegisters, Summary } from './protocol';
import { shown, summaryLineAt } from './shown';

const FILES = { vgprs: 'VGPR', agprs: 'AGPR', sgprs: 'SGPR' } as const;

/** Each register file with its count in words. AGPRs are left out where none is live. */
export const liveCounts = (live: LiveRegisters): [file: keyof LiveRegisters, text: string][] =>
  (Object.keys(FILES) as (keyof LiveRegisters)[])
    .filter((file) => file !== 'agprs' || live.agprs > 0)
    .map((file) => [file, counted(live[file], FILES[file])]);

export const liveText = (live: LiveRegisters): string =>
  `Live: ${liveCounts(live)
    .map(([, text]) => text)
    .join(', ')}`;

/** All files and kernels share one scale, so that their bars can be compared. */
const scaleOf = ({ tunings }: Summary): number =>
  tunings.reduce((most, { live }) => Math.max(most, ...Object.values(live)), 1);

class Bars extends GutterMarker {
  constructor(
    readonly live: LiveRegisters,
    readonly scale: number,
  ) {
    super();
  }

  override eq(other: Bars): boolean {
    return other.scale === this.scale && liveText(other.live) === liveText(this.live);
  }

  override toDOM(): HTMLElement {
    const bars = liveCounts(this.live).map(([file]) => {
      const bar = element('i', file);
      bar.style.width = `${(100 * this.live[file]) / this.scale}%`;
      return bar;
    });
    const plot = element('div', 'live', ...bars);
    plot.title = liveText(this.live);
    return plot;
  }
}

export const livePlot = gutter({
  class: 'live-plot',
  lineMarker({ state }, { from }): Bars | null {
    const summary = state.field(shown)?.summary;
    const live = summary?.live.get(summaryLineAt(state, from) ?? 0);
    return live ? new Bars(live, scaleOf(summary!)) : null;
  },
  lineMarkerChange: ({ startState, state }) => startState.field(shown) !== state.field(shown),
  domEventHandlers: { click: selectClickedLine },
});
