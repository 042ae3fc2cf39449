/** The summary that the editor shows. It stays through edits, until there is the next. */
import { type ChangeDesc, ChangeSet, type EditorState, StateEffect, StateField, type Text } from '@codemirror/state';
import type { Summary } from './protocol';

interface Shown {
  readonly summary: Summary;
  /** The text that the summary is about, and the edits since. */
  readonly doc: Text;
  readonly since: ChangeDesc;
}

/** Null takes it away. CodeMirror would drop an effect whose value is undefined. */
export const setSummary = StateEffect.define<Summary | null>();

export const shown = StateField.define<Shown | null>({
  create: () => null,
  update(value, { effects, changes, docChanged, newDoc }) {
    const effect = effects.find((each) => each.is(setSummary));
    if (effect) return effect.value && { summary: effect.value, doc: newDoc, since: ChangeSet.empty(newDoc.length) };
    return value && docChanged ? { ...value, since: value.since.composeDesc(changes) } : value;
  },
});

/** The number in the summary of the line at a position. An edited line has none until it is assembled again. */
export function summaryLineAt(state: EditorState, position: number): number | undefined {
  const value = state.field(shown);
  if (!value) return undefined;
  const now = state.doc.lineAt(position);
  const { from, to, text, number } = value.doc.lineAt(value.since.invertedDesc.mapPos(now.from, 1));
  return text === now.text && value.since.touchesRange(from, to) !== 'cover' ? number : undefined;
}
