/* Rewrites the instructions that count others or their bytes, as `-fix-hazards` does when it inserts something. */

import { decodeInstruction } from '../../decode/decoder';
import { viewOf } from '../../object/elf-image';
import type { ObjectFile } from '../../object/model';
import type { InstructionSet } from '../../target/instruction-set';
import type { Names } from '../names';
import { endOfCode, splitAtCommas, type Statement, textOf } from '../syntax/statements';
import type { Token } from '../syntax/tokens';
import type { Splice } from '../text';
import type { Change } from './insertions';

const WORD = 4;
/** The operators that bind less tightly than `+`. */
const LOOSER = /[<>=]|&&|\|\|/;

/** An object's code, for looking into by a section's name. */
class Code {
  private readonly sections: ReadonlyMap<string, { bytes: Uint8Array; addends: ReadonlyMap<number, number> }>;

  constructor({ sections }: ObjectFile) {
    this.sections = new Map(
      sections.map(({ name, bytes, relocations }) => [
        name,
        { bytes, addends: new Map(relocations.map(({ offset, addend }) => [offset, Number(addend)])) },
      ]),
    );
  }

  bytesAt(section: string, offset: number, size: number): Uint8Array {
    return this.sections.get(section)!.bytes.subarray(offset, offset + size);
  }

  addendAt(section: string, offset: number): number {
    return this.sections.get(section)!.addends.get(offset) ?? 0;
  }
}

/** Adds to the last operand that is no register, and keeps the symbols in it. */
function addToOperand(names: Names, statement: Statement, amount: number): Splice | undefined {
  const registers = new Set(
    names.wordsOf(statement).flatMap(({ token, role }): Token[] => (role === 'register' ? [token] : [])),
  );
  const operand = splitAtCommas(statement.operands).findLast(([first]) => first && !registers.has(first));
  if (!operand) return undefined;
  const [start, end, written] = [operand[0].start, operand.at(-1)!.end, textOf(statement, operand)];

  const sum = `${LOOSER.test(written) ? `(${written})` : written} ${amount < 0 ? '-' : '+'} ${Math.abs(amount)}`;
  return { source: statement.source, start, end, text: sum };
}

function adjustmentOf(set: InstructionSet, names: Names, change: Change, got: Code, wanted: Code): Splice | undefined {
  const { statement, section } = change.fixed;
  const [offset, size] = [change.fixed.offset + change.insertedSize, change.plain.bytes.length];
  const [present, goal] = [got, wanted].map((code) => code.bytesAt(section, offset, size));
  const last = offset + size - WORD;
  const addend = wanted.addendAt(section, last) - got.addendAt(section, last);
  if (addend !== 0) return addToOperand(names, statement, addend);
  if (present.every((byte, at): boolean => byte === goal[at])) return undefined;

  const [from, to] = [present, goal].map((bytes) => decodeInstruction(set, bytes, 0));
  if (!from || !to) return undefined;
  const hasSymbols = names
    .wordsOf(statement)
    .some(({ token, role }) => token.start > statement.word!.start && ['symbol', 'label', 'parameter'].includes(role));
  if (hasSymbols && from.branchTarget !== undefined && to.branchTarget !== undefined)
    return addToOperand(names, statement, (to.branchTarget - from.branchTarget) / WORD);
  if (hasSymbols && from.literalOffset !== undefined) {
    const [before, after] = [present, goal].map((bytes) => viewOf(bytes).getInt32(from.literalOffset!, true));
    return addToOperand(names, statement, after - before);
  }
  return { source: statement.source, start: statement.word!.start, end: endOfCode(statement), text: to.text };
}

/**
 * @param inserted The source with all insertions written in. What follows labels has followed there, so an instruction
 *   that still differs from `fixed` is to be adjusted.
 */
export function adjustmentsOf(
  set: InstructionSet,
  names: Names,
  changes: readonly Change[],
  inserted: ObjectFile,
  fixed: ObjectFile,
): Map<Statement, Splice> {
  const [got, wanted] = [new Code(inserted), new Code(fixed)];
  const adjustments = new Map<Statement, Splice>();
  for (const change of changes) {
    const { statement } = change.plain;
    const splice = statement.keyword.startsWith('.') ? undefined : adjustmentOf(set, names, change, got, wanted);
    if (splice) adjustments.set(statement, splice);
  }
  return adjustments;
}
