/* Assembling with hazards checked or fixed, with long branches, or with the padding of gfx10.1's branches. */

import { onDemand } from '../../core/on-demand';
import type { Job } from '../assembler';
import { needsPadding } from '../layout/branches';
import { reportFindings } from './findings';
import type { Built } from '../output';
import { assembleRound, isSound, partsOf, type Round } from './rounds';
import { type Stretch, stretchesOf } from './stretches';
import type * as Inserting from './inserting';

/** @param examine Gets the final code of a source that has no error. */
export function assembleAndFix(job: Job, examine?: (round: Round, stretches: () => Stretch[]) => void): Built {
  const { hazards, check, longBranches } = job.options;
  const first = assembleRound(job, ({ engine }) => engine.exports.keepFragments());
  if (!isSound(first)) return first;
  const parts = partsOf(first);
  const inserts = hazards === 'fix' || longBranches || needsPadding(first.assembler);
  const last = inserts
    ? (require('#assembler/fixing/inserting') as typeof Inserting).insertAll(job, first, parts)
    : first;
  if (!isSound(last) || last.assembler.reporter.failed) return last;
  const stretches = onDemand(() => stretchesOf(last, parts));
  if (check || hazards === 'check') reportFindings(last, stretches());
  if (!last.assembler.reporter.failed) examine?.(last, stretches);
  return last;
}
