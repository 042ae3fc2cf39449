/* What kernels and functions have in common: the members of their bodies, and the way from their code to a definition. */

import type { Label } from '../core/code-buffer';
import { show } from '../core/errors';
import type { Operation } from '../flow/instruction-list';
import type { Reference } from '../kernel/code-object';
import { flowFindings, isFatal, type KernelFinding, originFindings } from '../kernel/findings';
import { errataFindings, hazardFindings } from '../kernel/hazards';
import { KernelError } from '../kernel/kernel-error';
import type { RegisterCounts } from '../kernel/spec';
import { type Reachability, findReachable } from '../flow/reachability';
import { type ListedCode, fixCode, type MendedCode } from '../hazards/typed';
import { totalVgprs } from '../object/descriptor';
import { RelocationType } from '../object/model';
import type { InstructionSet } from '../target/instruction-set';
import type { File } from './allocator';
import { addressOf, call, type Callees } from './calls';
import { execOf, laneId, laneMask, repeat, settle, vccOf, when } from './control';
import { usingLds } from './lds-uses';
import type { Body } from './types';
import type { Writer } from './writer';

/** The members of an interface, without the types that tell users one register from another. */
export type Members<Interface> = Record<keyof Interface, unknown>;

export function commonMembers(writer: Writer, callees: Callees): Members<Body> {
  const { code, registers } = writer;
  const allocator = (file: File) => (name: string, width?: number, alignment?: number) =>
    registers.allocate(file, name, width, alignment);
  return {
    code,
    vcc: vccOf(writer),
    exec: execOf(writer),
    sgpr: allocator('s'),
    vgpr: allocator('v'),
    agpr: allocator('a'),
    laneMask: (name: string) => laneMask(writer, name),
    reserve: (name: string, register: unknown) => (registers.reserve(name, register), register),
    free: (...given: unknown[]) => registers.free(given),
    scope: (write: () => void) => registers.within(() => writer.run(write)),
    when: (mask: unknown, write: () => void) => when(writer, mask, write),
    repeat: (count: unknown, write: () => void) => repeat(writer, count, write),
    inLds: (areas: unknown, write: () => void) => usingLds(writer, 'inLds', [areas].flat(), write),
    barrier: (...areas: unknown[]) =>
      usingLds(writer, 'barrier', areas.length > 0 ? areas : undefined, () =>
        writer.emitLines(writer.hardware.barrierCode),
      ),
    settle: () => settle(writer),
    laneId: () => laneId(writer),
    addressOf: (place: unknown) => addressOf(writer, callees, place),
    call: (callee: unknown, values?: Record<string, unknown>) => call(writer, callees, callee, values ?? {}),
  };
}

export interface Finished {
  readonly bytes: Uint8Array;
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
function surveyOf(set: InstructionSet, { bytes, original, offsetOf }: ListedCode, start: number): Reachability {
  if (!original) return findReachable(set, bytes, [offsetOf(start)], true);
  const { instructions, startOf } = original;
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

/** @param start Where the code is in its symbol. */
export function finish(
  writer: Writer,
  name: string,
  callees: Callees,
  kind: 'kernel' | 'function',
  start: number = 0,
): Finished {
  const { code, registers, context, ldsUses, bodyStart } = writer;
  const { set, options } = context;
  const foreign = originFindings(set.target, code.origins);
  if (foreign.some(isFatal)) throw new KernelError(writer.subject, foreign);
  const fixes = options.hazards !== 'check';
  const entry = kind === 'kernel' ? { kernels: [0] } : { entries: [0] };
  const fixed = fixCode(set, code, {
    hazards: fixes ? 'fix' : undefined,
    isProgram: true,
    leavesErrata: true,
    ldsUses,
    ...entry,
  });
  const bytes = fixed.bytes.slice();
  const found = surveyOf(set, fixed, bodyStart);
  const called = [...callees.values()];
  const [sgprs, named, agprs] = (['s', 'v', 'a'] as const).map((file): number =>
    Math.max(found.counts[`${file}gprs`], registers.used[file]),
  );
  const data = found.data.filter(([, end]): boolean => end > fixed.offsetOf(bodyStart));
  const [vgprs, faults] = withSpareVgpr(writer, { sgprs, vgprs: named, agprs }, (allocated): KernelFinding[] => {
    const layout = { data, ldsUses: fixed.layout.ldsUses, ...entry, vgprs: new Map([[0, allocated]]) };
    return !fixes ? hazardFindings(set, bytes, layout) : fixed.hasErrata ? errataFindings(set, bytes, layout) : [];
  });
  const ending = kind === 'kernel' ? 's_endpgm' : 'a return';
  return {
    bytes,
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
    ],
  };
}

export function refuseUnlessAllowed({ subject, context }: Writer, findings: readonly KernelFinding[]): void {
  const refused = findings.filter(
    (finding): boolean => isFatal(finding) || !context.options.allow?.includes(finding.code),
  );
  if (refused.length > 0) throw new KernelError(subject, refused);
}
