/* Natural loops, as compilers count them: one for each block that dominates a branch back to it. */

import type { Block, Routine } from './control-flow';
import type { Dominators } from './dominators';

export interface Loop {
  readonly header: Block;
  /** The blocks that branch back to the header. */
  readonly latches: readonly Block[];
  parent: Loop | undefined;
  /** 1 for an outermost loop. */
  depth: number;
}

export interface LoopNest {
  /** Each comes before those within it. */
  readonly loops: readonly Loop[];
  /** By a block's index: the innermost loop that has it. */
  readonly innermost: readonly (Loop | undefined)[];
}

export function findLoops({ blocks }: Routine, dominators: Dominators): LoopNest {
  const loops: Loop[] = [];
  const innermost = new Array<Loop | undefined>(blocks.length).fill(undefined);
  /** By a block's index: the header of a loop around it. Following these leads to the outermost that is known yet. */
  const outer = Int32Array.from(blocks.keys());
  const outermost = (start: number): Block => {
    let index = start;
    while (outer[index] !== index) index = outer[index] = outer[outer[index]];
    return blocks[index];
  };
  for (const header of blocks.toReversed()) {
    const latches = header.predecessors.filter((each): boolean => dominators.dominates(header, each));
    if (latches.length === 0) continue;
    const loop: Loop = { header, latches, parent: undefined, depth: 1 };
    loops.push((innermost[header.index] = loop));
    for (const pending = [...latches]; pending.length > 0;) {
      const block = outermost(pending.pop()!.index);
      if (block === header) continue;
      const inner = innermost[block.index];
      if (inner) inner.parent = loop;
      else innermost[block.index] = loop;
      outer[block.index] = header.index;
      for (const each of block.predecessors) pending.push(each);
    }
  }
  for (const loop of loops.reverse()) loop.depth += loop.parent?.depth ?? 0;
  return { loops, innermost };
}
