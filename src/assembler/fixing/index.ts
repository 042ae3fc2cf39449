/* Assembling with hazards checked or fixed, with long branches, or with the padding of gfx10.1's branches. */

import type { Job } from '../assembler';
import { needsPadding } from '../layout/branches';
import { reportFindings } from './findings';
import type { Built } from '../output';
import { assembleRound, isSound, partsOf } from './rounds';
import type * as Inserting from './inserting';

export function assembleAndFix(job: Job): Built {
  const { hazards, longBranches } = job.options;
  const first = assembleRound(job, ({ engine }) => void engine.exports.keepFragments(-1));
  if (!isSound(first)) return first;
  const parts = partsOf(first);
  const inserts = hazards === 'fix' || longBranches || needsPadding(first.assembler);
  const last = inserts ? (require('./inserting') as typeof Inserting).insertAll(job, first, parts) : first;
  if (hazards !== 'check' || !isSound(last) || last.assembler.reporter.failed) return last;
  reportFindings(last, parts);
  return last;
}
