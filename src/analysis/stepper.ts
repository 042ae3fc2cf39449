/* What one instruction does to the state, and what it runs into there. */

import { accessTo, firstOf, overlap, registersOf, useOf, widthOf } from '../decode/accesses';
import { fieldValue } from '../decode/effect';
import type { Listing } from '../decode/listing';
import type { Hazard } from './hazard';
import { type Check, type Conduct, holds, type Rules, type Selections, type Step } from './rules';
import { lowestOf, State } from './state';
import { PRODUCER, TOKEN, type Track } from './track';

/** An instruction that comes too soon after another. */
export interface Violation {
  readonly hazard: Hazard;
  readonly consumer: number;
  readonly producer: number;
  /** The consumer's access and the producer's registers. Either is `NO_REGISTERS` where the hazard names none. */
  readonly access: number;
  readonly registers: number;
  /** How much stands between them, and how much must. The latter is infinite where only a remedy ends it. */
  readonly age: number;
  readonly needed: number;
}

export const NO_REGISTERS = 0;

function isSelected(selections: Selections, access: number): boolean {
  for (let index = 0; index < selections.length; index++) {
    const { uses, members } = selections[index];
    if ((uses >> useOf(access)) & members[firstOf(access)]) return true;
  }
  return false;
}

function wholePairs(access: number): number {
  const first = firstOf(access) & ~1;
  return accessTo(first, ((firstOf(access) + widthOf(access) + 1) & ~1) - first);
}

export class Stepper {
  readonly state: State;
  /** What `check` has found. */
  violations: Violation[] = [];
  /** By the index of an operation. */
  readonly conducts: Conduct[] = [];
  /** The tracks that matter, because the code has a consumer for them. */
  private readonly followed: number;
  private readonly unrelated: number;
  private readonly once: number;

  constructor(
    private readonly rules: Rules,
    private readonly listing: Listing,
  ) {
    this.state = new State(rules, listing);
    let [consumed, produced] = [0, 0];
    for (const operation of listing.present) {
      const conduct = (this.conducts[operation.index] = rules.conductOf(operation));
      consumed |= conduct.consumes;
      produced |= conduct.produces;
    }
    this.followed = rules.tracks.reduce(
      (set, { needs }, index) => (((consumed & produced) >>> index) & 1 ? set | needs : set),
      0,
    );
    this.unrelated = rules.where(({ unrelated }): boolean => unrelated === true);
    this.once = this.followed & rules.where(({ once }): boolean => once === true);
  }

  /** An instruction waits before it does anything else. */
  wait(instruction: number, { waits }: Conduct): void {
    const { code, offsets } = this.listing;
    for (let index = 0; index < waits.length; index++) {
      const { tracks, bits } = waits[index];
      if (tracks & this.state.live) this.state.wait(tracks, fieldValue(code, offsets[instruction], bits));
    }
  }

  /** Says whether the instruction runs into anything, and then has that in `violations`. */
  check(instruction: number, conduct: Conduct): boolean {
    const { suspects, live } = this.state;
    const open = conduct.consumes & live;
    if (open === 0) return false;
    if (this.violations.length > 0) this.violations = [];
    const { accesses, starts } = this.listing;
    const related = open & ~this.unrelated;
    for (let at = starts[instruction], end = starts[instruction + 1]; at < end; at++) {
      const access = accesses[at];
      const first = firstOf(access);
      let suspected = suspects[first];
      for (let register = first + widthOf(access) - 1; register > first; register--) suspected |= suspects[register];
      for (let set = suspected & related; set !== 0; set &= set - 1)
        this.examine(instruction, conduct, lowestOf(set), access);
    }
    for (let set = open & this.unrelated; set !== 0; set &= set - 1)
      this.examineUnrelated(instruction, conduct, lowestOf(set));
    return this.violations.length > 0;
  }

  /** Ends, ages and starts what an instruction does. */
  advance(instruction: number, conduct: Conduct): void {
    const { state } = this;
    const { code, offsets, starts } = this.listing;
    const waitStates = conduct.idles === undefined ? 1 : 1 + fieldValue(code, offsets[instruction], conduct.idles);
    const changes = conduct.changes & (state.live | (this.once & ~state.spent));
    const produces = conduct.produces & this.followed & ~state.spent;
    const start = starts[instruction];
    const end = starts[instruction + 1];
    for (let set = changes | produces; set !== 0; set &= set - 1) {
      const index = lowestOf(set);
      const track = state.tracks[index];
      const step = conduct.steps[index];
      if (changes & track.bit) this.age(track, step, start, end, waitStates);
      if (produces & track.bit) this.produce(track, step.produces!, instruction, start, end);
    }
  }

