/*
 * Fixes for missing waits and hazards. The fixer alone decides what is to change: its result is traced back to the text,
 * and an edit is offered only if assembling it comes to the same code.
 */

import type { Diagnostic, Note } from '../../assembler/diagnostic';
import { groupBy } from '../../core/group';
import { counted } from '../../core/wording';
import type { Assembly, Run } from '../assembly';
import type { Names } from '../names';
import { callsOf } from '../problems';
import type { Statement } from '../syntax/statements';
import { type Splice, toTextEdit } from '../text';
import { expands, type Instance, mayWrite, trace } from '../trace';
import { adjustmentsOf } from './adjustments';
import type { Fix } from './fix';
import { type Change, changeOf, Insertions } from './insertions';
import { hasSameCode } from './same-code';

/** A remedy goes before the `s_clause` and `s_delay_alu` of its instruction, and before the first of a clause. */
const FURTHEST_BACK = 4;
/** The most instructions that a clause counts. */
const LONGEST_SPAN = 64;

const SHARED_TEXT = 'and the other runs of that macro, loop or file need something else there';
const WAYS_OUT = 'write it by hand, or assemble with -fix-hazards';

/** An insertion and a replacement at one offset become one edit, since editors differ in how they order those. */
function editsOf(splices: readonly Splice[]): Fix['edits'] {
  const merged: Splice[] = [];
  const sorted = splices.toSorted(
    (one, other) => one.source.file.localeCompare(other.source.file) || one.start - other.start || one.end - other.end,
  );
  for (const splice of sorted) {
    const last = merged.at(-1);
    if (last?.source === splice.source && last.end === splice.start)
      merged[merged.length - 1] = { ...last, end: splice.end, text: last.text + splice.text };
    else merged.push(splice);
  }
  return merged.map(toTextEdit);
}

const adjusting = (count: number): string => (count === 0 ? '' : `, and adjust ${counted(count, 'instruction')}`);

export class WaitFixes {
  /** Of all that `-fix-hazards` does. */
  readonly all: Fix;
  private readonly fixed: Run;
  /** By section and offset. */
  private readonly changes: readonly Change[];
  private readonly insertions: Insertions;
  private adjustments: ReadonlyMap<Statement, Splice> = new Map();

  constructor(
    private readonly assembly: Assembly,
    private readonly names: Names,
  ) {
    const { project, set } = assembly;
    this.fixed = assembly.run({ hazards: 'fix', lineMap: true });
    const statements = this.fixed.ok
      ? project.sources.flatMap((source) => project.statementsOf(source)).filter((each) => mayWrite(names, each))
      : [];
    const plain = trace(assembly, names, statements);
    const fixed = trace(assembly, names, statements, () => this.fixed, { hazards: 'fix' });
    // A loop that fills up to some address has another number of rounds, so runs are paired for each statement.
    const fixedRuns = groupBy(fixed.toReversed(), ({ statement }) => statement);
    this.changes = plain
      .flatMap((each): Change[] => {
        const partner = fixedRuns.get(each.statement)?.pop();
        return partner && each.bytes.length > 0 && !expands(names, each.statement)
          ? [changeOf(set, each, partner)]
          : [];
      })
      .sort(
        ({ plain: one }, { plain: other }) => one.section.localeCompare(other.section) || one.offset - other.offset,
      );
    this.insertions = new Insertions(project, plain, this.changes);
    this.all = this.fixAll();
  }

  /** That of the finding alone where there is one, and then that of all where it does more. */
  fixesFor(finding: Diagnostic): Fix[] {
    const index = this.indexOfChange(finding);
    const own = index === undefined ? undefined : this.fixOne(finding, index);
    const isWhole = this.all.refusal === undefined;
    if (own?.edits.length)
      return isWhole && JSON.stringify(own.edits) !== JSON.stringify(this.all.edits) ? [own, this.all] : [own];
    if (isWhole) return [this.all];
    return [
      { title: titleOf(finding.hazard!.remedy.split('\n')), edits: [], refusal: own?.refusal ?? this.all.refusal },
    ];
  }

