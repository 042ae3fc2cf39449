/* Registers in assembly: `v5`, `s[8:11]`, `v[base + 1]`, `v5.h`, `vcc` and `[s4, s5]`. */
import { TRAIT_OFF, TRAIT_OVERHANG } from '../../generated/engine/constants';
import { RegisterFile } from '../../src/engine/protocol';
import { CLOSE_BRACKET, COLON, COMMA, DOT, OPEN_BRACKET, ZERO } from '../../src/syntax/characters';
import { fail, quote, quoteNumber, refuseRegister } from '../base/faults';
import { isTuple, OperandRecord } from '../base/statement';
import { lookUp, Special, tables, Text, Word } from '../base/tables';
import { Target } from '../base/target';
import { known } from '../expressions/reader';
import { quoteRegister } from '../print/operands';
import { countDigits, letter, valueOfDigits } from '../syntax/numbers';
import {
  accept,
  byteAt,
  Cursor,
  expect,
  identifierEnd,
  isDigit,
  isIdentifierPart,
  isIdentifierStart,
  startsWith,
  tokenStart,
} from '../syntax/scanner';
import { noteRegister } from '../syntax/symbols';

const MOST_LIST_DEPTH = 8;

function setTuple(operand: OperandRecord, file: RegisterFile, first: i64, width: i64, start: usize): void {
  if (!isTuple(file, first, width)) refuseRegister(start, file, first, width);
  operand.setTuple(file, <i32>first, <i32>width);
  noteRegister(file, <i32>(first + width));
  if (operand.bits < 0 || (operand.traits & TRAIT_OVERHANG && !Target.takesOverhang)) {
    refuseRegister(start, file, first, width);
  }
}

function atHalf(at: usize): bool {
  if (byteAt(at) != DOT || isIdentifierPart(byteAt(at + 2))) return false;
  return byteAt(at + 1) == letter('l') || byteAt(at + 1) == letter('h');
}

function takeHalf(operand: OperandRecord): void {
  operand.halve(byteAt(Cursor.at + 1) == letter('h'));
  Cursor.at += 2;
}

function acceptRange(operand: OperandRecord, file: RegisterFile, bracket: usize): bool {
  const start = Cursor.at;
  Cursor.at = bracket;
  if (!accept(OPEN_BRACKET)) {
    Cursor.at = start;
    return false;
  }
  const firstAt = Cursor.at;
  const first = known();
  const hasLast = accept(COLON);
  const lastAt = Cursor.at;
  const last = hasLast ? known() : first;
  expect(CLOSE_BRACKET, 'expected a closing square bracket');
  if ((first | last) >> 32 != 0) {
    quoteNumber(first >> 32 != 0 ? first : last);
    fail(first >> 32 != 0 ? firstAt : lastAt, 'invalid register index: {}');
  }
  if (first > last) {
    quoteNumber(first);
    quoteNumber(last);
    fail(firstAt, 'first register index should not exceed second index: they are {} and {}');
  }
  setTuple(operand, file, first, last - first + 1, start);
  if (file == RegisterFile.v && first == last && atHalf(Cursor.at)) takeHalf(operand);
  return true;
}

/** Takes `[4:7]`, as nearly all ranges are written. A leading 0 would make a longer number octal. */
// @inline
function acceptPlainRange(operand: OperandRecord, file: RegisterFile, bracket: usize): bool {
  const firstAt = bracket + 1;
  const firstDigits = countDigits(firstAt);
  if (byteAt(bracket) != OPEN_BRACKET || firstDigits == 0 || byteAt(firstAt + firstDigits) != COLON) return false;
  const lastAt = firstAt + firstDigits + 1;
  const lastDigits = countDigits(lastAt);
  if (lastDigits == 0 || byteAt(lastAt + lastDigits) != CLOSE_BRACKET || byteAt(lastAt) == ZERO) return false;
  const first = valueOfDigits(firstAt, firstDigits);
  const last = valueOfDigits(lastAt, lastDigits);
  if (first >= last || i32(firstDigits > 1) & i32(byteAt(firstAt) == ZERO)) return false;
  setTuple(operand, file, first, last - first + 1, Cursor.at);
  Cursor.at = lastAt + lastDigits + 1;
  return true;
}

