/* Missing waits and hazards as warnings about the source. */

import { findHazards } from '../analysis';
import { describeFinding } from '../mend/advice';
import type { Code } from '../mend/code';
import type { Assembler } from './assembler';
import type { Position } from './frames';
import type { SectionPieces } from './pieces';

export function reportFindings({ set, reporter, job: { frames } }: Assembler, code: Code, pieces: SectionPieces): void {
  const positionAt = (offset: number): Position => pieces.positionOf(pieces.indexAt(offset));
  for (const finding of findHazards(set!, code.bytes, code)) {
    const { kind, name, register, remedy } = finding;
    const producer = positionAt(finding.producerOffset);
    const subject = register === '' ? 'the earlier instruction' : `the earlier use of ${register}`;
    reporter.report('warning', positionAt(finding.offset), `${describeFinding(finding)} [${kind}]`, (plain) => ({
      ...plain,
      notes: [...plain.notes, frames.note(producer, `${subject} is here`), ...frames.chain(producer.frame)],
      hazard: { kind, name, register, remedy, producer: plain.notes.length },
    }));
  }
}
