/* Finds missing waits and hazards in machine code, and plans what mends them. `docs/known-hazards.md` has the model. */

import type { CodeLayout } from '../decode/engine-listing';
import { catalogueOf, Listing } from '../decode/listing';
import type { InstructionSet } from '../target/instruction-set';
import { type Finding, findingOf } from './finding';
import { type OnListed, type Remedy, visitRemedies } from './remedies';

export type { CodeLayout, Finding };

export interface Mend {
  readonly offset: number;
  /** The assembly to insert directly before the instruction at `offset`, after its labels. */
  readonly lines: readonly string[];
}

/**
 * Where an author relies on time alone, one missing wait fails every use of a whole batch of loads. So of the loads
 * that lie this many bytes back, only the first use is reported.
 */
const FAR_BACK = 1024;

/** By ascending offset. Each takes the remedies of those before it as inserted. */
export function findHazards(set: InstructionSet, code: Uint8Array, layout: CodeLayout = {}): Finding[] {
  const findings: Finding[] = [];
  /** By the name of a wait: where it was last reported. */
  const reported = new Map<string, number>();
  visitRemedies(set, code, layout, (remedy): void => {
    const { kind, name } = remedy.hazard;
    if (kind === 'wait') {
      const [producer, consumer] = [remedy.offsetOf('producer'), remedy.offsetOf('consumer')];
      if (consumer - producer > FAR_BACK && producer < (reported.get(name) ?? 0)) return;
      reported.set(name, consumer);
    }
    findings.push(findingOf(remedy));
  });
  return findings;
}

/** By ascending offset, one for each. With all of them inserted, no finding is left. */
export function planMends(set: InstructionSet, code: Uint8Array, layout: CodeLayout = {}, onListed?: OnListed): Mend[] {
  const mends: { offset: number; lines: string[] }[] = [];
  const visit = (remedy: Remedy): void => {
    const offset = remedy.offsetOf('consumer');
    if (mends.at(-1)?.offset === offset) mends.at(-1)!.lines.push(...remedy.lines);
    else mends.push({ offset, lines: remedy.lines });
  };
  visitRemedies(set, code, layout, visit, onListed);
  return mends;
}

export interface Plan {
  readonly mends: readonly Mend[];
  /** Of the code as it is. */
  readonly listing: Listing;
}

/** Decoding is a third of the work, so this does it once for both. */
export function planWithListing(set: InstructionSet, code: Uint8Array, layout: CodeLayout): Plan {
  let listing!: Listing;
  const mends = planMends(set, code, layout, (...listed): void => {
    listing = new Listing(catalogueOf(set), code, layout.data, listed);
  });
  return { mends, listing };
}
