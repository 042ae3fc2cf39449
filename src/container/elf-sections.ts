/* The section table of an ELF file for any machine, without its contents. */

import { FILE_HEADER_SIZE, SECTION_HEADER_SIZE } from '../object/elf-image';
import { invalid, type Region, uint64 } from './region';

const EXTENDED_INDEX = 0xffff;
/** Names are only compared, and may overlap, so the rest of a longer one is not decoded. */
const LONGEST_NAME = 256;
const decoder = new TextDecoder();

export interface SectionRange {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly offset: number;
  readonly size: number;
}

export function sectionTable(file: Region): { table: Region; sections: SectionRange[] } {
  const header = file.part('the ELF header', 0, FILE_HEADER_SIZE).view();
  if (header.getUint8(4) !== 2 || header.getUint8(5) !== 1) throw invalid('not 64-bit little-endian ELF');
  const start = uint64(header, 40);
  if (start === 0) throw invalid('the ELF file has no section headers');
  // A file with very many sections has these two numbers in its first section header.
  const first = (): DataView => file.part('the section headers', start, SECTION_HEADER_SIZE).view();
  const count = header.getUint16(60, true) || uint64(first(), 32);
  const written = header.getUint16(62, true);
  const namesIndex = written === EXTENDED_INDEX ? first().getUint32(40, true) : written;
  const table = file.part('the section headers', start, count * SECTION_HEADER_SIZE);
  if (namesIndex >= count)
    throw invalid(`damaged ELF file: the section names are in section ${namesIndex}, of ${count}`);

  const view = table.view();
  const rangeAt = (at: number): [offset: number, size: number] => [uint64(view, at + 24), uint64(view, at + 32)];
  const names = file.part('the section names', ...rangeAt(namesIndex * SECTION_HEADER_SIZE)).bytes();
  const sections = Array.from({ length: count }, (_, index): SectionRange => {
    const at = index * SECTION_HEADER_SIZE;
    const text = names.subarray(view.getUint32(at, true)).subarray(0, LONGEST_NAME);
    const name = decoder.decode(text.includes(0) ? text.subarray(0, text.indexOf(0)) : text);
    const [offset, size] = rangeAt(at);
    return { name, type: view.getUint32(at + 4, true), flags: view.getUint32(at + 8, true), offset, size };
  });
  return { table, sections };
}
