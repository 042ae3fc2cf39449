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
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly alignments: readonly Alignment[];
}

/** Up to this many bytes, a loop beats making a view. */
const SHORT = 96;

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
  // Each insertion or padding comes after a stretch of the code, and one more stretch ends it.
  const most = 2 * (ordered.length + alignments.length + 1);
  const anchors = new Int32Array(2 * most);
  const [from, to] = [anchors.subarray(0, most), anchors.subarray(most)];
  /** What stands between two offsets of `to`. The code's own bytes are left where they are. */
  const parts: (Uint8Array | undefined)[] = [];
  const moved: Alignment[] = [];
  from[0] = to[0] = start;
  const advance = (offset: number, part?: Uint8Array): void => {
    const last = parts.push(part) - 1;
    to[last + 1] = to[last] + (part ? part.length : offset - from[last]);
    from[last + 1] = offset;
  };
  /** Pads for the alignments that start before an offset. They ascend. */
  const alignBefore = (offset: number): void => {
    while (moved.length < alignments.length && alignments[moved.length].start < offset) {
      const padded = alignments[moved.length];
      if (padded.start > from[parts.length]) advance(padded.start);
      const here = to[parts.length];
      const size = -here & (padded.alignment - 1);
      moved.push({ ...padded, start: here, end: here + size });
      advance(padded.end, paddingOf(size, padded.word));
    }
  };
  for (const { offset, bytes, follows } of ordered) {
    alignBefore(follows ? offset : offset + 1);
    if (offset > from[parts.length]) advance(offset);
    advance(offset, bytes);
  }
  alignBefore(code.length + 1);
  advance(code.length);
  const count = parts.length + 1;
  return {
    bytes: joined(code, parts, from, to),
    from: from.subarray(0, count),
    to: to.subarray(0, count),
    alignments: moved,
  };
}

function joined(
  code: Uint8Array,
  parts: readonly (Uint8Array | undefined)[],
  from: Int32Array,
  to: Int32Array,
): Uint8Array {
  const bytes = new Uint8Array(to[parts.length] - to[0]);
  for (let index = 0; index < parts.length; index++) {
    const source = parts[index] ?? code;
    const first = source === code ? from[index] : 0;
    const size = to[index + 1] - to[index];
    const place = to[index] - to[0];
    if (size > SHORT) bytes.set(source.subarray(first, first + size), place);
    else for (let at = 0; at < size; at++) bytes[place + at] = source[first + at];
  }
  return bytes;
}
