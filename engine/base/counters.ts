/* The fields of `s_waitcnt`, `s_waitcnt_depctr` and `s_delay_alu`. */
import { Symbolic } from '../../src/engine/protocol';
import { Counter, List, tables } from './tables';
import { holds } from './target';

/** Those of all processors. Any other kind is the host's. */
export function countersOf(kind: Symbolic): List<Counter> | null {
  if (kind == Symbolic.waitcnt) return tables().waitcnt;
  if (kind == Symbolic.depctr) return tables().depctr;
  return kind == Symbolic.delayAlu ? tables().delayAlu : null;
}

export function withCounter(bits: i32, counter: Counter, value: i32): i32 {
  let result = bits & ~counter.mask;
  for (let index = 0; index < counter.moves.length; index++) {
    const move = counter.moves.at(index);
    result |= ((value >> move.from) & move.mask) << move.to;
  }
  return result;
}

export function counterValue(bits: i32, counter: Counter): i32 {
  let value = 0;
  for (let index = 0; index < counter.moves.length; index++) {
    const move = counter.moves.at(index);
    value |= ((bits >> move.to) & move.mask) << move.from;
  }
  return value;
}

/** The bits when every field is left out. */
export function initialBits(counters: List<Counter>): i32 {
  let bits = 0;
  for (let index = 0; index < counters.length; index++) {
    const counter = counters.at(index);
    if (holds(counter.condition)) bits = withCounter(bits, counter, counter.initial);
  }
  return bits;
}
