/*
 * Where each instruction and each fragment of data in code is written, for the passes that check or fix it. The host
 * knows a fragment by its number, which is the same in every pass.
 */
import { LIMIT_FRAGMENTS } from '../../generated/engine/constants';
import * as host from '../base/host';
import { allocate } from '../base/memory';
import { Cursor } from '../syntax/scanner';
import { Code, presentOffset } from './code';
import { FrameRecord, Input, keepFrame } from './input';

@unmanaged
export class Fragment {
  section: i32;
  offset: i32;
  size: i32;
  isInstruction: i32;
  frame: FrameRecord;
  at: usize;
}

const LEAST_CAPACITY = 1024;
/** Few instructions are shorter, so a source without macros has room from the start. */
const SHORT_LINE: usize = 16;

export class Fragments {
  static areKept: bool;
  static start: usize;
  static count: i32;
  static capacity: i32;
  static expected: i32;
  /** The next fragment that the host adds to, or -1. */
  static edited: i32;
  /** While a loop is one fragment: the frame that has it. */
  static resumeIn: FrameRecord | null;
}

export function keepFragments(firstEdited: i32): void {
  Fragments.areKept = true;
  Fragments.count = Fragments.capacity = 0;
  Fragments.expected = max(<i32>((Cursor.limit - Cursor.at) / SHORT_LINE), LEAST_CAPACITY);
  Fragments.edited = firstEdited;
}

export function firstFragment(): usize {
  return Fragments.start;
}

export function fragmentCount(): i32 {
  return Fragments.count;
}

function grow(at: usize): void {
  if (Fragments.count == LIMIT_FRAGMENTS) host.exceed(at, 'too many instructions to check or fix', LIMIT_FRAGMENTS);
  // Room that is never touched costs nothing, and each page of a copy does.
  Fragments.capacity = min(max(8 * Fragments.capacity, Fragments.expected), LIMIT_FRAGMENTS);
  const start = allocate(Fragments.capacity * offsetof<Fragment>());
  memory.copy(start, Fragments.start, Fragments.count * offsetof<Fragment>());
  Fragments.start = start;
}

function present(): Fragment {
  return changetype<Fragment>(Fragments.start + Fragments.count * offsetof<Fragment>());
}

/** It comes before the statement is read, so that `.` lies after what the host inserts. */
export function beginFragment(at: usize): void {
  if (!Fragments.areKept) return;
  if (Fragments.count == Fragments.edited) host.writeBefore(at);
  if (Fragments.count == Fragments.capacity) grow(at);
  const fragment = present();
  fragment.section = Code.section;
  fragment.offset = <i32>presentOffset();
  fragment.frame = keepFrame();
  fragment.at = at;
}

export function endFragment(size: i32, isInstruction: bool): void {
  if (!Fragments.areKept) return;
  const fragment = present();
  fragment.size = size;
  fragment.isInstruction = i32(isInstruction);
  if (Fragments.count++ == Fragments.edited) Fragments.edited = host.writeAfter(fragment.at);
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
  endFragment(<i32>presentOffset() - present().offset, false);
}
