/* Reads what describes a code object's kernels, and leaves its code and debug information in the file. */

import { FILE_HEADER_SIZE } from '../object/elf-image';
import { OS_ABI } from '../object/header';
import { SectionFlag, SectionType } from '../object/model';
import { invalidObject } from '../object/object-error';
import { readObject, type ReadObject } from '../object/read';
import { sectionTable } from './elf-sections';
import { isElf, startsWith } from '../object/magic';
import type { Region } from './region';

export const NOT_COMPILED = 'which has yet to be compiled';

export function whyNoElf(head: Uint8Array): string {
  const kind = startsWith(head, 'BC\xc0\xde') ? 'LLVM bitcode' : startsWith(head, '\x03\x02\x23\x07') ? 'SPIR-V' : '';
  return kind ? `it is ${kind}, ${NOT_COMPILED}` : 'not an ELF file';
}

/** The sections that were not read hold zeros. Pages that nothing touches take no memory. */
export function readTables(object: Region): ReadObject {
  const header = object.peek(0, FILE_HEADER_SIZE);
  if (!isElf(header)) throw invalidObject(whyNoElf(header));
  const { table, sections } = sectionTable(object);
  // Code object v2, and Mesa, have each kernel's descriptor before its code.
  if (header[7] !== OS_ABI.amdhsa || header[8] === 0) return readObject(object.bytes());
  object.checkSize();
  const image = new Uint8Array(object.size);
  image.set(header);
  image.set(table.bytes(), table.start - object.start);
  let total = 0;
  for (const { name, type, flags, offset, size } of sections) {
    const isData = type === SectionType.progbits && (flags & SectionFlag.execute || !(flags & SectionFlag.alloc));
    if (isData || type === 0 || type === SectionType.nobits) continue;
    if ((total += size) > 2 * object.size) throw invalidObject('damaged ELF file: its sections overlap');
    image.set(object.part(`the section ${name}`, offset, size).bytes(), offset);
  }
  return readObject(image);
}
