/* The way from a routine's code to its final bytes and its findings. */

import type { Label } from '../core/code-buffer';
import { show } from '../core/errors';
import type { Operation } from '../flow/instruction-list';
import { findReachable, type Reachability } from '../flow/reachability';
import { mnemonicOf } from '../flow/roles';
import type { Hints } from '../hazards/tune';
import { fixCode, type ListedCode, type MendedCode } from '../hazards/typed';
import type { Reference } from '../kernel/code-object';
import { flowFindings, isFatal, type KernelFinding, MISTAKES, originFindings } from '../kernel/findings';
import { errataFindings, hazardFindings } from '../kernel/hazards';
import { KernelError } from '../kernel/kernel-error';
import type { RegisterCounts } from '../kernel/spec';
import { totalVgprs } from '../object/descriptor';
import { RelocationType } from '../object/model';
import type { InstructionSet } from '../target/instruction-set';
import type { Callees } from './calls';
import { faultsIn, type Surroundings } from './faults';
import type { LineFinder } from './replay';
import type { Writer } from './writer';

export interface Finished {
  readonly bytes: Uint8Array;
  readonly fixed: ListedCode;
  readonly alignment: number;
  readonly references: readonly Reference[];
  /** These two include the functions that it calls, whose operations have no offset. */
  readonly counts: Required<RegisterCounts>;
  readonly operations: ReadonlyMap<Operation, number | undefined>;
  readonly findings: readonly KernelFinding[];
}

const WORD = 4;

/** @param start Where the code is in its symbol. */
function referencesOf(writer: Writer, name: string, { offsetOf }: MendedCode, start: number): Reference[] {
  // An offset within an instruction moves with it, whatever is inserted on either side.
  const endOf = (offset: number): number => offsetOf(offset - 1) + 1;
  const positionOf = (label: Label): number => {
    if (label.offset === undefined) throw writer.misuse(`the address of ${show(label)} is taken, and it is not bound`);
    return start + offsetOf(label.offset);
  };
  return writer.addresses.flatMap(({ place, base, low, high }) =>
    [low, high].map((end): Reference => {
      const literal = endOf(end) - WORD;
      return {
        offset: start + literal,
        type: end === low ? RelocationType.rel32Lo : RelocationType.rel32Hi,
        name: typeof place === 'string' ? place : name,
        addend: literal - endOf(base) + (typeof place === 'string' ? 0 : positionOf(place)),
      };
    }),
  );
}

/** A remedy names no further register and leads nowhere, so the code need not be decoded again for it. */
function reachableIn(set: InstructionSet, fixed: ListedCode, start: number): Reachability {
  if (!fixed.isLikeOriginal) return findReachable(set, fixed.bytes, [fixed.offsetOf(start)], true);
  const instructions = fixed.listOriginal();
  const startOf = (offset: number): number => fixed.placement.startOf(offset);
  const found = findReachable(set, instructions.code, [start], true, instructions);
  const moved = (offset: number | undefined): number | undefined => (offset === undefined ? offset : startOf(offset));
  return {
    ...found,
    operations: new Map(Array.from(found.operations, ([operation, offset]) => [operation, startOf(offset)])),
    data: found.data.map(([first, end]) => [startOf(first), startOf(end - 1) + 1]),
    runsOff: moved(found.runsOff),
    undecoded: moved(found.undecoded),
  };
}

/** Some errata strike only a wave's last VGPR. Where one more VGPR avoids them and there is room, it is taken. */
function withSpareVgpr(
  writer: Writer,
  counts: Required<RegisterCounts>,
  findingsWith: (vgprs: number) => KernelFinding[],
): [vgprs: number, findings: KernelFinding[]] {
  const { target } = writer.context.set;
  const [tight, roomy] = [counts.vgprs, counts.vgprs + 1].map((vgprs) => totalVgprs(target, vgprs, counts.agprs));
  const findings = findingsWith(tight);
  if (findings.length === 0 || counts.vgprs >= writer.registers.limitOf('v')) return [counts.vgprs, findings];
  const fewer = findingsWith(roomy);
  return fewer.length < findings.length ? [counts.vgprs + 1, fewer] : [counts.vgprs, findings];
}

