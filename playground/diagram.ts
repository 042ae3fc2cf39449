/** An instruction's fields as coloured runs of bits, a word to a row, and the table that goes with them. */
import type { ExplainedField, Explanation } from '../src/inspect';
import { element, row } from './dom';

/** Steps of the golden angle keep neighbours apart, however many fields there are. */
const HUE_STEP = 137.5;
/** About how many characters of a name fit over one bit. */
const LETTERS_PER_BIT = 1.7;

function paint(node: HTMLElement, field: ExplainedField, fields: readonly ExplainedField[]): HTMLElement {
  const index = fields.filter(({ meaning }) => meaning).indexOf(field);
  node.classList.add(field.meaning ? 'coloured' : 'plain');
  node.style.setProperty('--hue', String(250 + index * HUE_STEP));
  return node;
}

function drawRun(field: ExplainedField, word: number, low: number, count: number, rowBits: number): HTMLElement {
  const high = low + count - 1;
  const digits = Array.from({ length: count }, (_, index) =>
    element('span', '', String((word >>> (high - index)) & 1)),
  );
  const ends = (count === 1 ? [low] : [high, low]).map((bit) => element('span', '', String(bit)));
  const tight = field.name.length > count * LETTERS_PER_BIT;
  const run = element(
    'div',
    'run',
    element('div', 'ends', ...ends),
    element('div', 'digits', ...digits),
    element(
      'div',
      tight ? 'name tight' : 'name',
      field.name === 'unused' ? '' : tight ? field.name.slice(0, 5) : field.name,
    ),
  );
  run.style.gridArea = `1 / ${rowBits - (high % rowBits)} / auto / span ${count}`;
  run.title = field.meaning ? `${field.name}: ${field.meaning}` : field.name;
  return run;
}

function drawRows({ words, fields }: Explanation, rowBits: 16 | 32): HTMLElement {
  const rows = Array.from({ length: (32 * words.length) / rowBits }, () => element('div', 'word'));
  const last = rowBits - 1;
  for (const field of fields) {
    for (const run of field.runs) {
      // A run that crosses into the next row is drawn in two pieces.
      for (let low = run.low; low <= run.high; low = (low | last) + 1) {
        const fragment = drawRun(field, words[low >> 5], low, Math.min(run.high, low | last) - low + 1, rowBits);
        // A word's high half comes first.
        rows[rowBits === 32 ? low >> 5 : (low >> 4) ^ 1].append(paint(fragment, field, fields));
      }
    }
  }
  return element('div', rowBits === 32 ? 'diagram' : 'halves', ...rows);
}

/** The style sheet shows the rows of half words where whole ones would be too small to read. */
export const drawDiagram = (explanation: Explanation): HTMLElement =>
  element('div', '', drawRows(explanation, 32), drawRows(explanation, 16));

/** Fields that are zero and mean nothing here are in the diagram only. */
export function drawFieldTable({ fields }: Explanation): HTMLElement {
  const head = element('tr', '', ...['field', 'bits', 'value', 'meaning'].map((title) => element('th', '', title)));
  const rows = fields.flatMap((field) => {
    if (!field.meaning && field.value === 0) return [];
    const name = paint(element('span', 'swatch', field.name), field, fields);
    return row('', name, field.bits, `0x${field.value.toString(16)}`, field.meaning);
  });
  return element('table', 'fields', head, ...rows);
}
