/* Where control goes from each instruction. The edges are the engine's, so every pass sees those that the checker follows. */

import { cached } from '../core/cached';
import type { Effect } from './effect';

/** What the graph asks of its instruction list. */
interface Instructions {
  readonly offsets: Int32Array;
  operationOf(instruction: number): { readonly effect: Effect };
  find(offset: number): number;
}

export class FlowGraph {
  /** By the instruction that is their target: the branches and calls. */
  private knownSources: Map<number, number[]> | undefined = undefined;

  /**
   * @param targetOffsets By each instruction that names its target: the offset, which is -1 where that is unknown.
   * @param sectionStarts The offsets into which nothing falls.
   */
  constructor(
    private readonly instructions: Instructions,
    private readonly targetOffsets: ReadonlyMap<number, number>,
    private readonly sectionStarts: ReadonlySet<number>,
  ) {}

  /** Whether the code after an instruction can run next. It can after a call. */
  fallsThrough(instruction: number): boolean {
    const { instructions } = this;
    const { flow } = instructions.operationOf(instruction).effect;
    return flow !== 'jump' && flow !== 'end' && !this.sectionStarts.has(instructions.offsets[instruction + 1]);
  }

  /** The instructions into which nothing falls, because a section starts there. */
  firstOfSections(): number[] {
    return Array.from(this.sectionStarts, (offset): number => this.instructions.find(offset)).filter((at) => at >= 0);
  }

  /** Whether the instruction before one can lead to it without a branch. */
  isFallenInto(instruction: number): boolean {
    return instruction > 0 && this.fallsThrough(instruction - 1);
  }

  /** Whether it is a jump or a call through a register, or a word of which nothing is known. */
  isIndirect(instruction: number): boolean {
    const { flow, hasTarget } = this.instructions.operationOf(instruction).effect;
    return flow !== undefined && flow !== 'end' && !hasTarget;
  }

  /** Where a branch or a call leads, which may be outside the code or within an instruction. */
  targetOffsetOf(instruction: number): number | undefined {
    return this.targetOffsets.get(instruction);
  }

  /** The instruction to which a branch or a call leads, or -1. */
  targetOf(instruction: number): number {
    const offset = this.targetOffsets.get(instruction);
    return offset === undefined ? -1 : this.instructions.find(offset);
  }

  /** The branches and calls that lead to an instruction. */
  sourcesOf(instruction: number): readonly number[] {
    return (this.knownSources ??= this.findSources()).get(instruction) ?? [];
  }

  isBranchTarget(instruction: number): boolean {
    return (this.knownSources ??= this.findSources()).has(instruction);
  }

  private findSources(): Map<number, number[]> {
    const sources = new Map<number, number[]>();
    for (const branch of this.targetOffsets.keys()) {
      const target = this.targetOf(branch);
      if (target >= 0) cached(sources, target, () => []).push(branch);
    }
    return sources;
  }
}
