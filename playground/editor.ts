/** CodeMirror, set up for assembly, with underlined problems and a note beside each line. */
import { defaultKeymap, history, historyKeymap, invertedEffects, isolateHistory } from '@codemirror/commands';
import { EditorState, StateEffect } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers, placeholder } from '@codemirror/view';
import type { Fix, Lines, Position, Span } from '../src/service';
import { colours } from './colours';
import { type Completer, completion } from './completion';
import { livePlot } from './live-plot';
import { notes, selectClickedLine } from './notes';
import { positionOf, problemMarks } from './problem-marks';
import { producers, setProducers } from './producer';
import type { Problem, Summary } from './protocol';
import { setSummary, shown } from './shown';
import type { Settings } from './work';

export interface EditorEvents {
  complete: Completer;
  spans(lines: Lines): Promise<Span[]>;
  /** `settings` are given where another source has taken the place of the last, by `replace` or by undoing that. */
  changed(settings: Settings | undefined): void;
  moved(): void;
  mend(problem: Problem): void;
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
        lineNumbers({ domEventHandlers: { click: selectClickedLine } }),
        livePlot,
        highlightActiveLine(),
        history(),
        undoableSettings,
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorState.languageData.of(() => [{ commentTokens: { line: ';' } }]),
        completion(events.complete),
        placeholder('Type assembly, or paste hex'),
        shown,
        colours(events.spans),
        problemMarks(events.mend),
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

  /** One step for undo. The cursor goes to what is inserted. */
  edit(edits: Fix['edits']): void {
    const { state } = this.view;
    const offsetOf = ({ line, character }: Position): number => positionOf(state, line + 1, character);
    const all = edits.map(({ range, text }) => ({
      from: offsetOf(range.start),
      to: offsetOf(range.end),
      insert: text,
    }));
    const changes = state.changes(all);
    const { from } = all.find(({ insert }) => insert.includes('\n')) ?? all[0];
    this.view.dispatch({
      changes,
      selection: { anchor: changes.mapPos(from, -1) },
      annotations: isolateHistory.of('full'),
      scrollIntoView: true,
    });
  }

  markProducers(lines: readonly number[]): void {
    this.view.dispatch({ effects: setProducers.of(lines) });
  }

  /** Without an offset, to the line's end. */
  goTo(line: number, offset: number = Infinity): void {
    const anchor = positionOf(this.view.state, line, offset);
    this.view.dispatch({ selection: { anchor } });
    this.revealCursor();
  }

  revealCursor(): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.view.state.selection.main.head, { yMargin: 60 }) });
  }

  focus(): void {
    this.view.focus();
  }

  /** Without a summary, takes all notes and underlines away. */
  show(summary: Summary | null): void {
    this.view.dispatch({ effects: [setSummary.of(summary), setProducers.of([])] });
  }
}