/** Takes the register at the cursor, whose number or bracket would start at `digits`. */
export function acceptNumbered(operand: OperandRecord, file: RegisterFile, digits: usize): bool {
  let at = digits + countDigits(digits);
  if (at == digits) {
    if (acceptPlainRange(operand, file, digits)) return true;
    return !isIdentifierPart(byteAt(at)) && acceptRange(operand, file, digits);
  }
  let index: i64 = valueOfDigits(digits, at - digits);
  // A number that is this large is refused whatever its other digits are.
  for (; isDigit(byteAt(at)); at++) if (index >> 48 == 0) index = index * 10 + byteAt(at) - ZERO;
  const isHalf = isIdentifierPart(byteAt(at));
  if (isHalf && !(file == RegisterFile.v && atHalf(at))) return false;
  setTuple(operand, file, index, 1, Cursor.at);
  Cursor.at = at;
  if (isHalf) takeHalf(operand);
  return true;
}

/** Most operands are `v` or `s` registers, which need no lookup. */
// @inline
export function acceptUsual(operand: OperandRecord): bool {
  const first = byteAt(Cursor.at);
  const isVector = first == letter('v');
  if (!(i32(isVector) | i32(first == letter('s')))) return false;
  return acceptNumbered(operand, select(RegisterFile.v, RegisterFile.s, isVector), Cursor.at + 1);
}

export function wordAt(start: usize, end: usize): Word | null {
  return changetype<Word | null>(lookUp(tables().words, start, end));
}

/** Takes the register that starts with the name up to `end`, if it is one. `word` is that name's. */
export function acceptNamed(operand: OperandRecord, word: Word | null, end: usize): bool {
  const start = Cursor.at;
  const special = word ? word.special : null;
  if (special) {
    operand.setSpecial(special);
    if (operand.bits < 0) refuseRegister(start, RegisterFile.special, special.index, 0);
    Cursor.at = end;
    return true;
  }
  const first = byteAt(start);
  if (first == letter('v')) return acceptNumbered(operand, RegisterFile.v, start + 1);
  if (first == letter('s')) return acceptNumbered(operand, RegisterFile.s, start + 1);
  if (first == letter('a')) return acceptNumbered(operand, RegisterFile.a, start + (startsWith(start, 'acc') ? 3 : 1));
  return startsWith(start, 'ttmp') && acceptNumbered(operand, RegisterFile.ttmp, start + 4);
}

/** Takes a register or `off`, if one is next. The cursor is past any blanks. */
export function acceptRegister(operand: OperandRecord, depth: i32 = 0): bool {
  const start = Cursor.at;
  if (byteAt(start) == OPEN_BRACKET) {
    takeConsecutive(operand, depth + 1);
    return true;
  }
  if (acceptUsual(operand)) return true;
  const end = identifierEnd(start);
  return end > start && acceptNamed(operand, wordAt(start, end), end);
}

function refuseListed(at: usize): void {
  const end = identifierEnd(at);
  if (!isIdentifierStart(byteAt(at))) fail(at, 'expected a register or a list of registers');
  quote(at, end);
  const first = byteAt(at);
  if (first != letter('v') && first != letter('s') && first != letter('a')) fail(at, 'invalid register name: {}');
  if (end == at + 1) fail(end, 'missing register index after {}');
  fail(at, 'invalid register index in {}');
}

function takeListed(operand: OperandRecord, depth: i32): void {
  const at = tokenStart();
  if (depth > MOST_LIST_DEPTH) {
    quoteNumber(MOST_LIST_DEPTH);
    fail(at, 'register lists are nested more than {} deep');
  }
  if (!acceptRegister(operand, depth) || operand.traits & TRAIT_OFF) refuseListed(at);
  if (operand.width != 1 && operand.file != RegisterFile.special) {
    quoteRegister(operand);
    fail(at, 'expected a single 32-bit register: {} is a tuple');
  }
}

function specialNamed(name: Text): Special {
  return wordAt(name.start, name.start + name.length)!.special!;
}

/** `[s4, s5]` is `s[4:5]`, and `[exec_lo, exec_hi]` is `exec`. */
function takeConsecutive(operand: OperandRecord, depth: i32): void {
  const start = Cursor.at++;
  takeListed(operand, depth);
  const file = operand.file;
  const first = operand.index;
  const low = file == RegisterFile.special ? specialNamed(operand.text!) : null;
  let width = 1;
  for (; accept(COMMA); width++) {
    const at = tokenStart();
    takeListed(operand, depth);
    if (operand.file != file) fail(at, 'registers in a list must be of the same kind');
    if (low) {
      if (width > 1 || low.high != specialNamed(operand.text!)) fail(at, 'register does not fit in the list');
    } else if (operand.index != first + width) {
      quoteRegister(operand);
      operand.setTuple(file, first + width - 1, 1);
      quoteRegister(operand);
      fail(at, 'registers in a list must have consecutive indices: {} follows {}');
    }
  }
  expect(CLOSE_BRACKET, 'expected a comma or a closing square bracket');
  if (width == 1) return;
  if (low) operand.setSpecial(low.whole!);
  else setTuple(operand, file, first, width, start);
}
