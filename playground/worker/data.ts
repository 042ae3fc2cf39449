/**
 * Finds the bytes of data, which the library's line map leaves out. The source is assembled once more, with a label on
 * each side of every statement that may give some.
 */
import type { MappedLabel, Target } from '../../src';
import { joinRows, type Outline, type Statement } from './outline';
import { addFragment, type FragmentsByLine } from './pieces';
import { type Section, sectionsOf } from './sections';

const DATA_DIRECTIVE =
  /\.([248]?byte|short|long|quad|octa|value|int|dc|float|single|double|asci[iz]|string|[us]leb128|zero|space|skip|fill|org|(p2|b)?align[wl]?|amdhsa_kernel)\b/i;

export interface Layout {
  /** All pieces of the lines that have data, the instructions between it too. */
  readonly fragments: FragmentsByLine;
  readonly sections: ReadonlyMap<string, Section | undefined>;
  /** Where a line of hex starts. */
  placeOf(line: number): MappedLabel | undefined;
  /** Whether a line of hex is in a branch that is not taken, or after `.end`. */
  isSkipped(line: number): boolean;
}

const before = (line: number): string => `.Lplayground.before${line}`;
const after = (line: number): string => `.Lplayground.after${line}`;

const mayGiveData = ({ kind, word, sharesComment }: Statement): boolean =>
  !sharesComment && (kind === 'call' || kind === 'loop' || DATA_DIRECTIVE.test(word));

/** `failing` are the lines with errors, which are left out, since there is no object while there is one. */
export function findData(
  target: Target,
  { rows, statements }: Outline,
  hexStarts: ReadonlySet<number>,
  failing: ReadonlySet<number>,
): Layout | undefined {
  if (hexStarts.size === 0 && !rows.some((row) => DATA_DIRECTIVE.test(row))) return undefined;
  const marked = [...rows];
  const measured: number[] = [];
  for (const statement of statements.values()) {
    const { line, lastLine, labels, sharesComment } = statement;
    let fails = false;
    for (let each = line; each <= lastLine; each++) fails ||= failing.has(each);
    if (fails && !sharesComment) marked.fill('', line - 1, lastLine)[line - 1] = statement.text ? labels : '';
    else if (mayGiveData(statement)) {
      marked[line - 1] = `${before(line)}:\n${marked[line - 1]}`;
      marked[lastLine - 1] += `\n${after(line)}:`;
      measured.push(line);
    }
  }
  for (const line of hexStarts) marked[line - 1] = `${before(line)}:\n${marked[line - 1]}`;

  const { source, origins } = joinRows(marked);
  const result = target.assemble(source, { lineMap: true });
  const labels = new Map(result.labels.map((label) => [label.name, label]));
  const sections = sectionsOf(result.bytes);
  const instructions: FragmentsByLine = new Map();
  for (const { line, ...place } of result.lines) {
    addFragment(instructions, origins[line], { kind: 'instruction', ...place });
  }

  const fragments: FragmentsByLine = new Map();
  for (const line of measured) {
    const [start, end] = [labels.get(before(line)), labels.get(after(line))];
    if (!start || start.section !== end?.section) continue;
    const { section } = start;
    const contents = sections.get(section)?.bytes;
    const own = instructions.get(line) ?? [];
    if (!contents || own.some((fragment) => fragment.section !== section)) continue;
    let offset = start.offset;
    for (const next of [...own, undefined]) {
      const bytes = contents.subarray(offset, next?.offset ?? end.offset);
      if (bytes.length > 0) addFragment(fragments, line, { kind: 'data', section, offset, bytes });
      if (!next) break;
      addFragment(fragments, line, next);
      offset = next.offset + next.bytes.length;
    }
  }
  const placeOf = (line: number): MappedLabel | undefined => labels.get(before(line));
  // An assembly that gave up has no labels at all.
  return { fragments, sections, placeOf, isSkipped: (line) => (result.ok || labels.size > 0) && !placeOf(line) };
}
