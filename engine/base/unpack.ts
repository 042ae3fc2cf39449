/*
 * A generation's tables come as text, with a number for each word: five bits to a character, the lowest first, and
 * other characters for the last. A number's two low bits say what the rest is: 0 the word itself, and else how many words
 * it points past a little before its own place (1), the word before it (2), or the word before that (3). Four letters of a
 * name stand as they are, after a mark.
 */
import { Packing } from '../../src/engine/protocol';

/** The tables' room is from `start` to `end`, and the text stands at its end. */
export function unpackTables(start: u32, end: usize, size: usize): void {
  let from = end - size;
  let previous: u32 = 0;
  let earlier: u32 = 0;
  for (let to = start; from < end; to += 4) {
    let number: u64 = 0;
    let shift: u64 = 0;
    let digit = <u64>load<u8>(from++);
    if (digit == <u64>Packing.letters) {
      earlier = previous;
      store<u32>(to, (previous = load<u32>(from)));
      from += 4;
      continue;
    }
    for (; digit >= <u64>Packing.zero; shift += 5) {
      number |= (digit - <u64>Packing.zero) << shift;
      digit = load<u8>(from++);
    }
    number |= (digit - <u64>Packing.lastZero) << shift;
    const way = (<u32>number) & 3;
    const base = select<u32>(select<u32>(earlier, previous, way & 1), to - Packing.reach, way & 2);
    earlier = previous;
    previous = select<u32>(base + <u32>number - way, <u32>(number >> 2), way);
    store<u32>(to, previous);
  }
}
