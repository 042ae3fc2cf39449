/* Whether code that was assembled again is just the original with its remedies, so that the checker need not look again. */

import type { Code, Edit, Placed } from './code';

/** The distance of a branch to a label follows that label, and is checked elsewhere. */
const isDistance = ({ targets }: Code, offset: number): boolean =>
  targets !== undefined && (targets.has(offset) || targets.has(offset - 1));

function hasSameBytes(original: Code, edits: readonly Edit[], bytes: Uint8Array): boolean {
  let [from, to] = [0, 0];
  const matchesUpTo = (end: number): boolean => {
    for (; from < end; from++, to++)
      if (bytes[to] !== original.bytes[from] && !isDistance(original, from)) return false;
    return true;
  };
  for (const { offset, before } of edits) {
    if (!matchesUpTo(offset)) return false;
    for (const added of before) for (const byte of added.bytes) if (bytes[to++] !== byte) return false;
  }
  return matchesUpTo(original.bytes.length) && to === bytes.length;
}

/** All that symbols and descriptors tell the checker, with each offset as `place` gives it. */
const describe = ({ entries = [], vgprs = new Map(), data = [] }: Code, place: (offset: number) => number): string =>
  [entries.map(place), Array.from(vgprs, ([entry, count]) => [place(entry), count]), data.flat().map(place)].join(';');

/** In a source, data, padding and symbols can depend on where the labels are. */
export const hasOnlyMoved = (original: Code, edits: readonly Edit[], { code, placement }: Placed): boolean =>
  describe(original, (offset): number => placement.labelOf(offset)) === describe(code, (offset): number => offset) &&
  hasSameBytes(original, edits, code.bytes);
