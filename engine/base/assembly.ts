/* One pass over a source: what the host has asked for, and the records that it reads afterwards. */
import { LIMIT_TEXT_LENGTH } from '../../generated/engine/constants';
import { LINE_FEED } from '../../src/syntax/characters';
import { Buffer } from './buffer';
import { exceed } from './faults';
import { create } from './memory';

@unmanaged
export class Assembly {
  listing: Buffer;
  /** Where in the listing its last entry starts. */
  lastListed: usize;
  /** Of `Fixup`, `Warning` and `Place` records. */
  fixups: Buffer;
  warnings: Buffer;
  places: Buffer;

  /* The host sets these. */
  lists: bool;
  showsEncoding: bool;
  keepsPlaces: bool;
  isForHsa: bool;
  /** Whether an `.amdhsa_kernel` block is open, in which nothing can be written. */
  isInKernel: bool;
  /** Whether the whole source has been read. */
  isComplete: bool;
}

export const assembly = changetype<Assembly>(memory.data(offsetof<Assembly>(), 4));

export function resetAssembly(): void {
  memory.fill(changetype<usize>(assembly), 0, offsetof<Assembly>());
  assembly.listing = create<Buffer>();
  assembly.fixups = create<Buffer>();
  assembly.warnings = create<Buffer>();
  assembly.places = create<Buffer>();
}

export function beginListed(): Buffer {
  assembly.lastListed = assembly.listing.size;
  return assembly.listing;
}

export function endListed(at: usize): void {
  assembly.listing.putByte(LINE_FEED);
  if (assembly.listing.size <= <usize>LIMIT_TEXT_LENGTH) return;
  assembly.listing.size = assembly.lastListed;
  exceed(at, 'too much text to print', LIMIT_TEXT_LENGTH);
}

/** Adds a line that the host has made. */
export function addListed(start: usize, end: usize, at: usize): void {
  beginListed().append(start, end);
  endListed(at);
}
