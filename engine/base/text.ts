/* Writing text. Each function takes where to write, and returns where it has ended. It may spoil 32 bytes after that. */
import { MINUS, ZERO } from '../../src/syntax/characters';
import { Buffer } from './buffer';

/** A 64-bit number with its sign. */
export const LONGEST_DECIMAL: usize = 20;

/** llvm-mc prints many integers in decimal as far as the inline constants go. */
export const LAST_DECIMAL = 64;

export function putByte(to: usize, byte: i32): usize {
  store<u8>(to, byte);
  return to + 1;
}

/** Up to eight ASCII characters of the engine's own. */
// @inline
export function put(to: usize, text: string): usize {
  const units = v128.load(changetype<usize>(text));
  v128.store(to, i8x16.narrow_i16x8_u(units, units));
  return to + text.length;
}

/** Of a number below 1000, as a register's is. */
// @inline
export function putSmall(to: usize, value: u32): usize {
  const unused = u32(value < 100) + u32(value < 10);
  const digits = (value / 100) | (((value / 10) % 10) << 8) | ((value % 10) << 16);
  store<u32>(to, (digits + ZERO * 0x10101) >> (8 * unused));
  return to + 3 - unused;
}

export function putDecimal(to: usize, value: i64): usize {
  if (<u64>value < 1000) return putSmall(to, <u32>value);
  let end = value < 0 ? putByte(to, MINUS) : to;
  let rest = <u64>abs(value);
  for (let left = rest; left > 0; left /= 10) end++;
  for (let at = end; rest > 0; rest /= 10) store<u8>(--at, ZERO + <i32>(rest % 10));
  return end;
}

/** `0x`, and at least this many digits. */
export function putHex(to: usize, value: u64, fewest: i32 = 1): usize {
  let at = put(to, '0x');
  for (let digit = max(fewest, (<i32>(67 - clz(value))) >> 2) - 1; digit >= 0; digit--) {
    const nibble = (<i32>(value >> (4 * digit))) & 0xf;
    at = putByte(at, nibble < 10 ? ZERO + nibble : 0x61 - 10 + nibble);
  }
  return at;
}

export function putSignedHex(to: usize, value: i64): usize {
  return value < 0 ? putHex(putByte(to, MINUS), -value) : putHex(to, value);
}

export function putNumber(to: Buffer, value: i64): void {
  to.end = putDecimal(to.reserve(LONGEST_DECIMAL), value);
}
