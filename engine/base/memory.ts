/* The heap only grows during one source, and is emptied before the next, so there is no garbage collector. */
import * as host from './host';

const PAGE_SHIFT = 16;
/** Addresses stay positive for the host. */
const MOST_BYTES: usize = 0x7ff00000;
/** Text is read up to 32 bytes at a time, and so a little past its end. */
const SLACK: usize = 64;

const start: usize = (__heap_base + 7) & ~7;
let top: usize = start;
let end: usize = 0;

function grow(): void {
  const pages = memory.size();
  const missing = <i32>((top + SLACK) >> PAGE_SHIFT) + 1 - pages;
  // Each growth is a system call and replaces the host's views, while a page that is never touched costs nothing.
  if (missing > 0) {
    if (memory.grow(max(missing, min(pages, 1024))) < 0) host.abandon(0, 'out of memory');
    host.grew();
  }
  end = ((<usize>memory.size()) << PAGE_SHIFT) - SLACK;
}

/** Zeroed bytes at a multiple of 8. */
export function allocate(size: usize): usize {
  const address = top;
  if (size > MOST_BYTES - address) host.abandon(0, 'out of memory');
  top = (address + size + 7) & ~7;
  if (top > end) grow();
  return address;
}

export function create<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

export function emptyHeap(): void {
  memory.fill(start, 0, top - start);
  top = start;
}

/** It writes up to 7 bytes too many, and returns where the true copy ends. For short text it beats `memory.copy`. */
export function copyText(to: usize, from: usize, size: usize): usize {
  for (let done: usize = 0; done < size; done += 8) store<u64>(to + done, load<u64>(from + done));
  return to + size;
}

/** A bit for each of 32 bytes that differs. */
// @inline
function differences(first: usize, second: usize): i32 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(first), v128.load(second)));
  return ~(low | (i8x16.bitmask(i8x16.eq(v128.load(first, 16), v128.load(second, 16))) << 16));
}

/* A loop whose length changes from name to name costs more than all its rounds. So these two take a usual name whole. */

export function sameBytes(first: usize, second: usize, size: usize): bool {
  let done: usize = 0;
  for (; done + 32 < size; done += 32) if (differences(first + done, second + done)) return false;
  return <usize>ctz(differences(first + done, second + done)) >= size - done;
}

/** `codegen/engine/image.ts` has the same function, for the tables that are made at build time. */
// @inline
export function hashOf(from: usize, size: usize): u32 {
  const last = max<usize>(size, 8) - 8;
  const mask = select<u64>(-1, ((<u64>1) << ((<u64>size) << 3)) - 1, size >= 8);
  let hash = stir(stir(size, load<u64>(from) & mask), load<u64>(from + min<usize>(8, last)) & mask);
  for (let done: usize = 16; done < last; done += 8) hash = stir(hash, load<u64>(from + done));
  return <u32>stir(stir(hash, load<u64>(from + last) & mask), 0);
}

function stir(hash: u64, word: u64): u64 {
  return rotl<u64>((hash ^ word) * 0x9e3779b97f4a7c15, 32);
}

export function mix(word: u32): u32 {
  const product = word * 0x9e3779b1;
  return product ^ (product >> 15);
}
