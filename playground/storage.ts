/** Lists of work in the browser's stores. */
import type { Work } from './work';

type Store = 'sessionStorage' | 'localStorage';

/** Even naming a store throws where the user has blocked it. */
export function read<Item extends Work>(store: Store, key: string): Item[] {
  try {
    const items = JSON.parse(window[store].getItem(key) ?? '[]') as Item[];
    return items.filter(({ source, processor }) => typeof source === 'string' && typeof processor === 'string');
  } catch {
    return [];
  }
}

/** Returns whether they fitted. If not, the store has what it had. */
export function write(store: Store, key: string, items: readonly Work[]): boolean {
  try {
    window[store].setItem(key, JSON.stringify(items.map((item) => ({ ...item, bundle: undefined }))));
    return true;
  } catch {
    return false;
  }
}
