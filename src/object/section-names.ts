/* What `.section` calls a section's flags and types. */

import { SectionFlag, SectionType } from './model';

export const FLAG_LETTERS: ReadonlyMap<string, number> = new Map([
  ['a', SectionFlag.alloc],
  ['e', SectionFlag.exclude],
  ['x', SectionFlag.execute],
  ['w', SectionFlag.write],
  ['M', SectionFlag.merge],
  ['S', SectionFlag.strings],
  ['T', SectionFlag.tls],
  ['G', SectionFlag.group],
  ['R', SectionFlag.retain],
]);

export const TYPE_NAMES: ReadonlyMap<string, number> = new Map([
  ['progbits', SectionType.progbits],
  ['nobits', SectionType.nobits],
  ['note', SectionType.note],
  ['init_array', SectionType.initArray],
  ['fini_array', SectionType.finiArray],
  ['preinit_array', SectionType.preinitArray],
]);
