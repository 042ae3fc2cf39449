/** Tells a script that could not be loaded from a fault of the user's source or file. */
import { messageOf } from '../format';

/** A failed `import()` has no error type of its own. These are the words of Chromium and Firefox, and of Safari. */
const FAILED_IMPORT = /dynamically imported module|importing a module script failed/i;

export class ScriptError extends Error {}

export const loadingScriptFor = <Result>(purpose: string, work: Promise<Result>): Promise<Result> =>
  work.catch((cause: unknown) => {
    if (!FAILED_IMPORT.test(messageOf(cause))) throw cause;
    throw new ScriptError(`The script for ${purpose} could not be loaded.`, { cause });
  });
