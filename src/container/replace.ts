/* Puts an edited code object back. */

import { FileType, setInt64, viewOf } from '../object/elf-image';
import { ObjectError } from '../object/object-error';
import { type BundleEntry, writeBundle } from './bundle';
import { writeCompressed } from './compressed';
import type { Region } from './region';
import type { FoundBundle } from './scan';
import { covers, targetOfObject } from './target-id';

const COPY_STEP = 2 ** 24;

/** Other bytes for a range of the file. */
interface Patch {
  readonly start: number;
  readonly size: number;
  readonly bytes: Uint8Array;
}

/** A code object, where it was found. */
export interface Place {
  readonly bundle: FoundBundle;
  /** All of its bundle, expanded if need be. */
  readonly entries: readonly BundleEntry[];
  readonly entry: BundleEntry;
}

const refuse = (cause: string): ObjectError =>
  new ObjectError('invalid-object', `cannot put the object back: ${cause}`);

const isRelocatable = (head: Uint8Array): boolean =>
  head.length >= 18 && viewOf(head).getUint16(16, true) === FileType.relocatable;

export function checkReplacement(old: Region, target: string, bytes: Uint8Array): void {
  const offered = targetOfObject(bytes);
  if (!covers(offered, target))
    throw refuse(`it is for ${offered}, and the one that it would replace is for ${target}`);
  if (isRelocatable(bytes) && !isRelocatable(old.peek(0, 18))) {
    throw refuse('it is relocatable, which no runtime loads; link it into an .hsaco');
  }
}

function padded(start: number, size: number, bytes: Uint8Array, what: string): Patch {
  if (bytes.length > size) throw refuse(`${what} ${bytes.length} bytes, and the file has room for ${size}`);
  const whole = new Uint8Array(size);
  whole.set(bytes);
  return { start, size, bytes: whole };
}

function inPlace({ bundle: { room }, entries, entry }: Place, bytes: Uint8Array): Patch[] {
  const { start } = entry.contents;
  const others = entries.filter((other) => other !== entry && other.contents.size > 0).map(({ contents }) => contents);
  if (others.some((other) => other.start <= start && start < other.start + other.size)) {
    throw refuse('another entry shares its bytes');
  }
  const end = others.reduce(
    (least, other) => (other.start > start ? Math.min(least, other.start) : least),
    room.start + room.size,
  );
  const size = new Uint8Array(8);
  setInt64(viewOf(size), 0, bytes.length);
  return [{ start: entry.sizeField, size: 8, bytes: size }, padded(start, end - start, bytes, 'it has')];
}

/** @param canGrow Whether the bundle is the whole file. In any other, things have addresses and cannot move. */
export async function patchesFor(place: Place, bytes: Uint8Array, canGrow: boolean): Promise<Patch[]> {
  const { bundle, entries, entry } = place;
  if (!('compressed' in bundle) && (!canGrow || bytes.length === entry.contents.size)) return inPlace(place, bytes);
  const { start, size } = bundle.room;
  const plain = writeBundle(
    entries.map((each) => ({ id: each.id, bytes: each === entry ? bytes : each.contents.bytes() })),
  );
  if (!('compressed' in bundle)) return [{ start, size, bytes: plain }];
  const packed = await writeCompressed(plain, bundle.compressed, canGrow ? Infinity : size);
  return [canGrow ? { start, size, bytes: packed } : padded(start, size, packed, 'compressed, its bundle has')];
}

export function* patched(file: Region, patches: readonly Patch[]): Generator<Uint8Array> {
  let at = 0;
  const end = { start: file.size, size: 0, bytes: new Uint8Array(0) };
  for (const { start, size, bytes } of [...patches.toSorted((one, other) => one.start - other.start), end]) {
    for (; at < start; at += COPY_STEP) yield file.peek(at, Math.min(COPY_STEP, start - at));
    yield bytes;
    at = start + size;
  }
}
