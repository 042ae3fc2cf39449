/* The instructions and the data that lines give, with their fields. */

import type { MappedLabel, MappedLine } from '../assembler/options';
import { groupBy } from '../core/group';
import { decodeInstruction } from '../decode/decoder';
import { explainCode, type Explanation } from '../inspect/explain';
import { lastAtOrBefore } from '../object/address-map';
import { codeSections } from '../object/model';
import { hex } from '../print/numbers';
import type { Assembly } from './assembly';
import type { Names } from './names';
import type { Statement } from './syntax/statements';
import { type Instance, mayWrite, trace } from './trace';

/** An instruction, or a stretch of data. */
export interface Fragment {
  /** From 0: that of the statement that gives it. */
  readonly line: number;
  /** `undecoded` is pasted hex that is no instruction. */
  readonly kind: 'instruction' | 'data' | 'undecoded';
  readonly section: string;
  readonly isInCode: boolean;
  readonly offset: number;
  readonly bytes: Uint8Array;
  /** Whether the linker fills in some of the bytes. */
  readonly isRelocated: boolean;
  /** Where it comes of pasted text, and not of a statement as it is written. */
  readonly pasted?: {
    /** What hex reads as. */
    readonly text?: string;
    /** As a dump gives it. */
    readonly address?: number;
    /** How a group of digits was read that could have either order. */
    readonly order?: 'little-endian' | 'as written';
    /** The target of a listing's branch, which the text lacks. The distance is that in the line's comment. */
    readonly missingLabel?: string;
  };
}

const byOffset = (one: { offset: number }, other: { offset: number }): number => one.offset - other.offset;

/** Those of a list by ascending offset that start within some bytes. */
function within<Item extends { offset: number }>(items: readonly Item[] = [], offset: number, size: number): Item[] {
  const firstAt = (wanted: number): number =>
    lastAtOrBefore(items, (index): number => items[index].offset, wanted - 1) + 1;
  return items.slice(firstAt(offset), firstAt(offset + size));
}

export class Fragments {
  readonly labels: readonly MappedLabel[];
  /** Both by section, and then by ascending offset. */
  private readonly instructions: ReadonlyMap<string, MappedLine[]>;
  private readonly relocations: ReadonlyMap<string, { offset: number }[]>;
  private readonly codeSections: ReadonlySet<string>;
  private readonly failingLines: ReadonlySet<string>;

  constructor(
    private readonly assembly: Assembly,
    private readonly names: Names,
  ) {
    const run = assembly.run({ lineMap: true });
    const object = run.object();
    this.labels = run.labels;
    this.instructions = groupBy(run.lines.toSorted(byOffset), ({ section }) => section);
    this.relocations = new Map(object?.sections.map(({ name, relocations }) => [name, relocations.toSorted(byOffset)]));
    this.codeSections = new Set(object && codeSections(object).map(({ name }) => name));
    const errors = run.diagnostics.filter(({ severity }): boolean => severity === 'error');
    this.failingLines = new Set(errors.map(({ file, line }): string => `${line - 1} ${file}`));
  }

  /** By line, and then in the order in which they are written. No statement may be a part of another. */
  of(statements: readonly Statement[]): Fragment[] {
    const writing = statements.filter((statement): boolean => mayWrite(this.names, statement));
    return trace(this.assembly, this.names, writing)
      .flatMap((instance) => this.split(instance))
      .sort((one, other) => one.line - other.line);
  }

  /** The fields of the instruction that starts a fragment. A branch's target is told by its offset and its label. */
  explain({ section, offset, bytes, isRelocated, pasted }: Fragment): Explanation {
    const { set } = this.assembly;
    const [alone] = explainCode(set, bytes);
    const distance = alone.format === null ? undefined : decodeInstruction(set, bytes, 0)?.branchTarget;
    if (distance === undefined) return { ...alone, offset };
    const label = this.labels.find((each): boolean => each.section === section && each.offset === offset + distance);
    const target = isRelocated
      ? 'filled in by the linker'
      : pasted?.address !== undefined
        ? `to address ${hex(pasted.address + distance)}`
        : `to offset ${hex(offset + distance)}${label ? ` (${label.name})` : ''}`;
    const fields = alone.fields.map((field) => ({
      ...field,
      meaning: field.meaning.replace(/to offset \S+/, () => target),
    }));
    return { ...alone, offset, fields };
  }

  private split({ statement, section, offset, bytes }: Instance): Fragment[] {
    const { source, word } = statement;
    const { line } = source.positionAt(word!.start);
    // The bytes of a branch to a missing label are no encoding of it.
    if (this.failingLines.has(`${line} ${source.file}`) && this.names.roleOf(statement) === 'mnemonic') return [];
    const fragments: Fragment[] = [];
    let start = offset;
    const addUpTo = (end: number, kind: Fragment['kind']): void => {
      if (end === start) return;
      const isRelocated = within(this.relocations.get(section), start, end - start).length > 0;
      const own = bytes.subarray(start - offset, end - offset);
      fragments.push({
        line,
        kind,
        section,
        isInCode: this.codeSections.has(section),
        offset: start,
        bytes: own,
        isRelocated,
      });
      start = end;
    };
    for (const instruction of within(this.instructions.get(section), offset, bytes.length)) {
      // Sections can share a name, and so their offsets.
      if (
        instruction.offset < start ||
        instruction.bytes.some((byte, at) => byte !== bytes[instruction.offset - offset + at])
      )
        continue;
      addUpTo(instruction.offset, 'data');
      addUpTo(instruction.offset + instruction.bytes.length, 'instruction');
    }
    addUpTo(offset + bytes.length, 'data');
    return fragments;
  }
}
