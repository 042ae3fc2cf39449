/*
 * Works out what to insert into some code, and what must change with it. The caller lays the code out with the edits
 * and shows the result, until nothing changes: only it knows its alignments and what follows its labels.
 */

import { type Finding, type Fix, type Plan, planFixes, planWithList, type Purpose } from '../check';
import type { InstructionList } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';
import { Addresses } from './addresses';
import { Branches } from './branches';
import { type Code, type Edits, type Placed, Refusal } from './code';
import { Draft } from './draft';
import { Islands } from './islands';
import { Remedies } from './spans';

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
  private rounds = 0;

  /** With neither `fix` nor `longBranches`, it only pads the branches that llvm-mc pads. */
  constructor(
    set: InstructionSet,
    code: Code,
    private readonly options: MendOptions & BuilderOptions,
    labelPrefix: string = '',
  ) {
    this.adjusts = options.hazards === 'fix' || Boolean(options.longBranches);
    this.purpose = options.hazards !== 'fix' ? 'check' : options.isProgram ? 'program' : 'fix';
    this.firstPlan = options.hazards === 'fix' ? planWithList(set, code.bytes, code, this.purpose) : undefined;
    this.draft = new Draft(set, code, this.firstPlan?.instructions);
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
    for (const { padding, island } of this.edits.values()) if (padding.length + island.length > 0) return false;
    return true;
  }

  /** Returns whether the edits have changed, so that the code must be laid out again. Throws a `Refusal`. */
  revise(placed: Placed): boolean {
    const { branches, draft, options } = this;
    const isFirst = this.rounds++ === 0;
    if (this.rounds > MOST_ROUNDS) {
      throw new Refusal(
        draft.edits.keys().next().value!,
        `insertions still need more of them after ${MOST_ROUNDS} rounds`,
      );
    }
    const [erratum] = this.errata;
    if (erratum && !options.leavesErrata) throw new Refusal(erratum.offset, erratum.message);
    if (!this.adjusts) return branches.pad(placed);
    if (isFirst && this.firstPlan && this.fix(placed, this.firstPlan)) return true;
    if (branches.reach(placed, Boolean(options.longBranches)) || branches.pad(placed)) return true;
    if (draft.edits.size === 0) return Boolean(placed.moved?.size) && this.addresses.retargetRelocations(placed);
    // Neither changes a size.
    if ([branches.retarget(placed), this.addresses.retarget(placed)].includes(true)) return true;
    return !(placed.isRigid && this.hasOnlyRemedies) && this.fix(placed);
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

  private fix({ code, placement, jointFixes }: Placed, plan?: Plan): boolean {
    const { draft } = this;
    let isChanged = false;
    const fixes = jointFixes?.() ?? plan?.fixes ?? planFixes(draft.set, code.bytes, code, this.purpose);
    for (const { offset, lines, isAtEntry } of fixes) {
      const origin = placement.originOf(offset);
      if (!this.isToBeFixed(origin)) continue;
      if (isAtEntry && this.branches.known.some(({ target }): boolean => target === origin)) {
        const cause = `a branch leads back to the start of this code, where '${lines.join("' and '")}' must run once`;
        throw new Refusal(origin, `${cause}: put an s_nop before the branch's label`);
      }
      this.remedies.add(
        draft.instructions.find(origin),
        lines.map((line) => draft.encode(line)),
      );
      isChanged = true;
    }
    if (isChanged) this.remedies.apply();
    return isChanged;
  }
}
