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
