/** A job, opened with the service. */
import { groupBy } from '../../src/core/group';
import { onDemand } from '../../src/core/on-demand';
import { type Fragment, openSource, type OpenSource, type Problem } from '../../src/service';
import { declaredTarget, processorNamed, waveSizeOn } from '../declared-target';
import type { Job } from '../protocol';
import { loadingScriptFor } from './scripts';

export interface Opened {
  readonly job: Job;
  readonly source: OpenSource;
  /** A fault in a macro is marked once, at the outermost call. */
  readonly problems: readonly Problem[];
  /** By line, from 1. */
  readonly fragments: () => ReadonlyMap<number, readonly Fragment[]>;
}

/** Lane masks differ, so another processor gets the same wave size if it has that. */
export function featuresOf({ processor, waveSize, source }: Job, name: string = processor): string[] {
  const { attributes = [] } = declaredTarget(source, processor) ?? {};
  // The other attributes do not change how an instruction is read.
  const halves = attributes.filter((attribute) => attribute.endsWith('real-true16'));
  return [`+wavefrontsize${waveSizeOn(processorNamed(name)!, waveSize)}`, ...halves];
}

async function open(job: Job): Promise<Opened> {
  const options = { target: job.processor, forcesTarget: true, pasted: true, features: featuresOf(job) };
  const source = await loadingScriptFor(job.processor, openSource(job.source, options));
  return {
    job,
    source,
    problems: source.problems.filter(({ isOutermost }) => isOutermost),
    fragments: onDemand(() => groupBy(source.fragments(), ({ line }) => line + 1)),
  };
}

let last: { job: Job; opened: Promise<Opened> } | undefined;

/** Completion and the analysis often ask about the same text. */
export function opened(job: Job): Promise<Opened> {
  const isSame = (['processor', 'waveSize', 'source'] as const).every((key) => last?.job[key] === job[key]);
  if (!isSame) last = { job, opened: open(job) };
  return last!.opened;
}
