/** The note beside each line. Only those in view are made, so their cost does not grow with the source. */
import { type ChangeDesc, ChangeSet, StateEffect, StateField, type Text } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin, WidgetType } from '@codemirror/view';
import { element } from './dom';
import type { Summary } from './protocol';

export function selectLineAt(view: EditorView, position: number): void {
  view.dispatch({ selection: { anchor: view.state.doc.lineAt(position).to } });
  view.focus();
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

interface Shown {
  readonly summary: Summary;
  /** The text that the summary is about, and the edits since. */
  readonly doc: Text;
  readonly since: ChangeDesc;
}

/** Null takes them away. CodeMirror would drop an effect whose value is undefined. */
export const setNotes = StateEffect.define<Summary | null>();

const shown = StateField.define<Shown | null>({
  create: () => null,
  update(value, { effects, changes, docChanged, newDoc }) {
    const effect = effects.find((each) => each.is(setNotes));
    if (effect) return effect.value && { summary: effect.value, doc: newDoc, since: ChangeSet.empty(newDoc.length) };
    return value && docChanged ? { ...value, since: value.since.composeDesc(changes) } : value;
  },
});

function notesInView({ state, viewport }: EditorView): DecorationSet {
  const value = state.field(shown);
  if (!value) return Decoration.none;
  const { summary, doc, since } = value;
  const first = doc.lineAt(since.invertedDesc.mapPos(viewport.from, -1)).number;
  const last = doc.lineAt(since.invertedDesc.mapPos(viewport.to, 1)).number;
  const widgets = [];
  for (let line = first; line <= last; line++) {
    const note = summary.notes[line - 1];
    if (!note) continue;
    const { from, to, text } = doc.line(line);
    if (since.touchesRange(from, to) === 'cover') continue;
    const now = state.doc.lineAt(since.mapPos(from, 1));
    // An edited line has no note until it is assembled again.
    if (now.text !== text) continue;
    const widget = new Note(note, summary.hexLines.has(line) ? 'beside text' : 'beside');
    widgets.push(Decoration.widget({ widget, side: 1 }).range(now.to));
  }
  return Decoration.set(widgets, true);
}

export const notes = [
  shown,
  ViewPlugin.define(
    (view) => ({
      decorations: notesInView(view),
      update({ viewportChanged, startState, state }): void {
        if (viewportChanged || startState.field(shown) !== state.field(shown)) this.decorations = notesInView(view);
      },
    }),
    { decorations: ({ decorations }) => decorations },
  ),
];
