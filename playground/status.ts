/** The bar under the editor, and the notice above it. */
import { counted } from '../src/core/wording';
import { byId } from './dom';
import type { Problem, Summary } from './protocol';

/** What came of the user's last action. It stays while analyses come and go. */
export function showNotice(text: string, failed: boolean = false): void {
  byId('notice').textContent = text;
  byId('notice').classList.toggle('failed', failed);
}

export const addNotice = (text: string): void => showNotice(`${byId('notice').textContent} ${text}`.trim());

/** For when there is no summary. */
export function showStatus(text: string, failed: boolean = false): void {
  byId('status').textContent = text;
  byId('status').className = failed ? 'failed' : '';
  byId('retry').hidden = !failed;
  byId('next').hidden = byId('mend').hidden = true;
}

/** The errors, or the warnings once there are no errors. */
function gravest(problems: readonly Problem[]): readonly Problem[] {
  const errors = problems.filter(({ severity }) => severity === 'error');
  return errors.length > 0 ? errors : problems;
}

/** The next after a line, going round at the end. */
export function nextProblem(all: readonly Problem[], line: number, backwards: boolean): Problem | undefined {
  const problems = gravest(all);
  if (backwards) return problems.findLast((problem) => problem.line < line) ?? problems.at(-1);
  return problems.find((problem) => problem.line > line) ?? problems[0];
}

/** The one that the bar shows while the cursor is on a line. */
export function shownProblem(all: readonly Problem[], line: number): Problem | undefined {
  const problems = gravest(all);
  const own = problems.filter((each) => each.line === line);
  return own.find(({ producerLine }) => producerLine) ?? own[0] ?? problems[0];
}

export function showSummary(summary: Summary, line: number): void {
  const { problems, instructionCount, codeSize, dataSize, byteOrders } = summary;
  const problem = shownProblem(problems, line);
  if (!problem) {
    const data = dataSize > 0 ? `, and ${counted(dataSize, 'byte')} of data` : '';
    const order = byteOrders.length > 0 ? `. Hex is read as ${byteOrders.join(', and as ')}` : '';
    return showStatus(`${counted(instructionCount, 'instruction')}, ${counted(codeSize, 'byte')}${data}${order}`);
  }
  showStatus(`${problem.line > 0 ? `Line ${problem.line}: ` : ''}${problem.severity}: ${problem.message}`);
  byId('status').className = problem.severity;
  const counts = (['error', 'warning'] as const).flatMap((severity) => {
    const count = problems.filter((each) => each.severity === severity).length;
    return count > 0 ? counted(count, severity) : [];
  });
  byId('count').textContent = counts.join(', ');
  byId('next').title = `Go to the next ${problem.severity} (F8)`;
  byId('next').hidden = false;
  byId('mend').hidden = !problem.producerLine;
}
