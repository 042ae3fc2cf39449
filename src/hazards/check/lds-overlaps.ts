/*
 * Works out which loads to LDS concern each access to LDS and each barrier. Every distinct destination of a load has a
 * bit. An overlap is possible unless the bounds of the addresses rule it out, or the areas that the author has named. It
 * is certain if the first work-item uses what its own wave loads, or if each load only refills one buffer.
 */

import { firstOf, useOf } from '../../flow/accesses';
import { decodeInstruction } from '../../decode/decoder';
import { type Effect, READS } from '../../flow/effect';
import type { CodeLayout, LdsUse } from '../../flow/engine-list';
import type { InstructionList } from '../../flow/instruction-list';
import { lastAtOrBefore } from '../../core/search';
import { IntegerValues, mayWriteAnything, UNKNOWN } from '../../flow/integer-values';

/** By instruction, a bit for each destination. */
export interface LdsOverlaps {
  readonly possible: Int32Array;
  readonly certain: Int32Array;
}

/** In bytes. */
type Range = LdsUse['areas'][number];

interface Reach {
  readonly instruction: number;
  readonly isLoad: boolean;
  /** All that it may touch, and what it certainly does. */
  readonly outer: readonly Range[];
  readonly inner: readonly Range[];
  /** Equal for accesses whose address is the same in each run. */
  readonly address: string | undefined;
}

const ALL = -1;
const EVERYWHERE: readonly Range[] = [{ offset: 0, size: Infinity }];
/** Further destinations share the last bit, and are never certain. */
const LAST_BIT = 31;
const [WORD, WIDEST_ACCESS] = [4, 16];
/** Of M0, a load takes at least these bits. */
const BASE_LIMIT = 2 ** 16;

const meet = (one: readonly Range[], other: readonly Range[]): boolean =>
  one.some((a) => other.some((b): boolean => a.offset < b.offset + b.size && b.offset < a.offset + a.size));

const ldsModeOf = ({ uses }: Effect): number => uses.find(({ register }) => register === 'lds')?.mode ?? 0;

function indicesWhere(classes: Uint8Array, mask: number): number[] {
  const indices: number[] = [];
  for (let index = 0; index < classes.length; index++) if (classes[index] & mask) indices.push(index);
  return indices;
}

class Finder {
  readonly overlaps: LdsOverlaps;
  /** By instruction: whether it reads or writes LDS, whether it is a barrier, and whether it may write any register. */
  private readonly ldsModes: Uint8Array;
  private readonly barriers: Uint8Array;
  private readonly writesAnything: Uint8Array;
  /** By instruction: the author's areas. */
  private readonly areasAt: (instruction: number) => readonly Range[] | undefined;

  constructor(
    private readonly instructions: InstructionList,
    { ldsUses = [] }: CodeLayout,
  ) {
    this.overlaps = {
      possible: new Int32Array(instructions.count).fill(ALL),
      certain: new Int32Array(instructions.count),
    };
    this.ldsModes = instructions.classify(ldsModeOf);
    this.barriers = instructions.classify(({ kinds }): boolean => kinds.includes('barrier'));
    this.writesAnything = instructions.classify(mayWriteAnything);
    this.areasAt = (instruction) => {
      const offset = instructions.offsets[instruction];
      const use = ldsUses[lastAtOrBefore(ldsUses, (index): number => ldsUses[index].start, offset)];
      return use && offset < use.end ? use.areas : undefined;
    };
  }

  /** The accesses of one kernel or function. */
  reachesIn(start: number, end: number, isKernel: boolean): Reach[] {
    const { instructions } = this;
    const values = new IntegerValues(instructions, this.writesAnything, start, end, isKernel);
    const reaches: Reach[] = [];
    for (let instruction = start; instruction < end; instruction++) {
      const { effect } = instructions.operationOf(instruction);
      values.arriveAt(instruction);
      if (this.ldsModes[instruction] !== 0) reaches.push(this.reachOf(instruction, effect, values));
      values.run(instruction);
    }
    return reaches;
  }

  /** Returns one load for each bit. */
  numberLoads(routines: readonly Reach[][]): Reach[] {
    const { possible, certain } = this.overlaps;
    const bits = new Map<string, number>();
    const destinations: Reach[] = [];
    for (const load of routines.flat().filter(({ isLoad }): boolean => isLoad)) {
      const key = JSON.stringify([load.outer, load.inner]);
      if (!bits.has(key) && destinations.length < LAST_BIT) bits.set(key, destinations.push(load) - 1);
      possible[load.instruction] = 1 << (bits.get(key) ?? LAST_BIT);
      certain[load.instruction] = bits.has(key) ? possible[load.instruction] : 0;
    }
    return destinations;
  }

  noteAccesses(reaches: readonly Reach[], destinations: readonly Reach[]): void {
    const { possible, certain } = this.overlaps;
    const load = reaches.find(({ isLoad }): boolean => isLoad);
    const isRefill = (each: Reach, index: number): boolean =>
      each.address === load!.address && !reaches[index - 1]?.isLoad;
    const isOneBuffer =
      load?.address !== undefined && reaches.every((each, index) => !each.isLoad || isRefill(each, index));
    const accesses = reaches.filter(({ isLoad }): boolean => !isLoad);
    const stored = new Set(accesses.filter((each) => !this.readsLds(each.instruction)).map(({ address }) => address));
    for (const { instruction, outer, inner, address } of accesses) {
      possible[instruction] = bitsWhere(destinations, (each) => meet(each.outer, outer)) | (1 << LAST_BIT);
      certain[instruction] = bitsWhere(destinations, (each) => meet(each.inner, inner));
      const isUndecided = isOneBuffer && (inner.length === 0 || load!.inner.length === 0) && !stored.has(address);
      if (isUndecided) certain[instruction] |= certain[load!.instruction] & possible[instruction];
    }
  }

