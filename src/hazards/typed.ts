/* Checks and fixes code that is bytes already: a `CodeBuffer`, or raw code. */

import { type CodeLayout, type Finding, findHazards } from './check';
import { CodeBuffer } from '../core/code-buffer';
import { EncodeError } from '../core/errors';
import { type Alignment, type Spliced, Splicer } from '../core/splice';
import { decodeInstruction } from '../decode/decoder';
import { catalogueOf, InstructionList } from '../flow/instruction-list';
import { lastAtOrBefore } from '../core/search';
import type { InstructionSet } from '../target/instruction-set';
import { withAddend } from './fix/addresses';
import { type Added, type Code, type Edit, Edits, type Placed, Placement, Refusal, WORD } from './fix/code';
import { type BuilderOptions, Fixer, type MendOptions } from './fix/fixer';
import { type DataRun, unreachedData } from '../flow/unreached-data';

export interface CheckOptions {
  /** The offsets of instructions at which nothing is reported or inserted. */
  readonly ignore?: readonly number[];
  /** Where functions start, beside the start of the code. Nothing is pending there. */
  readonly entries?: readonly number[];
}

/** What the builders of kernels know of their code. */
type KnownLayout = Pick<CodeLayout, 'kernels' | 'ldsUses'>;

export interface MendedCode {
  readonly bytes: Uint8Array;
  /** With `hazards: 'check'`, what is missing. Their offsets are in `bytes`. */
  readonly findings: readonly Finding[];
  /** Where a label that was at an offset is now. */
  offsetOf(offset: number): number;
}

export interface ListedCode extends MendedCode {
  /** What is known of the code as it is now. */
  readonly layout: CodeLayout;
  /** With `leavesErrata`: whether it may have any. */
  readonly hasErrata: boolean;
  /** The code as it was, its list, and where it has gone. */
  readonly original: Code;
  listOriginal(): InstructionList;
  readonly placement: Placement;
  /** Whether it has no data and has only got remedies and hints, so that its registers and its flow are those of the original. */
  readonly isLikeOriginal: boolean;
}

/** What `word`, `raw`, `fill` and `align` have written. */
function rawRuns({ raws }: CodeBuffer): DataRun[] {
  const runs: DataRun[] = [];
  for (let index = 0; index < raws.length; index += 2) {
    const start = raws[index];
    runs.push({ start, end: raws[index + 1], previous: start > 0 ? start - WORD : undefined });
  }
  return runs;
}

function codeOf(set: InstructionSet, source: CodeBuffer | Uint8Array, options: CheckOptions & KnownLayout): Code {
  const { ignore, entries = [], kernels, ldsUses } = options;
  const silenced = new Set(ignore);
  if (!(source instanceof CodeBuffer)) return { bytes: source, entries, kernels, ldsUses, silenced };
  const bytes = source.unlinked();
  const { alignments, farBranches = new Map<number, never>() } = source;
  const labels = [...entries, ...source.labels.flatMap(({ position, isUsed }) => (isUsed ? [position] : []))];
  // Only the last word before a run is looked at, which may as well be the end of a longer instruction.
  const data = unreachedData(set, bytes, rawRuns(source), labels);
  const instructions = data.length > 0 ? new InstructionList(catalogueOf(set), bytes, { data }) : undefined;
  const paddingAt = (offset: number): Alignment | undefined =>
    alignments[lastAtOrBefore(alignments, (index): number => alignments[index].start, offset)];
  return {
    bytes,
    entries,
    kernels,
    ldsUses,
    silenced,
    data: data.filter(([start]): boolean => start === 0 || instructions!.find(start - WORD) >= 0),
    targets: new Map(Array.from(farBranches, ([branch, { position }]) => [branch, position])),
    isInstruction: (offset) => offset >= (paddingAt(offset)?.end ?? 0),
  };
}

