/* The branches to a bare symbol, as nearly all are. A source can have a million. */
import { BRANCH_REACH } from '../../generated/engine/constants';
import { SymbolSort } from '../../src/engine/protocol';
import { allocate, create } from '../base/memory';
import { List } from '../base/tables';
import { SymbolRecord } from '../syntax/symbols';
import { Code, presentOffset } from './code';
import { FrameRecord, keepPosition } from './input';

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

let first: Branch | null = null;
let last: Branch | null = null;
let count = 0;

export function resetBranches(): void {
  first = last = null;
  count = 0;
}

export function firstBranch(): Branch | null {
  return first;
}

export function addBranch(symbol: SymbolRecord, at: usize): void {
  const branch = create<Branch>();
  branch.offset = presentOffset();
  branch.section = Code.section;
  branch.symbol = symbol;
  branch.frame = keepPosition(at);
  branch.at = at;
  branch.order = Code.hostFixups;
  if (last) last!.next = branch;
  else first = branch;
  last = branch;
  count++;
}

/** Whether it goes to a label within reach, of which the host knows nothing more. */
function isNear(branch: Branch, distance: i64): bool {
  const label = branch.symbol;
  if (label.sort != SymbolSort.label || label.section != branch.section || label.described) return false;
  return (distance & 3) == 0 && <u64>(distance + BRANCH_REACH) < <u64>(2 * BRANCH_REACH);
}

/** Three numbers for each branch: its record, its offset, and its section and field in two halves. The last is 0 unless it is near. */
export function listBranches(): List<i32> {
  const list = changetype<List<i32>>(allocate(4 + 12 * count));
  list.length = 0;
  let branch = first;
  while (branch) {
    const distance = branch.symbol.value - branch.offset - 4;
    list.push(changetype<i32>(branch));
    list.push(<i32>branch.offset);
    list.push(isNear(branch, distance) ? (branch.section << 16) | (((<i32>distance) >> 2) & 0xffff) : 0);
    branch = branch.next;
  }
  return list;
}
