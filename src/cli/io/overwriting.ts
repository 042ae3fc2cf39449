/* Keeps an output from taking the place of a file that the command reads. */

import { fstatSync, realpathSync, statSync } from 'node:fs';
import { CommandError } from '../command-error';

export const STANDARD_INPUT = 0;

/** A path, or nothing for standard input. */
type ReadFile = string | undefined;

/** Most outputs are new, and then nothing need be known of these. */
const unexamined = new Set<ReadFile>();
/** The name of each file that is read, by its identity. */
const examined = new Map<string, string>();

/** The same for all names of a regular file. Anything else has no contents to lose, or gets its error in its turn. */
export function identityOf(path: ReadFile): string | undefined {
  try {
    const options = { bigint: true, throwIfNoEntry: false } as const;
    const status = path === undefined ? fstatSync(STANDARD_INPUT, options) : statSync(path, options);
    if (!status?.isFile()) return undefined;
    // Some network drives give every file the number 0.
    return status.ino > 0n ? `${status.dev}:${status.ino}` : path && realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export const noteRead = (path: ReadFile): void => void unexamined.add(path);

/** For a worker thread, which hands them to the main one. */
export function takeReadFiles(): ReadFile[] {
  const paths = [...unexamined];
  unexamined.clear();
  return paths;
}

/** For the next run in this process. */
export function forgetReadFiles(): void {
  unexamined.clear();
  examined.clear();
}

/** @param subject What the message calls the output. */
export function refuseIfRead(output: string, subject: string = `the output ${output}`): void {
  const identity = identityOf(output);
  if (identity === undefined) return;
  for (const path of takeReadFiles()) {
    const read = identityOf(path);
    if (read !== undefined && !examined.has(read)) examined.set(read, path ?? '<stdin>');
  }
  if (examined.has(identity)) throw new CommandError(`${subject} would replace the input ${examined.get(identity)}`);
}
