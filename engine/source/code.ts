/* Code and data gather here until the host takes them for the present section. */
import { flush } from '../base/host';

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
