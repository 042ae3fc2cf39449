/* Where in the text the instructions belong that `-fix-hazards` inserts. */

import { groupBy } from '../../core/group';
import { decodeInstruction } from '../../decode/decoder';
import { decodeAll } from '../../flow/decode-code';
import type { InstructionSet } from '../../target/instruction-set';
import type { Project } from '../project';
import { splitAtCommas, type Statement, statementIndexAt } from '../syntax/statements';
import type { Splice } from '../text';
import { type Instance, INTEGERS } from '../trace';
import { lineBreakIn } from './fix';

const WORD = 4;

/** An instruction or a list of data, as it is written and as it is fixed. */
export interface Change {
  readonly plain: Instance;
  /** Its bytes start with what is inserted. */
  readonly fixed: Instance;
  /** The instructions to insert, by the value of the list that they come before. For an instruction that is 0. */
  readonly inserted: ReadonlyMap<number, readonly string[]>;
  /** How many bytes those take. */
  readonly insertedSize: number;
}

function beforeInstruction(set: InstructionSet, plain: Instance, fixed: Instance): Change {
  const all = decodeAll(set, fixed.bytes);
  const own = decodeInstruction(set, plain.bytes, 0);
  // Only a branch is followed by padding.
  const { offset } =
    all.findLast(({ mnemonic }) => own?.branchTarget === undefined || mnemonic === own.mnemonic) ?? all[0];
  const lines = all.flatMap((each): string[] =>
    each.offset < offset && each.mnemonic !== undefined ? [each.text] : [],
  );
  return { plain, fixed, inserted: new Map(lines.length > 0 ? [[0, lines]] : []), insertedSize: offset };
}

function betweenValues(set: InstructionSet, plain: Instance, fixed: Instance): Change {
  const { keyword, operands } = plain.statement;
  const count = INTEGERS.test(keyword) ? splitAtCommas(operands).length : 1;
  const [size, surplus] = [plain.bytes.length / count, fixed.bytes.length - plain.bytes.length];
  const inserted = new Map<number, string[]>();
  let insertedSize = 0;
  for (let value = 0; value < count && insertedSize < surplus;) {
    const at = value * size + insertedSize;
    // Whole words are compared, since one byte could as well be the first of what is inserted.
    const isValue =
      (plain.offset + value * size) % WORD !== 0 ||
      plain.bytes
        .subarray(value * size, value * size + Math.max(size, WORD))
        .every((byte, index) => byte === fixed.bytes[at + index]);
    const instruction = isValue ? undefined : decodeInstruction(set, fixed.bytes, at);
    if (instruction) inserted.set(value, [...(inserted.get(value) ?? []), instruction.text]);
    else value++;
    insertedSize += instruction?.size ?? 0;
  }
  return { plain, fixed, inserted, insertedSize };
}

export function changeOf(set: InstructionSet, plain: Instance, fixed: Instance): Change {
  const { keyword } = plain.statement;
  // The padding of an alignment follows by itself.
  if (fixed.bytes.length <= plain.bytes.length || /^\.(?:\w*align|org)/.test(keyword))
    return { plain, fixed, inserted: new Map(), insertedSize: 0 };
  return (keyword.startsWith('.') ? betweenValues : beforeInstruction)(set, plain, fixed);
}

/** After the statement's labels, or in place of the comma before a value. */
function splicesIn(statement: Statement, inserted: Change['inserted']): Splice[] {
  const { source, word, operands } = statement;
  const [lineBreak, values] = [lineBreakIn(statement), splitAtCommas(operands)];
  return Array.from(inserted, ([value, lines]): Splice => {
    const text = lines.join(lineBreak) + lineBreak;
    if (value === 0) return { source, start: word!.start, end: word!.start, text };
    return {
      source,
      start: values[value - 1].at(-1)!.end,
      end: values[value][0].start,
      text: `${lineBreak}${text}${word!.text} `,
    };
  });
}

/** Chooses the statement before which an insertion is written. */
export class Insertions {
  /** What each call or loop starts with counts as its own too. */
  private readonly wanted = new Map<Instance, Change['inserted']>();
  private readonly instances: ReadonlyMap<Statement, readonly Instance[]>;
  private readonly splices = new Map<Statement, readonly Splice[] | undefined>();

  constructor(
    private readonly project: Project,
    plain: readonly Instance[],
    changes: readonly Change[],
  ) {
    this.instances = groupBy(plain, ({ statement }) => statement);
    for (const change of changes) for (const place of this.placesFor(change)) this.wanted.set(place, change.inserted);
  }

  /**
   * Within a macro or a loop if every run of it needs the same, and else before the call if it is the first thing there.
   * Changes that share a place get the same list. Nothing if there is no such place.
   */
  splicesFor(change: Change): readonly Splice[] | undefined {
    const places = this.placesFor(change).filter(({ statement }) => this.splicesAt(statement));
    const chosen = places.find(({ statement }) => this.instances.get(statement)!.length > 1) ?? places.at(-1);
    return chosen && this.splicesAt(chosen.statement);
  }

  private splicesAt(statement: Statement): readonly Splice[] | undefined {
    if (!this.splices.has(statement)) {
      const all = this.instances.get(statement)!.map((each) => this.wanted.get(each) ?? new Map<number, string[]>());
      const agree = new Set(all.map((each): string => JSON.stringify([...each]))).size === 1;
      this.splices.set(statement, agree ? splicesIn(statement, all[0]) : undefined);
    }
    return this.splices.get(statement);
  }

  /** The instance itself, then the calls, loops and includes that start with it. */
  private placesFor({ plain, inserted }: Change): Instance[] {
    if (inserted.size === 0) return [];
    const places = [plain];
    const isAtStart = inserted.size === 1 && inserted.has(0);
    for (let inner = plain; isAtStart && inner.parent; inner = inner.parent) {
      const { section, offset } = inner.parent;
      if (section !== plain.section || offset !== plain.offset || this.followsLabel(inner.statement)) break;
      places.push(inner.parent);
    }
    return places;
  }

  /** Within its block or file. A branch to the label would pass by what stands before the call. */
  private followsLabel({ source, block, start }: Statement): boolean {
    const all = this.project.statementsOf(source);
    const first = block ? statementIndexAt(all, block.start) + 1 : 0;
    return all
      .slice(first, statementIndexAt(all, start) + 1)
      .some((each) => each.block === block && each.labels.length > 0);
  }
}
