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

function failForMemory(): void {
  host.fail(0, 'out of memory', 0, 0, true);
}

function grow(): void {
  const pages = memory.size();
  const missing = <i32>((top + SLACK) >> PAGE_SHIFT) + 1 - pages;
  // Each growth is a system call and replaces the host's views, while a page that is never touched costs nothing.
  if (missing > 0) {
    if (memory.grow(max(missing, min(pages, 1024))) < 0) failForMemory();
    host.grew();
  }
  end = ((<usize>memory.size()) << PAGE_SHIFT) - SLACK;
}

/** Zeroed bytes at a multiple of 8. */
export function allocate(size: usize): usize {
  const address = top;
  if (size > MOST_BYTES - address) failForMemory();
  top = (address + size + 7) & ~7;
  if (top > end) grow();
  return address;
}

export function create<T>(): T {
  return changetype<T>(allocate(offsetof<T>()));
}

export function freeAll(): void {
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

/** A loop whose length changes from name to name costs more than all its rounds. So a usual name is taken whole. */
// @inline
export function sameBytes(first: usize, second: usize, size: usize): bool {
  let done: usize = 0;
  for (; done + 32 < size; done += 32) if (differences(first + done, second + done)) return false;
  return <usize>ctz(differences(first + done, second + done)) >= size - done;
}
