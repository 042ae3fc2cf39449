/** Numbers and bytes as text. */

export const hexByte = (byte: number): string => byte.toString(16).padStart(2, '0');

export const hexNumber = (value: number): string => `${value < 0 ? '-' : ''}0x${Math.abs(value).toString(16)}`;

/** A wider gap follows each word. */
export const gapBefore = (index: number): string => (index === 0 ? '' : index % 4 === 0 ? '  ' : ' ');

export const hexBytes = (bytes: ArrayLike<number>): string =>
  Array.from(bytes, (byte, index) => gapBefore(index) + hexByte(byte)).join('');

/** A line can give megabytes. */
export function firstBytes(parts: readonly { readonly bytes: Uint8Array }[], most: number): Uint8Array {
  const all = parts.slice(0, most).flatMap(({ bytes }) => [...bytes.subarray(0, most)]);
  return Uint8Array.from(all.slice(0, most));
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
