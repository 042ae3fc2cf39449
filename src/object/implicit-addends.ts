/* A REL relocation has its addend in the bytes that it changes. All systems but amdhsa use those. */

import { type Integer, wrap } from '../syntax/integer';
import { setInt64, viewOf } from './elf-image';
import { placeholderByte, type Relocation, relocationWidth, type Section } from './model';
import { ObjectError } from './object-error';

/** Reads an addend, and leaves what the assembler has there before it is known. */
export function takeAddend(bytes: Uint8Array, offset: number, type: number): Integer {
  const view = viewOf(bytes);
  const width = relocationWidth(type);
  let addend: Integer = 0;
  if (width === 8) addend = wrap(view.getBigInt64(offset, true));
  else if (width === 4) addend = view.getInt32(offset, true);
  // A branch counts words, from its end.
  else if (width === 2) addend = 4 * view.getInt16(offset, true) + 4;
  bytes.fill(placeholderByte(type), offset, offset + width);
  return addend;
}

/** Writes an addend at `at`, in a copy of the section's bytes. */
export function putAddend(view: DataView, at: number, section: Section, { type, addend, offset }: Relocation): void {
  const width = relocationWidth(type);
  if (addend === 0 || width === 0) return;
  if (width === 8) return setInt64(view, at, addend);
  const value = width === 2 ? (Number(addend) - 4) / 4 : Number(addend);
  if (!Number.isInteger(value) || value < -(2 ** (8 * width - 1)) || value >= (width === 2 ? 2 ** 15 : 2 ** 32)) {
    const place = `${section.name}+0x${offset.toString(16)}`;
    throw new ObjectError(
      'link-failed',
      `the addend ${addend} at ${place} does not fit in the ${width} bytes that must hold it`,
    );
  }
  if (width === 2) view.setInt16(at, value, true);
  else view.setUint32(at, value, true);
}
