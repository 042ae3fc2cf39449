/*
 * Works out what to insert into some code, and what must change with it. The caller lays the code out with the edits
 * and shows the result, until nothing changes: only it knows its alignments and what follows its labels.
 */

import { type CodeLayout, type Finding, type Fix, type Plan, planFixes, planWithList, type Purpose } from '../check';
import { extended } from '../../core/extended';
import { onDemand } from '../../core/on-demand';
import { InstructionList } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';
import { Addresses } from './addresses';
import { Branches } from './branches';
import { type Code, type Edits, type Placed, Refusal } from './code';
import { Draft } from './draft';
import { Islands } from './islands';
import { hasOnlyMoved } from './rigid';
import { Remedies } from './spans';
import type * as Tuning from '../tune';

const tuning = onDemand((): typeof Tuning => require('#hazards/tune/index'));

export interface MendOptions {
  /** `check` reports missing waits and hazards, and `fix` inserts what is missing. */
  readonly hazards?: 'check' | 'fix';
  /** Whether a branch that is too far for its 16 bits goes through islands of `s_branch`. */
  readonly longBranches?: boolean;
}

/** What only the builders of kernels ask for. */
export interface BuilderOptions {
  /** Whether it takes a program's precautions. */
  readonly isProgram?: boolean;
  /** Whether the caller sees to the errata for which no insertion helps. Otherwise they are refused. */
  readonly leavesErrata?: boolean;
  /** Whether waits are moved out of loops, and which hints are added. The code must have one entry, at its start. */
  readonly tuning?: Tuning.Hints;
}

/** Real code settles in a few. */
const MOST_ROUNDS = 64;

export class Fixer {
  private readonly draft: Draft;
  private readonly islands: Islands;
  private readonly branches: Branches;
  private readonly adjusts: boolean;
  private readonly purpose: Purpose;
  private knownAddresses: Addresses | undefined = undefined;
  private knownRemedies: Remedies | undefined = undefined;
  /** The author's own, where they are not to be fixed. */
  private ownFaults: ReadonlySet<number> | undefined = undefined;
  private readonly firstPlan: Plan | undefined;
  private readonly hints: Tuning.Hints | undefined;
  private rounds = 0;
  /** Whether waits have been moved out of loops, so that the first plan no longer holds. */
  private hasHoisted = false;
  private isPlanned = false;
  private isHinted = false;
  private hasChangedBranches = false;

  /** With neither `fix` nor `longBranches`, it only pads the branches that llvm-mc pads. */
  constructor(
    set: InstructionSet,
    code: Code,
    private readonly options: MendOptions & BuilderOptions,
    labelPrefix: string = '',
  ) {
    this.adjusts = options.hazards === 'fix' || Boolean(options.longBranches || options.tuning);
    this.purpose = options.hazards !== 'fix' ? 'check' : options.isProgram ? 'program' : 'fix';
    this.firstPlan = options.hazards === 'fix' ? planWithList(set, code.bytes, code, this.purpose) : undefined;
    this.draft = new Draft(set, code, this.firstPlan?.instructions);
    this.hints =
      options.tuning && !tuning().computesAddresses(this.draft.instructions, options.tuning)
        ? options.tuning
        : undefined;
    this.islands = new Islands(this.draft, () => this.addresses.extents());
    this.branches = new Branches(this.draft, this.islands, this.adjusts, labelPrefix);
  }

  get edits(): Edits {
    return this.draft.edits;
  }

  /** What is wrong with the original code, and no insertion helps. */
  get errata(): readonly Finding[] {
    return this.firstPlan?.errata ?? [];
  }

  /** Of the original code. */
  get instructions(): InstructionList {
    return this.draft.instructions;
  }

  /** Whether all that is inserted stands where the checker took it to be, so that it need not look again. */
  get hasOnlyRemedies(): boolean {
    if (this.options.hazards !== 'fix' || this.knownRemedies?.hasSpans) return false;
    return !this.hasChangedBranches;
  }

  /** Returns whether the edits have changed, so that the code must be laid out again. Throws a `Refusal`. */
  revise(placed: Placed): boolean {
    const { branches, draft, options } = this;
    const isFirst = this.rounds++ === 0;
    if (this.rounds > MOST_ROUNDS) {
      throw new Refusal(draft.edits.all()[0].offset, `insertions still need more of them after ${MOST_ROUNDS} rounds`);
    }
    const [erratum] = this.errata;
    if (erratum && !options.leavesErrata) throw new Refusal(erratum.offset, erratum.message);
    if (!this.adjusts) return branches.pad(placed);
    if (isFirst && this.firstPlan && this.hints && this.hoist(this.firstPlan)) return true;
    if (!this.isPlanned && this.firstPlan && this.plan(placed, this.firstPlan)) return true;
    if (!this.isHinted && this.hints && this.hint(placed, this.hints)) return true;
    if (branches.reach(placed, Boolean(options.longBranches))) {
      this.dropHints();
      return (this.hasChangedBranches = true);
    }
    if (branches.pad(placed)) return (this.hasChangedBranches = true);
    if (draft.edits.size === 0) return Boolean(placed.moved?.size) && this.addresses.retargetRelocations(placed);
    // Neither changes a size.
    if ([branches.retarget(placed), this.addresses.retarget(placed)].includes(true)) return true;
    return !(this.hasOnlyRemedies && this.isRigid(placed)) && this.fix(placed);
  }

