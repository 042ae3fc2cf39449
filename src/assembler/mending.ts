/*
 * Assembling with hazards checked or mended, with long branches, or with the padding of gfx10.1's branches. The source
 * is read again with the mender's edits until they stay the same.
 */

import { type Code, Placement, Refusal } from '../mend/code';
import { Mender } from '../mend/mender';
import { codeSections, type Section } from '../object/model';
import type { Assembler, Job } from './assembler';
import { needsPadding } from './branches';
import { fileError } from './diagnostic';
import { type PieceEdits, startEditing } from './editor';
import { reportFindings } from './findings';
import { FAR_BRANCH_ADVICE } from './fixups';
import { Frames, type Position } from './frames';
import { build, type Built } from './output';
import { Pieces, type SectionPieces } from './pieces';
import { SectionCode } from './section-code';
import { translate } from './translate';

const STILL_FAULTY =
  'this branch goes over 63 words, which this processor gets wrong, and the alignment after it swallows the s_nop that is added: put an s_nop before it';
const UNSTABLE =
  'nothing can be inserted into this source: which instructions it has depends on where its labels are, through .if or .rept';

/** One section of code, through all rounds. */
class Part {
  private readonly original: Int32Array;
  mender: Mender | undefined = undefined;

  constructor(
    readonly number: number,
    private readonly first: SectionPieces,
    section: Section,
  ) {
    this.original = first.offsets(section.size);
  }

  piecesIn(round: Round): SectionPieces {
    return this.first.in(round.pieces);
  }

  codeIn(round: Round): Code {
    return round.code.of(round.assembler.sections.numbered(this.number)!, this.piecesIn(round));
  }

  /** Where an original offset is written. */
  positionIn(round: Round, offset: number): Position {
    return this.piecesIn(round).positionOf(this.first.indexAt(offset));
  }

  revise(round: Round): boolean {
    const { set, job } = round.assembler;
    const code = this.codeIn(round);
    const mender = (this.mender ??= new Mender(
      set!,
      code,
      job.options,
      `${unusedPrefix(round.assembler)}${this.number}.`,
    ));
    const placement = new Placement(this.original, this.piecesIn(round).offsets(code.bytes.length), mender.edits);
    return mender.revise({ code, placement });
  }

  edits(): PieceEdits {
    return Array.from(this.mender!.edits, ([offset, edit]) => {
      const index = this.first.indexAt(offset);
      if (this.first.offsetOf(index) === offset) return [this.first.numbers[index], edit] as const;
      throw new Refusal(
        offset,
        `something has to be inserted at byte ${offset - this.first.offsetOf(index)} of this data: write its instructions as such`,
      );
    });
  }
}

/** One assembly of the source. */
interface Round extends Built {
  readonly pieces: Pieces;
  readonly code: SectionCode;
}

/** For the labels of islands, which a listing that is assembled again may have already. */
function unusedPrefix({ symbols, listing }: Assembler): string {
  const names = listing ? symbols.names() : [];
  let prefix = '.Lisland';
  while (names.some((name): boolean => name.startsWith(prefix))) prefix += '_';
  return prefix;
}

function assembleWith(job: Job, edits: PieceEdits): Round | Built {
  job.engine.exports.emptyHeap();
  const built = build(
    translate({ ...job, frames: new Frames(job.engine), startEditing: (assembler) => startEditing(assembler, edits) }),
  );
  if (!built.contents || built.assembler.reporter.failed) return built;
  return { ...built, pieces: new Pieces(job.engine), code: new SectionCode(built.assembler, built.contents.object) };
}

const isSound = (built: Built): built is Round => 'pieces' in built;

function partsOf({ assembler: { sections }, contents, pieces }: Round): Part[] {
  const bySection = pieces.bySection();
  return codeSections(contents!.object).flatMap((section): Part[] => {
    const number = sections.numberOf(section);
    return bySection.has(number) ? [new Part(number, bySection.get(number)!, section)] : [];
  });
}

/** The edits for another round, if the last needs one. It reports a refusal. */
function nextEdits(round: Round, parts: readonly Part[]): PieceEdits | undefined {
  const { reporter, job } = round.assembler;
  let isChanged = false;
  const edits = parts.flatMap((part): PieceEdits => {
    try {
      isChanged = part.revise(round) || isChanged;
      return part.edits();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const advice = error.isAboutReach && !job.options.longBranches ? FAR_BRANCH_ADVICE : '';
      reporter.error(part.positionIn(round, error.offset), error.message + advice);
      return [];
    }
  });
  return isChanged && !reporter.failed ? edits.sort(([one], [other]): number => one - other) : undefined;
}

export function assembleAndMend(job: Job): Built {
  const first = assembleWith(job, []);
  if (!isSound(first)) return first;
  const parts = partsOf(first);
  const inserts = job.options.hazards === 'fix' || job.options.longBranches || needsPadding(first.assembler);
  let round = first;
  for (let edits = inserts && nextEdits(round, parts); edits; edits = nextEdits(round, parts)) {
    const next = assembleWith(job, edits);
    if (!isSound(next)) return next;
    round = next;
    if (first.pieces.matches(next.pieces)) continue;
    next.assembler.reporter.add(fileError(job.file.name, UNSTABLE));
    return next;
  }
  const { assembler } = round;
  for (const part of assembler.reporter.failed ? [] : parts) {
    for (const offset of part.mender?.faultyBranches ?? []) {
      assembler.reporter.report('warning', part.positionIn(round, offset), STILL_FAULTY);
    }
    if (job.options.hazards !== 'check') continue;
    reportFindings(assembler, part.codeIn(round), part.piecesIn(round));
  }
  return round;
}
