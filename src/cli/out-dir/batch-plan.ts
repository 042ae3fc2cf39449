/* Where each file of `-out-dir` goes. */

import { realpathSync } from 'node:fs';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { CommandError } from '../command-error';
import { dependencyFileOf } from '../io/dependencies';
import { followLinks } from '../io/files';
import type { FileType } from '../flags/flag-names';
import type { Flags } from '../flags';
import { refuseIfRead } from '../io/overwriting';

const EXTENSIONS: Readonly<Record<FileType, string>> = {
  asm: '.s',
  obj: '.o',
  hsaco: '.hsaco',
  bundle: '.hipfb',
  bin: '.bin',
  ts: '.ts',
  null: '',
};

export function extensionOf({ explain, analysis, json, disassemble, fileType }: Flags): string {
  if (explain || analysis === 'report') return json ? '.json' : '.txt';
  // With `-disassemble`, `bin` is what the input is.
  return EXTENSIONS[disassemble && fileType === 'bin' ? 'asm' : fileType];
}

export const outputOf = (flags: Flags, directory: string, input: string): string =>
  join(directory, parse(input).name + extensionOf(flags));

/** An output, with its dependency file. */
export const filesOf = (flags: Flags, output: string): string[] =>
  flags.dependencies ? [output, dependencyFileOf(flags, output)] : [output];

export interface PlannedOutput {
  /** What messages call the file or code object that it is made from. */
  readonly input: string;
  readonly output: string;
}

/** The file systems of these take names that differ in case for one. */
const folded = (path: string): string => (['darwin', 'win32'].includes(process.platform) ? path.toLowerCase() : path);

/** One name for all the ways to a place, where no file need be yet. A path that leads nowhere gets its error in its turn. */
function placeOf(path: string): string {
  try {
    const end = followLinks(path);
    return folded(join(realpathSync.native(dirname(end)), basename(end)));
  } catch {
    return folded(resolve(path));
  }
}

/** Refuses a plan in which one file would take another's place. */
export function checkPlan(plan: readonly PlannedOutput[]): void {
  const owners = new Map<string, string>();
  for (const { input, output } of plan) {
    const place = placeOf(output);
    const rival = owners.get(place);
    if (rival !== undefined) throw new CommandError(`${rival} and ${input} would both be written to ${output}`);
    refuseIfRead(output, `the output for ${input}`);
    owners.set(place, input);
  }
}
