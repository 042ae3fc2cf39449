import type { Finding } from '../hazards/check';
import { utf8Encoder } from '../core/utf8';

/** A message about a place in the source. */
export interface Note {
  readonly message: string;
  readonly file: string;
  /** From 1; 0 where the message is about the whole file. */
  readonly line: number;
  /** From 1, in the bytes of `text`, as llvm-mc counts. */
  readonly column: number;
  /** The line; within a macro, with its arguments filled in. */
  readonly text: string;
}

export interface Diagnostic extends Note {
  readonly severity: 'error' | 'warning';
  /**
   * The macro calls and includes that led here, from the innermost outwards. A missing wait or a hazard then has a
   * note at its producer, and those that led there.
   */
  readonly notes: readonly Note[];
  /** Of a finding: `wait`, `hazard`, `unwritten-register` and so on. The message ends in it too. */
  readonly code?: string;
  /** What a missing wait or a hazard is. `producer` is the place of that instruction's note in `notes`. */
  readonly hazard?: Pick<Finding, 'kind' | 'name' | 'register' | 'remedy'> & { readonly producer: number };
}

const TAB_STOP = 8;
/** A character that is not one byte and one place wide. */
const UNUSUAL = /[^ -~]/;
const STYLES = { error: '1;31', warning: '1;35', note: '1;36', bold: '1', caret: '1;32' } as const;

/** Expands tabs, so that a caret lines up, and keeps the source's control characters from the terminal. */
function printable(text: string): string {
  if (!UNUSUAL.test(text)) return text;
  let added = 0;
  // eslint-disable-next-line no-control-regex
  return text.replace(/[\x00-\x1f\x7f-\x9f]/g, (character: string, at: number): string => {
    if (character !== '\t') return '\ufffd';
    const width = TAB_STOP - ((at + added) % TAB_STOP);
    added += width - 1;
    return ' '.repeat(width);
  });
}

/** How many places come before the caret, unless the text has been cut before its column. */
function caretOffset({ column, text }: Note): number | undefined {
  if (!UNUSUAL.test(text)) return column - 1 > text.length ? undefined : column - 1;
  const { read, written } = utf8Encoder().encodeInto(text, new Uint8Array(Math.min(column - 1, 3 * text.length)));
  return written < column - 1 && read === text.length ? undefined : printable(text.slice(0, read)).length;
}

const painted = (style: keyof typeof STYLES, text: string): string => `\x1b[${STYLES[style]}m${text}\x1b[0m`;
const plain = (_: unknown, text: string): string => text;

function formatNote(kind: 'error' | 'warning' | 'note', note: Note, colour: boolean): string {
  const paint = colour ? painted : plain;
  const { file, line, column, message, text } = note;
  const place = line > 0 ? `${printable(file)}:${line}:${column}: ` : `${printable(file)}: `;
  const head = `${paint('bold', place)}${paint(kind, `${kind}: `)}${paint('bold', printable(message))}\n`;
  if (line === 0) return head;
  const offset = caretOffset(note);
  return `${head}${printable(text)}\n${offset === undefined ? '' : `${' '.repeat(offset)}${paint('caret', '^')}\n`}`;
}

/** As llvm-mc prints it: `file:line:column: error: message`, the line, a caret, then the notes in the same way. */
export function formatDiagnostic(diagnostic: Diagnostic, colour: boolean = false): string {
  let text = formatNote(diagnostic.severity, diagnostic, colour);
  for (const note of diagnostic.notes) text += formatNote('note', note, colour);
  return text;
}

export const fileError = (file: string, message: string): Diagnostic => ({
  severity: 'error',
  message,
  file,
  line: 0,
  column: 0,
  text: '',
  notes: [],
});

export const fileWarning = (file: string, message: string): Diagnostic => ({
  ...fileError(file, message),
  severity: 'warning',
});

export const hasErrors = (diagnostics: readonly Diagnostic[]): boolean =>
  diagnostics.some(({ severity }) => severity === 'error');

/** A diagnostic as `-fatal-warnings` or `-no-warn` leaves it. */
export function underPolicy(diagnostic: Diagnostic, policy: 'error' | 'ignore' | undefined): Diagnostic | undefined {
  if (diagnostic.severity === 'error' || !policy) return diagnostic;
  return policy === 'error' ? { ...diagnostic, severity: 'error' } : undefined;
}
