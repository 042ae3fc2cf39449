/* All that is in flight at one point of the code. */
import { RegisterNumber } from '../../src/engine/protocol';
import { behaviour } from '../base/behaviour';
import { allocate } from '../base/memory';
import { endOf, firstOf } from './accesses';
import { Track } from './track';

export class State {
  /** The tracks that have a token. */
  static live: u64;
  /** The tracks that have ended for good. */
  static spent: u64;
  /** For each mode, a bit that says that it may be on, and one that it may be off. */
  static modes: i32;
}

let tracks: usize;
/** By register: the tracks that may have a token for it. A bit is cleared only when a search finds none. */
let suspects: usize;

export function trackAt(index: i32): Track {
  return changetype<Track>(tracks + <usize>index * offsetof<Track>());
}

export function lowestOf(set: u64): Track {
  return trackAt(<i32>ctz(set));
}

export function startState(): void {
  const rules = behaviour().tracks;
  tracks = allocate(rules.length * offsetof<Track>());
  suspects = allocate(8 * RegisterNumber.end);
  for (let index = 0; index < rules.length; index++) {
    const track = trackAt(index);
    track.bit = (<u64>1) << index;
    track.rule = rules.at(index);
  }
  State.live = 0;
}

export function suspectsOf(access: i32): u64 {
  let set: u64 = 0;
  for (let register = firstOf(access), end = endOf(access); register < end; register++)
    set |= load<u64>(suspects + 8 * register);
  return set;
}

/** Follows the adding of a token. */
export function suspect(track: Track, access: i32): void {
  State.live |= track.bit;
  for (let at = suspects + 8 * firstOf(access), end = suspects + 8 * endOf(access); at < end; at += 8) {
    store<u64>(at, load<u64>(at) | track.bit);
  }
}

export function acquit(track: Track, access: i32): void {
  for (let at = suspects + 8 * firstOf(access), end = suspects + 8 * endOf(access); at < end; at += 8) {
    store<u64>(at, load<u64>(at) & ~track.bit);
  }
}

export function endTrack(track: Track): void {
  track.clear();
  State.live &= ~track.bit;
  State.spent |= track.bit & behaviour().once;
  if (track.rule.companions) endTracks(track.rule.companions);
}

export function endTracks(tracks: u64): void {
  for (let set = tracks & State.live; set != 0; set &= set - 1) endTrack(lowestOf(set));
}

/** Ends the tokens of this age or more, on a live track. */
export function endFrom(track: Track, age: i32): void {
  if (track.ageAt(track.head) < age) return;
  track.dropFrom(age);
  if (track.isEmpty || track.bit & behaviour().once) endTrack(track);
}

/** A count above 0 says nothing of what returns in any order. */
export function waitFor(tracks: u64, count: i32): void {
  for (let set = tracks & State.live; set != 0; set &= (set - 1) & State.live) {
    const track = lowestOf(set);
    if (count == 0 || track.rule.isOrdered) endFrom(track, count + track.rule.isUncounted);
  }
}

/** After unknown code, which has finished all that it or its caller started. */
export function forget(): void {
  endTracks(State.live);
  State.spent |= behaviour().once;
}
