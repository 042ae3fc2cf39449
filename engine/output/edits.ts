/* The fixer's edits. They are written during a pass, so that labels, sizes and alignments follow by themselves. */
import { EditSort } from '../../src/engine/protocol';
import { addListed, assembly } from '../base/assembly';
import { extendOutput } from '../base/sections';
import { notePlace } from './places';

/** The host gives a row of these, in the order of their fragments and then of their sorts. The last has the fragment -1. */
@unmanaged
export class EditRecord {
  addend: i64;
  fragment: i32;
  sort: EditSort;
  /** An instruction, and any lines for the listing. */
  code: usize;
  codeEnd: usize;
  text: usize;
  textEnd: usize;
}

export const NO_EDITS = memory.data<i32>([0, 0, -1]);
let next = changetype<EditRecord>(0);

export function useEdits(first: usize): void {
  next = changetype<EditRecord>(first);
}

export function hasEdit(fragment: i32): bool {
  return next.fragment == fragment;
}

/** Takes a fragment's next edit of this sort, and passes over any of an earlier sort. */
export function takeEdit(fragment: i32, sort: EditSort): EditRecord | null {
  while (hasEdit(fragment) && next.sort <= sort) {
    const edit = next;
    useEdits(changetype<usize>(edit) + offsetof<EditRecord>());
    if (edit.sort == sort) return edit;
  }
  return null;
}

/** Returns whether there were any. */
export function writeEdits(fragment: i32, sort: EditSort, at: usize): bool {
  let edit = takeEdit(fragment, sort);
  const hasAny = edit != null;
  while (edit) {
    const size = edit.codeEnd - edit.code;
    memory.copy(extendOutput(size, at), edit.code, size);
    notePlace(at, <i32>size, null, true);
    if (assembly.lists && edit.textEnd > edit.text) addListed(edit.text, edit.textEnd, at);
    edit = takeEdit(fragment, sort);
  }
  return hasAny;
}
