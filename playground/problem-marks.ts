/** Underlines the problems, and tells of one under the pointer. */
import { type EditorState, type Extension, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, hoverTooltip, type Tooltip } from '@codemirror/view';
import { element } from './dom';
import type { Problem } from './protocol';
import { setSummary } from './shown';

/** @param line From 1. */
export function positionOf({ doc }: EditorState, line: number, offset: number): number {
  const { from, length } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return from + Math.min(offset, length);
}

const underlines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { effects, changes, startState }) {
    const effect = effects.find((each) => each.is(setSummary));
    if (!effect) return value.map(changes);
    const ranges = (effect.value?.problems ?? []).flatMap((problem) => {
      const [from, to] = [problem.from, problem.to].map((offset) => positionOf(startState, problem.line, offset));
      return from < to ? Decoration.mark({ class: `underline-${problem.severity}`, problem }).range(from, to) : [];
    });
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

function tooltipAt({ state }: EditorView, position: number, mend: (problem: Problem) => void): Tooltip | null {
  const problems: Problem[] = [];
  let [pos, end] = [position, position];
  state.field(underlines).between(position, position, (from, to, { spec }) => {
    problems.push(spec.problem as Problem);
    [pos, end] = [from, to];
  });
  if (problems.length === 0) return null;
  const draw = (problem: Problem): HTMLElement => {
    const button = element('button', '', 'Mend');
    button.onclick = (): void => mend(problem);
    return element(
      'p',
      `told ${problem.severity}`,
      element('span', '', problem.message),
      problem.producerLine ? button : '',
    );
  };
  const { line, producerLine } = problems.find((problem) => problem.producerLine) ?? problems[0];
  return {
    pos,
    end,
    // It keeps to the side on which the earlier instruction is not.
    above: producerLine !== undefined && producerLine > line,
    strictSide: producerLine !== undefined,
    create: () => ({ dom: element('div', '', ...problems.map(draw)) }),
  };
}

export const problemMarks = (mend: (problem: Problem) => void): Extension => [
  underlines,
  hoverTooltip((view, position) => tooltipAt(view, position, mend), { hideOnChange: true }),
];
