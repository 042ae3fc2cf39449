/* All that is in flight at one point of the code. */
import { RegisterNumber } from '../../src/engine/protocol';
import { behaviour } from '../base/behaviour';
import { allocate } from '../base/memory';
import { endOf, firstOf } from '../flow/accesses';
import { Scoreboard } from './scoreboard';

export class State {
  /** The scoreboards that have an event. */
  static live: u64;
  /** The scoreboards that have ended for good. */
  static spent: u64;
  /** For each mode, a bit that says that it may be on, and one that it may be off. */
  static modes: i32;
}

let scoreboards: usize;
/** By register: the scoreboards that may have an event for it. A bit is cleared only when a search finds none. */
let byRegister: usize;

export function scoreboardAt(index: i32): Scoreboard {
  return changetype<Scoreboard>(scoreboards + <usize>index * offsetof<Scoreboard>());
}

export function lowestOf(set: u64): Scoreboard {
  return scoreboardAt(<i32>ctz(set));
}

export function startState(): void {
  const rules = behaviour().scoreboards;
  scoreboards = allocate(rules.length * offsetof<Scoreboard>());
  byRegister = allocate(8 * RegisterNumber.end);
  for (let index = 0; index < rules.length; index++) {
    const scoreboard = scoreboardAt(index);
    scoreboard.bit = (<u64>1) << index;
    scoreboard.rule = rules.at(index);
  }
  State.live = 0;
}

// @inline
export function scoreboardsOf(access: i32): u64 {
  let set: u64 = 0;
  for (let register = firstOf(access), end = endOf(access); register < end; register++)
    set |= load<u64>(byRegister + 8 * register);
  return set;
}

/** Follows the adding of an event. */
// @inline
export function markPending(scoreboard: Scoreboard, access: i32): void {
  State.live |= scoreboard.bit;
  for (let at = byRegister + 8 * firstOf(access), end = byRegister + 8 * endOf(access); at < end; at += 8) {
    store<u64>(at, load<u64>(at) | scoreboard.bit);
  }
}

export function clearPending(scoreboard: Scoreboard, access: i32): void {
  for (let at = byRegister + 8 * firstOf(access), end = byRegister + 8 * endOf(access); at < end; at += 8) {
    store<u64>(at, load<u64>(at) & ~scoreboard.bit);
  }
}

export function endScoreboard(scoreboard: Scoreboard): void {
  scoreboard.clear();
  State.live &= ~scoreboard.bit;
  State.spent |= scoreboard.bit & behaviour().once;
  if (scoreboard.rule.companions) endScoreboards(scoreboard.rule.companions);
}

export function endScoreboards(scoreboards: u64): void {
  for (let set = scoreboards & State.live; set != 0; set &= set - 1) endScoreboard(lowestOf(set));
}

/** Ends the events of this age or more, on a live scoreboard. */
// @inline
export function endFrom(scoreboard: Scoreboard, age: i32): void {
  if (scoreboard.ageAt(scoreboard.head) < age) return;
  scoreboard.dropFrom(age);
  if (scoreboard.isEmpty || scoreboard.bit & behaviour().once) endScoreboard(scoreboard);
}

/** A count above 0 says nothing of what returns in any order. */
export function waitFor(scoreboards: u64, count: i32): void {
  for (let set = scoreboards & State.live; set != 0; set &= (set - 1) & State.live) {
    const scoreboard = lowestOf(set);
    if (count == 0 || scoreboard.rule.isOrdered) endFrom(scoreboard, count + scoreboard.rule.isUncounted);
  }
}

/** After unknown code, which has finished all that it or its caller started. */
export function forget(): void {
  endScoreboards(State.live);
  State.spent |= behaviour().once;
}
