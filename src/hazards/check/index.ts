/* Finds missing waits and hazards in machine code, and plans what fixes them. `docs/known-hazards.md` has the model. */

import type { CodeLayout } from '../../flow/engine-list';
import type { InstructionList } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';
import type { Purpose } from './conditions';
import type { Demand } from './demands';
import { findFaultyBranches } from './faulty-branches';
import { type Finding, findingOf } from './finding';
import { type Remedy, withRemedies } from './remedies';

export type { CodeLayout, Finding, Purpose };

export interface Fix {
  readonly offset: number;
  /** The assembly to insert directly before the instruction at `offset`, after its labels. */
  readonly lines: readonly string[];
  /** Whether they are to run once, where the code starts. */
  readonly isAtEntry: boolean;
}

/**
 * Where an author relies on time alone, one missing wait fails every use of a whole batch of loads. So of the loads
 * that lie this many bytes back, only the first use is reported.
 */
const FAR_BACK = 1024;

/** By ascending offset. Each takes the remedies of those before it as inserted. */
export function findHazards(set: InstructionSet, code: Uint8Array, layout: CodeLayout = {}): Finding[] {
  /** By the name of a wait: where it was last reported. */
  const reported = new Map<string, number>();
  const isNews = (remedy: Remedy): boolean => {
    const { kind, name } = remedy.hazard;
    if (kind !== 'wait') return true;
    const [producer, consumer] = [remedy.offsetOf('producer'), remedy.offsetOf('consumer')];
    if (consumer - producer > FAR_BACK && producer < (reported.get(name) ?? 0)) return false;
    reported.set(name, consumer);
    return true;
  };
  const findings = withRemedies(set, code, layout, 'check', (remedies) => remedies.filter(isNews).map(findingOf));
  const faulty = findFaultyBranches(set, code, layout);
  return faulty.length === 0 ? findings : [...findings, ...faulty].sort((one, other) => one.offset - other.offset);
}

/** By ascending offset, one for each. */
function fixesOf(remedies: readonly Remedy[]): Fix[] {
  const fixes: { offset: number; lines: readonly string[]; isAtEntry: boolean }[] = [];
  for (const { offset, lines, hazard } of remedies) {
    const last = fixes.at(-1);
    if (last?.offset === offset) last.lines = last.lines.concat(lines);
    else if (lines.length > 0) fixes.push({ offset, lines, isAtEntry: hazard.remedyAtEntry === true });
  }
  return fixes;
}

const errataOf = (remedies: readonly Remedy[]): Finding[] =>
  remedies.filter(({ hazard }): boolean => hazard.fault !== undefined).map(findingOf);

/** With all of them inserted, only the findings are left for which no insertion helps. */
export const planFixes = (
  set: InstructionSet,
  code: Uint8Array,
  layout: CodeLayout = {},
  purpose: Purpose = 'fix',
): Fix[] => withRemedies(set, code, layout, purpose, fixesOf);

/** What no insertion helps. */
export const findErrata = (set: InstructionSet, code: Uint8Array, layout: CodeLayout, purpose: Purpose): Finding[] =>
  withRemedies(set, code, layout, purpose, errataOf);

export interface Plan {
  readonly fixes: readonly Fix[];
  /** What no insertion helps. */
  readonly errata: readonly Finding[];
  /** Of the code as it is. */
  readonly instructions: InstructionList;
  /** For a program that may have a loop: what its waits are for. */
  readonly demands: readonly Demand[];
}

const branchesBack = ({ transfers, flow, offsets }: InstructionList): boolean =>
  transfers.some((each): boolean => (flow.targetOffsetOf(each) ?? Infinity) <= offsets[each]);

/** Decoding is a third of the work, so this does it once for all of a plan. */
export const planWithList = (set: InstructionSet, code: Uint8Array, layout: CodeLayout, purpose: Purpose): Plan =>
  withRemedies(set, code, layout, purpose, (remedies, listed, demands) => ({
    fixes: fixesOf(remedies),
    errata: errataOf(remedies),
    instructions: listed(),
    demands: purpose === 'program' && branchesBack(listed()) ? demands() : [],
  }));
