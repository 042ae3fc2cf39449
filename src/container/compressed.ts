/* A compressed offload bundle: a header, and a plain bundle as one zlib or zstd stream. */

import { utf8Encoder } from '../core/utf8';
import { equalBytes, setInt64, uint64, viewOf } from '../object/elf-image';
import { invalidObject } from '../object/object-error';
import { type Compression, compress, hashOf, loadExpander } from './codecs';
import { CONTAINER_LIMITS } from './limits';
import { BUNDLE_MAGIC, COMPRESSED_MAGIC, startsWith } from '../object/magic';
import type { Region } from './region';

/** By the header's number for them. */
const METHODS: readonly Compression[] = ['zlib', 'zstd'];
const SIZES_START = 8;
const HASH_SIZE = 8;
/** By version: the width of the size with the header, and of the expanded size. The hash follows. */
const SIZE_WIDTHS: Readonly<Record<number, readonly [total: number, expanded: number]>> = {
  1: [0, 4],
  2: [4, 4],
  3: [8, 8],
};
const SEARCH_STEP = 2 ** 20;

export interface CompressedFormat {
  readonly method: Compression;
  readonly version: number;
}

export interface CompressedBundle extends CompressedFormat {
  readonly size: number;
  readonly expandedSize: number;
  readonly hash: Uint8Array;
  readonly packed: Region;
}

const headerSize = (version: number): number =>
  SIZES_START + SIZE_WIDTHS[version][0] + SIZE_WIDTHS[version][1] + HASH_SIZE;

/** Version 1 does not state its size, so it is taken to end where the next bundle starts. */
function nextBundle(region: Region, from: number): number {
  const magics = [BUNDLE_MAGIC, `${COMPRESSED_MAGIC}\x01\0`];
  for (let start = from; start < region.size; start += SEARCH_STEP) {
    const block = region.peek(start, SEARCH_STEP + BUNDLE_MAGIC.length);
    const found = block.findIndex((byte, at) =>
      magics.some((magic) => byte === magic.charCodeAt(0) && startsWith(block.subarray(at), magic)),
    );
    if (found >= 0) return start + found;
  }
  return region.size;
}

/** @param region It starts with the bundle, and may go on after it. */
export function readCompressed(region: Region): CompressedBundle {
  const start = region.part("the compressed bundle's header", 0, SIZES_START).view();
  const [version, number] = [start.getUint16(4, true), start.getUint16(6, true)];
  const widths = SIZE_WIDTHS[version];
  if (!widths) throw invalidObject(`a compressed bundle has version ${version}; versions 1 to 3 are supported`);
  const method = METHODS[number];
  if (!method) throw invalidObject(`a compressed bundle has method ${number}, which is neither zlib (0) nor zstd (1)`);

  const header = region.part("the compressed bundle's header", 0, headerSize(version)).bytes();
  const field = (at: number, width: number): number =>
    width === 8 ? uint64(viewOf(header), at) : viewOf(header).getUint32(at, true);
  const expandedSize = field(SIZES_START + widths[0], widths[1]);
  if (expandedSize > CONTAINER_LIMITS.expandedBytes) {
    const limit = CONTAINER_LIMITS.expandedBytes / 2 ** 20;
    throw invalidObject(`a compressed bundle would expand to ${expandedSize} bytes, and the limit is ${limit} MiB`);
  }
  const size = widths[0] > 0 ? field(SIZES_START, widths[0]) : nextBundle(region, header.length);
  if (size <= header.length) throw invalidObject(`truncated or damaged: a compressed bundle has only ${size} bytes`);
  const packed = region.part('the compressed bundle', header.length, size - header.length);
  return { method, version, size, expandedSize, hash: header.slice(-HASH_SIZE), packed };
}

export async function expandBundle({ method, packed, expandedSize, hash }: CompressedBundle): Promise<Uint8Array> {
  const damaged = (cause: string): Error => invalidObject(`damaged compressed bundle: its ${method} data ${cause}`);
  const [expand, data] = [await loadExpander(method), packed.bytes()];
  let bytes: Uint8Array;
  try {
    // One byte more shows whether the header has told the truth.
    bytes = expand(data, expandedSize + 1);
  } catch (error) {
    throw damaged(`cannot be read (${(error as Error).message})`);
  }
  if (bytes.length > expandedSize) throw damaged(`expands past the ${expandedSize} bytes that its header states`);
  if (bytes.length < expandedSize) throw damaged(`gives ${bytes.length} bytes, and its header states ${expandedSize}`);
  // No reader needs the hash, so some writers leave it out.
  if (hash.some((byte) => byte !== 0) && !equalBytes(await hashOf(bytes), hash)) {
    throw damaged('does not have the hash that its header states');
  }
  return bytes;
}

/** @param room How many bytes the result should have at most. */
export async function writeCompressed(
  bundle: Uint8Array,
  { method, version }: CompressedFormat,
  room: number = Infinity,
): Promise<Uint8Array> {
  const start = headerSize(version);
  const packed = await compress(method, bundle, room - start);
  const bytes = new Uint8Array(start + packed.length);
  const view = viewOf(bytes);
  utf8Encoder().encodeInto(COMPRESSED_MAGIC, bytes);
  view.setUint16(4, version, true);
  view.setUint16(6, METHODS.indexOf(method), true);
  const [totalWidth] = SIZE_WIDTHS[version];
  // What a narrower field spills is overwritten by the next.
  setInt64(view, SIZES_START, bytes.length);
  setInt64(view, SIZES_START + totalWidth, bundle.length);
  bytes.set(await hashOf(bundle), start - HASH_SIZE);
  bytes.set(packed, start);
  return bytes;
}
