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
const SHORT = 64;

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
  const steps = [
    ...insertions.map((step) => ({ offset: step.offset, rank: step.follows ? 0 : 2, step })),
    ...alignments.map((step) => ({ offset: step.start, rank: 1, step })),
  ].sort((one, other): number => one.offset - other.offset || one.rank - other.rank);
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
  for (const { offset, step } of steps) {
    if (offset > taken) advance(offset);
    if ('bytes' in step) advance(offset, step.bytes);
    else {
      const size = -here & (step.alignment - 1);
      moved.push({ ...step, start: here, end: here + size });
      advance(step.end, paddingOf(size, step.word));
    }
  }
  advance(code.length);
  const bytes = new Uint8Array(here - start);
  parts.forEach((part, index): void => {
    const [source, first, size] = [part ?? code, part ? 0 : from[index], to[index + 1] - to[index]];
    if (size > SHORT) bytes.set(source.subarray(first, first + size), to[index] - start);
    else for (let at = 0; at < size; at++) bytes[to[index] - start + at] = source[first + at];
  });
  return { bytes, from, to, alignments: moved };
}
