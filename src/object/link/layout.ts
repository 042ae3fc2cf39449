/** Where a shared object's sections go, in memory and in the file. The choices are `ld.lld`'s. */
import { FILE_HEADER_SIZE, OutputSection, type Segment, SEGMENT_HEADER_SIZE } from '../elf-image';
import { alignUp, type Section, SectionFlag, SectionType } from '../model';

const PAGE_SIZE = 0x1000;
const SegmentType = { load: 1, dynamic: 2, note: 4, headers: 6, stack: 0x6474e551, relro: 0x6474e552 } as const;
const Permission = { execute: 1, write: 2, read: 4 } as const;

export const RELRO_PADDING = '.relro_padding';
/** `.text.f` is a part of `.text`. A longer name comes before its prefix. */
const GATHERED = /^\.(?:text|rodata|data\.rel\.ro|data|bss\.rel\.ro|bss|init_array|fini_array|[cd]tors)(?=\.|$)/;
/** Written by the loader, and read-only from then on. */
const RELRO = /^\.(?:dynamic|got|data\.rel\.ro|bss\.rel\.ro|(?:pre)?init_array|fini_array|[cd]tors|relro_padding)$/;

export const outputName = (name: string): string => GATHERED.exec(name)?.[0] ?? name;
export const isLoaded = (section: { flags: number }): boolean => (section.flags & SectionFlag.alloc) !== 0;

export const isDiscarded = (section: Section): boolean =>
  Boolean(section.flags & SectionFlag.exclude || section.name === '.note.GNU-stack');

/** A place in the output. */
export interface Position {
  readonly section: OutputSection;
  readonly offset: number;
}

/** The place of a symbol that the linker defines. It is none of the object's sections, and is known after the layout. */
export interface Boundary extends Section {
  locate(sections: readonly OutputSection[]): Position;
}

export const isBoundary = (place: Section | string): place is Boundary =>
  typeof place !== 'string' && 'locate' in place;

const PRIORITY = /^\.(?:init_array|fini_array|([cd]tors))(?:\.(?:.*\.)?(\d+)$|\.|$)/;
const NO_PRIORITY = 2 ** 16;

/**
 * Where a section goes among those of its output. `.init_array.5` runs before `.init_array.10`, and both before
 * `.init_array`. `.ctors` without a number comes first.
 */
export function priorityOf({ name }: Section): number {
  const [isOrdered, isOldStyle, number] = PRIORITY.exec(name) ?? [];
  if (!isOrdered) return 0;
  return number === undefined ? (isOldStyle ? -1 : NO_PRIORITY) : Number(number);
}

enum Region {
  readOnly,
  code,
  writableCode,
  relro,
  data,
  notLoaded,
}

function regionOf(section: OutputSection): Region {
  const writable = section.flags & SectionFlag.write;
  if (!isLoaded(section)) return Region.notLoaded;
  if (section.flags & SectionFlag.execute) return writable ? Region.writableCode : Region.code;
  if (!writable) return Region.readOnly;
  return RELRO.test(section.name) ? Region.relro : Region.data;
}

/** Within a region come notes, the loader's tables, contents, and last what takes no room in the file. */
function rank(section: OutputSection): number {
  const { type } = section;
  const region = regionOf(section);
  if (region === Region.notLoaded) return region * 4;
  if (type === SectionType.nobits) return region * 4 + 3;
  return (
    region * 4 + (region !== Region.readOnly || type === SectionType.progbits ? 2 : type === SectionType.note ? 0 : 1)
  );
}

export function sortSections(sections: readonly OutputSection[]): OutputSection[] {
  const ranked = sections.map((section) => ({ section, rank: rank(section) }));
  return ranked.sort((left, right) => left.rank - right.rank).map(({ section }) => section);
}

/** Splits a list into runs of neighbours with the same key. */
function runs(sections: readonly OutputSection[], key: (section: OutputSection) => number): OutputSection[][] {
  const result: OutputSection[][] = [];
  let previous: number | undefined;
  for (const section of sections) {
    const current = key(section);
    if (current !== previous) result.push([]);
    result[result.length - 1].push(section);
    previous = current;
  }
  return result;
}

function covering(type: number, flags: number, alignment: number, sections: readonly OutputSection[]): Segment {
  const { offset, address } = sections[0];
  const last = sections[sections.length - 1];
  const fileSize = last.offset + last.fileSize - offset;
  return { type, flags, offset, address, fileSize, memorySize: last.address + last.size - address, alignment };
}

const permissions = ({ flags }: OutputSection): number =>
  Permission.read |
  (flags & SectionFlag.write ? Permission.write : 0) |
  (flags & SectionFlag.execute ? Permission.execute : 0);

/** Gives the sorted, loaded sections their addresses and offsets. Returns the program headers and the end in the file. */
export function placeLoadedSections(
  sections: readonly OutputSection[],
  dynamic: OutputSection,
): { segments: Segment[]; end: number } {
  const regions = runs(sections, regionOf);
  const notes = runs(sections, (section) => (section.type === SectionType.note ? section.alignment : 0)).filter(
    ([first]) => first.type === SectionType.note,
  );
  // Besides these, there is a header each for the headers themselves, `.dynamic`, RELRO and the stack.
  const headersSize = (regions.length + notes.length + 4) * SEGMENT_HEADER_SIZE;
  let address = FILE_HEADER_SIZE + headersSize;
  let end = address;

  const loads = regions.map((region, index) => {
    const alignment = region.reduce((most, section) => Math.max(most, section.alignment), PAGE_SIZE);
    // A segment starts on a new page, at the same offset within it, so that the file needs no padding.
    if (index > 0) address = alignUp(address, PAGE_SIZE) + (address % PAGE_SIZE);
    const start = alignUp(address, region[0].alignment);
    const startOffset = end + ((((start - end) % alignment) + alignment) % alignment);
    for (const section of region) {
      section.address = alignUp(address, section.alignment);
      if (section.name === RELRO_PADDING) section.size = alignUp(address, PAGE_SIZE) - address;
      const isStored = section.type !== SectionType.nobits || section === region[0];
      section.offset = isStored ? startOffset + section.address - start : end;
      // The padding fills the page that the next segment leaves anyway.
      if (section.name !== RELRO_PADDING) address = section.address + section.size;
      end = section.offset + section.fileSize;
    }
    return covering(SegmentType.load, permissions(region[0]), alignment, region);
  });
  // The first segment also maps the headers.
  const [first] = loads;
  first.fileSize += first.offset;
  first.memorySize += first.address;
  first.offset = first.address = 0;

  const { read, write } = Permission;
  const span = (type: number, flags: number, start: number, size: number, alignment: number): Segment => {
    return { type, flags, offset: start, address: start, fileSize: size, memorySize: size, alignment };
  };
  const relro = sections.filter((section) => regionOf(section) === Region.relro);
  const segments = [
    span(SegmentType.headers, read, FILE_HEADER_SIZE, headersSize, 8),
    ...loads.filter(({ memorySize }) => memorySize > 0),
    covering(SegmentType.dynamic, read | write, 8, [dynamic]),
    covering(SegmentType.relro, read, 1, relro),
    span(SegmentType.stack, read | write, 0, 0, 0),
    ...notes.map((run) => covering(SegmentType.note, read, run[0].alignment, run)),
  ];
  return { segments, end };
}
