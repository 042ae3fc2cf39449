/* Finds the bundles of a file. It reads headers, and nothing of the code objects. */

import { SECTION_HEADER_SIZE } from '../object/elf-image';
import { foreignFormat, KPACK_ADVICE } from '../object/foreign';
import { SectionType } from '../object/model';
import { invalidObject } from '../object/object-error';
import { type BundleEntry, checkObjectCount, readBundle } from './bundle';
import { type CompressedBundle, readCompressed } from './compressed';
import { sectionTable } from './elf-sections';
import { BUNDLE_MAGIC, COMPRESSED_MAGIC, HEAD_SIZE, isBundle, isElf, isHostFile, startsWith } from '../object/magic';
import type { Region } from './region';
import type { Container } from './types';

const FAT_BINARY = '.hip_fatbin';
/** It names the archives to which a ROCm library's code has been moved. */
const KPACK_REFERENCE = '.rocm_kpack_ref';
const PADDING_STEP = 4096;
/** Where a section header has the section's size. */
const SECTION_SIZE_FIELD = 32;

/** A bundle has its `entries` at once, or after it is expanded. */
export type FoundBundle = {
  /** The bundle, and the padding after it. */
  readonly room: Region;
} & ({ readonly entries: readonly BundleEntry[] } | { readonly compressed: CompressedBundle });

function skipPadding(region: Region, from: number): number {
  for (let start = from; start < region.size; start += PADDING_STEP) {
    const found = region.peek(start, PADDING_STEP).findIndex((byte) => byte !== 0);
    if (found >= 0) return start + found;
  }
  return region.size;
}

/** A linker puts one bundle for each source file after the other, with zeros between them. */
function bundlesIn(region: Region): FoundBundle[] {
  const bundles: FoundBundle[] = [];
  for (let start = skipPadding(region, 0); start < region.size;) {
    const head = region.peek(start, HEAD_SIZE);
    if (!isBundle(head))
      throw invalidObject(`damaged: byte ${start} of ${region.name} is neither padding nor a bundle's start`);
    const rest = region.part(start === 0 ? region.name : `${region.name} from byte ${start} on`, start);
    const found = startsWith(head, COMPRESSED_MAGIC) ? readCompressed(rest) : readBundle(rest);
    const next = skipPadding(region, start + found.size);
    const room = region.part('a bundle', start, next - start);
    checkObjectCount(bundles.push('entries' in found ? { room, entries: found.entries } : { room, compressed: found }));
    start = next;
  }
  return bundles;
}

function bundlesOfHost(file: Region): FoundBundle[] {
  const { table, sections } = sectionTable(file);
  const moved = sections.some(({ name }) => name === KPACK_REFERENCE)
    ? `its code has been moved to a ROCm kpack archive, which ${KPACK_REFERENCE} names; ${KPACK_ADVICE}`
    : undefined;
  let total = 0;
  const bundles = sections.flatMap(({ name, type, offset, size }, index): FoundBundle[] => {
    // With -fgpu-rdc, clang gives each entry a section of its own.
    const isEntry = name.startsWith(BUNDLE_MAGIC);
    if (name !== FAT_BINARY && !isEntry) return [];
    if (type === SectionType.nobits) {
      throw invalidObject(`the section ${name} has no contents: ${moved ?? 'its code has been moved to another file'}`);
    }
    const room = file.part(`the section ${name}`, offset, size);
    if ((total += size) > file.size) throw invalidObject('damaged ELF file: its sections overlap');
    const sizeField = table.start + index * SECTION_HEADER_SIZE + SECTION_SIZE_FIELD;
    return isEntry
      ? [{ room, entries: [{ id: name.slice(BUNDLE_MAGIC.length), contents: room, sizeField }] }]
      : bundlesIn(room);
  });
  if (bundles.length > 0) return bundles;
  const cause = sections.some(({ name }) => name === '.llvm.offloading')
    ? 'its GPU code is in .llvm.offloading and is yet to be linked; llvm-offload-binary extracts that'
    : `it is an ELF file for another machine, and has no bundle in a ${FAT_BINARY} section`;
  throw invalidObject(`no AMD GPU code object is in this file: ${moved ?? cause}`);
}

export function scanFile(file: Region): { kind: Container['kind']; bundles: FoundBundle[] } {
  const head = file.peek(0, HEAD_SIZE);
  if (isBundle(head)) return { kind: 'bundle', bundles: bundlesIn(file) };
  const foreign = foreignFormat(head);
  if (foreign) throw invalidObject(foreign);
  if (isHostFile(head)) return { kind: 'host file', bundles: bundlesOfHost(file) };
  if (isElf(head))
    return { kind: 'code object', bundles: [{ room: file, entries: [{ id: '', contents: file, sizeField: -1 }] }] };
  throw invalidObject(
    `this is no code object, offload bundle or ELF file with bundles${file.size === 0 ? ': it is empty' : ''}`,
  );
}
