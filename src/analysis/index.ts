/* Finds missing waits and hazards in machine code, and plans what mends them. `docs/known-hazards.md` has the model. */

import { catalogueOf, Listing } from '../decode/listing';
import type { InstructionSet } from '../target/instruction-set';
import { type Finding, findingOf } from './finding';
import { type CodeLayout, Flow } from './flow';
import type { Remedy } from './remedies';
import { rulesOf } from './rules';

export type { CodeLayout, Finding };

export interface Mend {
  readonly offset: number;
  /** The assembly to insert directly before the instruction at `offset`, after its labels. */
  readonly lines: readonly string[];
}

function analyse(set: InstructionSet, code: Uint8Array, layout: CodeLayout): { listing: Listing; remedies: Remedy[] } {
  const catalogue = catalogueOf(set);
  const listing = new Listing(catalogue, code, layout.data);
  return { listing, remedies: new Flow(rulesOf(catalogue), listing, layout).solve() };
}

/** By ascending offset. Each takes the remedies of those before it as inserted. */
export function findHazards(set: InstructionSet, code: Uint8Array, layout: CodeLayout = {}): Finding[] {
  const { listing, remedies } = analyse(set, code, layout);
  return remedies.map((remedy): Finding => findingOf(listing, remedy));
}

/** By ascending offset, one for each. With all of them inserted, no finding is left. */
export function planMends(set: InstructionSet, code: Uint8Array, layout: CodeLayout = {}): Mend[] {
  const { listing, remedies } = analyse(set, code, layout);
  const mends: { offset: number; lines: string[] }[] = [];
  for (const { violation, lines } of remedies) {
    const offset = listing.offsets[violation.consumer];
    if (mends.at(-1)?.offset !== offset) mends.push({ offset, lines: [] });
    mends.at(-1)!.lines.push(...lines);
  }
  return mends;
}