function spliced(set: InstructionSet, code: Code, edits: readonly Edit[], alignments: readonly Alignment[]): Spliced {
  const changed = new Uint8Array(code.bytes);
  let count = 0;
  for (const { offset, size, before, hint, replacement, addend, after, island } of edits) {
    count += before.length + Number(hint !== undefined) + after.length + island.length;
    if (replacement) changed.set(replacement.bytes, offset);
    if (addend === 0) continue;
    const original = code.bytes.subarray(offset, offset + size);
    changed.set(withAddend(original, decodeInstruction(set, original, 0)!.literalOffset!, addend), offset);
  }
  const splicer = new Splicer(changed, alignments, count);
  const insert = (offset: number, all: readonly Added[], follows: boolean): void => {
    for (let at = 0; at < all.length; at++) splicer.insert(offset, all[at].bytes, follows);
  };
  for (const { offset, size, before, hint, after, island } of edits) {
    insert(offset, before, false);
    if (hint) splicer.insert(offset, hint.bytes, false);
    insert(offset + size, after, true);
    insert(offset + size, island, true);
  }
  return splicer.finish();
}

function layOut(set: InstructionSet, code: Code, edits: Edits, alignments: readonly Alignment[]): Placed {
  const { bytes, from, to } = spliced(set, code, edits.all(), alignments);
  const placement = new Placement(from, to, edits);
  return {
    placement,
    isRigid: alignments.length === 0,
    code: {
      bytes,
      entries: code.entries?.map((entry): number => placement.labelOf(entry)),
      kernels: code.kernels?.map((entry): number => placement.labelOf(entry)),
      ldsUses: code.ldsUses?.map(({ start, end, areas }) => ({
        start: placement.startOf(start),
        end: placement.labelOf(end),
        areas,
      })),
      data: code.data?.map(([start, end]) => [placement.startOf(start), placement.labelOf(end)] as const),
      silenced: new Set(Array.from(code.silenced ?? [], (offset): number => placement.startOf(offset))),
    },
  };
}

export function checkCode(set: InstructionSet, source: CodeBuffer | Uint8Array, options: CheckOptions = {}): Finding[] {
  const code = codeOf(set, source, options);
  return findHazards(set, code.bytes, code);
}

/**
 * The code with what the options call for. The source stays as it is, and with nothing to insert `bytes` is a view of
 * it. `longBranches` is by default that of the buffer. Throws an `EncodeError`: `cannot-mend` or `branch-out-of-range`.
 */
export function fixCode(
  set: InstructionSet,
  source: CodeBuffer | Uint8Array,
  options: MendOptions & CheckOptions & BuilderOptions & KnownLayout = {},
): ListedCode {
  const buffer = source instanceof CodeBuffer ? source : undefined;
  const { hazards, isProgram, leavesErrata, tuning } = options;
  const longBranches = options.longBranches ?? buffer?.longBranches ?? false;
  if (!longBranches) buffer?.view();
  const original = codeOf(set, source, options);
  const ends = Int32Array.of(0, original.bytes.length);
  let placed: Placed = { code: original, placement: new Placement(ends, ends, new Edits()) };
  let instructions: InstructionList | undefined;
  let [hasErrata, isLikeOriginal] = [false, false];
  try {
    if (hazards === 'fix' || tuning || original.targets?.size) {
      const fixer = new Fixer(set, original, { hazards, longBranches, isProgram, leavesErrata, tuning });
      hasErrata = fixer.errata.length > 0;
      while (fixer.revise(placed)) placed = layOut(set, original, fixer.edits, buffer?.alignments ?? []);
      isLikeOriginal = fixer.hasOnlyRemedies && !buffer?.alignments.length && !original.data?.length;
      instructions = fixer.instructions;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const advice = error.isAboutReach && !longBranches ? '; the option longBranches reaches any distance' : '';
    const message = `at offset ${error.offset}: ${error.message}${advice}`;
    throw new EncodeError(error.isAboutReach ? 'branch-out-of-range' : 'cannot-mend', message);
  }
  const { code, placement } = placed;
  return {
    bytes: code.bytes,
    layout: code,
    hasErrata,
    findings: hazards === 'check' ? findHazards(set, code.bytes, code) : [],
    offsetOf: (offset) => placement.labelOf(offset),
    original,
    listOriginal: () => (instructions ??= new InstructionList(catalogueOf(set), original.bytes, original)),
    placement,
    isLikeOriginal,
  };
}
