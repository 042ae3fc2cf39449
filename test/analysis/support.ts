import { findHazards, planMends } from '../../src/analysis';
import { load } from '../support/targets';

/** Assembles some lines, and gives what the checker says of them by the index of the line. */
export async function analyse(targetName: string, lines: readonly string[]) {
  const target = await load(targetName);
  const { bytes, diagnostics, lines: mapped } = target.assemble(lines.join('\n'), { output: 'bin', lineMap: true });
  expect(diagnostics).toEqual([]);
  const indexAt = new Map(mapped.map(({ offset, line }) => [offset, line - 1]));
  const mends = new Map(planMends(target.set, bytes).map(({ offset, lines }) => [indexAt.get(offset), lines]));
  return {
    findings: findHazards(target.set, bytes).map((each) => ({ ...each, line: indexAt.get(each.offset)! })),
    /** What is inserted starts with `+ `. */
    mended: lines.flatMap((line, index) => [...(mends.get(index) ?? []).map((each) => `+ ${each}`), line]),
  };
}

export const withInsertions = (lines: readonly string[]) => lines.map((line) => line.replace(/^\+ /, ''));
