/** Offers what the service says can be written at the cursor. */
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  completionKeymap,
  type CompletionResult,
  insertCompletionText,
} from '@codemirror/autocomplete';
import { insertTab } from '@codemirror/commands';
import { type Extension, Prec } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import type { Completions, Position } from '../src/service';

export type Completer = (position: Position) => Promise<Completions | undefined>;

/** Looser matches would offer an unrelated instruction for the name of a symbol. */
function matching(
  all: readonly Completion[],
  from: number,
  { state, pos }: CompletionContext,
): CompletionResult | null {
  const typed = state.sliceDoc(from, pos).toLowerCase();
  if (pos < from || /\s/.test(typed)) return null;
  const options = all.filter(({ label }) => label.toLowerCase().includes(typed));
  return { from, options, update: (_, start, __, later) => matching(all, start, later) };
}

async function offer(context: CompletionContext, complete: Completer): Promise<CompletionResult | null> {
  // A word without an underscore may as well be a new label or hex.
  if (!context.explicit && !context.matchBefore(/_\w*/)) return null;
  const line = context.state.doc.lineAt(context.pos);
  const character = context.pos - line.from;
  const found = await complete({ line: line.number - 1, character }).catch(() => undefined);
  if (!found) return null;
  const tail = found.range.end.character - character;
  const apply: Completion['apply'] = (view, { label }, from, to) =>
    view.dispatch(insertCompletionText(view.state, label, from, to + tail));
  const all = found.items.map(({ label }): Completion => ({ label, apply }));
  return matching(all, line.from + found.range.start.character, context);
}

export const completion = (complete: Completer): Extension => [
  autocompletion({
    override: [(context) => offer(context, complete)],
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
