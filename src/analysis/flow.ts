/* Follows branches and loops until the state at every label is settled. */

import type { Listing } from '../decode/listing';
import { mend, type Remedy } from './remedies';
import type { Rules } from './rules';
import type { Snapshot } from './state';
import { Stepper } from './stepper';

/** What the bytes do not say of some code. All offsets are in bytes. */
export interface CodeLayout {
  /** Where kernels and functions start. There, and wherever nothing leads, nothing is pending. */
  readonly entries?: readonly number[];
  /** Ranges that are no code. */
  readonly data?: readonly (readonly [start: number, end: number])[];
  /** By a branch's offset: its target where its bits do not say it. `undefined` is unknown. */
  readonly targets?: ReadonlyMap<number, number | undefined>;
  /** The instructions at which nothing is reported or inserted. */
  readonly silenced?: ReadonlySet<number>;
}

/** It is entered only at its start, but conditional branches may leave it anywhere. */
interface Block {
  readonly start: number;
  readonly isEntry: boolean;
  entering: Snapshot | undefined;
  /** From its last run, which had its final state. */
  remedies: Remedy[] | undefined;
}

const ENTRY = 2;
const LABEL = 1;

export class Flow {
  private readonly stepper: Stepper;
  private readonly blocks: Block[] = [];
  /** By instruction: 1 more than the block that it branches to, or 0. */
  private readonly destinations: Int32Array;
  /** By block: 1 where it has not yet run with its present state. */
  private readonly stale: Uint8Array;
  private staleCount: number;
  /** The lowest block that a branch backwards has made stale. */
  private restart = 0;

  constructor(
    private readonly rules: Rules,
    private readonly listing: Listing,
    private readonly layout: CodeLayout,
  ) {
    this.stepper = new Stepper(rules, listing);
    this.destinations = new Int32Array(listing.count);
    this.findBlocks();
    this.stale = new Uint8Array(this.blocks.length).fill(1);
    this.staleCount = this.blocks.length;
  }

  /**
   * By ascending instruction. Each remedy counts as inserted for what follows it, so one fault is reported once. A
   * label's state only grows, and only to a limit, so the sweeps end. They go through all the code before they go
   * back, which serves a whole nest of loops at once.
   */
  solve(): Remedy[] {
    const { stale, blocks } = this;
    while (this.staleCount > 0) {
      let index = this.restart - 1;
      this.restart = blocks.length;
      while (this.staleCount > 0 && (index = stale.indexOf(1, index + 1)) >= 0) {
        stale[index] = 0;
        this.staleCount--;
        this.run(index);
      }
    }
    return blocks.flatMap(({ remedies }): Remedy[] => remedies ?? []);
  }

  private targetOf(instruction: number): number {
    const { code, offsets } = this.listing;
    const offset = offsets[instruction];
    if (this.layout.targets?.has(offset)) return this.listing.find(this.layout.targets.get(offset) ?? -1);
    if (!this.listing.operationOf(instruction).effect.hasTarget) return -1;
    return this.listing.find(offset + 4 + 4 * (((code[offset + 1] << 24) >> 16) | code[offset]));
  }

  private findBlocks(): void {
    const { listing, destinations } = this;
    const marks = new Int32Array(listing.count + 1);
    const starts: number[] = [];
    const mark = (instruction: number, value: number): void => {
      if (instruction < 0 || instruction >= listing.count) return;
      if (marks[instruction] === 0) starts.push(instruction);
      marks[instruction] |= value;
    };
    mark(0, LABEL);
    for (const offset of this.layout.entries ?? []) mark(listing.find(offset), ENTRY);
    for (const instruction of listing.transfers) {
      const { flow } = listing.operationOf(instruction).effect;
      if (flow === 'jump' || flow === 'end') mark(instruction + 1, LABEL);
      mark((destinations[instruction] = this.targetOf(instruction)), LABEL);
    }
    for (const start of Int32Array.from(starts).sort()) {
      const isEntry = (marks[start] & ENTRY) !== 0;
      marks[start] = this.blocks.push({ start, isEntry, entering: undefined, remedies: undefined });
    }
    for (const instruction of listing.transfers) {
      destinations[instruction] = destinations[instruction] < 0 ? 0 : marks[destinations[instruction]];
    }
  }

  private run(index: number): void {
    const { stepper, listing } = this;
    const { state, conducts } = stepper;
    const { operations } = listing;
    const block = this.blocks[index];
    const next: Block | undefined = this.blocks[index + 1];
    block.remedies = undefined;
    state.restore(block.entering);
    for (let instruction = block.start, end = next?.start ?? listing.count; instruction < end; instruction++) {
      const conduct = conducts[operations[instruction]];
      if (conduct.waits.length > 0) stepper.wait(instruction, conduct);
      if (stepper.check(instruction, conduct) && !this.layout.silenced?.has(listing.offsets[instruction])) {
        (block.remedies ??= []).push(...mend(stepper, this.rules, instruction, conduct));
      }
      stepper.advance(instruction, conduct);
      if (conduct.flow === undefined) continue;
      if (this.destinations[instruction] > 0) this.leadTo(this.destinations[instruction] - 1, index);
      if (conduct.flow === 'call') state.forget();
      else if (conduct.flow !== 'branch') return;
    }
    if (next !== undefined && !next.isEntry) this.leadTo(index + 1, index);
  }

  private leadTo(index: number, from: number): void {
    const { state } = this.stepper;
    if (state.live === 0 && state.spent === 0) return;
    const isChanged = state.joinInto((this.blocks[index].entering ??= { spent: 0, tokens: [] }));
    if (!isChanged || this.stale[index] === 1) return;
    this.stale[index] = 1;
    this.staleCount++;
    if (index <= from) this.restart = Math.min(this.restart, index);
  }
}
