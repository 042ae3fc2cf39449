/* Code and data gather here until the host takes them for the present section. */
import { flush } from '../base/host';
import { create } from '../base/memory';
import { SymbolRecord } from '../syntax/symbols';
import { FrameRecord, keepPosition } from './input';

/** A branch to a bare symbol, as nearly all are. The host fills it in at the end. */
@unmanaged
export class Branch {
  offset: i64;
  section: i32;
  symbol: SymbolRecord;
  frame: FrameRecord;
  at: usize;
  /** How many of the host's own fixups come before it. */
  order: i32;
  next: Branch | null;
}

const CAPACITY = 0x10000;
/** More than any instruction takes. */
const SLACK = 32;
const gathered = memory.data(CAPACITY + SLACK, 8);

export class Code {
  static end: usize;
  /** Where the first byte that has gathered belongs. */
  static section: i32;
  static offset: i64;
  static isExecutable: bool;
  static hostFixups: i32;
  static firstBranch: Branch | null;
  static lastBranch: Branch | null;
}

export function gatheredCode(): usize {
  return gathered;
}

export function setPlace(section: i32, offset: f64, isExecutable: bool, hostFixups: i32): void {
  Code.end = gathered;
  Code.section = section;
  Code.offset = <i64>offset;
  Code.isExecutable = isExecutable;
  Code.hostFixups = hostFixups;
}

export function presentOffset(): i64 {
  return Code.offset + <i64>(Code.end - gathered);
}

/** Where the next instruction or value goes. */
export function room(): usize {
  if (Code.end > gathered + CAPACITY) flush();
  return Code.end;
}

export function addBranch(symbol: SymbolRecord, offset: i64, at: usize): void {
  const branch = create<Branch>();
  branch.offset = offset;
  branch.section = Code.section;
  branch.symbol = symbol;
  branch.frame = keepPosition(at);
  branch.at = at;
  branch.order = Code.hostFixups;
  if (Code.lastBranch) Code.lastBranch!.next = branch;
  else Code.firstBranch = branch;
  Code.lastBranch = branch;
}
