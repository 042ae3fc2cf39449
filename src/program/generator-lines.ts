/*
 * Finds the line of a generator that has emitted each instruction. Reading the stack takes a hundred times as long as an
 * `emit`, so it is done only in a buffer that is made for that.
 */

import { CodeBuffer } from '../core/code-buffer';
import { markOf, Timeline } from './history';

/** More than lie between a generator's call and the buffer. */
const FRAMES = 24;
/** As V8 writes a frame, and as Firefox and Safari do. */
const FRAME = /^(?: +at (?:.*? \()?|[^@\n]*@)(.+):(\d+):\d+\)?$/gm;
/** The end of this module's path, in the sources and in the package. */
const OWN_PATH = /(?:src[\\/]program|dist)[\\/][^\\/]+$/;
const OWN_FOLDER = /^(?:src|generated|dist)[\\/]/;

/** `file:line`. There is none where the library has been bundled with its user. */
function callerLine(): string | undefined {
  const limited = Error as { stackTraceLimit?: number };
  const { stackTraceLimit } = limited;
  limited.stackTraceLimit = FRAMES;
  const { stack = '' } = new Error();
  limited.stackTraceLimit = stackTraceLimit;
  let root: string | undefined;
  for (const [, file, line] of stack.matchAll(FRAME)) {
    if (root === undefined && !OWN_PATH.test(file)) return undefined;
    root ??= file.replace(OWN_PATH, '');
    if (!(file.startsWith(root) && OWN_FOLDER.test(file.slice(root.length)))) return `${file}:${line}`;
  }
  return undefined;
}

/** It never seems to have room, so that each instruction asks for some. */
export class TracingBuffer extends CodeBuffer {
  readonly lines = new Timeline<string | undefined>();

  constructor(longBranches: boolean) {
    super({ longBranches, capacity: 0 });
  }

  override reserve(count: number): void {
    // The padding of a branch writes code anew that has its lines already.
    if (this.end >= (this.lines.marks.at(-1)?.position ?? 0)) this.lines.set(markOf(this), callerLine());
    this.capacity = this.memory.length;
    super.reserve(count);
    this.capacity = 0;
  }
}
