/* Missing waits and hazards as warnings about the source. */

import { type Finding, findHazards } from '../analysis';
import { describeFinding } from '../mend/advice';
import type { Code } from '../mend/code';
import { instructionSetFor } from '../target/instruction-set';
import type { Assembler } from './assembler';
import type { Position } from './frames';
import type { SectionPieces } from './pieces';

function subjectOf({ register, remedy, offset, producerOffset }: Finding): string {
  if (remedy === '' && offset === producerOffset) return 'the instruction';
  if (register !== '') return `the earlier use of ${register}`;
  return producerOffset > offset ? 'the other instruction' : 'the earlier instruction';
}

export function reportFindings(
  { target, reporter, job: { frames } }: Assembler,
  code: Code,
  pieces: SectionPieces,
): void {
  const positionAt = (offset: number): Position => pieces.positionOf(pieces.indexAt(offset));
  for (const finding of findHazards(instructionSetFor(target), code.bytes, code)) {
    const { kind, name, register, remedy } = finding;
    if (remedy === '') {
      reporter.report('warning', positionAt(finding.offset), `${finding.message} [${kind}]`);
      continue;
    }
    const producer = positionAt(finding.producerOffset);
    const note = frames.note(producer, `${subjectOf(finding)} is here`);
    reporter.report('warning', positionAt(finding.offset), `${describeFinding(finding)} [${kind}]`, (plain) => ({
      ...plain,
      notes: [...plain.notes, note, ...frames.chain(producer.frame)],
      hazard: { kind, name, register, remedy, producer: plain.notes.length },
    }));
  }
}
