/** The two hash tables through which a loader finds a dynamic symbol by name. */
import { utf8Encoder } from '../../core/utf8';
import type { ObjectSymbol } from '../model';

const BLOOM_SHIFT = 26;
const BLOOM_BITS_PER_SYMBOL = 12;

interface Hashed {
  readonly symbol: ObjectSymbol;
  readonly gnu: number;
  readonly systemV: number;
}

function hash(symbol: ObjectSymbol): Hashed {
  let gnu = 5381;
  let systemV = 0;
  for (const byte of utf8Encoder().encode(symbol.name)) {
    gnu = (gnu * 33 + byte) >>> 0;
    systemV = (systemV << 4) + byte;
    systemV = (systemV ^ ((systemV >>> 24) & 0xf0)) & 0x0fffffff;
  }
  return { symbol, gnu, systemV };
}

function gnuTable(defined: readonly Hashed[], firstIndex: number, bucketCount: number): Uint32Array {
  const bloomCount = 2 ** (32 - Math.clz32((defined.length * BLOOM_BITS_PER_SYMBOL) >>> 6));
  const buckets = 4 + 2 * bloomCount;
  const chains = buckets + bucketCount;
  const words = new Uint32Array(chains + defined.length);
  words.set([bucketCount, firstIndex, bloomCount, BLOOM_SHIFT]);
  defined.forEach(({ gnu }, index) => {
    const bloom = 4 + 2 * ((gnu >>> 6) % bloomCount);
    for (const bit of [gnu % 64, gnu >>> BLOOM_SHIFT]) words[bloom + (bit >>> 5)] |= 1 << bit;
    const bucket = gnu % bucketCount;
    words[buckets + bucket] ||= firstIndex + index;
    const endsChain = index === defined.length - 1 || defined[index + 1].gnu % bucketCount !== bucket;
    words[chains + index] = endsChain ? gnu | 1 : gnu & ~1;
  });
  return words;
}

function systemVTable(all: readonly Hashed[]): Uint32Array {
  const count = all.length + 1;
  const words = new Uint32Array(2 + 2 * count).fill(count, 0, 2);
  all.forEach(({ systemV }, index) => {
    const bucket = 2 + (systemV % count);
    words[2 + count + index + 1] = words[bucket];
    words[bucket] = index + 1;
  });
  return words;
}

/** The words of `.gnu.hash` and `.hash`, and the order of the symbols, which the first of them dictates. */
export function hashSymbols(symbols: readonly ObjectSymbol[]): {
  order: ObjectSymbol[];
  gnu: Uint32Array;
  systemV: Uint32Array;
} {
  const hashed = symbols.map(hash);
  const imported = hashed.filter(({ symbol }) => symbol.place === 'undefined');
  const defined = hashed.filter(({ symbol }) => symbol.place !== 'undefined');
  const bucketCount = Math.max(1, defined.length >>> 2);
  defined.sort((left, right) => (left.gnu % bucketCount) - (right.gnu % bucketCount));
  const all = [...imported, ...defined];
  return {
    order: all.map(({ symbol }) => symbol),
    gnu: gnuTable(defined, imported.length + 1, bucketCount),
    systemV: systemVTable(all),
  };
}
