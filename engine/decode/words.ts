/* The words that are being decoded. */
import { List, Move } from '../base/tables';

export class Decoding {
  static start: usize;
  /** Where a literal would be, and how many words of it the operands have needed. */
  static literal: usize;
  static literalWords: i32;
}

/** The bits from this one up to the end of its word. */
export function bitsFrom(bit: i32): i32 {
  return load<i32>(Decoding.start + ((bit >> 5) << 2)) >>> bit;
}

// @inline
function takeBack(move: Move): i32 {
  return ((bitsFrom(move.to) & move.mask) ^ move.inverted) << move.from;
}

/** The value that the encoder has spread with these moves. Most have one. */
// @inline
export function gather(moves: List<Move>): i32 {
  const count = moves.length;
  let value = count > 0 ? takeBack(moves.at(0)) : 0;
  for (let index = 1; index < count; index++) value |= takeBack(moves.at(index));
  return value;
}

/** A field holds a range's negative numbers in two's complement, above its positive ones. */
export function withSign(value: i32, most: i32, mask: i32): i32 {
  return value > most ? value - mask - 1 : value;
}
