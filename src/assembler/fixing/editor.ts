/* Gives the engine the fixer's edits, which it writes during a pass over the source. */

import { EditRecordFields, EditRecordSize } from '../../../generated/engine/layout';
import { decodeInstruction } from '../../decode/decoder';
import type { Address } from '../../engine/exports';
import { EditSort } from '../../engine/protocol';
import type { Added, Edit } from '../../hazards/fix/code';
import { withSymbol } from '../../print/host';
import type { InstructionSet } from '../../target/instruction-set';
import type { Assembler } from '../assembler';
import { withEncoding } from '../listing';

export interface FragmentEdit {
  readonly fragment: number;
  readonly edit: Edit;
}

/** By the ascending numbers of their fragments. */
export type FragmentEdits = readonly FragmentEdit[];

function listed(set: InstructionSet, { bytes, label, target, endLabel }: Added, showsEncoding?: boolean): string {
  const { text, template } = decodeInstruction(set, bytes, 0)!;
  const line = `\t${target === undefined ? text : withSymbol(template, target)}`;
  const [before, after] = [label === undefined ? '' : `${label}:\n`, endLabel === undefined ? '' : `\n${endLabel}:`];
  return before + (showsEncoding ? withEncoding(line, bytes) : line) + after;
}

/** @param set As the source has left it in an earlier pass. */
export function startEditing({ engine, listing, job }: Assembler, edits: FragmentEdits, set: InstructionSet): void {
  const count = edits.reduce(
    (sum, { edit }) => sum + edit.before.length + 1 + edit.after.length + edit.island.length,
    0,
  );
  let record = engine.exports.allocate((count + 1) * EditRecordSize);
  engine.exports.keepFragments();
  engine.exports.useEdits(record);
  /** Most edits are the same few waits, whose later records point to the bytes and the text of the first. */
  const written = new Map<Added, Address>();
  const add = (fragment: number, sort: EditSort, added?: Added): void => {
    const earlier = added && written.get(added);
    if (earlier) engine.bytes.copyWithin(record, earlier, earlier + EditRecordSize);
    else if (added) {
      written.set(added, record);
      engine.putRange(record + EditRecordFields.code, added.bytes);
      if (listing && !added.isUnlisted)
        engine.putRange(record + EditRecordFields.text, listed(set, added, job.options.showEncoding));
    }
    engine.setInt(record + EditRecordFields.fragment, fragment);
    engine.setInt(record + EditRecordFields.sort, sort);
    record += EditRecordSize;
  };
  for (const { fragment, edit } of edits) {
    for (const added of edit.before) add(fragment, EditSort.before, added);
    if (edit.replacement) add(fragment, EditSort.replacement, edit.replacement);
    else if (edit.addend !== 0) {
      engine.setLong(record + EditRecordFields.addend, edit.addend);
      add(fragment, EditSort.addend);
    }
    for (const added of edit.after) add(fragment, EditSort.after, added);
    for (const added of edit.island) add(fragment, EditSort.after, added);
  }
  add(-1, EditSort.before);
}
