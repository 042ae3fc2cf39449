/** The service's problems, as the page marks them. */
import type { Problem as SourceProblem } from '../../src/service';
import type { Job, Problem } from '../protocol';
import { inPageWords } from './wording';

export function problemOf(job: Job, problem: SourceProblem, index: number): Problem {
  const { range, severity, origin, producer, diagnostic } = problem;
  const isMendable = Boolean(producer && diagnostic?.hazard?.remedy);
  const producerLine = isMendable ? producer!.range.start.line + 1 : undefined;
  const parts = [
    inPageWords(problem.message, job),
    origin && ` (line ${origin.range.start.line + 1}: ${diagnostic!.text.trim()})`,
    producerLine && `. The earlier instruction is on line ${producerLine}`,
  ];
  const message = parts.filter(Boolean).join('');
  if (diagnostic?.line === 0) return { index, line: 0, from: 0, to: 0, severity, message };
  const { start, end } = range;
  return { index, line: start.line + 1, from: start.character, to: end.character, severity, message, producerLine };
}
