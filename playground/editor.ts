/** CodeMirror, set up for assembly, with underlined problems and a note beside each line. */
import { defaultKeymap, history, historyKeymap, invertedEffects, isolateHistory } from '@codemirror/commands';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { StateEffect } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { language } from './language';
import { notes, selectLineAt, setNotes } from './notes';
import { producers, setProducers } from './producer';
import type { Hazard, Insertion, Problem, Summary } from './protocol';
import type { Settings } from './work';

export interface EditorEvents {
  words(): readonly string[];
  /** `settings` are given where another source has taken the place of the last, by `replace` or by undoing that. */
  changed(settings: Settings | undefined): void;
  moved(): void;
  mend(hazard: Hazard): void;
}

/** Undoing a replacement brings back the processor and the file name with the text. */
const switchSettings = StateEffect.define<{ from: Settings; to: Settings }>();
const undoableSettings = invertedEffects.of(({ effects }) =>
  effects.flatMap((effect) =>
    effect.is(switchSettings) ? switchSettings.of({ from: effect.value.to, to: effect.value.from }) : [],
  ),
);

export class Editor {
  private readonly view: EditorView;

  /** The first source is no edit, so it cannot be undone. */
  constructor(
    parent: HTMLElement,
    source: string,
    private readonly events: EditorEvents,
  ) {
    this.view = new EditorView({
      parent,
      doc: source,
      extensions: [
        lineNumbers({
          domEventHandlers: {
            click(view, { from }): boolean {
              selectLineAt(view, from);
              return true;
            },
          },
        }),
        highlightActiveLine(),
        history(),
        undoableSettings,
        keymap.of([...defaultKeymap, ...historyKeymap]),
        language(events.words),
        placeholder('Type assembly, or paste hex'),
        notes,
        producers,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Assembly or hex' }),
        // The page opens a dropped file.
        EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, selectionSet, transactions }) => {
          const switched = transactions.flatMap(({ effects }) => effects).find((effect) => effect.is(switchSettings));
          if (docChanged || switched) events.changed(switched?.value.to);
          else if (selectionSet) events.moved();
        }),
      ],
    });
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  /** The line with the cursor, from 1. */
  get line(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  replace(source: string, from: Settings, to: Settings): void {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: source },
      selection: { anchor: 0 },
      effects: switchSettings.of({ from, to }),
      annotations: isolateHistory.of('full'),
      scrollIntoView: true,
    });
  }

  /** One step for undo. */
  insert({ line, offset, text }: Insertion): void {
    const from = this.positionOf(line, offset);
    const annotations = isolateHistory.of('full');
    this.view.dispatch({
      changes: { from, insert: text },
      selection: { anchor: from },
      annotations,
      scrollIntoView: true,
    });
  }

  markProducers(lines: readonly number[]): void {
    this.view.dispatch({ effects: setProducers.of(lines) });
  }

  /** Without an offset, to the line's end. */
  goTo(line: number, offset: number = Infinity): void {
    const anchor = this.positionOf(line, offset);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }) });
  }

  focus(): void {
    this.view.focus();
  }

  /** Without a summary, takes all notes and underlines away. */
  show(summary: Summary | null): void {
    const underline = ({ line, from, to, severity, message, hazard }: Problem): Diagnostic => ({
      from: this.positionOf(line, from),
      to: this.positionOf(line, to),
      severity,
      message,
      actions: hazard && [{ name: 'Mend', apply: () => this.events.mend(hazard) }],
    });
    const underlines = summary?.problems.map(underline) ?? [];
    this.view.dispatch(
      { effects: [setNotes.of(summary), setProducers.of([])] },
      setDiagnostics(this.view.state, underlines),
    );
  }

  private positionOf(line: number, offset: number): number {
    const { from, length } = this.view.state.doc.line(Math.max(line, 1));
    return from + Math.min(offset, length);
  }
}
