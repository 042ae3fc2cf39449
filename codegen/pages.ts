/** The pages of the manual that are made from the definitions. `npm run docs` writes them, and tests keep them current. */
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../src/core/group';
import { listProcessors, processorRows } from '../src/inspect/lists';
import type { Definitions } from './definitions';
import { load } from './load';

function markdownTable([head, ...rows]: string[][]): string {
  const widths = head.map((_, column): number =>
    Math.max(3, ...[head, ...rows].map((row): number => row[column].length)),
  );
  const line = (row: string[]): string =>
    `| ${row.map((cell, column): string => cell.padEnd(widths[column])).join(' | ')} |`;
  return [head, widths.map((width): string => '-'.repeat(width)), ...rows].map(line).join('\n');
}

export function processorsPage(): string {
  return `<!-- Generated from defs/processors.json by \`npm run docs\`. Do not edit. -->

# Processors

Each name below works in \`-mcpu\`, in \`loadTarget\` and as an entry point, such as \`amdgpu-encoder/gfx942\`.
\`amdgpu-mc -list\` prints the same table, and \`-list -mcpu=NAME\` a processor's mnemonics.

- **generation**: processors of one generation share their instruction formats and their generated code.
- **wave**: the wave sizes, the default first. The second is chosen by \`-mattr=+wavefrontsize64\`, by
  \`loadTarget(name, { waveSize: 64 })\` or by the entry point \`amdgpu-encoder/NAME/wave64\`.
- **s, v, a, ttmp**: how many registers of each file an instruction can name.
- **settings**: what a target ID can turn on or off, as in \`gfx90a:sramecc+:xnack-\`.

${markdownTable(processorRows(listProcessors()))}

gfx940 and gfx941, which LLVM 22 no longer has, use the encodings of gfx942 with their own ELF machine numbers.
`;
}

export function flagsPage({ flags }: Definitions): string {
  const sections = [...groupBy([...flags], ([, { place }]): string => path.basename(place.file))].map(
    ([file, members]): string => {
      const rows = members.map(([name, { value }]): string[] => [`\`${name}\``, value.replaceAll('|', '\\|')]);
      return `## ${file}\n\n${markdownTable([['flag', 'meaning'], ...rows])}\n`;
    },
  );
  return `<!-- Generated from defs/classes/ by \`npm run docs\`. Do not edit. -->

# Flags of classes

An instruction, a multiclass or a class sets a flag with \`"with"\`, and the classes below it ask for the flag in their
[conditions](definitions.md#conditions-and-expressions). Each is listed under the file that declares it.

${sections.join('\n')}`;
}

if (require.main === module) {
  writeFileSync('docs/processors.md', processorsPage());
  writeFileSync('docs/flags.md', flagsPage(load('defs').definitions));
}
