/* Operands that are a list of `name(value)`: wait counts, dependency counters and ALU delays. */
import { Symbolic } from '../../src/engine/protocol';
import { AMPERSAND, BAR, CLOSE, COMMA, OPEN } from '../../src/syntax/characters';
import { countersOf, initialBits, withCounter } from '../base/counters';
import { fail, quote, quoteNumber } from '../base/faults';
import * as host from '../base/host';
import { Choice, Counter, List } from '../base/tables';
import { holds } from '../base/target';
import { Expression, expression } from '../expressions/reader';
import {
  accept,
  atEndOfStatement,
  byteAt,
  Cursor,
  expect,
  identifierEnd,
  isIdentifierStart,
  peek,
  spells,
  tokenStart,
} from '../syntax/scanner';

const SATURATING = '_sat';

/** Whether `name(` is next. */
function atCall(): bool {
  if (!isIdentifierStart(peek())) return false;
  const start = Cursor.at;
  Cursor.at = identifierEnd(start);
  const isCall = peek() == OPEN;
  Cursor.at = start;
  return isCall;
}

function takeValue(): i64 {
  const at = tokenStart();
  const value = expression();
  if (Expression.term) fail(at, 'expected absolute expression');
  return value;
}

function takeRawBits(): i32 {
  const at = tokenStart();
  const value = takeValue();
  if (value < -0x8000 || value > 0xffff) fail(at, 'invalid operand for instruction; the range is -32768 to 65535');
  return (<i32>value) & 0xffff;
}

/** Takes an identifier, and returns where it ends. */
function skipIdentifier(message: string): usize {
  if (!isIdentifierStart(peek())) fail(Cursor.at, message);
  return (Cursor.at = identifierEnd(Cursor.at));
}

/** Takes `name(`, and returns where the name ends. */
function openCall(message: string): usize {
  const end = skipIdentifier(message);
  expect(OPEN, 'expected a left parenthesis');
  return end;
}

/** Takes the `)` and a separator, and tells whether another counter must follow. */
function closeCounter(): bool {
  expect(CLOSE, 'expected a closing parenthesis');
  const isDoubled = peek() == AMPERSAND && byteAt(Cursor.at + 1) == AMPERSAND;
  return isDoubled || accept(AMPERSAND) || accept(COMMA) || !atEndOfStatement();
}

/** Among those of this processor, or else among those of the others. */
function counterSpelt(counters: List<Counter>, start: usize, end: usize, isHere: bool): Counter | null {
  for (let index = 0; index < counters.length; index++) {
    const counter = counters.at(index);
    if (holds(counter.condition) == isHere && counter.name.is(start, end)) return counter;
  }
  return null;
}

function failUnknown(counters: List<Counter>, start: usize, end: usize, message: string): void {
  quote(start, end);
  quote(0, 0);
  for (let index = 0; index < counters.length; index++) {
    if (holds(counters.at(index).condition)) counters.at(index).name.quoteMore();
  }
  fail(start, message);
}

function failRange(counter: Counter, at: usize, message: string): void {
  counter.name.quote();
  quoteNumber(counter.most);
  fail(at, message);
}

const UNKNOWN_COUNTER = 'invalid counter name {}; the counters are {}';

function takeWaitcnt(counters: List<Counter>): i32 {
  let bits = initialBits(counters);
  do {
    const start = tokenStart();
    const end = openCall('expected a counter name');
    const valueAt = tokenStart();
    const value = takeValue();
    const saturates = spells(max(start, end - SATURATING.length), end, SATURATING);
    const counter = counterSpelt(counters, start, saturates ? end - SATURATING.length : end, true);
    if (!counter) failUnknown(counters, start, end, UNKNOWN_COUNTER);
    const fits = <u64>value <= <u64>counter!.most;
    if (!fits && !saturates) failRange(counter!, valueAt, 'too large value for {}; the range is 0 to {}');
    bits = withCounter(bits, counter!, fits ? <i32>value : counter!.most);
  } while (closeCounter());
  return bits;
}

function takeDepctr(counters: List<Counter>): i32 {
  let bits = initialBits(counters);
  let given = 0;
  do {
    const start = tokenStart();
    const end = openCall('expected a counter name');
    const value = takeValue();
    const found = counterSpelt(counters, start, end, true);
    if (!found) {
      if (!counterSpelt(counters, start, end, false)) failUnknown(counters, start, end, UNKNOWN_COUNTER);
      quote(start, end);
      fail(start, '{} is not supported on this GPU');
    }
    const counter = found!;
    if (given & counter.mask) failRange(counter, start, 'duplicate counter name {}');
    if (<u64>value > <u64>counter.most) failRange(counter, start, 'invalid value for {}; the range is 0 to {}');
    given |= counter.mask;
    bits = withCounter(bits, counter, <i32>value);
  } while (closeCounter());
  return bits;
}

export function choiceSpelt(choices: List<Choice>, start: usize, end: usize): Choice | null {
  for (let index = 0; index < choices.length; index++)
    if (choices.at(index).name.is(start, end)) return choices.at(index);
  return null;
}

function takeDelayAlu(counters: List<Counter>): i32 {
  let bits = 0;
  do {
    const start = tokenStart();
    const end = openCall('expected a field name');
    const valueAt = tokenStart();
    const valueEnd = skipIdentifier('expected a value name');
    expect(CLOSE, 'expected a right parenthesis');
    const found = counterSpelt(counters, start, end, true);
    if (!found) failUnknown(counters, start, end, 'invalid field name {}; the fields are {}');
    const field = found!;
    const choice = choiceSpelt(field.choices, valueAt, valueEnd);
    if (!choice) {
      quote(valueAt, valueEnd);
      quote(0, 0);
      for (let index = 0; index < field.choices.length; index++) field.choices.at(index).name.quoteMore();
      fail(valueAt, 'invalid value name {}; this processor has {}');
    }
    const next = withCounter(bits, field, choice!.value);
    // llvm-mc merges the bits of the two values, which gives a third.
    if (bits & field.mask && next != bits) failRange(field, start, 'duplicate field {}');
    bits = next;
  } while (accept(BAR));
  return bits;
}

function takeImmediate(): i32 {
  const at = tokenStart();
  const value = expression();
  if (Expression.term || value < -0x8000 || value > 0xffff) {
    fail(at, 'invalid operand for instruction; it takes a constant from -32768 to 65535');
  }
  return (<i32>value) & 0xffff;
}

/** The operand's bits. The cursor is at the operand, or just past `offset:` or `format:`. */
export function takeSymbolic(kind: Symbolic): i32 {
  if (kind == Symbolic.version || kind == Symbolic.vgprMsb) return takeImmediate();
  const counters = countersOf(kind);
  if (!counters) return host.parseSymbolic(kind);
  if (!atCall()) return takeRawBits();
  return kind == Symbolic.waitcnt
    ? takeWaitcnt(counters)
    : kind == Symbolic.depctr
      ? takeDepctr(counters)
      : takeDelayAlu(counters);
}
