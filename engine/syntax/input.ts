/* The stack of files and expansions that is being read, with the cursor in the top one. */
import {
  LIMIT_EXPANDED_BYTES,
  LIMIT_EXPANSIONS,
  LIMIT_FIXUPS,
  LIMIT_MACRO_DEPTH,
} from '../../generated/engine/constants';
import { abandon, exceed, quoteNumber } from '../base/faults';
import { allocate } from '../base/memory';
import { Output } from '../base/sections';
import { Name } from './names';
import { Cursor } from './scanner';

/** Some text that is being read: a file, a macro call, or one round of a loop. */
@unmanaged
export class FrameRecord {
  start: usize;
  end: usize;
  /** Where reading goes on when the frame above this one ends. */
  resume: usize;
  parent: FrameRecord | null;
  /** Where in the parent the call or `.include` stands. */
  calledAt: usize;
  macroDepth: i32;
  includeDepth: i32;
  /** How many `.if`s were open when it began. */
  conditionDepth: i32;
  /** The macro's or the loop directive's name. A file has none. */
  title: Name | null;
  /** Of an expansion: where its body is written. */
  bodyFrame: FrameRecord | null;
  bodyAt: usize;
  /** The `Loop` that it is a round of, or 0. */
  loop: usize;
}

/** The lines between a directive and its end, such as a macro's body. */
@unmanaged
export class Body {
  frame: FrameRecord;
  start: usize;
  end: usize;
}

export class Input {
  static frame: FrameRecord = changetype<FrameRecord>(0);
  /** Where the present statement starts, or the last line of a block that it has read. */
  static statementStart: usize;
  /** How many `.if`s are open. */
  static conditionDepth: i32;
}

/*
 * Frames and expansions are put one above the other into a slab, and give their room back when they end. What lies
 * below `kept` stays, because a position refers to it.
 */
const SLAB_SIZE: usize = 0x10000;
/** For `copyText`. */
const SLACK: usize = 8;
let slabEnd: usize = 0;
let top: usize = 0;
let kept: usize = 0;

let positions = 0;
let expansions = 0;
let expandedBytes: i64 = 0;

/** Room that is not zeroed. */
export function borrow(size: usize): usize {
  const rounded = (size + SLACK + 7) & ~7;
  if (top + rounded > slabEnd) {
    const slabSize = max(SLAB_SIZE, rounded + min(rounded, 16 * SLAB_SIZE));
    kept = top = allocate(slabSize);
    slabEnd = top + slabSize;
  }
  top += rounded;
  return top - rounded;
}

/** Gives back this room and all that was borrowed after it. Later slabs have higher addresses. */
export function giveBack(address: usize): void {
  top = max(address, kept);
}

/** Makes the present frame and its text last. */
export function keepFrame(): FrameRecord {
  kept = top;
  return Input.frame;
}

/** The same, for something that is settled at the end. */
export function keepPosition(at: usize): FrameRecord {
  if (++positions > LIMIT_FIXUPS) exceed(at, 'too many values that are not known where they stand', LIMIT_FIXUPS);
  return keepFrame();
}

export function spend(count: i32, bytes: i64, at: usize): void {
  expansions += count;
  expandedBytes += bytes;
  if (expansions > LIMIT_EXPANSIONS) exceed(at, 'too many macro calls, repetitions and includes', LIMIT_EXPANSIONS);
  if (expandedBytes > LIMIT_EXPANDED_BYTES) {
    exceed(at, 'macros, repetitions and includes expand to too much text', LIMIT_EXPANDED_BYTES);
  }
}

function read(frame: FrameRecord, at: usize): void {
  Input.frame = frame;
  Input.statementStart = Cursor.at = at;
  Cursor.limit = frame.end;
}

/** Starts to read some text. `room` is borrowed, and has the frame first. */
function enter(room: usize, start: usize, end: usize, calledAt: usize): FrameRecord {
  const parent = Input.frame;
  const frame = changetype<FrameRecord>(room);
  parent.resume = Cursor.at;
  frame.start = start;
  frame.end = end;
  frame.parent = parent;
  frame.calledAt = calledAt;
  frame.macroDepth = parent.macroDepth;
  frame.includeDepth = parent.includeDepth;
  frame.conditionDepth = Input.conditionDepth;
  frame.title = null;
  frame.loop = 0;
  read(frame, start);
  return frame;
}

/** All passes over a source share the limits on expansion. */
export function resetInput(isFirstPass: bool): void {
  slabEnd = top = kept = 0;
  positions = Input.conditionDepth = 0;
  if (isFirstPass) expandedBytes = expansions = 0;
}

export function enterSource(start: usize, end: usize): void {
  const frame = changetype<FrameRecord>(allocate(offsetof<FrameRecord>()));
  frame.start = start;
  frame.end = end;
  read(frame, start);
  // Code is seldom more than a quarter of its text, so the first section need not be copied as it grows.
  Output.current.reserve((end - start) >> 2);
}

export function enterFile(start: usize, end: usize, calledAt: usize): void {
  spend(1, end - start, calledAt);
  const frame = enter(borrow(offsetof<FrameRecord>()), start, end, calledAt);
  frame.includeDepth++;
}

export function enterExpansion(room: usize, start: usize, end: usize, body: Body, title: Name, calledAt: usize): void {
  if (Input.frame.macroDepth >= LIMIT_MACRO_DEPTH) {
    quoteNumber(LIMIT_MACRO_DEPTH);
    title.quote();
    abandon(calledAt, "macros cannot be nested more than {} levels deep: does '{}' call itself without end?");
  }
  const frame = enter(room, start, end, calledAt);
  frame.macroDepth++;
  frame.title = title;
  frame.bodyFrame = body.frame;
  frame.bodyAt = body.start;
}

/** Reads the present frame again. */
export function rewind(): void {
  read(Input.frame, Input.frame.start);
}

/** Goes back to the frame below. It returns the one that was left, which lasts until more room is borrowed. */
export function leave(): FrameRecord {
  const frame = Input.frame;
  const parent = frame.parent!;
  giveBack(changetype<usize>(frame));
  read(parent, parent.resume);
  return frame;
}

/** Makes the source end here. */
export function stop(): void {
  while (Input.frame.parent) leave();
  Cursor.at = Input.frame.end;
}
