/* What is in flight for one sort of producer. */
import { TrackRule } from '../base/behaviour';
import { allocate } from '../base/memory';
import { overlap } from './accesses';
import { Instruction } from './listing';

/** Some registers that an instruction has not finished with. */
@unmanaged
export class Token {
  registers: i32;
  /** Its track's clock when it was made. */
  birth: i32;
  producer: Instruction;
}

export const TOKEN_SIZE = offsetof<Token>();
const FIRST_ROOM: usize = 16 * TOKEN_SIZE;

export function tokenAt(address: usize): Token {
  return changetype<Token>(address);
}

@unmanaged
export class Track {
  bit: u64;
  rule: TrackRule;
  /** It runs with whatever makes distance here, so that no token has to be touched to age. */
  clock: i32;
  /** Its tokens lie from `head` to `tail`, the oldest first, within its room. */
  head: usize;
  tail: usize;
  room: usize;
  roomEnd: usize;

  get isEmpty(): bool {
    return this.head == this.tail;
  }

  ageAt(at: usize): i32 {
    return this.clock - tokenAt(at).birth;
  }

  /** It must be no older than the others. */
  push(registers: i32, age: i32, producer: Instruction): void {
    if (this.tail == this.roomEnd) this.makeRoom();
    const token = tokenAt(this.tail);
    token.registers = registers;
    token.birth = this.clock - age;
    token.producer = producer;
    this.tail += TOKEN_SIZE;
  }

  /** The same, but it takes the place of a token that says no more. So there is a limit to how many there are. */
  add(registers: i32, age: i32, producer: Instruction): void {
    for (let at = this.tail - TOKEN_SIZE; at + TOKEN_SIZE > this.head && this.ageAt(at) == age; at -= TOKEN_SIZE) {
      if (tokenAt(at).registers != registers) continue;
      tokenAt(at).producer = producer;
      return;
    }
    this.push(registers, age, producer);
  }

  /** Drops those of this age or more. */
  dropFrom(age: i32): void {
    while (this.head < this.tail && this.ageAt(this.head) >= age) this.head += TOKEN_SIZE;
  }

  dropOverlapping(access: i32): void {
    let kept = this.head;
    for (let at = this.head; at < this.tail; at += TOKEN_SIZE) {
      if (overlap(tokenAt(at).registers, access)) continue;
      if (kept != at) memory.copy(kept, at, TOKEN_SIZE);
      kept += TOKEN_SIZE;
    }
    this.tail = kept;
  }

  /** Drops the youngest token for some registers, and all that are as old. */
  dropThrough(access: i32): void {
    for (let at = this.tail; at > this.head; at -= TOKEN_SIZE) {
      if (overlap(tokenAt(at - TOKEN_SIZE).registers, access)) return this.dropFrom(this.ageAt(at - TOKEN_SIZE));
    }
  }

  has(access: i32): bool {
    for (let at = this.head; at < this.tail; at += TOKEN_SIZE) if (overlap(tokenAt(at).registers, access)) return true;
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
