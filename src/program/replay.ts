/* The generator's lines for a routine, from a second run of its callback that is made only when they are wanted. */

import { equalBytes } from '../object/elf-image';
import { TracingBuffer } from './generator-lines';
import type { Writer } from './writer';

/** Writes a routine's code again, into the given buffer. */
type Draft = (code: TracingBuffer) => unknown;

/** The line for an offset of the code as it was written. */
export type LineFinder = (offset: number) => string | undefined;

function replay(writer: Writer, draft: Draft): TracingBuffer | undefined {
  const { code, context } = writer;
  const traced = new TracingBuffer(code.longBranches);
  try {
    context.replaying(() => draft(traced));
    return equalBytes(code.unlinked(), traced.unlinked()) ? traced : undefined;
  } catch {
    // A generator that cannot run twice has no lines, like one that gives other code.
    return undefined;
  }
}

export function lineFinder(writer: Writer, draft: Draft): LineFinder {
  const { code, context } = writer;
  const traced =
    code instanceof TracingBuffer ? code : context.options.lines === false ? undefined : replay(writer, draft);
  return (offset) => traced?.lines.at(offset);
}
