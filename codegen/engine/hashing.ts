/* The other side of `engine/base/hashing.ts`, for the tables that are made at build time. */

/** How many entries share an offset, at most on average, and how full a table may be. */
const GROUP_SIZE = 4;
const MOST_LOAD = 0.9;
const MOST_TRIES = 2 ** 20;

const rotated = (word: bigint, by: bigint): bigint => BigInt.asUintN(64, word << by) | (word >> (64n - by));
const stir = (hash: bigint, word: bigint): bigint =>
  rotated(BigInt.asUintN(64, (hash ^ word) * 0x9e3779b97f4a7c15n), 32n);

export function hashOfName(name: string): bigint {
  const bytes = Buffer.from(name);
  const padded = Buffer.concat([bytes, Buffer.alloc(8)]);
  const last = Math.max(bytes.length, 8) - 8;
  const stirred = (at: number): bigint => stir(padded.readBigUInt64LE(at), 0n);
  let hash = stirred(0) + rotated(stirred(Math.min(8, last)), 21n) + rotated(stirred(last), 43n);
  for (let at = 16; at < last; at += 8) hash = stir(hash, padded.readBigUInt64LE(at));
  return stir(hash, BigInt(bytes.length));
}

export const hashOfWord = (word: number): bigint => stir(stir(0n, BigInt(word >>> 0)), 0n);

function slotOf(low: number, offset: number): number {
  const product = Math.imul(low ^ offset, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const zeros = (least: number): number[] => new Array<number>(2 ** Math.ceil(Math.log2(least + 1))).fill(0);

/** Gives each group of entries the first offset at which all of them get a free slot. The largest groups go first. */
export function placeApart(entries: readonly (readonly [hash: bigint, entry: number])[]): {
  offsets: number[];
  slots: number[];
} {
  const offsets = zeros(entries.length / GROUP_SIZE);
  const slots = zeros(entries.length / MOST_LOAD);
  const groups = offsets.map((_, index) => ({ index, members: [] as { low: number; entry: number }[] }));
  for (const [hash, entry] of entries) {
    groups[Number(hash >> 32n) & (offsets.length - 1)].members.push({ low: Number(BigInt.asIntN(32, hash)), entry });
  }
  for (const { index, members } of groups.sort((one, other): number => other.members.length - one.members.length)) {
    const places = (): number[] => members.map(({ low }): number => slotOf(low, offsets[index]) & (slots.length - 1));
    while (places().some((place, at, all): boolean => slots[place] !== 0 || all.indexOf(place) < at)) {
      if (++offsets[index] === MOST_TRIES) throw new Error('two names have the same hash: rename one');
    }
    places().forEach((place, at): number => (slots[place] = members[at].entry));
  }
  return { offsets, slots };
}
