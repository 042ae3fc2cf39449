import { SPACE, TAB } from '../syntax/characters';
import type { Assembler } from './assembler';

const MAX_DIRECTIVE_BYTES = 1024;
/** With a blank after the `#` only what cannot be prose counts. */
const PREPROCESSOR_DIRECTIVE =
  /^#(?:(if|ifdef|ifndef|elif|else|endif|define|undef|include|pragma)\b|\s+(ifdef|ifndef|elif|endif|undef|include(?=\s*["<])|define(?=\s+[A-Z_]{2})|if(?=\s+(?:[01]\s*$|!?defined\b))))/;
/** With which those and a line marker start. Other comments are not worth making a string of. */
const FIRST_CHARACTERS = 'deilpu0123456789';
const LINE_MARKER = /^#(?:line)?\s+(\d{1,9})\s+"([^"]*)"/;

/** Looks at a comment that starts with `#` and has been passed over: it may be input or output of the C preprocessor. */
export function noteHashComment(assembler: Assembler, at: number): void {
  const { scanner, job } = assembler;
  let word = at + 1;
  while (scanner.bytes[word] === SPACE || scanner.bytes[word] === TAB) word++;
  if (!FIRST_CHARACTERS.includes(String.fromCharCode(scanner.bytes[word]))) return;
  const text = scanner.text(at, Math.min(scanner.at, at + MAX_DIRECTIVE_BYTES));

  const marker = LINE_MARKER.exec(text);
  if (marker) {
    const lines = job.frames.linesOf(assembler.position(at).frame);
    lines?.addMarker({ at, line: Math.max(1, Number(marker[1])), file: marker[2] });
  }
  const directive = assembler.warnedOfPreprocessor ? null : PREPROCESSOR_DIRECTIVE.exec(text);
  if (directive) {
    assembler.warnedOfPreprocessor = true;
    const effect = 'is a comment here, like every line that starts with #, and has no effect';
    assembler.warn(at, `this file needs the C preprocessor: #${directive[1] ?? directive[2]} ${effect}`);
  }
}
