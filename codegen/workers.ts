/* Threads for the slow steps of the generator. */

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/** Prettier and the compiler make much garbage, which is cheap to collect while it is young. */
const YOUNG_HEAP_MB = 192;

/** @param file A module of TypeScript, which does its work when it is loaded outside the main thread. */
export const startWorker = (file: string, workerData?: unknown): Worker =>
  new Worker(file, {
    execArgv: ['--require', require.resolve('ts-node/register/transpile-only')],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    workerData,
  });

/** The one message of a module that is run in a thread of its own. */
export async function resultOf<Result>(file: string): Promise<Result> {
  const [result] = await once(startWorker(file), 'message');
  return result;
}
