/** Colours each word by the role that the service gives it. Only the lines in view are asked for. */
import { type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import type { Lines, Span } from '../src/service';
import { shown } from './shown';

const setColours = StateEffect.define<DecorationSet>();

/** They move with the text until it has been read again. */
const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (value, { effects, changes }) => effects.find((effect) => effect.is(setColours))?.value ?? value.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

async function paint(view: EditorView, spansIn: (lines: Lines) => Promise<Span[]>): Promise<void> {
  const { doc } = view.state;
  const [first, last] = [view.viewport.from, view.viewport.to].map((position) => doc.lineAt(position).number - 1);
  // The status bar tells of a worker that fails.
  const spans = await spansIn({ first, last }).catch((): Span[] => []);
  if (view.state.doc !== doc) return;
  const ranges = spans.map(({ line, character, length, role }) => {
    const from = doc.line(line + 1).from + character;
    return Decoration.mark({ class: `role-${role}` }).range(from, from + length);
  });
  view.dispatch({ effects: setColours.of(Decoration.set(ranges, true)) });
}

export const colours = (spansIn: (lines: Lines) => Promise<Span[]>): Extension => [
  marks,
  EditorView.updateListener.of(({ view, viewportChanged, startState, state }) => {
    const now = state.field(shown);
    if (now?.doc === state.doc && (viewportChanged || now !== startState.field(shown))) void paint(view, spansIn);
  }),
];
