/** The panel for the selected line. */
import { drawDiagram, drawFieldTable } from './diagram';
import { element, row } from './dom';
import type { Engine } from './engine';
import { gapBefore, hexByte, messageOf } from './format';
import type { LineDetails, Outcome, FragmentDetails, Problem } from './protocol';

/** A widely used processor of each generation. */
const REPRESENTATIVES = [
  'gfx600',
  'gfx700',
  'gfx803',
  'gfx906',
  'gfx90a',
  'gfx942',
  'gfx1030',
  'gfx1100',
  'gfx1200',
  'gfx1250',
];

/** A macro call can fail a thousand times. */
const MOST_PROBLEMS = 20;

function drawFragment({ title, remarks, explanation }: FragmentDetails): HTMLElement {
  const panel = element('div', '', element('h2', '', title), ...remarks.map((text) => element('p', 'remark', text)));
  if (!explanation?.format) return panel;
  panel.append(drawDiagram(explanation));
  if (explanation.call !== null)
    panel.append(element('h3', '', 'Typed call'), element('pre', 'call', explanation.call));
  panel.append(element('h3', '', `Fields of ${explanation.format}`), drawFieldTable(explanation));
  return panel;
}

function drawFragments({ fragments, fragmentCount }: LineDetails): HTMLElement[] {
  if (fragments.length <= 1) return fragments.map(drawFragment);
  const options = fragments.map(({ title }, index) => new Option(`${index + 1} of ${fragmentCount}: ${title}`));
  const choice = element('select', '', ...options);
  choice.ariaLabel = 'Instruction of this line';
  choice.onchange = (): void => choice.nextSibling!.replaceWith(drawFragment(fragments[choice.selectedIndex]));
  return [choice, drawFragment(fragments[0])];
}

function drawOutcome(processor: string, outcome: Outcome, original: Uint8Array): HTMLElement {
  if ('refusal' in outcome) return row('absent', processor, outcome.refusal);
  const isChanged = (byte: number, index: number): boolean => original.length > 0 && byte !== original[index];
  const cells = Array.from(outcome.bytes, (byte, index) =>
    element('span', isChanged(byte, index) ? 'changed' : '', gapBefore(index) + hexByte(byte)),
  );
  return row('', processor, element('span', '', ...cells, element('span', 'aside', outcome.remark)));
}

export class DetailsPanel {
  /** Counts what was asked for, so that a late answer is dropped. */
  private turn: number = 0;

  constructor(
    private readonly parent: HTMLElement,
    private readonly engine: Engine,
  ) {}

  clear(): void {
    this.turn++;
    this.parent.replaceChildren();
  }

  /** @param tuning What the analysis says of the line. */
  async show(line: number, problems: readonly Problem[], tuning: readonly string[]): Promise<void> {
    const turn = ++this.turn;
    const details = await this.engine.call('describe', line);
    if (turn !== this.turn) return;
    const messages = problems
      .slice(0, MOST_PROBLEMS)
      .map(({ severity, message }) => element('p', `problem ${severity}`, element('b', '', `${severity}: `), message));
    this.parent.replaceChildren(...messages, ...drawFragments(details));
    if (tuning.length > 0)
      this.parent.append(element('h3', '', 'Analysis'), ...tuning.map((text) => element('p', 'analysed', text)));
    if (!this.parent.hasChildNodes()) this.parent.append(element('p', 'hint', details.hint));
    if (details.statement === undefined) return;

    const table = element('table', 'generations');
    this.parent.append(element('h3', '', 'On each generation'), element('p', 'statement', details.statement), table);
    let lastRefusal: string | undefined;
    // One at a time, so that the worker is soon free for the next edit.
    for (const processor of REPRESENTATIVES) {
      const outcome = await this.engine
        .call('tryOn', processor, line)
        .catch((error: unknown): Outcome => ({ refusal: messageOf(error) }));
      if (turn !== this.turn) return;
      const refusal = 'refusal' in outcome ? outcome.refusal : undefined;
      const isRepeated = refusal !== undefined && refusal === lastRefusal;
      table.append(drawOutcome(processor, isRepeated ? { refusal: 'the same' } : outcome, details.bytes));
      lastRefusal = refusal;
    }
  }
}
