/* Symbolic operands. The text is a number where llvm-mc's would lose bits. */
import { Symbolic } from '../../src/engine/protocol';
import { CLOSE, OPEN, SPACE, ZERO } from '../../src/syntax/characters';
import { countersOf, counterValue, initialBits } from '../base/counters';
import { printSymbolic } from '../base/host';
import { Counter, List, putText } from '../base/tables';
import { holds } from '../base/target';
import { LAST_DECIMAL, put, putByte, putHex, putSmall } from '../base/text';
import { choiceFor } from '../decode/operands';

/** Only the counters that are waited for, or all where none is. */
function putCounters(to: usize, counters: List<Counter>, bits: i32): usize {
  const showsAll = bits == initialBits(counters);
  let at = to;
  for (let index = 0; index < counters.length; index++) {
    const counter = counters.at(index);
    const value = counterValue(bits, counter);
    if (!holds(counter.condition) || (value == counter.initial && !showsAll)) continue;
    if (at > to) at = putByte(at, SPACE);
    at = putByte(putSmall(putByte(putText(at, counter.name), OPEN), value), CLOSE);
  }
  return at;
}

function putDelays(to: usize, fields: List<Counter>, bits: i32): usize {
  let at = to;
  for (let index = 0; index < fields.length; index++) {
    const field = fields.at(index);
    const choice = choiceFor(field.choices, counterValue(bits, field));
    if (!choice) return putHex(to, bits);
    if (choice.value == 0) continue;
    if (at > to) at = put(at, ' | ');
    at = putByte(putText(putByte(putText(at, field.name), OPEN), choice.name), CLOSE);
  }
  return at > to ? at : putByte(to, ZERO);
}

function putByHost(to: usize, kind: Symbolic, bits: i32): usize {
  const end = printSymbolic(kind, bits, to);
  if (end) return end;
  return kind == Symbolic.exportTarget ? putSmall(put(put(to, 'invalid_'), 'target_'), bits) : putHex(to, bits);
}

export function putSymbolic(to: usize, kind: Symbolic, bits: i32): usize {
  if (kind == Symbolic.vgprMsb) return bits > LAST_DECIMAL ? putHex(to, bits) : putSmall(to, bits);
  const counters = countersOf(kind);
  if (!counters) return putByHost(to, kind, bits);
  let others = bits;
  for (let index = 0; index < counters.length; index++) {
    if (holds(counters.at(index).condition)) others &= ~counters.at(index).mask;
  }
  if (others != 0) return putHex(to, bits);
  return kind == Symbolic.delayAlu ? putDelays(to, counters, bits) : putCounters(to, counters, bits);
}
