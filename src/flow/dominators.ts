/* Which blocks lie on every path to another, by the semi-NCA algorithm. */

import type { Block, Routine } from './control-flow';

/** By each block's place in the search: that of its immediate dominator. */
function immediateDominators({ blocks, search }: Routine): Int32Array {
  const placeOf = new Int32Array(blocks.length);
  search.forEach(([block], place): number => (placeOf[block.index] = place));
  const dominators = Int32Array.from(search, ([, parent]): number => (parent ? placeOf[parent.index] : 0));
  const ancestors = dominators.slice();
  /** The semidominators, and the least of them on the way up to each block's entry in `ancestors`. */
  const semi = Int32Array.from(search.keys());
  const least = semi.slice();
  const path: number[] = [];
  const leastAbove = (start: number, done: number): number => {
    for (let place = start; ancestors[place] > done; place = ancestors[place]) path.push(place);
    for (let place = path.pop(); place !== undefined; place = path.pop()) {
      least[place] = Math.min(least[place], least[ancestors[place]]);
      ancestors[place] = ancestors[ancestors[place]];
    }
    return least[start];
  };
  for (let place = search.length - 1; place > 0; place--) {
    for (const { index } of search[place][0].predecessors) {
      const from = placeOf[index];
      semi[place] = Math.min(semi[place], from <= place ? from : leastAbove(from, place));
    }
    least[place] = semi[place];
  }
  for (let place = 1; place < search.length; place++) {
    while (dominators[place] > semi[place]) dominators[place] = dominators[dominators[place]];
  }
  return dominators;
}

export class Dominators {
  /** By a block's index: its immediate dominator. The entry has none. */
  readonly parents: readonly (Block | undefined)[];
  /** By a block's index: a number, and how many from there on belong to the blocks that it dominates. */
  private readonly numbers: Int32Array;
  private readonly sizes: Int32Array;

  constructor(routine: Routine) {
    const { blocks, search } = routine;
    const parents = (this.parents = new Array<Block | undefined>(blocks.length).fill(undefined));
    immediateDominators(routine).forEach((dominator, place): void => {
      if (place > 0) parents[search[place][0].index] = search[dominator][0];
    });
    const sizes = (this.sizes = new Int32Array(blocks.length).fill(1));
    for (let index = blocks.length - 1; index > 0; index--) sizes[parents[index]!.index] += sizes[index];
    const numbers = (this.numbers = new Int32Array(blocks.length));
    const taken = new Int32Array(blocks.length).fill(1);
    for (let index = 1; index < blocks.length; index++) {
      const parent = parents[index]!.index;
      numbers[index] = numbers[parent] + taken[parent];
      taken[parent] += sizes[index];
    }
  }

  /** Each block dominates itself. */
  dominates({ index }: Block, other: Block): boolean {
    return (this.numbers[other.index] - this.numbers[index]) >>> 0 < this.sizes[index];
  }
}
