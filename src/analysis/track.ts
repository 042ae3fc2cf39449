/* What is in flight for one sort of producer. */

import { overlap } from '../decode/accesses';
import type { TrackRule } from './rules';

/** A token is three numbers: its registers, the clock when it was made, and the instruction that made it. */
export const TOKEN = 3;
export const BIRTH = 1;
export const PRODUCER = 2;

export class Track {
  /** From `head` to `tail`, the oldest first. */
  tokens = new Int32Array(16 * TOKEN);
  head = 0;
  tail = 0;
  /** It runs with whatever makes distance here, so that no token has to be touched to age. */
  clock = 0;
  readonly reach: number;
  readonly after: number;
  readonly isOrdered: boolean;
  readonly isUnrelated: boolean;
  readonly inPairs: boolean;
  readonly countsWaitStates: boolean;
  readonly tellsProducers: boolean;

  constructor(
    readonly bit: number,
    { span, reach, after, tellsProducers }: TrackRule,
  ) {
    this.reach = reach;
    this.after = after;
    this.isOrdered = span.isOrdered === true;
    this.isUnrelated = span.unrelated === true;
    this.inPairs = span.inPairs === true;
    this.countsWaitStates = span.counts === undefined;
    this.tellsProducers = tellsProducers;
  }

  get isEmpty(): boolean {
    return this.head === this.tail;
  }

  ageAt(at: number): number {
    return this.clock - this.tokens[at + BIRTH];
  }

  /** It must be no older than the others. */
  add(registers: number, age: number, producer: number): void {
    // Where nothing ages, a second token for the same registers says nothing new.
    let at = this.reach === 0 ? this.head : this.tail;
    while (at < this.tail && this.tokens[at] !== registers) at += TOKEN;
    if (at === this.tail) {
      if (at === this.tokens.length) at = this.makeRoom();
      this.tail = at + TOKEN;
    }
    this.tokens[at] = registers;
    this.tokens[at + BIRTH] = this.clock - age;
    this.tokens[at + PRODUCER] = producer;
  }

  /** Drops those of this age or more. */
  dropFrom(age: number): void {
    while (this.head < this.tail && this.ageAt(this.head) >= age) this.head += TOKEN;
    if (this.head === this.tail) this.clear();
  }

  dropOverlapping(access: number): void {
    let kept = this.head;
    for (let at = this.head; at < this.tail; at += TOKEN) {
      if (overlap(this.tokens[at], access)) continue;
      this.tokens.copyWithin(kept, at, at + TOKEN);
      kept += TOKEN;
    }
    this.tail = kept;
  }

  has(access: number): boolean {
    for (let at = this.head; at < this.tail; at += TOKEN) if (overlap(this.tokens[at], access)) return true;
    return false;
  }

  clear(): void {
    this.head = this.tail = this.clock = 0;
  }

  /** Returns the new tail. */
  private makeRoom(): number {
    const size = this.tail - this.head;
    if (2 * size <= this.tokens.length) this.tokens.copyWithin(0, this.head, this.tail);
    else {
      const larger = new Int32Array(2 * this.tokens.length);
      larger.set(this.tokens.subarray(this.head, this.tail));
      this.tokens = larger;
    }
    this.head = 0;
    return size;
  }
}
