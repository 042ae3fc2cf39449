/** A source with its settings, and the copies of it that the browser keeps. */
import type { Job } from './protocol';

export interface Work extends Job {
  /** Of the file that it was opened from. */
  readonly fileName?: string;
  /** Whether it is an opened file or the example, unchanged, and so needs no copy. */
  readonly isPristine?: boolean;
}

export type Settings = Omit<Work, 'source'>;

export interface EarlierWork extends Work {
  /** When it was replaced, as `Date.now` counts. */
  readonly time: number;
}

/** The tab's last state, and the fragment that its address had then. */
interface Draft extends Work {
  readonly fragment: string;
}

const DRAFT_KEY = 'amdgpu-encoder.draft';
const EARLIER_KEY = 'amdgpu-encoder.earlier';
const MOST_EARLIER = 20;

type Store = 'sessionStorage' | 'localStorage';

/** Even naming a store throws where the user has blocked it. */
function read<Item extends Work>(store: Store, key: string): Item[] {
  try {
    const items = JSON.parse(window[store].getItem(key) ?? '[]') as Item[];
    return items.filter(({ source, processor }) => typeof source === 'string' && typeof processor === 'string');
  } catch {
    return [];
  }
}

function write(store: Store, key: string, items: readonly Work[]): boolean {
  try {
    window[store].setItem(key, JSON.stringify(items));
    return true;
  } catch {
    return false;
  }
}

/** The address is compressed in the background, so it lags the last keys. This does not. Returns whether it fitted. */
export function saveDraft(work: Work): boolean {
  const draft: Draft = { ...work, fragment: location.hash };
  if (write('sessionStorage', DRAFT_KEY, [draft])) return true;
  // An older draft must not win over the address.
  write('sessionStorage', DRAFT_KEY, []);
  return false;
}

/** The draft, unless the user has come with another link. */
export function draftForAddress(): Work | undefined {
  const [draft] = read<Draft>('sessionStorage', DRAFT_KEY);
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // The address may have moved on after the reload began.
  return draft && (draft.fragment === location.hash || navigation?.type === 'reload') ? draft : undefined;
}

/** The newest comes first. */
export const earlierWork = (): EarlierWork[] => read('localStorage', EARLIER_KEY);

/** Keeps work that is about to be replaced, giving up the oldest where room is short. Returns whether it is safe. */
export function keep(work: Work): boolean {
  if (work.isPristine || work.source.trim() === '') return true;
  const others = earlierWork().filter(({ source }) => source !== work.source);
  const all = [{ ...work, time: Date.now() }, ...others].slice(0, MOST_EARLIER);
  return all.some((_, dropped) => write('localStorage', EARLIER_KEY, all.slice(0, all.length - dropped)));
}
