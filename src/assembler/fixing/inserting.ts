/* Reads a source again with the fixer's edits, until they stay the same. */

import { type Fix, planFixes } from '../../hazards/check';
import { onDemand } from '../../core/on-demand';
import { type Code, type Placed, Placement, Refusal } from '../../hazards/fix/code';
import { joinedAmong, JoinedCode } from '../../hazards/fix/joined-code';
import { Fixer } from '../../hazards/fix/fixer';
import { instructionSetFor } from '../../target/instruction-set';
import type { Assembler, Job } from '../assembler';
import { fileError } from '../diagnostic';
import { type FragmentEdit, type FragmentEdits, startEditing } from './editor';
import { FAR_BRANCH_ADVICE } from '../layout/fixups';
import type { Built } from '../output';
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

class PartFixer {
  readonly fixer: Fixer;
  private readonly offsets: Int32Array;

  constructor(
    readonly part: Part,
    first: Round,
    labelPrefix: string,
  ) {
    const { target, job } = first.assembler;
    this.fixer = new Fixer(instructionSetFor(target), part.codeIn(first), job.options, `${labelPrefix}${part.number}.`);
    this.offsets = part.original.offsets(part.originalSize);
  }

  placementIn(round: Round, size: number): Placement {
    return new Placement(this.offsets, this.part.fragmentsIn(round).offsets(size), this.fixer.edits);
  }

  edits(): FragmentEdits {
    const { offsets, part } = this;
    let index = 0;
    return this.fixer.edits.all().map((edit): FragmentEdit => {
      const { offset } = edit;
      while (offsets[index + 1] <= offset) index++;
      const within = offset - offsets[index];
      if (within > 0) {
        const cause = `something has to be inserted at byte ${within} of this data: write its instructions as such`;
        throw new Refusal(offset, cause);
      }
      return { fragment: part.original.numbers[index], edit };
    });
  }
}

/** By section: what those lack that branch to each other. */
function jointFixesOf({ target }: Assembler, joined: ReadonlyMap<number, Code>): Map<number, Fix[]> {
  const whole = new JoinedCode(joined);
  const fixes = new Map(Array.from(joined.keys(), (section): [number, Fix[]] => [section, []]));
  for (const fix of planFixes(instructionSetFor(target), whole.bytes, whole.layout)) {
    const { section, offset } = whole.locate(fix.offset);
    fixes.get(section)!.push({ ...fix, offset });
  }
  return fixes;
}

/** Each section as a round has laid it out. */
function placedIn(round: Round, fixers: readonly PartFixer[]): Placed[] {
  const codes = codesIn(
    round,
    fixers.map(({ part }): Part => part),
  );
  const joined = round.assembler.job.options.hazards === 'fix' ? joinedAmong(codes) : new Map<number, Code>();
  const jointFixes = onDemand(() => jointFixesOf(round.assembler, joined));
  const moved = new Map<number, Placement>();
  return fixers.map((each): Placed => {
    const { number } = each.part;
    const code = codes.get(number)!;
    const placement = each.placementIn(round, code.bytes.length);
    if (each.fixer.edits.size > 0) moved.set(number, placement);
    return { code, placement, moved, jointFixes: joined.has(number) ? () => jointFixes().get(number)! : undefined };
  });
}

/** The edits for another round, if the last needs one. It reports a refusal. */
function nextEdits(round: Round, fixers: readonly PartFixer[]): FragmentEdits | undefined {
  const { reporter, job } = round.assembler;
  const reporting = <Result>(work: (fixer: PartFixer, index: number) => Result): (Result | undefined)[] =>
    fixers.map((each, index) => {
      try {
        return work(each, index);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const advice = error.isAboutReach && !job.options.longBranches ? FAR_BRANCH_ADVICE : '';
        return void reporter.error(each.part.positionIn(round, error.offset), error.message + advice);
      }
    });
  const placed = placedIn(round, fixers);
  if (!reporting(({ fixer }, index) => fixer.revise(placed[index])).includes(true) || reporter.failed) return undefined;
  const [first, ...others] = reporting((each) => each.edits());
  if (reporter.failed) return undefined;
  return first!.concat(others.flat() as FragmentEdit[]).sort((one, other): number => one.fragment - other.fragment);
}

/** Returns the last round. */
export function insertAll(job: Job, first: Round, parts: readonly Part[]): Round | Built {
  const prefix = unusedPrefix(first.assembler);
  const fixers = parts.map((part): PartFixer => new PartFixer(part, first, prefix));
  let round = first;
  for (let edits; (edits = nextEdits(round, fixers));) {
    const chosen = edits;
    const next = assembleRound(job, (assembler) => startEditing(assembler, chosen, first.assembler.set!));
    if (!isSound(next)) return next;
    round = next;
    if (first.fragments.matches(next.fragments)) continue;
    next.assembler.reporter.add(fileError(job.file.name, UNSTABLE));
    return next;
  }
  return round;
}
