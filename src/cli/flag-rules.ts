/* Refuses a flag for containers, disassembly or linking that would be ignored where it stands. */

import { CommandError } from './command-error';

const ACTIONS = ['list', 'disassemble', 'extract', 'replace'] as const;

type Name =
  | (typeof ACTIONS)[number]
  | 'filetype'
  | 'explain'
  | 'out-dir'
  | 'object'
  | 'kernel'
  | 'editable'
  | 'line-numbers'
  | 'source'
  | 'compress'
  | 'no-undefined';

export function checkCombination(isUsed: (name: Name) => boolean, fileType: string, files: readonly string[]): void {
  const demand = (holds: boolean, message: string): void => {
    if (!holds) throw new CommandError(message);
  };
  const actions = ACTIONS.filter(isUsed);
  for (const name of ['extract', 'replace'] as const) {
    if (!isUsed(name)) continue;
    demand(actions.length === 1, `${actions.map((each) => `-${each}`).join(' and ')} exclude each other`);
    demand(
      !isUsed('filetype') && !isUsed('explain'),
      `-${name} writes no other form, so it takes neither -filetype nor -explain`,
    );
  }
  demand(!isUsed('replace') || !isUsed('out-dir'), '-replace writes one file: name it with -o');
  demand(fileType !== 'bundle' || !isUsed('out-dir'), '-filetype=bundle writes one file: name it with -o');

  const opensFile = actions.length > 0 && !(isUsed('list') && files.length === 0) && fileType !== 'bin';
  for (const name of ['object', 'kernel'] as const) {
    demand(
      !isUsed(name) || opensFile,
      `-${name} chooses within a file of code objects, for -list, -disassemble, -extract or -replace`,
    );
  }
  for (const name of ['kernel', 'editable', 'line-numbers', 'source'] as const) {
    if (!isUsed(name)) continue;
    demand(name === 'kernel' || isUsed('disassemble'), `-${name} goes with -disassemble`);
    demand(
      !isUsed('explain') && fileType !== 'ts',
      `-${name} changes the text of a disassembly, which neither -explain nor -filetype=ts writes`,
    );
  }
  demand(!isUsed('compress') || fileType === 'bundle', '-compress goes with -filetype=bundle');
  demand(!isUsed('no-undefined') || fileType === 'hsaco', '-no-undefined goes with -filetype=hsaco');
}
