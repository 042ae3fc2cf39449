/* Findings as warnings about the source. */

import { type Finding, findHazards } from '../../hazards/check';
import { describeFinding } from '../../hazards/check/advice';
import { instructionSetFor } from '../../target/instruction-set';
import type { Assembler } from '../assembler';
import type { Round } from './rounds';
import type { Stretch } from './stretches';
import type * as KernelFaults from './kernel-faults';

function subjectOf({ register, remedy, offset, producerOffset }: Finding): string {
  if (remedy === '' && offset === producerOffset) return 'the instruction';
  if (register !== '') return `the earlier use of ${register}`;
  return producerOffset > offset ? 'the other instruction' : 'the earlier instruction';
}

function reportHazard({ reporter, job }: Assembler, { positionAt }: Stretch, finding: Finding): void {
  const { kind, name, register, remedy } = finding;
  const producer = positionAt(finding.producerOffset);
  const note = job.frames.note(producer, `${subjectOf(finding)} is here`);
  reporter.report('warning', positionAt(finding.offset), `${describeFinding(finding)} [${kind}]`, (plain) => ({
    ...plain,
    notes: [...plain.notes, note, ...job.frames.chain(producer.frame)],
    code: kind,
    hazard: { kind, name, register, remedy, producer: plain.notes.length },
  }));
}

export function reportFindings(round: Round, stretches: readonly Stretch[]): void {
  const { assembler } = round;
  const set = instructionSetFor(assembler.target);
  const faultsIn = assembler.job.options.check
    ? (require('#assembler/fixing/kernel-faults') as typeof KernelFaults).faultFinder(round)
    : undefined;
  for (const stretch of stretches) {
    const findings = [...findHazards(set, stretch.bytes, stretch.layout), ...(faultsIn?.(stretch) ?? [])];
    for (const finding of findings.sort((one, other): number => one.offset - other.offset)) {
      if ('kind' in finding) reportHazard(assembler, stretch, finding);
      else {
        const { code, message, offset } = finding;
        assembler.reporter.report('warning', stretch.positionAt(offset), `${message} [${code}]`, (plain) => ({
          ...plain,
          code,
        }));
      }
    }
  }
}
