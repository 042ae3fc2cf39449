/** From the editor's text to what each line gives. */
import type { MappedLabel, Target } from '../../src';
import { listMnemonics } from '../../src/inspect';
import { counted, hexBytes } from '../format';
import type { Problem, Summary } from '../protocol';
import { findData } from './data';
import { checkComment, decodeBlock, LONGEST_INSTRUCTION, placeHex, problemAt } from './hex-code';
import { type Outline, outlineOf } from './outline';
import { addFragment, firstBytes, type Fragment, type FragmentsByLine, sizeOf } from './pieces';
import { outermostLine, problemOf, sorted } from './problems';
import { type Section, sectionsOf } from './sections';

export interface Analysis {
  readonly target: Target;
  readonly outline: Outline;
  /** Empty after an error. */
  readonly object: Uint8Array;
  readonly fragments: FragmentsByLine;
  readonly problems: readonly Problem[];
  readonly labels: readonly MappedLabel[];
  readonly sections: ReadonlyMap<string, Section | undefined>;
}

/** How much of a line fits beside it. */
const MOST_DATA_BYTES = 8;
const MOST_HEX_TEXTS = 16;

export function analyse(target: Target, source: string): Analysis {
  const written = source.split('\n');
  const outline = outlineOf(source);
  const problems: Problem[] = [];
  const runs = placeHex(outline);

  const { lines, labels, diagnostics, bytes } = target.assemble(outline.rows.join('\n'), {
    lineMap: true,
    hazards: 'check',
  });
  for (const diagnostic of diagnostics) problems.push(problemOf(diagnostic, written, target.processor));
  const fragments: FragmentsByLine = new Map();
  for (const { line, ...place } of lines) addFragment(fragments, line, { kind: 'instruction', ...place });

  const failing = new Set(diagnostics.filter(({ severity }) => severity === 'error').map(outermostLine));
  const hexStarts = new Set(runs.flatMap(({ line, blocks }) => [line, ...blocks.map(({ places }) => places[0].line)]));
  const layout = findData(target, outline, hexStarts, failing);
  for (const [line, all] of layout?.fragments ?? [])
    if (all.some(({ kind }) => kind === 'data')) fragments.set(line, all);
  for (const [line, all] of fragments) {
    // The bytes of a failing line, such as a branch to a missing label, are not an encoding of it.
    if (failing.has(line) && outline.statements.get(line)?.kind === 'instruction') fragments.delete(line);
    else if (all.length === 1 && /\/\/|encoding:/.test(written[line - 1])) {
      const problem = checkComment(target, written[line - 1], line, firstBytes(all, LONGEST_INSTRUCTION));
      if (problem) problems.push(problem);
    }
  }

  const reached = runs.filter(({ line }) => !layout?.isSkipped(line));
  for (const fault of reached.flatMap(({ faults }) => faults))
    problems.push(problemAt(written, fault, 'error', fault.message));
  for (const block of reached.flatMap(({ blocks }) => blocks)) {
    const placed = block.address === undefined ? layout?.placeOf(block.places[0].line) : undefined;
    const start = placed ?? { section: undefined, offset: block.address ?? 0 };
    decodeBlock(target, block, start, fragments, (...finding) => problems.push(problemAt(written, ...finding)));
  }
  const sections = layout?.sections ?? sectionsOf(bytes);
  return { target, outline, object: bytes, fragments, problems: sorted(problems), labels, sections };
}

function noteOf(fragments: readonly Fragment[]): string {
  const [{ text, kind, bytes }] = fragments;
  if (text !== undefined) {
    const texts = fragments.slice(0, MOST_HEX_TEXTS).map((fragment) => fragment.text);
    return texts.join('\n') + (fragments.length > texts.length ? `\nand ${fragments.length - texts.length} more` : '');
  }
  if (kind === 'instruction')
    return hexBytes(bytes) + (fragments.length > 1 ? `  and  ${fragments.length - 1}  more` : '');
  const size = sizeOf(fragments);
  if (size <= 2 * MOST_DATA_BYTES) return hexBytes(firstBytes(fragments, size));
  return `${hexBytes(firstBytes(fragments, MOST_DATA_BYTES))}  …  ${counted(size, ' byte')}`;
}

export function summarise({ target, outline, fragments, problems }: Analysis): Omit<Summary, 'resources'> {
  const notes = outline.rows.map(() => '');
  const hexLines = new Set<number>();
  const totals = { instructionCount: 0, codeSize: 0, dataSize: 0 };
  for (const [line, all] of fragments) {
    notes[line - 1] = noteOf(all);
    if (all[0].text !== undefined) hexLines.add(line);
    for (const { kind, bytes } of all) {
      totals.instructionCount += Number(kind === 'instruction');
      totals[kind === 'instruction' ? 'codeSize' : 'dataSize'] += bytes.length;
    }
  }
  return { notes, hexLines, problems, ...totals, words: [...new Set([...outline.macros, ...listMnemonics(target)])] };
}
