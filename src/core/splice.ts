/* Inserts instructions into typed code, and pads anew wherever that was aligned. */

/** The padding of a call of `align`. */
export interface Alignment {
  readonly start: number;
  readonly end: number;
  readonly alignment: number;
  readonly word: number;
}

export interface Insertion {
  readonly offset: number;
  readonly bytes: Uint8Array;
  /** Whether it goes with the instruction before it, and so before any alignment at its offset. */
  readonly follows: boolean;
}

export interface Spliced {
  readonly bytes: Uint8Array;
  /** Ascending offsets, and where each has gone. The bytes up to the next have gone with it. */
  readonly from: readonly number[];
  readonly to: readonly number[];
  readonly alignments: readonly Alignment[];
}

/** Up to this many bytes, a loop beats making a view. */
const SHORT = 32;

const inOrder = (one: Insertion, other: Insertion): number =>
  one.offset - other.offset || Number(other.follows) - Number(one.follows);

function paddingOf(size: number, word: number): Uint8Array {
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  for (let at = size % 4; at < size; at += 4) view.setInt32(at, word, true);
  return bytes;
}

/** The result's `bytes` are those from `start` on, before which nothing changes. */
export function splice(
  code: Uint8Array,
  insertions: readonly Insertion[],
  alignments: readonly Alignment[],
  start: number = 0,
): Spliced {
  const isOrdered = insertions.every((each, at): boolean => at === 0 || inOrder(insertions[at - 1], each) <= 0);
  const ordered = isOrdered ? insertions : insertions.toSorted(inOrder);
  /** What stands between two offsets of `to`. The code's own bytes are left where they are. */
  const parts: (Uint8Array | undefined)[] = [];
  const [from, to] = [[start], [start]];
  const moved: Alignment[] = [];
  let [taken, here] = [start, start];
  const advance = (offset: number, part?: Uint8Array): void => {
    parts.push(part);
    to.push((here += part ? part.length : offset - taken));
    from.push((taken = offset));
  };
  /** Pads for the alignments that start before an offset. They ascend. */
  const alignBefore = (offset: number): void => {
    while (moved.length < alignments.length && alignments[moved.length].start < offset) {
      const padded = alignments[moved.length];
      if (padded.start > taken) advance(padded.start);
      const size = -here & (padded.alignment - 1);
      moved.push({ ...padded, start: here, end: here + size });
      advance(padded.end, paddingOf(size, padded.word));
    }
  };
  for (const { offset, bytes, follows } of ordered) {
    alignBefore(follows ? offset : offset + 1);
    if (offset > taken) advance(offset);
    advance(offset, bytes);
  }
  alignBefore(Infinity);
  advance(code.length);
  const bytes = new Uint8Array(here - start);
  for (let index = 0; index < parts.length; index++) {
    const source = parts[index] ?? code;
    const first = parts[index] ? 0 : from[index];
    const size = to[index + 1] - to[index];
    const place = to[index] - start;
    if (size > SHORT) bytes.set(source.subarray(first, first + size), place);
    else for (let at = 0; at < size; at++) bytes[place + at] = source[first + at];
  }
  return { bytes, from, to, alignments: moved };
}
