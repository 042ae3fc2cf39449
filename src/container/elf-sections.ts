/* The section table of an ELF file for any machine, without its contents. */

import { FILE_HEADER_SIZE, SECTION_HEADER_SIZE, uint64 } from '../object/elf-image';
import { invalidObject } from '../object/object-error';
import { readSectionHeader, type SectionHeader, textUpToNull } from '../object/read';
import type { Region } from './region';

const EXTENDED_INDEX = 0xffff;
/** Names are only compared, and may overlap, so the rest of a longer one is not decoded. */
const LONGEST_NAME = 256;

type NamedHeader = Omit<SectionHeader, 'name'> & { readonly name: string };

export function sectionTable(file: Region): { table: Region; sections: NamedHeader[] } {
  const header = file.part('the ELF header', 0, FILE_HEADER_SIZE).view();
  if (header.getUint8(4) !== 2 || header.getUint8(5) !== 1) throw invalidObject('not 64-bit little-endian ELF');
  const start = uint64(header, 40);
  if (start === 0) throw invalidObject('the ELF file has no section headers');
  // A file with very many sections has these two numbers in its first section header.
  const first = (): SectionHeader =>
    readSectionHeader(file.part('the section headers', start, SECTION_HEADER_SIZE).view(), 0);
  const count = header.getUint16(60, true) || first().size;
  const written = header.getUint16(62, true);
  const namesIndex = written === EXTENDED_INDEX ? first().link : written;
  const table = file.part('the section headers', start, count * SECTION_HEADER_SIZE);
  if (namesIndex >= count)
    throw invalidObject(`damaged ELF file: the section names are in section ${namesIndex}, of ${count}`);

  const view = table.view();
  const { offset, size } = readSectionHeader(view, namesIndex);
  const names = file.part('the section names', offset, size).bytes();
  const sections = Array.from({ length: count }, (_, index): NamedHeader => {
    const section = readSectionHeader(view, index);
    return { ...section, name: textUpToNull(names.subarray(section.name, section.name + LONGEST_NAME)) };
  });
  return { table, sections };
}
