/* Missing waits and hazards as warnings about the source. */

import { type Finding, findHazards } from '../../hazards/check';
import { describeFinding } from '../../hazards/check/advice';
import type { SectionOffset } from '../../hazards/fix/code';
import { joinedAmong, JoinedCode } from '../../hazards/fix/joined-code';
import { instructionSetFor } from '../../target/instruction-set';
import type { Position } from '../source/frames';
import { codesIn, type Part, type Round } from './rounds';

function subjectOf({ register, remedy, offset, producerOffset }: Finding): string {
  if (remedy === '' && offset === producerOffset) return 'the instruction';
  if (register !== '') return `the earlier use of ${register}`;
  return producerOffset > offset ? 'the other instruction' : 'the earlier instruction';
}

export function reportFindings(round: Round, parts: readonly Part[]): void {
  const { target, reporter, job } = round.assembler;
  const set = instructionSetFor(target);
  const fragments = new Map(parts.map((part) => [part.number, part.fragmentsIn(round)]));
  const positionAt = ({ section, offset }: SectionOffset): Position =>
    fragments.get(section)!.positionOf(fragments.get(section)!.indexAt(offset));
  const report = (findings: readonly Finding[], locate: (offset: number) => SectionOffset): void => {
    for (const finding of findings) {
      const { kind, name, register, remedy } = finding;
      const producer = positionAt(locate(finding.producerOffset));
      const note = job.frames.note(producer, `${subjectOf(finding)} is here`);
      const message = `${describeFinding(finding)} [${kind}]`;
      reporter.report('warning', positionAt(locate(finding.offset)), message, (plain) => ({
        ...plain,
        notes: [...plain.notes, note, ...job.frames.chain(producer.frame)],
        hazard: { kind, name, register, remedy, producer: plain.notes.length },
      }));
    }
  };

  const codes = codesIn(round, parts);
  const joined = joinedAmong(codes);
  for (const [section, code] of codes) {
    if (!joined.has(section)) report(findHazards(set, code.bytes, code), (offset) => ({ section, offset }));
  }
  if (joined.size === 0) return;
  const whole = new JoinedCode(joined);
  report(findHazards(set, whole.bytes, whole.layout), (offset) => whole.locate(offset));
}
