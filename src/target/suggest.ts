const MOST_LISTED = 6;

const lettersOf = (name: string): string => [...name].sort().join('');

/** Finds the names that a mistyped one is closest to. Sorted names share their starts, and so most of the work. */
export class Suggester {
  private readonly names: readonly string[];
  /** For each name, how many characters it shares with the one before. */
  private readonly shared: Uint8Array;
  /** For each name, the next one that shares fewer. */
  private readonly nextBranch: Int32Array;
  private readonly longest: number;

  constructor(candidates: Iterable<string>) {
    const names = (this.names = [...candidates].sort());
    this.longest = names.reduce((most, name): number => Math.max(most, name.length), 0);
    this.shared = Uint8Array.from(names, (name, index): number => {
      let length = 0;
      while (length < name.length && name[length] === names[index - 1]?.[length]) length++;
      return length;
    });
    this.nextBranch = new Int32Array(names.length);
    for (let index = names.length - 1; index >= 0; index--)
      this.nextBranch[index] = this.firstSharingLess(index + 1, this.shared[index]);
  }

  /** Up to four, by Levenshtein's distance, which is at most `limit`. Those with letters swapped come first. */
  nearest(name: string, limit: number = 2): string[] {
    if (name.length > this.longest + limit) return [];
    for (let distance = 1; distance <= limit; distance++) {
      const found = this.within(name, distance);
      if (found.includes(name)) return [name];
      const isSwap = (other: string): number =>
        Number(other.length === name.length && lettersOf(other) === lettersOf(name));
      if (found.length > 0) return found.sort((first, second): number => isSwap(second) - isSwap(first)).slice(0, 4);
    }
    return [];
  }

  /** Where several are equally near, all within two edits, as llvm-mc lists them, unless those are too many to read. */
  likely(name: string): string[] {
    const near = this.nearest(name);
    const all = near.length > 1 ? this.within(name, 2) : near;
    return all.length > MOST_LISTED ? near : all;
  }

  private firstSharingLess(from: number, length: number): number {
    let index = from;
    while (index < this.names.length && this.shared[index] >= length) index = this.nextBranch[index];
    return index;
  }

  /** Row `depth` has the distances from a candidate's first characters to each start of the name, near the diagonal. */
  private within(name: string, limit: number): string[] {
    const width = name.length + 1;
    const rows = new Array<number>((this.longest + 1) * width).fill(limit + 1);
    for (let column = 0; column < width; column++) rows[column] = column;
    const found: string[] = [];
    for (let index = 0; index < this.names.length;) {
      const candidate = this.names[index];
      let depth = this.shared[index];
      let least = 0;
      while (depth < candidate.length && least <= limit) {
        const character = candidate.charCodeAt(depth++);
        least = rows[depth * width] = depth;
        for (let column = Math.max(1, depth - limit); column <= Math.min(name.length, depth + limit); column++) {
          const at = depth * width + column;
          const changed = rows[at - width - 1] + (name.charCodeAt(column - 1) === character ? 0 : 1);
          rows[at] = Math.min(changed, rows[at - width] + 1, rows[at - 1] + 1);
          least = Math.min(least, rows[at]);
        }
      }
      if (least <= limit && rows[depth * width + name.length] <= limit) found.push(candidate);
      // No name with a start that is too far off can come nearer.
      index = least > limit ? this.firstSharingLess(index + 1, depth) : index + 1;
    }
    return found;
  }
}

export const nearest = (name: string, candidates: Iterable<string>, limit?: number): string[] =>
  new Suggester(candidates).nearest(name, limit);
