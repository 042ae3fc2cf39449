/* Cuts an instruction list into basic blocks, one kernel or function at a time. */

import { EncodeError } from '../core/errors';
import { onDemand } from '../core/on-demand';
import type { InstructionList } from './instruction-list';
import type * as FarJumps from './far-jumps';

const farJumps = onDemand((): typeof FarJumps => require('#flow/far-jumps'));

export interface Block {
  /** Its place among its routine's `blocks`. */
  index: number;
  /** Its instructions. Only the last can change the flow. */
  readonly first: number;
  readonly end: number;
  readonly successors: Block[];
  readonly predecessors: Block[];
  /** Whether a jump through a register leads there, or may. The checker does not follow those. */
  isLanding: boolean;
}

/** The code that a wave can run from an entry, without the functions that it calls. */
export interface Routine {
  readonly instructions: InstructionList;
  /** In reverse postorder: the entry first, and each before its successors, but for those to which a loop goes back. */
  readonly blocks: readonly Block[];
  /** The same, in the order in which a depth-first search has met them, each with the block from which it came there. */
  readonly search: readonly (readonly [block: Block, parent: Block | undefined])[];
  /** Whether it has a jump whose target is not known. In a kernel, that is taken to lead to all code that nothing else does. */
  readonly isOpen: boolean;
}

/** How often the routines together may pass over the code, where they share some. */
const MOST_VISITS = 16;
const LEAST_STEPS = 2 ** 22;
const NO_MORE = -1;

export class ControlFlow {
  /** By instruction: whether a block starts there. */
  private readonly isLeader: Uint8Array;
  /** By each jump through a register whose targets are known: those. */
  private readonly farTargets: ReadonlyMap<number, readonly number[]>;
  private readonly kernels: ReadonlySet<number>;
  private readonly entries: ReadonlySet<number>;
  private steps: number;

  /**
   * @param kernels The instructions at which kernels start. No other code is followed into them.
   * @param functions Those at which functions start. A kernel may run on into one, and another function does not.
   */
  constructor(
    readonly instructions: InstructionList,
    kernels: readonly number[] = [],
    functions: readonly number[] = [],
  ) {
    const { count, transfers, flow } = instructions;
    const jumps = transfers.filter((each) => flow.isIndirect(each) && this.flowOf(each) === 'jump');
    this.farTargets = jumps.length === 0 ? new Map() : farJumps().farTargetsOf(instructions, jumps);
    [this.kernels, this.entries] = [new Set(kernels), new Set([...kernels, ...functions])];
    this.steps = LEAST_STEPS + MOST_VISITS * count;
    const isLeader = (this.isLeader = new Uint8Array(count + 1));
    for (const each of transfers) {
      isLeader[each + 1] = 1;
      const target = flow.targetOf(each);
      if (target >= 0) isLeader[target] = 1;
    }
    for (const each of [count, kernels, functions, flow.firstOfSections(), ...this.farTargets.values()].flat())
      isLeader[each] = 1;
  }

  /**
   * @param end For a kernel: where its own code ends. A function takes an unknown jump for its return.
   * @param others Further instructions at which a wave can start.
   */
  routineAt(entry: number, end?: number, others: readonly number[] = []): Routine {
    const { instructions, isLeader } = this;
    for (const each of others) isLeader[each] = 1;
    const barriers = end === undefined ? this.entries : this.kernels;
    const known = new Map<number, Block>();
    const search: [Block, Block | undefined][] = [];
    const postorder: Block[] = [];
    let isOpen = false;
    /** The blocks from the root to the present one. `pending` has the successors that each has left, above a mark. */
    const path: Block[] = [];
    const pending: number[] = [];
    const start = (first: number, parent: Block | undefined): Block => {
      const block = this.blockAt(first);
      known.set(first, block);
      search.push([block, parent]);
      path.push(block);
      pending.push(NO_MORE);
      if (!this.addSuccessors(block.end - 1, pending)) isOpen = true;
      return block;
    };
    const explore = (first: number, parent: Block | undefined): void => {
      start(first, parent);
      while (path.length > 0) {
        const block = path[path.length - 1];
        const next = pending.pop()!;
        if (next === NO_MORE) postorder.push(path.pop()!);
        else if (next === entry || !barriers.has(next))
          link(block, known.get(next) ?? start(next, block), this.farTargets.has(block.end - 1));
      }
    };
    /** The graph keeps one root, so the entry's block leads to what is entered in other ways. */
    const enter = (first: number): void => {
      if (!known.has(first)) explore(first, search[0][0]);
      link(search[0][0], known.get(first)!, true);
    };

    explore(entry, undefined);
    const root = postorder.pop()!;
    for (const each of others) if (!known.has(each)) enter(each);
    for (let each = entry; isOpen && each < (end ?? 0); each++) {
      if (isLeader[each] && !known.has(each) && instructions.operationOf(each).mnemonic !== '') enter(each);
    }
    const blocks = [root, ...postorder.reverse()];
    blocks.forEach((block, index): number => (block.index = index));
    return { instructions, blocks, search, isOpen };
  }

  private flowOf(instruction: number): string | undefined {
    return this.instructions.operationOf(instruction).effect.flow;
  }

  private blockAt(first: number): Block {
    let end = first + 1;
    while (!this.isLeader[end]) end++;
    if ((this.steps -= end - first) < 0)
      throw new EncodeError('invalid-argument', 'too much code to analyse: too many kernels share their code');
    return { index: -1, first, end, successors: [], predecessors: [], isLanding: false };
  }

  /** Returns whether they are all known. */
  private addSuccessors(last: number, successors: number[]): boolean {
    const { flow, count } = this.instructions;
    const sort = this.flowOf(last);
    const target = sort === 'call' || sort === undefined ? -1 : flow.targetOf(last);
    if (flow.fallsThrough(last) && last + 1 < count && last + 1 !== target) successors.push(last + 1);
    if (target >= 0) successors.push(target);
    if (sort !== 'jump' || !flow.isIndirect(last)) return true;
    for (const each of this.farTargets.get(last) ?? []) successors.push(each);
    return this.farTargets.has(last);
  }
}

function link(from: Block, to: Block, isLanding: boolean): void {
  from.successors.push(to);
  to.predecessors.push(from);
  to.isLanding ||= isLanding;
}

/**
 * Runs `update` on each block, and again wherever one of its neighbours has changed, until none does. Each sweep takes
 * the blocks in the order that suits the direction, so that a whole nest of loops is served at once.
 *
 * @param update Returns whether the block's result has changed.
 */
export function untilSettled(
  { blocks }: Routine,
  direction: 'forward' | 'backward',
  update: (block: Block) => boolean,
): void {
  const isForward = direction === 'forward';
  const last = blocks.length - 1;
  const isStale = new Uint8Array(blocks.length).fill(1);
  for (let start = 0; start >= 0; start = isStale.indexOf(1)) {
    for (let place = start; place >= 0; place = isStale[place + 1] ? place + 1 : isStale.indexOf(1, place + 1)) {
      const block = blocks[isForward ? place : last - place];
      isStale[place] = 0;
      if (!update(block)) continue;
      for (const { index } of isForward ? block.successors : block.predecessors)
        isStale[isForward ? index : last - index] = 1;
    }
  }
}
