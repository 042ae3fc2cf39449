/* A plain offload bundle: the magic, a count, each entry's offset, size and ID, and then their contents. */

import { utf8Encoder } from '../core/utf8';
import { setInt64, uint64, viewOf } from '../object/elf-image';
import { alignUp } from '../object/model';
import { invalidObject } from '../object/object-error';
import { CONTAINER_LIMITS } from './limits';
import { BUNDLE_MAGIC, startsWith } from '../object/magic';
import type { Region } from './region';

const TABLE_START = BUNDLE_MAGIC.length + 8;
const ROW_SIZE = 24;
/** HIP maps a code object straight from its file, so clang puts each at the start of a page. */
const ALIGNMENT = 4096;
const decoder = new TextDecoder();

export interface BundleEntry {
  /** Such as `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. */
  readonly id: string;
  readonly contents: Region;
  /** Where the file states its size, in 64 bits. */
  readonly sizeField: number;
}

/** @param region It starts with the bundle, and may go on after it. */
export function readBundle(region: Region): { entries: BundleEntry[]; size: number } {
  const head = region.part("the bundle's header", 0, TABLE_START);
  if (!startsWith(head.bytes(), BUNDLE_MAGIC)) throw invalidObject(`damaged: ${region.name} holds no offload bundle`);
  const count = uint64(head.view(), BUNDLE_MAGIC.length);
  region.part(`a table of ${count} entries`, TABLE_START, count * ROW_SIZE);
  checkObjectCount(count);
  const entries: BundleEntry[] = [];
  let at = TABLE_START;
  let end = 0;
  let total = 0;
  while (entries.length < count) {
    const row = region.part("the bundle's table", at, ROW_SIZE).view();
    const [offset, size, idSize] = [0, 8, 16].map((field) => uint64(row, field));
    if (idSize > CONTAINER_LIMITS.idBytes) throw invalidObject(`damaged: an entry's ID would have ${idSize} bytes`);
    const id = decoder.decode(region.part("an entry's ID", at + ROW_SIZE, idSize).bytes());
    // An empty entry, as the host's is, may have any offset.
    const contents = region.part(`the entry ${JSON.stringify(id)}`, size > 0 ? offset : 0, size);
    entries.push({ id, contents, sizeField: region.start + at + 8 });
    at += ROW_SIZE + idSize;
    if (size > 0) end = Math.max(end, offset + size);
    total += size;
  }
  if (entries.some(({ contents }) => contents.size > 0 && contents.start < region.start + at) || total > end) {
    throw invalidObject(`damaged: the entries of a bundle in ${region.name} overlap`);
  }
  return { entries, size: Math.max(at, end) };
}

export function checkObjectCount(count: number): void {
  if (count > CONTAINER_LIMITS.objects)
    throw invalidObject(`too many code objects: the limit is ${CONTAINER_LIMITS.objects}`);
}

export function writeBundle(entries: readonly { readonly id: string; readonly bytes: Uint8Array }[]): Uint8Array {
  const ids = entries.map(({ id }) => utf8Encoder().encode(id));
  let end = ids.reduce((size, id) => size + ROW_SIZE + id.length, TABLE_START);
  const offsets = entries.map(({ bytes }) => (end = alignUp(end, ALIGNMENT) + bytes.length) - bytes.length);
  const bundle = new Uint8Array(end);
  const view = viewOf(bundle);
  utf8Encoder().encodeInto(BUNDLE_MAGIC, bundle);
  setInt64(view, BUNDLE_MAGIC.length, entries.length);
  let at = TABLE_START;
  entries.forEach(({ bytes }, index) => {
    [offsets[index], bytes.length, ids[index].length].forEach((value, field) => setInt64(view, at + 8 * field, value));
    bundle.set(ids[index], at + ROW_SIZE);
    bundle.set(bytes, offsets[index]);
    at += ROW_SIZE + ids[index].length;
  });
  return bundle;
}
