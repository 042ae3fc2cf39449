/* Goes back from an instruction that would come too soon, and asks the nearest waits and nops on each path for what it needs. */

import { registersOf } from '../../flow/accesses';
import { Action, type Demand, type Scoreboard } from '../../hazards/check/demands';
import type { Needs } from './needs';

/** For each instruction of the code, how many all searches together may pass. Real code takes a few dozen. */
const STEPS_PER_INSTRUCTION = 1024;
const LEAST_STEPS = 2 ** 24;
/** What a step returns to end its path. */
const DONE = -(2 ** 30);

/** Gets an instruction's set of `Action` and what the search carries along, and returns the latter. */
type Step = (instruction: number, actions: number, carried: number) => number;

export class DemandSearch {
  /** By instruction: 1 unless the only way there is from the one before. */
  private readonly startsBlock: Uint8Array;
  /** Pairs of an instruction that the present search has still to pass, and what its path carries. */
  private readonly pending: number[] = [];
  /** By instruction: the last search that has gone on from there, and what that carried. */
  private readonly visits: Int32Array;
  private readonly carried: Int32Array;
  private searches = 0;
  private steps: number;
  private readonly chains = new Set<Scoreboard>();

  constructor(private readonly needs: Needs) {
    const { count, transfers, flow } = needs.instructions;
    const startsBlock = (this.startsBlock = new Uint8Array(count + 1));
    for (const each of [0, ...flow.firstOfSections()]) startsBlock[each] = 1;
    for (const each of transfers) {
      if (!flow.fallsThrough(each)) startsBlock[each + 1] = 1;
      if (flow.targetOf(each) >= 0) startsBlock[flow.targetOf(each)] = 1;
    }
    [this.visits, this.carried] = [new Int32Array(count), new Int32Array(count)];
    this.steps = LEAST_STEPS + STEPS_PER_INSTRUCTION * count;
  }

  /** Returns false if it has taken too long. Waits go first, since each that stays is a wait state too. */
  meet(demands: readonly Demand[]): boolean {
    for (const demand of demands) {
      if (demand.scoreboard.isChained) this.keepAllOf(demand.scoreboard);
      else if (demand.counter && !this.isAwaited(demand)) this.askWaits(demand);
    }
    for (const demand of demands) if (!demand.scoreboard.isChained && !demand.counter) this.askDistance(demand);
    return this.steps > 0;
  }

  /** A hazard of several stages may start anywhere before its producer, so all that could bear on it stays. */
  private keepAllOf(scoreboard: Scoreboard): void {
    if (this.chains.has(scoreboard)) return;
    this.chains.add(scoreboard);
    const { needs } = this;
    needs.instructions.operations.forEach((operation, instruction): void => {
      if (needs.isJudged[instruction] && scoreboard.actions[operation] !== 0) needs.keep(instruction);
    });
  }

  /** The largest count that ends an event of some age. */
  private countFor({ isOrdered, isUncounted }: Scoreboard, age: number): number {
    return isOrdered ? Math.max(0, age - Number(isUncounted)) : 0;
  }

  /** The place of a counter with which a wait ends the event, or -1. */
  private endingCounter(wait: number, actions: number, count: number, which: 'needed' | 'written'): number {
    for (let place = 0; actions >= Action.waitsFor << place; place++) {
      if (actions & (Action.waitsFor << place) && this.needs.countOf(wait, place, which) <= count) return place;
    }
    return -1;
  }

  /** Where paths join, the checker keeps one of the producers of the same registers. */
  private mayBeProducer(instruction: number, actions: number, { producer, registers }: Demand): boolean {
    if (instruction === producer || !(actions & Action.produces)) return instruction === producer;
    const { accesses, starts } = this.needs.instructions;
    for (let at = starts[instruction]; at < starts[instruction + 1]; at++) {
      if (registersOf(accesses[at]) === registers) return true;
    }
    return registers === 0;
  }

