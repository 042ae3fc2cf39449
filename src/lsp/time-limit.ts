import { createContext, Script } from 'node:vm';

const SECONDS = 3;

const call = new Script('run()');
const context = createContext();

/**
 * Stops a run of the assembler that takes too long. Its own limits let a runaway macro go on for longer than anyone who
 * types would wait. Only a script's timeout can stop code on this thread, and the engine that it ran on is not used again.
 */
export function withinTime<Result>(run: () => Result): Result {
  try {
    context.run = run;
    return call.runInContext(context, { timeout: SECONDS * 1000 }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`assembling was stopped after ${SECONDS} seconds: does a macro or a loop run away?`, {
      cause: error,
    });
  } finally {
    context.run = undefined;
  }
}
