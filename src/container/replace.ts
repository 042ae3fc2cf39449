/* Puts an edited code object back. */

import { objectTarget } from '../disassembler/target';
import { FileType, setInt64, viewOf } from '../object/elf-image';
import { targetId } from '../object/header';
import { invalidObject, ObjectError } from '../object/object-error';
import { readObject, type ReadObject } from '../object/read';
import { type BundleEntry, writeBundle } from './bundle';
import { writeCompressed } from './compressed';
import { lossesOf } from './losses';
import type { Region } from './region';
import type { FoundBundle } from './scan';
import { readTables } from './tables';
import { covers } from './target-id';
import type { CodeObject } from './types';

const COPY_STEP = 2 ** 24;

/** Other bytes for a range of the file. */
export interface Patch {
  readonly start: number;
  readonly size: number;
  readonly bytes: Uint8Array;
}

/** The new bytes for some entries of one bundle. */
export interface Changes {
  readonly bundle: FoundBundle;
  /** All of the bundle, expanded if need be. */
  readonly entries: readonly BundleEntry[];
  readonly replaced: ReadonlyMap<BundleEntry, Uint8Array>;
}

const refuse = (cause: string): ObjectError => invalidObject(`cannot put the object back: ${cause}`);

const isRelocatable = (head: Uint8Array): boolean =>
  head.length >= 18 && viewOf(head).getUint16(16, true) === FileType.relocatable;

/** An object that is damaged, or not compiled yet, can still be replaced. */
function readIfSound(object: Region): ReadObject | undefined {
  try {
    return readTables(object);
  } catch (error) {
    if (error instanceof ObjectError) return undefined;
    throw error;
  }
}

/** Returns the warnings. */
export function checkReplacement(old: Region, { number, target }: CodeObject, bytes: Uint8Array): string[] {
  const replacement = readObject(bytes);
  const offered = targetId(objectTarget(replacement));
  if (!covers(offered, target))
    throw refuse(`it is for ${offered}, and the one that it would replace is for ${target}`);
  if (!replacement.addresses && !isRelocatable(old.peek(0, 18))) {
    throw refuse('it is relocatable, which no runtime loads; link it into an .hsaco');
  }
  const before = readIfSound(old);
  const { kernels, variables, debugSections } = before ? lossesOf(before, replacement) : {};
  if (kernels) {
    const advice = 'a replacement stands for the whole object, so make it from the disassembly of all its kernels';
    throw refuse(`it lacks ${kernels} of code object ${number}; ${advice}`);
  }
  return [variables, debugSections].flatMap((lost) =>
    lost ? [`code object ${number} loses ${lost}, which its replacement lacks`] : [],
  );
}

function padded(start: number, size: number, bytes: Uint8Array, what: string): Patch {
  if (bytes.length > size) throw refuse(`${what} ${bytes.length} bytes, and the file has room for ${size}`);
  const whole = new Uint8Array(size);
  whole.set(bytes);
  return { start, size, bytes: whole };
}

function inPlace({ bundle: { room }, entries }: Changes, entry: BundleEntry, bytes: Uint8Array): Patch[] {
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
export async function patchesFor(changes: Changes, canGrow: boolean): Promise<Patch[]> {
  const { bundle, entries, replaced } = changes;
  const keepsSizes = [...replaced].every(([{ contents }, bytes]) => bytes.length === contents.size);
  if (!('compressed' in bundle) && (!canGrow || keepsSizes))
    return [...replaced].flatMap(([entry, bytes]) => inPlace(changes, entry, bytes));
  const { start, size } = bundle.room;
  const plain = writeBundle(
    entries.map((each) => ({ id: each.id, bytes: replaced.get(each) ?? each.contents.bytes() })),
  );
  if (!('compressed' in bundle)) return [{ start, size, bytes: plain }];
  const packed = await writeCompressed(plain, bundle.compressed, canGrow ? Infinity : size);
  return [canGrow ? { start, size, bytes: packed } : padded(start, size, packed, 'compressed, its bundle has')];
}

/** Each part is a copy, so that changing it changes neither the old file nor a later pass. */
export function* patched(file: Region, patches: readonly Patch[]): Generator<Uint8Array> {
  let at = 0;
  const end = { start: file.size, size: 0, bytes: new Uint8Array(0) };
  for (const { start, size, bytes } of [...patches.toSorted((one, other) => one.start - other.start), end]) {
    for (; at < start; at += COPY_STEP) yield new Uint8Array(file.peek(at, Math.min(COPY_STEP, start - at)));
    yield new Uint8Array(bytes);
    at = start + size;
  }
}
