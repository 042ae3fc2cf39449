/** The panel for the selected instruction. */
import { loadTarget, type Target } from '../src';
import { explain, listProcessors } from '../src/inspect';
import { drawDiagram, drawFieldTable } from './diagram';
import { element, gapBefore, hexByte, row } from './dom';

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

/** A macro call can give thousands of instructions. */
const MOST_CHOICES = 200;

/** In the wave size of the selected instruction where the processor has it, since lane masks differ. */
async function encodingOn(name: string, waveSize: 32 | 64, text: string, original: Uint8Array): Promise<HTMLElement> {
  const { waveSizes } = listProcessors().find((processor) => processor.name === name)!;
  const target = await loadTarget(name, { waveSize: waveSizes.includes(waveSize) ? waveSize : waveSizes[0] });
  const { ok, bytes, diagnostics } = target.assemble(text, { output: 'bin' });
  if (!ok) {
    const refusal = row('absent', name, diagnostics[0].message.split(/[:;] |, did you/)[0]);
    refusal.title = diagnostics[0].message;
    return refusal;
  }
  const cells = Array.from(bytes, (byte, index) =>
    element('span', byte === original[index] ? '' : 'changed', gapBefore(index) + hexByte(byte)),
  );
  return row('', name, element('span', '', ...cells));
}

function describe(target: Target, bytes: Uint8Array): HTMLElement {
  const [explanation] = explain(target, bytes);
  const { text, call, format } = explanation;
  const panel = element('div', '', element('h2', '', text), drawDiagram(explanation));
  if (format === null) return panel;
  if (call !== null) panel.append(element('h3', '', 'Typed call'), element('pre', 'call', call));
  const others = element('table', 'generations');
  panel.append(element('h3', '', `Fields of ${format}`), drawFieldTable(explanation));
  panel.append(element('h3', '', 'On each generation'), others);
  const rows = REPRESENTATIVES.map((name) => encodingOn(name, target.waveSize, text, bytes));
  void Promise.all(rows).then((made) => others.append(...made));
  return panel;
}

export function showDetails(parent: HTMLElement, target: Target, instructions: readonly Uint8Array[]): void {
  if (instructions.length === 0) {
    parent.replaceChildren(element('p', 'hint', 'Put the cursor on an instruction to see its bits.'));
    return;
  }
  parent.replaceChildren(describe(target, instructions[0]));
  if (instructions.length === 1) return;
  const options = instructions
    .slice(0, MOST_CHOICES)
    .map((bytes, index) => new Option(`${index + 1} of ${instructions.length}: ${explain(target, bytes)[0].text}`));
  const choice = element('select', '', ...options);
  choice.ariaLabel = 'Instruction of this line';
  choice.onchange = (): void => parent.lastChild!.replaceWith(describe(target, instructions[choice.selectedIndex]));
  parent.prepend(choice);
}