  private isRigid(placed: Placed): boolean {
    return placed.isRigid ?? (!placed.jointFixes && hasOnlyMoved(this.draft.code, this.edits.all(), placed));
  }

  private get addresses(): Addresses {
    return (this.knownAddresses ??= new Addresses(this.draft));
  }

  private get remedies(): Remedies {
    if (this.knownRemedies) return this.knownRemedies;
    const { code, instructions } = this.draft;
    const labels = new Set([
      ...(code.entries ?? []),
      ...(code.branchedInto ?? []),
      ...this.branches.known.map(({ target }): number => target),
    ]);
    return (this.knownRemedies = new Remedies(this.draft, (each): boolean => labels.has(instructions.offsets[each])));
  }

  /** A branch can be part of a hazard, so those that islands bring are fixed whatever the options say. */
  private isToBeFixed(origin: number): boolean {
    if (this.options.hazards === 'fix') return true;
    const { set, code } = this.draft;
    this.ownFaults ??= new Set(planFixes(set, code.bytes, code, 'check').map(({ offset }: Fix): number => offset));
    return !this.ownFaults.has(origin);
  }

  /** What is known of some placed code whose branches do not have their new numbers yet. */
  private layoutOf({ code, placement }: Placed): CodeLayout {
    const targets = this.branches.known.map(
      ({ source, target }) => [placement.startOf(source), placement.labelOf(target)] as const,
    );
    return extended(code, { targets: new Map(targets) });
  }

  private hoist({ instructions, demands }: Plan): boolean {
    const { draft } = this;
    for (const { instruction, lines } of tuning().planHoists(instructions, demands)) {
      const waits = draft.encodeAll(lines);
      let last = instruction;
      while (last > 0 && !draft.isInstruction(last)) last--;
      if (instructions.operationOf(last).flows) this.remedies.add(last, waits);
      else draft.edits.of(last).after = waits;
      this.hasHoisted = true;
    }
    this.knownRemedies?.apply();
    return this.hasHoisted;
  }

  private plan(placed: Placed, { fixes }: Plan): boolean {
    this.isPlanned = true;
    return this.fix(
      placed,
      this.hasHoisted ? planFixes(this.draft.set, placed.code.bytes, this.layoutOf(placed), this.purpose) : fixes,
    );
  }

  private hint(placed: Placed, wanted: Tuning.Hints): boolean {
    const { draft } = this;
    this.isHinted = true;
    if (!wanted.clauses && !wanted.delays) return false;
    const { code, placement } = placed;
    const listed =
      draft.edits.size === 0
        ? draft.instructions
        : new InstructionList(draft.instructions.catalogue, code.bytes, this.layoutOf(placed));
    const hints = tuning().planHints(listed, wanted);
    for (const [instruction, line] of hints) {
      const offset = listed.offsets[instruction];
      const origin = placement.originOf(offset);
      if (placement.startOf(origin) === offset)
        draft.edits.of(draft.instructions.find(origin)).hint = draft.encode(line);
    }
    return hints.size > 0;
  }

  /** Hints count the instructions that follow them, so after any other insertion they are worked out anew. */
  private dropHints(): void {
    if (this.isHinted) for (const edit of this.edits.all()) edit.hint = undefined;
    this.isHinted = false;
  }

  private fix({ code, placement, jointFixes }: Placed, planned?: readonly Fix[]): boolean {
    const { draft } = this;
    let isChanged = false;
    const fixes = jointFixes?.() ?? planned ?? planFixes(draft.set, code.bytes, code, this.purpose);
    for (const { offset, lines, isAtEntry } of fixes) {
      const origin = placement.originOf(offset);
      if (!this.isToBeFixed(origin)) continue;
      if (isAtEntry && this.branches.known.some(({ target }): boolean => target === origin)) {
        const cause = `a branch leads back to the start of this code, where '${lines.join("' and '")}' must run once`;
        throw new Refusal(origin, `${cause}: put an s_nop before the branch's label`);
      }
      this.remedies.add(draft.instructions.find(origin), draft.encodeAll(lines));
      isChanged = true;
    }
    if (!isChanged) return false;
    this.remedies.apply();
    this.dropHints();
    return true;
  }
}
