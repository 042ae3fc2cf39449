/** The tab's last state. The address is compressed in the background, so it lags the last keys. This does not. */
import { read, write } from './storage';
import type { Work } from './work';

export interface Draft extends Work {
  /** What the address had then. */
  readonly fragment: string;
  /** Where the source is, if it did not fit. */
  readonly overflow?: 'in the address' | 'lost';
}

const KEY = 'amdgpu-encoder.draft';

/** Returns whether a reload would bring the work back. */
export function saveDraft(work: Work, isInAddress: boolean): boolean {
  const whole: Draft = { ...work, fragment: location.hash };
  if (write('sessionStorage', KEY, [whole])) return true;
  const rest: Draft = { ...whole, source: '', overflow: isInAddress ? 'in the address' : 'lost' };
  write('sessionStorage', KEY, [rest]);
  return isInAddress;
}

/** The draft, unless the user has come with another link. */
export function draftForAddress(): Draft | undefined {
  const [draft] = read<Draft>('sessionStorage', KEY);
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  // The address may have moved on after the reload began.
  return draft && (draft.fragment === location.hash || navigation?.type === 'reload') ? draft : undefined;
}
