import type { Assembler } from '../assembler';
import { candidateAt, isDirective, needsPreprocessor } from './preprocessor';

const LINE_MARKER = /^#(?:line)?\s+(\d{1,9})\s+"([^"]*)"/;

/** Looks at a comment that starts with `#` and has been passed over: it may be input or output of the C preprocessor. */
export function noteHashComment(assembler: Assembler, at: number): void {
  const text = candidateAt(assembler.scanner.bytes, at);
  if (text === undefined) return;
  const { frames } = assembler.job;
  const { frame } = assembler.position(at);
  if (isDirective(text)) throw needsPreprocessor(at, text, frames.fileName(frame));
  const marker = LINE_MARKER.exec(text);
  if (marker) frames.linesOf(frame)?.addMarker({ at, line: Math.max(1, Number(marker[1])), file: marker[2] });
}
