/*
 * A generation's tables as text, which `engine/base/unpack.ts` describes and reads. The package can then hold them once,
 * in a form that a browser's bundler takes too, and they compress to half of what base64 would.
 */

import { Packing } from '../../src/engine/protocol';

/** Most words point a little before themselves, or a little past one of the last two. */
function numberFor(words: Uint32Array, index: number, start: number): number {
  const word = words[index];
  const bases = [start + 4 * index - Packing.reach, words[index - 1] ?? 0, words[index - 2] ?? 0];
  const isNear = (base: number): boolean =>
    word >= start && word >= base && word - base < Packing.reach && (word - base) % 4 === 0;
  const way = bases.findIndex(isNear);
  return way < 0 ? 4 * word : word - bases[way] + way + 1;
}

const digitsOf = (number: number): string =>
  number < Packing.lastRadix
    ? String.fromCharCode(Packing.lastZero + number)
    : String.fromCharCode(Packing.zero + (number % Packing.radix)) + digitsOf(Math.floor(number / Packing.radix));

/** @param start Where they will lie in the engine's memory. */
export function packTables(bytes: Uint8Array, start: number): string {
  const words = new Uint32Array(Uint8Array.from(bytes).buffer);
  const text = Buffer.from(words.buffer).toString('latin1');
  return Array.from(words, (_, index): string => {
    const letters = text.slice(4 * index, 4 * index + 4);
    return /^\w{4}$/.test(letters)
      ? String.fromCharCode(Packing.letters) + letters
      : digitsOf(numberFor(words, index, start));
  }).join('');
}
