/* `-MD`: a rule for make and ninja that lists the files of which an output is made, as gcc writes it. */

import { format, parse } from 'node:path';
import { CommandError } from '../command-error';
import type { Flags } from '../flags';

/** Make has no way to write a line break in a name. A colon stays as it is after the letter of a drive. */
function quoted(path: string): string {
  if (/[\n\r]/.test(path))
    throw new CommandError(`-MD cannot list ${JSON.stringify(path)}, whose name has a line break`);
  return path
    .replace(/(\\*)([ \t])/g, '$1$1\\$2')
    .replace(/#|(?<!^[A-Za-z]):|:(?![\\/])/g, '\\$&')
    .replaceAll('$', '$$$$');
}

export const dependencyFileOf = ({ dependencies }: Flags, output: string | undefined): string =>
  dependencies!.file ?? format({ ...parse(output!), base: undefined, ext: '.d' });

/** @param included The files of `.include` and `.incbin`. */
export function dependencyRule(flags: Flags, included: readonly string[]): string {
  const { dependencies, input, inputs, output, outputDirectory, replacements } = flags;
  const named = outputDirectory === undefined ? [...inputs, ...replacements.map(({ path }) => path)] : [input!];
  const own = named.filter((path): boolean => path !== '-');
  const others = included.filter((path): boolean => !own.includes(path)).map(quoted);
  const targets = dependencies!.targets.length > 0 ? dependencies!.targets : [quoted(output!)];
  const rule = [`${targets.join(' ')}:`, [...own.map(quoted), ...others].join(' \\\n ')].join(' ').trimEnd();
  // With these, make goes on when an included file has been removed.
  const empty = dependencies!.hasEmptyRules ? others.map((path): string => `${path}:\n`) : [];
  return [`${rule}\n`, ...empty].join('');
}
