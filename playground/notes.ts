/** The note beside each line. Only those in view are made, so their cost does not grow with the source. */
import { Decoration, type DecorationSet, EditorView, ViewPlugin, WidgetType } from '@codemirror/view';
import { element } from './dom';
import { shown, summaryLineAt } from './shown';

function selectLineAt(view: EditorView, position: number): void {
  view.dispatch({ selection: { anchor: view.state.doc.lineAt(position).to } });
  view.focus();
}

/** For a click in a gutter. */
export function selectClickedLine(view: EditorView, { from }: { readonly from: number }): boolean {
  selectLineAt(view, from);
  return true;
}

class Note extends WidgetType {
  constructor(
    readonly text: string,
    readonly className: string,
  ) {
    super();
  }

  override eq(other: Note): boolean {
    return other.text === this.text && other.className === this.className;
  }

  toDOM(view: EditorView): HTMLElement {
    const note = element('span', this.className, this.text);
    note.onclick = (): void => {
      const selection = getSelection()!;
      // A drag over the note selects its text, to be copied.
      if (selection.isCollapsed || !note.contains(selection.anchorNode)) selectLineAt(view, view.posAtDOM(note));
    };
    return note;
  }
}

function notesInView({ state, viewport }: EditorView): DecorationSet {
  const summary = state.field(shown)?.summary;
  const widgets = [];
  for (let position = viewport.from; summary && position <= viewport.to;) {
    const [line, { to }] = [summaryLineAt(state, position), state.doc.lineAt(position)];
    position = to + 1;
    if (line === undefined || !summary.notes[line - 1]) continue;
    const widget = new Note(summary.notes[line - 1], summary.hexLines.has(line) ? 'beside text' : 'beside');
    widgets.push(Decoration.widget({ widget, side: 1 }).range(to));
  }
  return Decoration.set(widgets);
}

export const notes = ViewPlugin.define(
  (view) => ({
    decorations: notesInView(view),
    update({ viewportChanged, startState, state }): void {
      if (viewportChanged || startState.field(shown) !== state.field(shown)) this.decorations = notesInView(view);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
