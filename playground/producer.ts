/** Marks the line of the instruction that the selected finding waits for. */
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';

/** Lines, from 1. */
export const setProducers = StateEffect.define<readonly number[]>();

const mark = Decoration.line({ class: 'producer' });

export const producers = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { effects, docChanged, newDoc }) {
    const lines = effects.find((effect) => effect.is(setProducers))?.value;
    if (!lines) return docChanged ? Decoration.none : value;
    return Decoration.set(
      [...new Set(lines)].map((line) => mark.range(newDoc.line(line).from)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});
