/*
 * Keeps typed code off the branch distance that gfx10.1 gets wrong. As in llvm-mc, an `s_nop` goes after the branch.
 * That moves code, so it waits until the code or an offset is asked for. What the caller may have measured before then
 * stays where it is, and the `s_nop` goes before the branch's label instead. Where that would move the label off its
 * alignment, or off an offset that has been read, there is no place for one, and the code is refused.
 */

import { FAULTY_DISTANCE, NOP_WORD } from './branch';
import { EncodeError } from './errors';
import { lastNotAbove } from './search';
import { type Alignment, Splicer } from './splice';

/** What it needs of a label. */
interface Place {
  position: number | undefined;
  readonly waiting: number[];
}

/** What it needs of a buffer. */
interface Buffer {
  readonly memory: Uint8Array;
  end: number;
  readonly lastRead: number;
  alignments: Alignment[];
  readonly raws: number[];
  reserve(count: number): void;
  aim(branch: number, label: Place): void;
  readonly farBranches: Map<number, Place> | undefined;
}

interface Branch {
  offset: number;
  readonly label: Place;
  readonly canPad: boolean;
  /** How many `s_nop`s it has had. */
  pads: number;
}

/** Where an `s_nop` goes, as `Splicer.insert` takes it. */
interface Insertion {
  readonly offset: number;
  readonly follows: boolean;
}

const NOP = new Uint8Array(Uint32Array.of(NOP_WORD).buffer);

const isFaulty = ({ offset, label, canPad }: Branch): boolean =>
  canPad && label.position === offset + 4 + FAULTY_DISTANCE;

function refusal(branch: number, label: Place, cause: string): EncodeError {
  const fault = `the branch at offset ${branch} goes over 63 words to ${label}, which this processor gets wrong`;
  const remedy = 'emit an s_nop before the branch, or read offsets only once the label is bound';
  return new EncodeError(
    'branch-out-of-range',
    `${fault}. Neither can move: an offset has been read since the branch or just before it, and as for the label, ${cause}; ${remedy}`,
  );
}

export class BranchPadder {
  private branches: Branch[] = [];
  /** The labels that were bound after `pinned` was set. */
  private movable: Place[] = [];
  /** No byte before this moves. */
  private pinned = 0;
  private isSettled = true;

  constructor(private readonly code: Buffer) {}

  addBranch(offset: number, label: Place, canPad: boolean): void {
    this.branches.push({ offset, label, canPad, pads: 0 });
  }

  /** It comes before the label's branches are filled in. */
  addLabel(label: Place): void {
    this.movable.push(label);
    this.isSettled &&= !label.waiting.includes(label.position! - 4 - FAULTY_DISTANCE);
  }

  /** Pads what needs it, and fixes all that is there in its place. */
  pin(): void {
    if (!this.isSettled) {
      for (let faulty; (faulty = this.branches.filter(isFaulty)).length > 0;) this.pad(faulty);
      this.branches = this.branches.filter(({ label }): boolean => label.position === undefined);
    }
    this.isSettled = true;
    this.pinned = this.code.end;
    if (this.movable.length > 0) this.movable = [];
  }

  /** Where an alignment swallows the first `s_nop`, a second goes before the branch. */
  private insertionFor({ offset, label, pads }: Branch): Insertion {
    const { alignments, lastRead } = this.code;
    if (offset >= this.pinned && pads === 0) return { offset: offset + 4, follows: true };
    if (offset >= this.pinned && pads === 1 && offset !== lastRead) return { offset, follows: false };
    const position = label.position!;
    if (position === lastRead) throw refusal(offset, label, 'its offset has been read before it was bound');
    if (alignments.some(({ end, alignment }): boolean => end === position && alignment > 4))
      throw refusal(offset, label, 'it is aligned');
    return { offset: position, follows: true };
  }

  private pad(faulty: readonly Branch[]): void {
    const { code, pinned } = this;
    const insertions = faulty.map((branch): Insertion => this.insertionFor(branch));
    insertions.sort((one, other): number => one.offset - other.offset || Number(other.follows) - Number(one.follows));
    for (const branch of faulty) branch.pads++;
    const kept = code.alignments.filter(({ start, end }): boolean => start < pinned || end === pinned);
    const [old, realigned] = [code.memory.subarray(0, code.end), code.alignments.slice(kept.length)];
    const splicer = new Splicer(old, realigned, faulty.length, pinned);
    for (const { offset, follows } of insertions) splicer.insert(offset, NOP, follows);
    const { bytes, from, to, alignments } = splicer.finish();
    const move = (offset: number): number => {
      const last = lastNotAbove(from, offset);
      return offset < pinned ? offset : to[last] + offset - from[last];
    };
    code.end = pinned;
    code.reserve(bytes.length);
    code.memory.set(bytes, pinned);
    code.end += bytes.length;
    code.alignments = [...kept, ...alignments];
    for (let index = code.raws.length - 1; code.raws[index] >= pinned; index--)
      code.raws[index] = move(code.raws[index]);
    for (const label of this.movable) label.position = move(label.position!);
    for (const { offset, label } of this.branches) {
      code.farBranches?.delete(offset);
      label.waiting.length = 0;
    }
    for (const branch of this.branches) {
      branch.offset = move(branch.offset);
      code.aim(branch.offset, branch.label);
    }
  }
}
