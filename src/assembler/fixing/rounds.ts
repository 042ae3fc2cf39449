/* One assembly of a source that is checked or fixed, which keeps where each instruction was written. */

import type { Code } from '../../hazards/fix/code';
import { codeSections } from '../../object/model';
import type { Job } from '../assembler';
import { Frames, type Position } from '../source/frames';
import { build, type Built } from '../output';
import { Fragments, type SectionFragments } from './fragments';
import { SectionCode } from './section-code';
import { translate } from '../translate';

/** An assembly without errors. */
export interface Round extends Built {
  readonly fragments: Fragments;
  readonly code: SectionCode;
}

export const isSound = (built: Built): built is Round => 'fragments' in built;

/** It ends the life of any earlier round, but for its fragments' offsets. */
export function assembleRound(job: Job, startEditing: NonNullable<Job['startEditing']>): Round | Built {
  job.engine.exports.emptyHeap();
  const built = build(translate({ ...job, frames: new Frames(job.engine), startEditing }));
  if (!built.contents || built.assembler.reporter.failed) return built;
  return {
    ...built,
    fragments: new Fragments(job.engine),
    code: new SectionCode(built.assembler, built.contents.object),
  };
}

/** One section of code, through all rounds. */
export class Part {
  constructor(
    /** The engine's. */
    readonly number: number,
    /** As they are without any edit. */
    readonly original: SectionFragments,
    readonly originalSize: number,
  ) {}

  fragmentsIn(round: Round): SectionFragments {
    return this.original.in(round.fragments);
  }

  codeIn(round: Round): Code {
    return round.code.of(round.assembler.sections.numbered(this.number)!, this.fragmentsIn(round));
  }

  /** Where an original offset is written. */
  positionIn(round: Round, offset: number): Position {
    return this.fragmentsIn(round).positionOf(this.original.indexAt(offset));
  }
}

export function partsOf({ assembler: { sections }, contents, fragments }: Round): Part[] {
  const bySection = fragments.bySection();
  return codeSections(contents!.object).flatMap((section): Part[] => {
    const number = sections.numberOf(section);
    return bySection.has(number) ? [new Part(number, bySection.get(number)!, section.size)] : [];
  });
}

/** By the number of their section. */
export const codesIn = (round: Round, parts: readonly Part[]): Map<number, Code> =>
  new Map(parts.map((part) => [part.number, part.codeIn(round)]));
