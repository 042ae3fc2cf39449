import { type CodeLayout, findHazards, planFixes, type Purpose } from '../../src/hazards/check';
import { withRemedies } from '../../src/hazards/check/remedies';
import { load } from '../support/targets';

/** A line that starts with one of these labels is the entry of a kernel or of a function. */
const ENTRIES = { kernels: /^kernel\w*:/, entries: /^function\w*:/ };

/** Assembles some lines, and gives what the checker says of them by the index of the line. */
export async function analyse(targetName: string, lines: readonly string[], purpose: Purpose = 'fix') {
  const target = await load(targetName);
  const { bytes, diagnostics, lines: mapped } = target.assemble(lines.join('\n'), { output: 'bin', lineMap: true });
  expect(diagnostics).toEqual([]);
  const indexAt = new Map(mapped.map(({ offset, line }) => [offset, line - 1]));
  const offsetsAfter = (label: RegExp) =>
    mapped.filter(({ line }) => label.test(lines[line - 2] ?? '')).map(({ offset }) => offset);
  const layout: CodeLayout = { kernels: offsetsAfter(ENTRIES.kernels), entries: offsetsAfter(ENTRIES.entries) };
  const fixes = new Map(
    planFixes(target.set, bytes, layout, purpose).map((each) => [indexAt.get(each.offset), each.lines]),
  );
  const rules = withRemedies(target.set, bytes, layout, purpose, (remedies) =>
    remedies.map(({ hazard, offset }) => ({ name: hazard.name, fault: hazard.fault && indexAt.get(offset) })),
  );
  const marked = (line: string, index: number) => (rules.some(({ fault }) => fault === index) ? `! ${line}` : line);
  return {
    findings: findHazards(target.set, bytes, layout).map((each) => ({ ...each, line: indexAt.get(each.offset)! })),
    /** The names of all rules that apply, precautions too. */
    applied: rules.map(({ name }) => name),
    /** What is inserted starts with `+ `, and a line that no insertion helps with `! `. */
    fixed: lines.flatMap((line, index) => [
      ...(fixes.get(index) ?? []).map((each) => `+ ${each}`),
      marked(line, index),
    ]),
  };
}

export const withInsertions = (lines: readonly string[]) => lines.map((line) => line.replace(/^[+!] /, ''));