  private fixAll(): Fix {
    const title = 'Add all missing waits and wait states';
    const declined = (refusal: string): Fix => ({ title, edits: [], refusal });
    const error = this.fixed.diagnostics.find(({ severity }): boolean => severity === 'error');
    if (error) return declined(`${error.line > 0 ? `${this.nameLine(error)}: ` : ''}${error.message}`);
    const inserting = this.changes.filter(({ inserted }): boolean => inserted.size > 0);
    const homeless = inserting.find((change): boolean => !this.insertions.splicesFor(change));
    if (homeless) return declined(this.lacksPlace(homeless));

    const insertions = [...new Set(inserting.flatMap((change) => this.insertions.splicesFor(change)!))];
    const [inserted, wanted] = [this.assembly.run({}, insertions).object(), this.fixed.object()!];
    if (inserted) this.adjustments = adjustmentsOf(this.assembly.set, this.names, this.changes, inserted, wanted);
    const splices = [...insertions, ...this.adjustments.values()];
    const result = this.assembly.run({}, splices);
    if (result.ok && hasSameCode(result.object(), wanted))
      return { title: title + adjusting(this.adjustments.size), edits: editsOf(splices) };
    const shared = [...this.adjustments.keys()].find(({ block }): boolean => block !== undefined);
    const cause = shared
      ? `${this.nameStatement(shared)} has to change with what is inserted, ${SHARED_TEXT}`
      : 'no edit of these lines was found that gives the same code as the fixer';
    return declined(`${cause}: ${WAYS_OUT}`);
  }

  /** Other findings stay, so an edit is right if fixing those gives what fixing all does. */
  private fixOne(finding: Diagnostic, index: number): Fix | undefined {
    const change = this.changes[index];
    const title = titleOf([...change.inserted.values()].flat());
    const insertion = this.insertions.splicesFor(change);
    if (!insertion) return { title, edits: [], refusal: this.lacksPlace(change) };
    const nearby = this.changes
      .slice(Math.max(0, index - LONGEST_SPAN), index + FURTHEST_BACK)
      .flatMap(({ plain }) => this.adjustments.get(plain.statement) ?? []);
    const countIn = ({ diagnostics }: Run): number =>
      diagnostics.filter(({ message }): boolean => message === finding.message).length;
    const choices = [[], nearby.slice(-1), [...new Set(nearby)], [...this.adjustments.values()]];
    for (const adjustments of choices.filter((each, at): boolean => each.length !== choices[at - 1]?.length)) {
      const splices = [...insertion, ...adjustments];
      const fixed = this.assembly.run({ hazards: 'fix' }, splices);
      if (!fixed.ok || !hasSameCode(fixed.object(), this.fixed.object()!)) continue;
      if (countIn(this.assembly.run({ check: true }, splices)) < countIn(this.assembly.checked))
        return { title: title + adjusting(adjustments.length), edits: editsOf(splices) };
    }
    return undefined;
  }

  /** The change that has a finding's remedy. */
  private indexOfChange(finding: Diagnostic): number | undefined {
    const wanted = [finding, ...callsOf(finding)].map(
      ({ file, line }) => this.assembly.project.statementAt({ file, line: line - 1, character: 0 })?.statement,
    );
    const isAtFinding = (instance: Instance | undefined, depth: number): boolean =>
      depth === wanted.length ||
      (instance !== undefined && instance.statement === wanted[depth] && isAtFinding(instance.parent, depth + 1));
    const own = this.changes.flatMap(({ plain }, index) => (isAtFinding(plain, 0) ? index : []));
    for (let back = 0; back <= FURTHEST_BACK; back++) {
      const found = own.find((index) => this.changes[index - back]?.inserted.size);
      if (found !== undefined) return found - back;
    }
    return undefined;
  }

  private lacksPlace({ plain }: Change): string {
    return `it belongs before ${this.nameStatement(plain.statement)}, ${SHARED_TEXT}: ${WAYS_OUT}`;
  }

  private nameStatement({ source, word }: Statement): string {
    return this.nameLine({ file: source.file, line: source.positionAt(word!.start).line + 1 });
  }

  private nameLine({ file, line }: Pick<Note, 'file' | 'line'>): string {
    return file === this.assembly.project.main.file ? `line ${line}` : `line ${line} of ${file}`;
  }
}

const titleOf = (lines: readonly string[]): string =>
  `Add ${lines.length > 2 ? `${lines[0]} and ${lines.length - 1} more` : lines.join(' and ')}`;
