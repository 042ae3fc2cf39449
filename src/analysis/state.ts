/* All that is in flight at one point of the code, and how the paths into a label are joined. */

import { firstOf, widthOf } from '../decode/accesses';
import type { Listing } from '../decode/listing';
import { RegisterNumber } from '../engine/protocol';
import type { Rules } from './rules';
import { PRODUCER, TOKEN, Track } from './track';

/** The state at a label. Its tokens are four numbers each: track, registers, age and producer. */
export interface Snapshot {
  spent: number;
  tokens: number[];
}

const SAVED = 4;

export const lowestOf = (set: number): number => 31 - Math.clz32(set & -set);

export class State {
  readonly tracks: readonly Track[];
  /** The tracks that have a token. */
  live = 0;
  /** The tracks that hold only once, and have ended. */
  spent = 0;
  /** By register: the tracks that may have a token for it. A bit is cleared only when a search finds none. */
  readonly suspects = new Int32Array(RegisterNumber.end);
  private readonly once: number;

  constructor(
    rules: Rules,
    private readonly listing: Listing,
  ) {
    this.tracks = rules.tracks.map((rule, index): Track => new Track(1 << index, rule));
    this.once = rules.where(({ once }): boolean => once === true);
  }

  add(track: Track, registers: number, age: number, producer: number): void {
    track.add(registers, age, producer);
    this.live |= track.bit;
    const first = firstOf(registers);
    for (let at = first + widthOf(registers) - 1; at >= first; at--) this.suspects[at] |= track.bit;
  }

  /** Ends the tokens of this age or more. */
  dropFrom(track: Track, age: number): void {
    if (this.once & track.bit && (age === 0 || (!track.isEmpty && track.ageAt(track.head) >= age))) {
      this.spent |= track.bit;
      track.clear();
    }
    track.dropFrom(age);
    if (track.isEmpty) this.live &= ~track.bit;
  }

  /** A count above 0 says nothing of what returns in any order. */
  wait(tracks: number, count: number): void {
    for (let set = tracks & this.live; set !== 0; set &= set - 1) {
      const track = this.tracks[lowestOf(set)];
      if (count === 0 || track.isOrdered) this.dropFrom(track, count);
    }
  }

  /** After unknown code, which has finished all that it or its caller started. */
  forget(): void {
    this.restore(undefined);
    this.spent = this.once;
  }

  restore(snapshot: Snapshot | undefined): void {
    for (let set = this.live; set !== 0; set &= set - 1) this.tracks[lowestOf(set)].clear();
    this.live = 0;
    this.spent = snapshot?.spent ?? 0;
    const tokens = snapshot?.tokens ?? [];
    for (let at = 0; at < tokens.length; at += SAVED) {
      const track = this.tracks[tokens[at]];
      if (!(this.spent & track.bit)) this.add(track, tokens[at + 1], tokens[at + 2], tokens[at + 3]);
    }
  }

  /** Adds this state to a label's, in which each token keeps its least age. It says whether that has changed. */
  joinInto(snapshot: Snapshot): boolean {
    const { tokens } = snapshot;
    const known = tokens.length;
    let isChanged = (this.spent & ~snapshot.spent) !== 0;
    snapshot.spent |= this.spent;
    let start = 0;
    for (let set = this.live; set !== 0; set &= set - 1) {
      const index = lowestOf(set);
      const track = this.tracks[index];
      while (start < known && tokens[start] < index) start += SAVED;
      for (let at = track.head; at < track.tail; at += TOKEN) {
        const producer = track.tokens[at + PRODUCER];
        const age = track.ageAt(at);
        const twin = this.twinOf(tokens, start, known, index, track.tokens[at], producer);
        if (twin >= 0 && tokens[twin + 2] <= age) continue;
        isChanged = true;
        if (twin < 0) tokens.push(index, track.tokens[at], age, producer);
        else tokens.splice(twin + 2, 2, age, producer);
      }
    }
    if (isChanged && known > 0) snapshot.tokens = sorted(tokens);
    return isChanged;
  }

  private twinOf(
    tokens: readonly number[],
    start: number,
    end: number,
    track: number,
    registers: number,
    producer: number,
  ): number {
    const { operations } = this.listing;
    const { tellsProducers } = this.tracks[track];
    for (let at = start; at < end && tokens[at] === track; at += SAVED) {
      if (tokens[at + 1] === registers && (!tellsProducers || operations[tokens[at + 3]] === operations[producer]))
        return at;
    }
    return -1;
  }
}

/** By track, and the oldest first. */
function sorted(tokens: readonly number[]): number[] {
  const places = Array.from({ length: tokens.length / SAVED }, (_, index): number => index * SAVED);
  places.sort((one, other): number => tokens[one] - tokens[other] || tokens[other + 2] - tokens[one + 2]);
  const result: number[] = [];
  for (const at of places) result.push(tokens[at], tokens[at + 1], tokens[at + 2], tokens[at + 3]);
  return result;
}
