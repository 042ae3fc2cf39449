/* The libraries for compression. Only a compressed bundle loads them. */

import type { Zstd } from '@hpcc-js/wasm-zstd' with { 'resolution-mode': 'import' };
import type * as Fflate from 'fflate' with { 'resolution-mode': 'import' };

export type Compression = 'zlib' | 'zstd';

/** Deflate expands a byte to 1,032 at most, so a step of this size adds little to what is allowed. */
const ZLIB_STEP = 0x4000;
/** The first is zstd's usual one, and the last has a window as wide as clang's. */
const ZSTD_LEVELS = [3, 19, 22];

const loadZstd = async (): Promise<Zstd> => (await import('@hpcc-js/wasm-zstd')).Zstd.load();

function inflate({ Unzlib }: typeof Fflate, packed: Uint8Array, most: number): Uint8Array {
  const bytes = new Uint8Array(most);
  let size = 0;
  const stream = new Unzlib((chunk) => {
    bytes.set(chunk.subarray(0, most - size), size);
    size = Math.min(size + chunk.length, most);
  });
  for (let at = 0; at < packed.length && size < most; at += ZLIB_STEP) {
    stream.push(packed.subarray(at, at + ZLIB_STEP), at + ZLIB_STEP >= packed.length);
  }
  return bytes.subarray(0, size);
}

/** It stops after `most` bytes. Damaged data makes it throw, or gives too few bytes or wrong ones. */
type Expander = (packed: Uint8Array, most: number) => Uint8Array;

/** Loading is a step of its own, so that a library that is missing is not taken for damaged data. */
export async function loadExpander(method: Compression): Promise<Expander> {
  if (method === 'zlib') return inflate.bind(undefined, await import('fflate'));
  const zstd = await loadZstd();
  return (packed, most) => {
    zstd.reset();
    return zstd.decompressChunk(packed, most);
  };
}

/** It tries harder for as long as the result has more than `room` bytes. */
export async function compress(method: Compression, bytes: Uint8Array, room: number): Promise<Uint8Array> {
  if (method === 'zlib') return (await import('fflate')).zlibSync(bytes, { level: 9, mem: 12 });
  const zstd = await loadZstd();
  let packed = zstd.compress(bytes, ZSTD_LEVELS[0]);
  for (const level of ZSTD_LEVELS.slice(1)) if (packed.length > room) packed = zstd.compress(bytes, level);
  return packed;
}

/** The first half of the MD5 sum. */
export const hashOf = async (bytes: Uint8Array): Promise<Uint8Array> =>
  (await import('@noble/hashes/legacy')).md5(bytes).subarray(0, 8);
