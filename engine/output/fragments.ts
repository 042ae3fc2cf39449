/*
 * Where each instruction and each fragment of data in code is written, for the passes that check or fix it. The host
 * knows a fragment by its number, which is the same in every pass.
 */
import { LIMIT_FRAGMENTS } from '../../generated/engine/constants';
import { EditSort } from '../../src/engine/protocol';
import { Buffer } from '../base/buffer';
import { exceed } from '../base/faults';
import { create } from '../base/memory';
import { Output, Subsection } from '../base/sections';
import { FrameRecord, Input, keepFrame } from '../syntax/input';
import { Cursor } from '../syntax/scanner';
import { hasEdit, NO_EDITS, useEdits, writeEdits } from './edits';

@unmanaged
export class Fragment {
  section: i32;
  offset: i32;
  size: i32;
  isInstruction: i32;
  frame: FrameRecord;
  at: usize;
}

/** Few instructions are shorter, so a source without macros has room from the start. */
const SHORT_LINE: usize = 16;

export class Fragments {
  static areKept: bool;
  static count: i32;
  /** While a loop is one fragment: the frame that has it. */
  static resumeIn: FrameRecord | null;
}

let records = changetype<Buffer>(0);
/** Where the present fragment has begun. A directive may switch to another. */
let subsection = changetype<Subsection>(0);

/** Makes this pass record its fragments. */
export function keepFragments(): void {
  Fragments.areKept = true;
  Fragments.count = 0;
  records = create<Buffer>();
  records.reserve(min<usize>((Cursor.limit - Cursor.at) / SHORT_LINE, LIMIT_FRAGMENTS) * offsetof<Fragment>());
  useEdits(NO_EDITS);
}

export function firstFragment(): usize {
  return records.start;
}

export function fragmentCount(): i32 {
  return Fragments.count;
}

/** It comes before the statement is read, so that `.` lies after what is inserted. */
export function beginFragment(at: usize): void {
  if (!Fragments.areKept) return;
  if (hasEdit(Fragments.count)) writeEdits(Fragments.count, EditSort.before, at);
  if (Fragments.count == LIMIT_FRAGMENTS) exceed(at, 'too many instructions to check or fix', LIMIT_FRAGMENTS);
  const fragment = changetype<Fragment>(records.reserve(offsetof<Fragment>()));
  subsection = Output.current;
  fragment.section = subsection.section;
  fragment.offset = <i32>subsection.offset;
  fragment.frame = keepFrame();
  fragment.at = at;
}

export function endFragment(isInstruction: bool): void {
  if (!Fragments.areKept) return;
  const fragment = records.add<Fragment>();
  fragment.size = <i32>subsection.offset - fragment.offset;
  fragment.isInstruction = i32(isInstruction);
  if (hasEdit(Fragments.count)) writeEdits(Fragments.count, EditSort.after, fragment.at);
  Fragments.count++;
}

/** For a statement that is one fragment only where it stands in code. */
export function beginAnyFragment(at: usize): bool {
  if (!Fragments.areKept || !Output.current.isExecutable) return false;
  beginFragment(at);
  return true;
}

/** A loop whose count depends on labels is padding. It is one fragment, as its rounds differ from pass to pass. */
export function beginPadding(at: usize): void {
  beginFragment(at);
  Fragments.areKept = false;
  Fragments.resumeIn = Input.frame;
}

/** It comes after a frame is left. */
export function endAnyPadding(): void {
  if (Fragments.resumeIn != Input.frame) return;
  Fragments.resumeIn = null;
  Fragments.areKept = true;
  endFragment(false);
}
