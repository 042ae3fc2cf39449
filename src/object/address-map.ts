import type { Section } from './model';

/** A place in a section. */
export interface Location {
  readonly section: Section;
  readonly offset: number;
}

/** The last index whose key is at most `value`, or -1. The keys ascend. */
export function lastAtOrBefore(items: { length: number }, key: (index: number) => number, value: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(middle) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The same for plain numbers, where a call for each step would take most of the time. */
export function lastNotAbove(ascending: Int32Array, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Those of a list by ascending offset that start from `start` on, and before `end`. */
export function startingWithin<Item extends { offset: number }>(
  items: readonly Item[],
  start: number,
  end: number,
): Item[] {
  const firstAt = (offset: number): number => lastAtOrBefore(items, (index) => items[index].offset, offset - 1) + 1;
  return items.slice(firstAt(start), firstAt(end));
}

/** Where the sections of a linked object are loaded. */
export class AddressMap {
  private readonly ascending: [Section, number][];

  constructor(private readonly addresses: ReadonlyMap<Section, number>) {
    this.ascending = [...addresses].sort((left, right) => left[1] - right[1] || left[0].size - right[0].size);
  }

  /** 0 for a section that is not loaded. */
  addressOf(section: Section): number {
    return this.addresses.get(section) ?? 0;
  }

  /** The section that holds an address, or that ends at it. */
  locate(address: number): Location | undefined {
    const entry = this.ascending[lastAtOrBefore(this.ascending, (index) => this.ascending[index][1], address)];
    return entry && address - entry[1] <= entry[0].size ? { section: entry[0], offset: address - entry[1] } : undefined;
  }
}
