/** Colours and completion for assembly. */
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  completionKeymap,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { insertTab } from '@codemirror/commands';
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { type Extension, Prec } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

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

function complete(context: CompletionContext, words: readonly string[]): CompletionResult | null {
  const line = context.state.doc.lineAt(context.pos);
  const typed = /(?:^|^[\w.$]+:|::)\s*(\w*)$/.exec(line.text.slice(0, context.pos - line.from))?.[1];
  // A word without an underscore may as well be a label or hex.
  if (typed === undefined || !(typed.includes('_') || context.explicit)) return null;
  // Looser matches would offer an unrelated instruction for the name of a symbol.
  const options = words.filter((word) => word.toLowerCase().includes(typed.toLowerCase())).map((label) => ({ label }));
  return { from: context.pos - typed.length, options, update: (_, __, ___, later) => complete(later, words) };
}

export const language = (words: () => readonly string[]): Extension => [
  assembly,
  syntaxHighlighting(classHighlighter),
  autocompletion({
    override: [(context) => complete(context, words())],
    icons: false,
    defaultKeymap: false,
    interactionDelay: 0,
  }),
  // Enter always starts a new line, since a whole mnemonic is often the start of a longer one.
  Prec.highest(
    keymap.of([
      ...completionKeymap.filter(({ key }) => key !== 'Enter'),
      { key: 'Tab', run: (view) => acceptCompletion(view) || insertTab(view) },
    ]),
  ),
];