/** Code that takes its own address may count on its own size, as a table of jumps does, so it gets only what it must. */
function tuningFor({ context: { options }, addresses, hardware }: Writer): Hints | undefined {
  const fixes = options.hazards !== 'check';
  const clauses = (options.clauses ?? fixes) && hardware.longestClause > 0;
  const delays = (options.delayAlu ?? fixes) && hardware.hasAluDelays;
  if (addresses.some(({ place }): boolean => typeof place !== 'string')) return undefined;
  return fixes || clauses || delays ? { clauses, delays, ownAddresses: addresses.length } : undefined;
}

/** @param start Where the code is in its symbol. */
export function finish(
  writer: Writer,
  name: string,
  callees: Callees,
  surroundings: Surroundings,
  start: number = 0,
): Finished {
  const { code, registers, context, ldsUses, bodyStart } = writer;
  const { set, options } = context;
  const foreign = originFindings(set.target, code.origins);
  if (foreign.some(isFatal)) throw new KernelError(writer.subject, foreign);
  const fixes = options.hazards !== 'check';
  const entry = surroundings.kernel ? { kernels: [0] } : { entries: [0] };
  const fixed = fixCode(set, code, {
    hazards: fixes ? 'fix' : undefined,
    isProgram: true,
    leavesErrata: true,
    tuning: tuningFor(writer),
    ldsUses,
    ...entry,
  });
  const bytes = fixed.bytes.slice();
  const found = reachableIn(set, fixed, bodyStart);
  const called = [...callees.values()];
  const [sgprs, named, agprs] = (['s', 'v', 'a'] as const).map((file): number =>
    Math.max(found.counts[`${file}gprs`], registers.used[file]),
  );
  const data = found.data.filter(([, end]): boolean => end > fixed.offsetOf(bodyStart));
  const [vgprs, faults] = withSpareVgpr(writer, { sgprs, vgprs: named, agprs }, (allocated): KernelFinding[] => {
    const layout = { data, ldsUses: fixed.layout.ldsUses, ...entry, vgprs: new Map([[0, allocated]]) };
    return !fixes ? hazardFindings(set, bytes, layout) : fixed.hasErrata ? errataFindings(set, bytes, layout) : [];
  });
  const ending = surroundings.kernel ? mnemonicOf('endWave') : 'a return';
  const written = { instructions: fixed.listOriginal(), layout: fixed.original, history: writer.history };
  const mistakes = faultsIn(written, surroundings, writer.barrierCalls);
  return {
    bytes,
    fixed,
    alignment: code.alignments.reduce((most, { alignment }): number => Math.max(most, alignment), WORD),
    references: referencesOf(writer, name, fixed, start),
    counts: { sgprs, vgprs, agprs },
    operations: new Map<Operation, number | undefined>([
      ...called.flatMap(({ operations }) => operations.map((operation) => [operation, undefined] as const)),
      ...found.operations,
    ]),
    findings: [
      ...foreign,
      ...flowFindings(set.target, found, ending, 'a program holds only instructions where a wave can come'),
      ...faults,
      ...mistakes.map((each) => ({ ...each, offset: fixed.placement.startOf(each.offset) })),
    ],
  };
}

const isRefused = ({ context }: Writer, finding: KernelFinding): boolean =>
  isFatal(finding) || !context.options.allow?.includes(finding.code);

export function refuseUnlessAllowed(writer: Writer, findings: readonly KernelFinding[]): void {
  const refused = findings.filter((finding): boolean => isRefused(writer, finding));
  if (refused.length > 0) throw new KernelError(writer.subject, refused);
}

/** The findings with the generator's lines. A wait or a hazard that is allowed is not worth running the generator again. */
export function withLines(
  writer: Writer,
  { placement }: ListedCode,
  findings: readonly KernelFinding[],
  lines: () => LineFinder,
): KernelFinding[] {
  return findings.map((finding): KernelFinding => {
    const { code, offset, message } = finding;
    const isWanted =
      offset !== undefined && (isRefused(writer, finding) || (MISTAKES as readonly string[]).includes(code));
    const line = isWanted ? lines()(placement.originOf(offset)) : undefined;
    return line === undefined ? finding : { ...finding, line, message: `${message} (at ${line})` };
  });
}
