/** CodeMirror, set up for assembly: colours, completion, underlined errors and a note beside each line. */
import { autocompletion, type CompletionContext, type CompletionResult } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { StateEffect, StateField, type Text } from '@codemirror/state';
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
  WidgetType,
} from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { Analysis, Problem } from './analysis';
import { element } from './dom';

const TOKENS: [RegExp, string | null][] = [
  [/^(;|\/\/).*/, 'comment'],
  [/^"[^"]*"?/, 'string'],
  [/^[\w.$]+:(?=\s|$)/, 'labelName'],
  [/^\.[\w.]+/, 'meta'],
  [/^(([vsa]|ttmp)(\d+(\.[lh])?\b|\[[^\]]*\])|(vcc|exec)(_lo|_hi)?\b|(m0|null|off)\b)/, 'variableName'],
  [/^([sv]|ds|t?buffer|flat|global|scratch|cluster|image|tensor|lds)_\w+|^exp(ort)?\b/, 'keyword'],
  [/^\d[\w.]*/, 'number'],
  [/^\w+|^./, null],
];

const assembly = StreamLanguage.define({
  token: (stream) => TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
  languageData: { commentTokens: { line: ';' } },
});

class Note extends WidgetType {
  constructor(
    readonly text: string,
    readonly className: string,
  ) {
    super();
  }

  override eq(other: Note): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    return element('span', this.className, this.text);
  }
}

const setNotes = StateEffect.define<DecorationSet>();
const notes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (value, { effects, changes }) => effects.find((effect) => effect.is(setNotes))?.value ?? value.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Underlines the token at the problem's column, or the last character where something is missing. */
function underline(text: Text, { line, column, severity, message }: Problem): Diagnostic {
  const { from, to, text: content } = text.line(Math.min(Math.max(line, 1), text.lines));
  const start = Math.max(0, Math.min(column - 1, content.length - 1));
  const length = /^[\w.]+(\[[^\]]*\]|:-?\w+)?/.exec(content.slice(start))?.[0].length ?? 1;
  return { from: from + start, to: Math.min(from + start + length, to), severity, message };
}

export interface EditorEvents {
  mnemonics(): readonly string[];
  changed(): void;
  moved(): void;
}

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, events: EditorEvents) {
    const complete = (context: CompletionContext): CompletionResult | null => {
      const line = context.state.doc.lineAt(context.pos);
      const typed = /(?:^|^[\w.$]+:|::)\s*(\w*)$/.exec(line.text.slice(0, context.pos - line.from))?.[1];
      // A word without an underscore may as well be a label or hex.
      if (typed === undefined || !(typed.includes('_') || context.explicit)) return null;
      const options = events.mnemonics().map((label) => ({ label }));
      return { from: context.pos - typed.length, options, validFor: /^\w*$/ };
    };
    this.view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        highlightActiveLine(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        assembly,
        syntaxHighlighting(classHighlighter),
        autocompletion({ override: [complete], icons: false }),
        placeholder('Type assembly, or paste hex'),
        notes,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'Assembly or hex' }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) events.changed();
          else if (update.selectionSet) events.moved();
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

  replace(source: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: source } });
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: this.view.state.doc.line(line).to }, scrollIntoView: true });
  }

  show({ lines, problems, isHex }: Analysis): void {
    const { state } = this.view;
    const className = isHex ? 'beside text' : 'beside';
    const widgets = [...lines].map(([line, { note }]) =>
      Decoration.widget({ widget: new Note(note, className), side: 1 }).range(state.doc.line(line).to),
    );
    const underlines = problems.map((problem) => underline(state.doc, problem));
    this.view.dispatch({ effects: setNotes.of(Decoration.set(widgets, true)) }, setDiagnostics(state, underlines));
  }
}