  /** The same for an instruction of a remedy, which has no registers that matter. */
  insert(mnemonic: string, waitStates: number): void {
    const conduct = this.rules.conductOf(this.listing.catalogue.plain(mnemonic));
    for (let set = conduct.changes & this.state.live; set !== 0; set &= set - 1) {
      this.age(this.state.tracks[lowestOf(set)], conduct.steps[lowestOf(set)], 0, 0, waitStates);
    }
  }

  /** @param start With `end`, where the instruction's accesses are. */
  private age(track: Track, { endings, ticks }: Step, start: number, end: number, waitStates: number): void {
    const { state } = this;
    const { accesses } = this.listing;
    for (let index = 0; index < endings.length; index++) {
      const { selections, onlyThose } = endings[index];
      if (selections.length === 0) return state.dropFrom(track, 0);
      for (let at = start; at < end; at++) {
        if (!isSelected(selections, accesses[at])) continue;
        if (!onlyThose) return state.dropFrom(track, 0);
        track.dropOverlapping(accesses[at]);
        if (track.isEmpty) return state.dropFrom(track, 0);
      }
    }
    if (!ticks) return;
    track.clock += track.countsWaitStates ? waitStates : 1;
    state.dropFrom(track, track.reach);
  }

  private produce(track: Track, selections: Selections, instruction: number, start: number, end: number): void {
    const { state } = this;
    const earlier = track.after < 0 ? undefined : state.tracks[track.after];
    if (selections.length === 0) {
      if (earlier === undefined) return state.add(track, NO_REGISTERS, 0, instruction);
      for (let at = earlier.head; at < earlier.tail; at += TOKEN)
        state.add(track, earlier.tokens[at], 0, earlier.tokens[at + PRODUCER]);
      return;
    }
    const { accesses } = this.listing;
    for (let at = start; at < end; at++) {
      const access = accesses[at];
      if (!isSelected(selections, access) || (earlier !== undefined && !earlier.has(access))) continue;
      state.add(track, track.inPairs ? wholePairs(access) : registersOf(access), 0, instruction);
    }
  }

  private examine(instruction: number, conduct: Conduct, index: number, access: number): void {
    const { state } = this;
    const track = state.tracks[index];
    const { checks } = conduct.steps[index];
    for (let place = 0; place < checks.length; place++) {
      const check = checks[place];
      if (!isSelected(check.selections, access) || (check.also >= 0 && !state.tracks[check.also].has(access))) continue;
      const whole = accessTo(firstOf(access), widthOf(access));
      let isSuspect = false;
      for (let at = track.head; at < track.tail; at += TOKEN) {
        if (!overlap(track.tokens[at], whole)) continue;
        isSuspect = true;
        if (overlap(track.tokens[at], access)) this.judge(instruction, check, track, at, access);
      }
      if (isSuspect) continue;
      for (let count = widthOf(access); count > 0; count--) state.suspects[firstOf(access) + count - 1] &= ~track.bit;
      return;
    }
  }

  private examineUnrelated(instruction: number, conduct: Conduct, index: number): void {
    const track = this.state.tracks[index];
    const { accesses, starts } = this.listing;
    for (const check of conduct.steps[index].checks) {
      const own = accesses.subarray(starts[instruction], starts[instruction + 1]);
      const access =
        check.selections.length === 0 ? NO_REGISTERS : own.find((each) => isSelected(check.selections, each));
      if (access !== undefined) this.judge(instruction, check, track, track.tail - TOKEN, access);
    }
  }

  private judge(consumer: number, { hazard }: Check, track: Track, at: number, access: number): void {
    const registers = track.tokens[at];
    const producer = track.tokens[at + PRODUCER];
    const age = track.ageAt(at);
    const needed = this.distanceOf(hazard, producer, registers, consumer, access);
    if (age < needed) this.violations.push({ hazard, consumer, producer, access, registers, age, needed });
  }

  private distanceOf(
    { distances }: Hazard,
    producer: number,
    registers: number,
    consumer: number,
    access: number,
  ): number {
    if (distances === undefined) return Infinity;
    const first = this.listing.operationOf(producer);
    const second = this.listing.operationOf(consumer);
    const passes = first.effect.passes ?? 0;
    for (const each of distances) {
      const fits =
        (each.passes === undefined || each.passes === passes) &&
        (each.role === undefined || each.role === second.effect.uses[useOf(access)].role) &&
        (!each.same?.includes('registers') || registers === registersOf(access)) &&
        (!each.same?.includes('opcode') || first.mnemonic === second.mnemonic) &&
        holds(each.if, this.listing.catalogue.set.target.features) &&
        holds(each.producer, this.conducts[first.index].kinds) &&
        holds(each.consumer, this.conducts[second.index].kinds);
      if (fits) return each.is ?? passes + (each.plusPasses ?? 0);
    }
    return 0;
  }
}