  /**
   * A barrier stands for the reads that can follow it before the next one, and for the areas that its author names.
   *
   * @param coversAll Whether one without areas stands for all of LDS, which another wave may read by another path.
   */
  noteBarriers(destinations: readonly Reach[], coversAll: boolean): void {
    const { overlaps } = this;
    const barriers = indicesWhere(this.barriers, 1);
    if (barriers.length === 0) return;
    const [possible, certain] = [this.readsAhead(overlaps.possible), this.readsAhead(overlaps.certain)];
    for (const barrier of barriers) {
      const areas = this.areasAt(barrier);
      const named = areas
        ? bitsWhere(destinations, (each) => meet(each.outer, areas)) | (1 << LAST_BIT)
        : coversAll
          ? ALL
          : 0;
      overlaps.possible[barrier] = named | possible[barrier];
      overlaps.certain[barrier] = certain[barrier];
    }
  }

  private readsLds(instruction: number): boolean {
    return (this.ldsModes[instruction] & READS) !== 0;
  }

  /** By instruction: the bits of the reads that can follow it, up to a barrier. */
  private readsAhead(own: Int32Array): Int32Array {
    const { flow, count } = this.instructions;
    const ahead = new Int32Array(count);
    const pending = indicesWhere(this.ldsModes, READS);
    const pass = (bits: number, source: number): void => {
      if ((bits & ~ahead[source]) === 0) return;
      ahead[source] |= bits;
      if (!this.barriers[source]) pending.push(source);
    };
    for (let instruction; (instruction = pending.pop()) !== undefined;) {
      const bits = ahead[instruction] | (this.readsLds(instruction) ? own[instruction] : 0);
      if (flow.isFallenInto(instruction)) pass(bits, instruction - 1);
      if (flow.isBranchTarget(instruction)) for (const source of flow.sourcesOf(instruction)) pass(bits, source);
    }
    return ahead;
  }

  private reachOf(instruction: number, effect: Effect, values: IntegerValues): Reach {
    const { accesses, starts, offsets, code, catalogue } = this.instructions;
    const isLoad = effect.kinds.includes('to-lds');
    const areas = this.areasAt(instruction);
    if (areas) return { instruction, isLoad, outer: areas, inner: areas, address: undefined };
    const roleOf = (access: number): string | undefined => effect.uses[useOf(access)].role;
    const own = accesses.subarray(starts[instruction], starts[instruction + 1]);
    const access = own.find((each): boolean => roleOf(each) === 'lds-address' || roleOf(each) === 'lds-base');
    const register = firstOf(access ?? 0);
    const write = values.finalWriteOf(register);
    // Decoding is slow, and an offset adds nothing to an address of which nothing is known.
    const isKnown = access !== undefined && (write !== undefined || values.valueOf(register) !== UNKNOWN);
    const decoded = isKnown ? decodeInstruction(catalogue.set, code, offsets[instruction]) : undefined;
    if (!decoded) return { instruction, isLoad, outer: EVERYWHERE, inner: [], address: undefined };
    const offset = Number(decoded.modifiers.offset ?? 0);
    // From a base, the lanes fill one stretch. From an address each has its own.
    const isBase = roleOf(access!) === 'lds-base';
    const size = isBase
      ? catalogue.set.target.waveSize * (effect.kinds.includes('wide-to-lds') ? WIDEST_ACCESS : WORD)
      : 0;
    const { first, least, most } = values.valueOf(register);
    const isBounded = most < (isBase ? BASE_LIMIT : UNKNOWN.most - BASE_LIMIT) && least + offset >= 0;
    return {
      instruction,
      isLoad,
      outer: isBounded ? [{ offset: least + offset, size: most - least + (size || WIDEST_ACCESS) }] : EVERYWHERE,
      inner: first === undefined ? [] : [{ offset: first + offset, size: size || 1 }],
      address: write === undefined ? undefined : `${register},${write},${offset}`,
    };
  }
}

const bitsWhere = (destinations: readonly Reach[], test: (destination: Reach) => boolean): number =>
  destinations.reduce((bits, each, bit): number => (test(each) ? bits | (1 << bit) : bits), 0);

/** @param barriersCoverAll Whether a barrier is to wait for every load but those that its author has left out. */
export function findLdsOverlaps(
  instructions: InstructionList,
  layout: CodeLayout,
  barriersCoverAll: boolean,
): LdsOverlaps {
  const { sectionStarts = [0], entries = [], kernels = [] } = layout;
  const kernelStarts = new Set(kernels);
  const finder = new Finder(instructions, layout);
  const starts = [...new Set([...sectionStarts, ...entries, ...kernels].map((offset) => instructions.find(offset)))];
  const ascending = starts.filter((start): boolean => start >= 0).sort((one, other): number => one - other);
  const routines = ascending.map((start, index): Reach[] => {
    const offset = instructions.offsets[start];
    const isKernel = kernelStarts.has(offset) || (offset === 0 && !entries.includes(0));
    return finder.reachesIn(start, ascending[index + 1] ?? instructions.count, isKernel);
  });
  const destinations = finder.numberLoads(routines);
  for (const reaches of routines) finder.noteAccesses(reaches, destinations);
  finder.noteBarriers(destinations, barriersCoverAll);
  return finder.overlaps;
}
