/* What is in flight for one sort of producer. */
import { ScoreboardRule } from '../base/behaviour';
import { allocate } from '../base/memory';
import { overlap } from '../flow/accesses';
import { Instruction } from '../flow/instruction-list';

/** Some registers that an instruction has not finished with. */
@unmanaged
export class PendingEvent {
  registers: i32;
  /** Its scoreboard's clock when it was made. */
  birth: i32;
  producer: Instruction;
}

export const EVENT_SIZE = offsetof<PendingEvent>();
const FIRST_ROOM: usize = 16 * EVENT_SIZE;

export function eventAt(address: usize): PendingEvent {
  return changetype<PendingEvent>(address);
}

@unmanaged
export class Scoreboard {
  bit: u64;
  rule: ScoreboardRule;
  /** It runs with whatever makes distance here, so that no event has to be touched to age. */
  clock: i32;
  /** Its events lie from `head` to `tail`, the oldest first, within its room. */
  head: usize;
  tail: usize;
  room: usize;
  roomEnd: usize;

  get isEmpty(): bool {
    return this.head == this.tail;
  }

  ageAt(at: usize): i32 {
    return this.clock - eventAt(at).birth;
  }

  /** It must be no older than the others. */
  // @inline
  push(registers: i32, age: i32, producer: Instruction): void {
    if (this.tail == this.roomEnd) this.makeRoom();
    const event = eventAt(this.tail);
    event.registers = registers;
    event.birth = this.clock - age;
    event.producer = producer;
    this.tail += EVENT_SIZE;
  }

  /** The same, but it takes the place of an event that says no more. So there is a limit to how many there are. */
  // @inline
  add(registers: i32, age: i32, producer: Instruction): void {
    for (let at = this.tail - EVENT_SIZE; at + EVENT_SIZE > this.head && this.ageAt(at) == age; at -= EVENT_SIZE) {
      if (eventAt(at).registers != registers) continue;
      eventAt(at).producer = producer;
      return;
    }
    this.push(registers, age, producer);
  }

  /** Drops those of this age or more. */
  dropFrom(age: i32): void {
    while (this.head < this.tail && this.ageAt(this.head) >= age) this.head += EVENT_SIZE;
  }

  dropOverlapping(access: i32): void {
    this.drop(access, false);
  }

  /** Drops the events for these very registers. */
  dropThose(registers: i32): void {
    this.drop(registers, true);
  }

  private drop(access: i32, isExact: bool): void {
    let kept = this.head;
    for (let at = this.head; at < this.tail; at += EVENT_SIZE) {
      if (isExact ? eventAt(at).registers == access : overlap(eventAt(at).registers, access)) continue;
      if (kept != at) memory.copy(kept, at, EVENT_SIZE);
      kept += EVENT_SIZE;
    }
    this.tail = kept;
  }

  /** Drops the youngest event for some registers, and all that are as old. */
  dropThrough(access: i32): void {
    for (let at = this.tail; at > this.head; at -= EVENT_SIZE) {
      if (overlap(eventAt(at - EVENT_SIZE).registers, access)) return this.dropFrom(this.ageAt(at - EVENT_SIZE));
    }
  }

  has(access: i32): bool {
    for (let at = this.head; at < this.tail; at += EVENT_SIZE) if (overlap(eventAt(at).registers, access)) return true;
    return false;
  }

  clear(): void {
    this.head = this.tail = this.room;
    this.clock = 0;
  }

  private makeRoom(): void {
    const size = this.tail - this.head;
    if (size * 2 >= this.roomEnd - this.room) {
      const wanted: usize = FIRST_ROOM + 4 * size;
      this.room = allocate(wanted);
      this.roomEnd = this.room + wanted;
    }
    memory.copy(this.room, this.head, size);
    this.head = this.room;
    this.tail = this.room + size;
  }
}
