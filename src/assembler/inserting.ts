/* Reads a source again with the mender's edits, until they stay the same. */

import { type Mend, planMends } from '../analysis';
import { onDemand } from '../core/on-demand';
import { type Code, type Placed, Placement, Refusal } from '../mend/code';
import { joinedAmong, JoinedCode } from '../mend/joined-code';
import { Mender } from '../mend/mender';
import { instructionSetFor } from '../target/instruction-set';
import type { Assembler, Job } from './assembler';
import { fileError } from './diagnostic';
import { type PieceEdits, startEditing } from './editor';
import { FAR_BRANCH_ADVICE } from './fixups';
import type { Built } from './output';
import { assembleRound, codesIn, isSound, type Part, type Round } from './rounds';

const UNSTABLE =
  'nothing can be inserted into this source: which instructions it has depends on where its labels are, through an .if';

/** For the labels of islands, which a listing that is assembled again may have already. */
function unusedPrefix({ symbols, listing }: Assembler): string {
  const names = listing ? symbols.names() : [];
  let prefix = '.Lisland';
  while (names.some((name): boolean => name.startsWith(prefix))) prefix += '_';
  return prefix;
}

class PartMender {
  readonly mender: Mender;
  private readonly offsets: Int32Array;

  constructor(
    readonly part: Part,
    first: Round,
    labelPrefix: string,
  ) {
    const { target, job } = first.assembler;
    this.mender = new Mender(
      instructionSetFor(target),
      part.codeIn(first),
      job.options,
      `${labelPrefix}${part.number}.`,
    );
    this.offsets = part.original.offsets(part.originalSize);
  }

  placementIn(round: Round, size: number): Placement {
    return new Placement(this.offsets, this.part.piecesIn(round).offsets(size), this.mender.edits);
  }

  edits(): PieceEdits {
    const { original } = this.part;
    return Array.from(this.mender.edits, ([offset, edit]) => {
      const index = original.indexAt(offset);
      const within = offset - original.offsetOf(index);
      if (within === 0) return [original.numbers[index], edit] as const;
      throw new Refusal(
        offset,
        `something has to be inserted at byte ${within} of this data: write its instructions as such`,
      );
    });
  }
}

/** By section: what those lack that branch to each other. */
function jointMendsOf({ target }: Assembler, joined: ReadonlyMap<number, Code>): Map<number, Mend[]> {
  const whole = new JoinedCode(joined);
  const mends = new Map(Array.from(joined.keys(), (section): [number, Mend[]] => [section, []]));
  for (const mend of planMends(instructionSetFor(target), whole.bytes, whole.layout)) {
    const { section, offset } = whole.locate(mend.offset);
    mends.get(section)!.push({ ...mend, offset });
  }
  return mends;
}

/** Each section as a round has laid it out. */
function placedIn(round: Round, menders: readonly PartMender[]): Placed[] {
  const codes = codesIn(
    round,
    menders.map(({ part }): Part => part),
  );
  const joined = round.assembler.job.options.hazards === 'fix' ? joinedAmong(codes) : new Map<number, Code>();
  const jointMends = onDemand(() => jointMendsOf(round.assembler, joined));
  const moved = new Map<number, Placement>();
  return menders.map((each): Placed => {
    const { number } = each.part;
    const code = codes.get(number)!;
    const placement = each.placementIn(round, code.bytes.length);
    if (each.mender.edits.size > 0) moved.set(number, placement);
    return { code, placement, moved, jointMends: joined.has(number) ? () => jointMends().get(number)! : undefined };
  });
}

/** The edits for another round, if the last needs one. It reports a refusal. */
function nextEdits(round: Round, menders: readonly PartMender[]): PieceEdits | undefined {
  const { reporter, job } = round.assembler;
  let isChanged = false;
  const placed = placedIn(round, menders);
  const edits = menders.flatMap((each, index): PieceEdits => {
    try {
      isChanged = each.mender.revise(placed[index]) || isChanged;
      return each.edits();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const advice = error.isAboutReach && !job.options.longBranches ? FAR_BRANCH_ADVICE : '';
      reporter.error(each.part.positionIn(round, error.offset), error.message + advice);
      return [];
    }
  });
  return isChanged && !reporter.failed ? edits.sort(([one], [other]): number => one - other) : undefined;
}

/** Returns the last round. */
export function insertAll(job: Job, first: Round, parts: readonly Part[]): Round | Built {
  const prefix = unusedPrefix(first.assembler);
  const menders = parts.map((part): PartMender => new PartMender(part, first, prefix));
  let round = first;
  for (let edits; (edits = nextEdits(round, menders));) {
    const chosen = edits;
    const next = assembleRound(job, (assembler) => startEditing(assembler, chosen));
    if (!isSound(next)) return next;
    round = next;
    if (first.pieces.matches(next.pieces)) continue;
    next.assembler.reporter.add(fileError(job.file.name, UNSTABLE));
    return next;
  }
  return round;
}
