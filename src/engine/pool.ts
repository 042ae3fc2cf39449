/* The engines of this thread. One is enough, unless an include resolver assembles or decodes too. */

import { Engine } from './engine';

/** WebAssembly's memory never shrinks, so an engine that has grown past this is never used again. */
export const MOST_KEPT_BYTES = 64 * 2 ** 20;

let module: WebAssembly.Module | undefined;
const idle: Engine[] = [];

export const compiledEngine = (): WebAssembly.Module | undefined => module;

export function provideEngine(compiled: WebAssembly.Module): void {
  module = compiled;
}

/** For work that runs no code of the caller's, and so cannot be interrupted. */
export function idleEngine(): Engine {
  if (idle.length === 0) idle.push(new Engine(module!));
  return idle[idle.length - 1];
}

/** For work on a source. The heap is emptied first, which a process that has only one source is spared. */
export function withEngine<Result>(work: (engine: Engine) => Result): Result {
  const engine = idle.pop() ?? new Engine(module!);
  engine.exports.emptyHeap();
  try {
    return work(engine);
  } finally {
    engine.host = {};
    if (engine.bytes.length <= MOST_KEPT_BYTES) idle.push(engine);
  }
}