  /** Whether what is needed already ends the event on every path. */
  private isAwaited(demand: Demand): boolean {
    let isAwaited = true;
    this.search(demand, demand.age, (instruction, actions, age) => {
      if (!isAwaited || this.mayBeProducer(instruction, actions, demand)) {
        isAwaited = false;
        return DONE;
      }
      const count = this.countFor(demand.scoreboard, age);
      if (this.needs.isJudged[instruction])
        return this.endingCounter(instruction, actions, count, 'needed') < 0 ? age : DONE;
      return age - (actions & Action.ages);
    });
    return isAwaited;
  }

  /** The age is that on the shortest path. On a longer one a wait may end the event although it seems too weak. */
  private askWaits(demand: Demand): void {
    const { needs } = this;
    const passed: number[] = [];
    let isOpen = false;
    this.search(demand, demand.age, (instruction, actions, age) => {
      isOpen ||= this.mayBeProducer(instruction, actions, demand);
      if (instruction === demand.producer) return DONE;
      if (!needs.isJudged[instruction]) return age - (actions & Action.ages);
      const count = this.countFor(demand.scoreboard, age);
      const place = this.endingCounter(instruction, actions, count, 'written');
      if (place >= 0) {
        needs.needCount(instruction, place, count);
        return DONE;
      }
      if (actions !== 0) passed.push(instruction);
      return age;
    });
    if (isOpen) for (const instruction of passed) needs.keep(instruction);
  }

  private askDistance(demand: Demand): void {
    const { needs } = this;
    const { countsWaitStates } = demand.scoreboard;
    const distanceOf = (states: number): number => (countsWaitStates ? states : Math.min(states, 1));
    const isTouching = (actions: number): boolean => (actions & ~(Action.ages | Action.produces)) !== 0;
    /** Between the two there is the demand's age, and what is needed of the instructions that are judged. */
    let missing = 0;
    const { needed, age, producer } = demand;
    this.search(demand, needed || 1, (instruction, actions, left) => {
      if (this.mayBeProducer(instruction, actions, demand))
        missing = Math.max(missing, Math.min(left, (needed || 1) - (needed && age)));
      if (instruction === producer) return DONE;
      const isJudged = needs.isJudged[instruction];
      if (isJudged && isTouching(actions)) {
        needs.keep(instruction);
        if (actions & Action.ends) return DONE;
      }
      if (needed === 0 || !(actions & Action.ages)) return left;
      const distance = distanceOf(isJudged ? needs.states[instruction] : needs.writtenStates(instruction));
      return left > distance ? left - distance : DONE;
    });
    if (missing === 0 || needed === 0) return;
    this.search(demand, missing, (instruction, actions, left) => {
      if (instruction === producer) return DONE;
      if (!needs.isJudged[instruction] || !(actions & Action.ages)) return left;
      const added = Math.min(
        left,
        distanceOf(needs.writtenStates(instruction)) - distanceOf(needs.states[instruction]),
      );
      needs.states[instruction] += added;
      return left > added ? left - added : DONE;
    });
  }

  /** A path is followed again where it carries more than the one that was there first. */
  private branchOut(from: number, value: number): void {
    const { visits, carried, pending } = this;
    if (visits[from] === this.searches && carried[from] >= value) return;
    visits[from] = this.searches;
    carried[from] = value;
    if (!this.startsBlock[from]) return void pending.push(from - 1, value);
    const { flow } = this.needs.instructions;
    for (const source of flow.sourcesOf(from)) pending.push(source, value);
    if (flow.isFallenInto(from)) pending.push(from - 1, value);
  }

  private search({ consumer, scoreboard: { actions } }: Demand, initial: number, step: Step): void {
    const { operations } = this.needs.instructions;
    const { startsBlock, pending } = this;
    this.searches++;
    this.branchOut(consumer, initial);
    while (pending.length > 0) {
      let value = pending.pop()!;
      for (let instruction = pending.pop()!; this.steps-- > 0; instruction--) {
        const own = actions[operations[instruction]];
        if (own !== 0) value = step(instruction, own, value);
        if (value === DONE) break;
        if (!startsBlock[instruction]) continue;
        this.branchOut(instruction, value);
        break;
      }
    }
  }
}
