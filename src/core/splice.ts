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
  const parts: Uint8Array[] = [];
  const [from, to] = [[start], [start]];
  const moved: Alignment[] = [];
  const advance = (offset: number, part: Uint8Array): void => {
    parts.push(part);
    from.push(offset);
    to.push(to.at(-1)! + part.length);
  };
  for (const { offset, step } of steps) {
    if (offset > from.at(-1)!) advance(offset, code.subarray(from.at(-1), offset));
    const here = to.at(-1)!;
    if ('bytes' in step) advance(offset, step.bytes);
    else {
      advance(step.end, paddingOf(-here & (step.alignment - 1), step.word));
      moved.push({ ...step, start: here, end: to.at(-1)! });
    }
  }
  advance(code.length, code.subarray(from.at(-1)));
  const bytes = new Uint8Array(to.at(-1)! - start);
  parts.forEach((part, index): void => bytes.set(part, to[index] - start));
  return { bytes, from, to, alignments: moved };
}
