/* The instructions and the data that lines give, with their fields. */

import type { ByFile } from '../analysis/tuning/liveness';
import type { MappedLine } from '../assembler/options';
import { groupBy } from '../core/group';
import { decodeInstruction } from '../decode/decoder';
import { explainCode, type Explanation } from '../inspect/explain';
import { startingWithin } from '../core/search';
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

export class Fragments {
  /** Both by section, and then by ascending offset. */
  private readonly instructions: ReadonlyMap<string, MappedLine[]>;
  private readonly relocations: ReadonlyMap<string, { offset: number }[]>;
  private readonly codeSections: ReadonlySet<string>;
  private readonly failingLines: ReadonlySet<string>;

  constructor(
    private readonly assembly: Assembly,
    private readonly names: Names,
  ) {
    const run = assembly.mapped();
    const object = run.object();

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
    const label = this.assembly
      .mapped()
      .labels.find((each): boolean => each.section === section && each.offset === offset + distance);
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

  /** How many registers are live at an instruction. Nothing where the source has an error, or no wave reaches it. */
  liveRegistersAt({ section, offset }: Fragment): ByFile<number> | undefined {
    const { kernels, functions } = this.assembly.analysis();
    const entries = new Map(this.assembly.mapped().labels.map((label) => [label.name, label]));
    for (const { name, perInstruction } of [...kernels, ...functions]) {
      // Code without a kernel or a function goes by the name of its section.
      const entry = entries.get(name) ?? { section: name, offset: 0 };
      if (entry.section !== section) continue;
      const found = perInstruction!.find((each): boolean => entry.offset + each.offset === offset);
      if (found) return found;
    }
    return undefined;
  }

  private split({ statement, section, offset, bytes }: Instance): Fragment[] {
    const { source, word } = statement;
    const { line } = source.positionAt(word!.start);
    // The bytes of a branch to a missing label are no encoding of it.
    if (this.failingLines.has(`${line} ${source.file}`) && this.names.roleOf(statement) === 'mnemonic') return [];
    const fragments: Fragment[] = [];
    const isInCode = this.codeSections.has(section);
    let start = offset;
    const addUpTo = (end: number, kind: Fragment['kind']): void => {
      if (end === start) return;
      const isRelocated = startingWithin(this.relocations.get(section) ?? [], start, end).length > 0;
      const own = bytes.subarray(start - offset, end - offset);
      fragments.push({ line, kind, section, isInCode, offset: start, bytes: own, isRelocated });
      start = end;
    };
    for (const instruction of startingWithin(this.instructions.get(section) ?? [], offset, offset + bytes.length)) {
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
