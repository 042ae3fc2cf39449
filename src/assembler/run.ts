/* From a source to its output, with options that are known to be sound. */
import { withEngine } from '../engine/pool';
import type { InstructionSet } from '../target/instruction-set';
import type { Job } from './assembler';
import { needsPadding } from './layout/branches';
import type { AssembleOptions, Source } from './options';
import { type Assembled, build, type Built, finish } from './output';
import type { StoredSource } from './source/source-file';
import { createJob, translate } from './translate';
import type * as Fixing from './fixing';

const fixing = (): typeof Fixing => require('#assembler/fixing/index');

function run(job: Job): Built {
  if (job.options.hazards || job.options.check || job.options.longBranches) return fixing().assembleAndFix(job);
  const built = build(translate(job));
  const isSound = built.contents !== undefined && !built.assembler.reporter.failed;
  return isSound && needsPadding(built.assembler) ? fixing().assembleAndFix(job) : built;
}

/** @param attributes The items of `-mattr`. */
export const assembleSource = (
  set: InstructionSet,
  source: Source | StoredSource,
  options: AssembleOptions,
  attributes: readonly string[],
): Assembled => withEngine((engine) => finish(run(createJob(engine, set, source, options, attributes))));
