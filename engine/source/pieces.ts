/*
 * Where each instruction and each piece of data in code is written, for the passes that check or mend it. The host
 * knows a piece by its number, which is the same in every pass.
 */
import { LIMIT_PIECES } from '../../generated/engine/constants';
import * as host from '../base/host';
import { allocate } from '../base/memory';
import { Cursor } from '../syntax/scanner';
import { Code, presentOffset } from './code';
import { FrameRecord, Input, keepFrame } from './input';

@unmanaged
export class Piece {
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

export class Pieces {
  static areKept: bool;
  static start: usize;
  static count: i32;
  static capacity: i32;
  static expected: i32;
  /** The next piece that the host adds to, or -1. */
  static edited: i32;
  /** While a loop is one piece: the frame that has it. */
  static resumeIn: FrameRecord | null;
}

export function keepPieces(firstEdited: i32): void {
  Pieces.areKept = true;
  Pieces.count = Pieces.capacity = 0;
  Pieces.expected = max(<i32>((Cursor.limit - Cursor.at) / SHORT_LINE), LEAST_CAPACITY);
  Pieces.edited = firstEdited;
}

export function firstPiece(): usize {
  return Pieces.start;
}

export function pieceCount(): i32 {
  return Pieces.count;
}

function grow(at: usize): void {
  if (Pieces.count == LIMIT_PIECES) host.exceed(at, 'too many instructions to check or mend', LIMIT_PIECES);
  // Room that is never touched costs nothing, and each page of a copy does.
  Pieces.capacity = min(max(8 * Pieces.capacity, Pieces.expected), LIMIT_PIECES);
  const start = allocate(Pieces.capacity * offsetof<Piece>());
  memory.copy(start, Pieces.start, Pieces.count * offsetof<Piece>());
  Pieces.start = start;
}

function present(): Piece {
  return changetype<Piece>(Pieces.start + Pieces.count * offsetof<Piece>());
}

/** It comes before the statement is read, so that `.` lies after what the host inserts. */
export function beginPiece(at: usize): void {
  if (!Pieces.areKept) return;
  if (Pieces.count == Pieces.edited) host.writeBefore(at);
  if (Pieces.count == Pieces.capacity) grow(at);
  const piece = present();
  piece.section = Code.section;
  piece.offset = <i32>presentOffset();
  piece.frame = keepFrame();
  piece.at = at;
}

export function endPiece(size: i32, isInstruction: bool): void {
  if (!Pieces.areKept) return;
  const piece = present();
  piece.size = size;
  piece.isInstruction = i32(isInstruction);
  if (Pieces.count++ == Pieces.edited) Pieces.edited = host.writeAfter(piece.at);
}

/** A loop whose count depends on labels is padding. It is one piece, as its rounds differ from pass to pass. */
export function beginPadding(at: usize): void {
  beginPiece(at);
  Pieces.areKept = false;
  Pieces.resumeIn = Input.frame;
}

/** It comes after a frame is left. */
export function endAnyPadding(): void {
  if (Pieces.resumeIn != Input.frame) return;
  Pieces.resumeIn = null;
  Pieces.areKept = true;
  endPiece(<i32>presentOffset() - present().offset, false);
}
