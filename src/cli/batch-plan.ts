/* Where each file of `-out-dir` goes. */

import { realpathSync, type Stats, statSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { CommandError } from './command-error';
import type { FileType, Flags } from './flags';

const EXTENSIONS: Readonly<Record<FileType, string>> = {
  asm: '.s',
  obj: '.o',
  hsaco: '.hsaco',
  bundle: '.hipfb',
  bin: '.bin',
  ts: '.ts',
  null: '',
};

export function extensionOf({ explain, json, disassemble, fileType }: Flags): string {
  if (explain) return json ? '.json' : '.txt';
  // With `-disassemble`, `bin` is what the input is.
  return EXTENSIONS[disassemble && fileType === 'bin' ? 'asm' : fileType];
}

export const outputOf = (flags: Flags, directory: string, input: string): string =>
  join(directory, parse(input).name + extensionOf(flags));

/** A file that cannot be read gets its error in its turn. */
function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The file systems of these take names that differ in case for one. */
const folded = (path: string): string => (['darwin', 'win32'].includes(process.platform) ? path.toLowerCase() : path);

const identityOf = (path: string): string =>
  folded(statusOf(path)?.isFile() ? realpathSync.native(path) : resolve(path));

/** Refuses a list of inputs in which one file would take another's place. Returns their size in all. */
export function checkInputs(flags: Flags, directory: string): number {
  const { inputs } = flags;
  if (flags.fileType !== 'null') {
    const sources = new Map(inputs.map((input) => [identityOf(input), input]));
    const owners = new Map<string, string>();
    for (const input of inputs) {
      const output = outputOf(flags, directory, input);
      const identity = identityOf(output);
      const rival = owners.get(identity);
      if (rival !== undefined) throw new CommandError(`${rival} and ${input} would both be written to ${output}`);
      if (sources.has(identity))
        throw new CommandError(`the output for ${input} would replace the input ${sources.get(identity)}`);
      owners.set(identity, input);
    }
  }
  return inputs.reduce((size, input): number => size + (statusOf(input)?.size ?? 0), 0);
}
