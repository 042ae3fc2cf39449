/** A 64-bit integer: a `number` wherever that is exact, else a signed `bigint`. */
export type Integer = number | bigint;

/** Wraps to 64 signed bits. */
export function wrap(value: bigint): Integer {
  const wrapped = BigInt.asIntN(64, value);
  const rounded = Number(wrapped);
  return Number.isSafeInteger(rounded) ? rounded : wrapped;
}

/** Whether some bytes can hold a value, read as signed or as unsigned. */
export function fitsBytes(value: Integer, size: number): boolean {
  if (size >= 8) return true;
  const count = size === 4 ? 0x1_0000_0000 : 2 ** (8 * size);
  return value < count && value >= -count / 2;
}

export const lowWord = (value: Integer): number =>
  typeof value === 'number' ? value >>> 0 : Number(BigInt.asUintN(32, value));

export const highWord = (value: Integer): number =>
  typeof value === 'number' ? Math.floor(value / 0x1_0000_0000) >>> 0 : lowWord(value >> 32n);

export function addInt64(left: Integer, right: Integer): Integer {
  if (typeof left === 'number' && typeof right === 'number' && Number.isSafeInteger(left + right)) return left + right;
  return wrap(BigInt(left) + BigInt(right));
}

/** Writes the low bytes of a value, eight at most. */
export function writeInteger(bytes: Uint8Array, offset: number, size: number, value: Integer): void {
  const [low, high] = [lowWord(value), highWord(value)];
  for (let byte = 0; byte < size; byte++) bytes[offset + byte] = (byte < 4 ? low : high) >>> (8 * (byte & 3));
}

/** Reads an integer as C writes it, with `0b` and `0o` too. Its size has no limit. */
export function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] = /^(-?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return sign ? -magnitude : magnitude;
}
