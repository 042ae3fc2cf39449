/** Keeps the page's address in step with the work. */
import { MAX_SOURCE_BYTES, toFragment } from './link';
import type { Job } from './protocol';

/** Browsers refuse longer addresses. */
const MAX_FRAGMENT_LENGTH = 1_000_000;

export class Address {
  /** Whether the address alone would bring the work back. */
  isCurrent: boolean = true;
  private turn: number = 0;

  /** Also calls off a save that is under way. */
  markStale(): void {
    this.isCurrent = false;
    this.turn++;
  }

  /** Gives the link, or nothing where the source is too long for one. */
  async save(job: Job): Promise<string | undefined> {
    const [turn, former] = [++this.turn, location.hash];
    const fragment = await toFragment(job);
    const fits = fragment.length <= MAX_FRAGMENT_LENGTH && new Blob([job.source]).size <= MAX_SOURCE_BYTES;
    const link = new URL(fits ? fragment : '', location.href).href;
    // Meanwhile the user may have typed on, or followed another link.
    if (turn === this.turn && former === location.hash) {
      history.replaceState(null, '', link);
      this.isCurrent = fits;
    }
    return fits ? link : undefined;
  }
}
