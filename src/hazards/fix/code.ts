/* What the fixer is given and what it gives back. Text and typed code each lay the result out in their own way. */

import type { CodeLayout, Fix } from '../check';
import { lastNotAbove } from '../../core/search';

export const WORD = 4;

export interface SectionOffset {
  /** The engine's number. */
  readonly section: number;
  readonly offset: number;
}

/** One section's code. */
export interface Code extends CodeLayout {
  readonly bytes: Uint8Array;
  /** By the offset of each literal that is left to the linker: its addend, if it is a distance from that literal. */
  readonly relocations?: ReadonlyMap<number, number | undefined>;
  /** By the offset of each such distance: where its symbol is, if the source defines it. */
  readonly symbolsOfDistances?: ReadonlyMap<number, SectionOffset>;
  /** By the offset of each branch that the linker fills in, as it does those to other sections: its target. */
  readonly branchesOut?: ReadonlyMap<number, SectionOffset>;
  /** The targets of such branches, from whichever section. */
  readonly branchedInto?: readonly number[];
  /** The branches that are left to the linker. */
  readonly relocatedBranches?: ReadonlySet<number>;
  /** Whether what is at an offset was written as an instruction, and so can be changed and followed by others. */
  readonly isInstruction?: (offset: number) => boolean;
  /** The label by which a listing can name the target of the branch at an offset. */
  readonly targetName?: (branch: number) => string | undefined;
}

/** An instruction that the author did not write. The names are for a listing. */
export interface Added {
  readonly bytes: Uint8Array;
  readonly label?: string;
  readonly target?: string;
  /** A label that follows it. */
  readonly endLabel?: string;
  /** It is left out of a listing, because assembling that adds it again. */
  readonly isUnlisted?: boolean;
}

const NOTHING: readonly Added[] = [];

/** What changes at one instruction of the original code. */
export class Edit {
  /** These come after its labels. */
  before: readonly Added[] = NOTHING;
  /** A program's clause or delay, which comes after those. */
  hint: Added | undefined = undefined;
  /** It has the size of the original. */
  replacement: Added | undefined = undefined;
  /** What is added to its literal. */
  addend: number = 0;
  /** These come before the next instruction's labels: first a branch's padding or the waits for a loop, then the island. */
  after: readonly Added[] = NOTHING;
  island: readonly Added[] = NOTHING;

  /** @param offset In the original code. */
  constructor(
    readonly offset: number,
    readonly size: number,
  ) {}
}

/** The edits of some code. Most instructions can have one, so they are kept by instruction, and need no sorting. */
export class Edits {
  size = 0;
  private readonly byInstruction: (Edit | undefined)[];

  /** @param offsets Of the instructions, and of their end. */
  constructor(private readonly offsets: Int32Array = Int32Array.of(0)) {
    this.byInstruction = new Array<Edit | undefined>(offsets.length).fill(undefined);
  }

  /** That of the instruction at an offset. */
  at(offset: number): Edit | undefined {
    const edit = this.size > 0 ? this.byInstruction[lastNotAbove(this.offsets, offset)] : undefined;
    return edit?.offset === offset ? edit : undefined;
  }

  /** Starts an edit, unless the instruction has one. */
  of(instruction: number): Edit {
    const known = this.byInstruction[instruction];
    if (known) return known;
    const { offsets } = this;
    this.size++;
    const edit = new Edit(offsets[instruction], offsets[instruction + 1] - offsets[instruction]);
    return (this.byInstruction[instruction] = edit);
  }

  /** By ascending offset. */
  all(): Edit[] {
    return this.byInstruction.filter((edit) => edit !== undefined);
  }
}

export const sizeOf = (added: readonly Added[] = []): number =>
  added.reduce((size, { bytes }): number => size + bytes.length, 0);

/** Where the original code has gone, once the edits are in. */
export class Placement {
  /**
   * @param from Ascending offsets in the original code, from 0 to its size. Between two of them, bytes move together.
   *   One is there twice where padding may come between its labels.
   * @param to Where each has gone.
   */
  constructor(
    private readonly from: Int32Array,
    private readonly to: Int32Array,
    private readonly edits: Edits,
  ) {}

  /** Whether an offset is in the original code, or at its end. */
  covers(offset: number): boolean {
    return offset >= 0 && offset <= this.from[this.from.length - 1];
  }

  /** Where an original byte is. */
  startOf(offset: number): number {
    const index = Math.max(0, lastNotAbove(this.from, offset));
    return this.to[index] + offset - this.from[index];
  }

  /** Where a branch to an original instruction goes. */
  labelOf(offset: number): number {
    const edit = this.edits.at(offset);
    return this.startOf(offset) - sizeOf(edit?.before) - (edit?.hint?.bytes.length ?? 0);
  }

  /** Whether a label that was at `offset` can now be at `placed`: it may stand on either side of an alignment. */
  isLabelOf(placed: number, offset: number): boolean {
    const latest = this.labelOf(offset);
    const first = lastNotAbove(this.from, offset - 1) + 1;
    return placed === latest || (this.from[first] === offset && placed >= this.to[first] && placed < latest);
  }

  /** The original offset of what is now at `placed`. For an added instruction it is that of the next original one. */
  originOf(placed: number): number {
    const index = lastNotAbove(this.to, placed);
    return index < 0 ? 0 : Math.min(this.from[index] + placed - this.to[index], this.from[index + 1] ?? Infinity);
  }
}

/** Some code with the edits so far. */
export interface Placed {
  readonly code: Code;
  readonly placement: Placement;
  /** Whether nothing has changed but for the edits: no alignment has got other padding. Without it, the fixer compares. */
  readonly isRigid?: boolean;
  /** By section: where its original code has gone, if it has edits. */
  readonly moved?: ReadonlyMap<number, Placement>;
  /** What it lacks, where that depends on other sections. */
  readonly jointFixes?: () => readonly Fix[];
}

/** Why code cannot be fixed. The offset is in the original code. */
export class Refusal extends Error {
  constructor(
    readonly offset: number,
    message: string,
    readonly isAboutReach: boolean = false,
  ) {
    super(message);
  }
}
