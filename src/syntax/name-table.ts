const encoder = new TextEncoder();

/** One step of the hash that a `NameTable` uses, from 0. A loop that looks for a name's end can hash as it goes. */
export const hashStep = (hash: number, byte: number): number => (Math.imul(hash, 0x01000193) + byte) | 0;

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = hashStep(hash, bytes[at]);
  return hash;
}

/** A slot is four integers: hash, where the name starts in the pool, its length, and 1 + the index of its value. */
const SLOT = 4;

/** A map from names to values that is searched with a stretch of source bytes, so a lookup makes no string. */
export class NameTable<T> {
  /** V8 makes typed arrays of up to 64 bytes much faster than larger ones, and many tables hold one name. */
  private slots: Int32Array = new Int32Array(4 * SLOT);
  /** How many of a hash's 32 bits are not part of a slot number. */
  private shift: number = 30;
  private pool: Uint8Array = new Uint8Array(64);
  private poolSize: number = 0;
  /** In the order in which their names were first set. */
  readonly values: T[] = [];

  get(bytes: Uint8Array, start: number, end: number): T | undefined {
    return this.getHashed(hashOf(bytes, start, end), bytes, start, end);
  }

  getHashed(hash: number, bytes: Uint8Array, start: number, end: number): T | undefined {
    const entry = this.slots[this.slotOf(hash, bytes, start, end) + 3];
    return entry === 0 ? undefined : this.values[entry - 1];
  }

  set(name: string, value: T): void {
    // The name is spelled straight into the pool: an array for each of thousands of mnemonics would slow the start.
    const start = this.poolSize;
    this.reserve(name.length * 3);
    const pool = this.pool;
    let end = start;
    let seen = 0;
    for (let index = 0; index < name.length; index++) {
      const code = name.charCodeAt(index);
      seen |= code;
      pool[end++] = code;
    }
    if (seen > 0x7f) end = start + encoder.encodeInto(name, pool.subarray(start)).written;
    this.enter(end, value);
  }

  setBytes(bytes: Uint8Array, start: number, end: number, value: T): void {
    this.reserve(end - start);
    const pool = this.pool;
    let to = this.poolSize;
    for (let at = start; at < end; at++) pool[to++] = bytes[at];
    this.enter(to, value);
  }

  /** The slot that holds the name, or else the empty one where it belongs. */
  private slotOf(hash: number, bytes: Uint8Array, start: number, end: number): number {
    const { slots, pool } = this;
    const length = end - start;
    const mask = slots.length - 1;
    for (let slot = this.home(hash); ; slot = (slot + SLOT) & mask) {
      if (slots[slot + 3] === 0) return slot;
      if (slots[slot] !== hash || slots[slot + 2] !== length) continue;
      const name = slots[slot + 1];
      let index = 0;
      while (index < length && pool[name + index] === bytes[start + index]) index++;
      if (index === length) return slot;
    }
  }

  private home(hash: number): number {
    return (Math.imul(hash, 0x9e3779b1) >>> this.shift) * SLOT;
  }

  /** Enters the name that has been written to the pool's free space, up to `end`. */
  private enter(end: number, value: T): void {
    const { slots, pool, poolSize: start } = this;
    const hash = hashOf(pool, start, end);
    const slot = this.slotOf(hash, pool, start, end);
    if (slots[slot + 3] !== 0) {
      this.values[slots[slot + 3] - 1] = value;
      return;
    }
    slots[slot] = hash;
    slots[slot + 1] = start;
    slots[slot + 2] = end - start;
    slots[slot + 3] = this.values.push(value);
    this.poolSize = end;
    if (this.values.length * 2 * SLOT > slots.length) this.grow();
  }

  private reserve(count: number): void {
    if (this.poolSize + count <= this.pool.length) return;
    const pool = new Uint8Array((this.poolSize + count) * 2);
    pool.set(this.pool);
    this.pool = pool;
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 4));
    this.shift -= 2;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 3] === 0) continue;
      let slot = this.home(old[from]);
      while (slots[slot + 3] !== 0) slot = (slot + SLOT) & (slots.length - 1);
      for (let field = 0; field < SLOT; field++) slots[slot + field] = old[from + field];
    }
  }
}
