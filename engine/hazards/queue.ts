/* A binary heap of numbers, which gives the least first. */
import { allocate } from '../base/memory';

@unmanaged
export class Queue {
  length: usize;
  /** They count from 1. */
  items: usize;

  static withRoom(room: i32): Queue {
    const queue = changetype<Queue>(allocate(offsetof<Queue>()));
    queue.items = allocate(8 * (room + 1));
    return queue;
  }

  push(item: u64): void {
    let place = ++this.length;
    for (; place > 1 && this.at(place >> 1) > item; place >>= 1) this.set(place, this.at(place >> 1));
    this.set(place, item);
  }

  take(): u64 {
    const least = this.at(1);
    const last = this.at(this.length);
    let place: usize = 1;
    this.length--;
    for (let child: usize = 2; child <= this.length; child = 2 * place) {
      if (child < this.length && this.at(child + 1) < this.at(child)) child++;
      if (this.at(child) >= last) break;
      this.set(place, this.at(child));
      place = child;
    }
    this.set(place, last);
    return least;
  }

  private at(place: usize): u64 {
    return load<u64>(this.items + 8 * place);
  }

  private set(place: usize, item: u64): void {
    store<u64>(this.items + 8 * place, item);
  }
}
