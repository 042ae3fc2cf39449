/* Gives the engine the fixer's edits, which it writes during a pass over the source. */

import { EditRecordFields, EditRecordSize } from '../../../generated/engine/layout';
import { decodeInstruction } from '../../decode/decoder';
import { EditSort } from '../../engine/protocol';
import type { Added, Edit } from '../../hazards/fix/code';
import { withSymbol } from '../../print/host';
import type { InstructionSet } from '../../target/instruction-set';
import type { Assembler } from '../assembler';
import { withEncoding } from '../listing';

/** By ascending number: the fragments that have an edit. */
export type FragmentEdits = readonly (readonly [fragment: number, edit: Edit])[];

function listed(set: InstructionSet, { bytes, label, target, endLabel }: Added, showsEncoding?: boolean): string {
  const { text, template } = decodeInstruction(set, bytes, 0)!;
  const line = `\t${target === undefined ? text : withSymbol(template, target)}`;
  const [before, after] = [label === undefined ? '' : `${label}:\n`, endLabel === undefined ? '' : `\n${endLabel}:`];
  return before + (showsEncoding ? withEncoding(line, bytes) : line) + after;
}

/** @param set As the source has left it in an earlier pass. */
export function startEditing({ engine, listing, job }: Assembler, edits: FragmentEdits, set: InstructionSet): void {
  const count = edits.reduce(
    (sum, [, edit]) => sum + edit.before.length + 1 + edit.after.length + edit.island.length,
    0,
  );
  let record = engine.exports.allocate((count + 1) * EditRecordSize);
  engine.exports.keepFragments();
  engine.exports.useEdits(record);
  const add = (fragment: number, sort: EditSort, added?: Added): void => {
    engine.setInt(record + EditRecordFields.fragment, fragment);
    engine.setInt(record + EditRecordFields.sort, sort);
    if (added) engine.putRange(record + EditRecordFields.code, added.bytes);
    if (added && listing && !added.isUnlisted)
      engine.putRange(record + EditRecordFields.text, listed(set, added, job.options.showEncoding));
    record += EditRecordSize;
  };
  for (const [fragment, { before, replacement, addend, after, island }] of edits) {
    for (const added of before) add(fragment, EditSort.before, added);
    if (replacement) add(fragment, EditSort.replacement, replacement);
    else if (addend !== 0) {
      engine.setLong(record + EditRecordFields.addend, addend);
      add(fragment, EditSort.addend);
    }
    for (const added of [...after, ...island]) add(fragment, EditSort.after, added);
  }
  add(-1, EditSort.before);
}
