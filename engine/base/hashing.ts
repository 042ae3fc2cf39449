/* `codegen/engine/hashing.ts` has the same functions, for the tables that are made at build time. */

function stir(hash: u64, word: u64): u64 {
  return rotl<u64>((hash ^ word) * 0x9e3779b97f4a7c15, 32);
}

/** One of up to 24 bytes needs no loop, and its three words are stirred side by side. */
// @inline
export function hashOfName(from: usize, size: usize): u64 {
  const last = max<usize>(size, 8) - 8;
  const mask = select<u64>(-1, ((<u64>1) << ((<u64>size) << 3)) - 1, size >= 8);
  let hash =
    stir(load<u64>(from) & mask, 0) +
    rotl<u64>(stir(load<u64>(from + min<usize>(8, last)) & mask, 0), 21) +
    rotl<u64>(stir(load<u64>(from + last) & mask, 0), 43);
  for (let done: usize = 16; done < last; done += 8) hash = stir(hash, load<u64>(from + done));
  return stir(hash, size);
}

export function hashOfWord(word: u32): u64 {
  return stir(stir(0, word), 0);
}

export function slotOf(low: u32, offset: u32): i32 {
  const product = (low ^ offset) * 0x9e3779b1;
  return product ^ (product >> 15);
}
