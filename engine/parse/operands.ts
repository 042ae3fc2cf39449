/* Reads one operand of assembly. */
import { ABS, LIT, LIT64, NEG, SEXT, TRAIT_OFF } from '../../generated/engine/constants';
import { OperandSort, OperandSyntax } from '../../src/engine/protocol';
import { BAR, CLOSE, CLOSE_BRACKET, COMMA, DOT, MINUS, OPEN, OPEN_BRACKET, ZERO } from '../../src/syntax/characters';
import { fail, quote } from '../base/faults';
import { listedAt, MOST_LISTED, OperandRecord, Statement } from '../base/statement';
import { Kind, tables } from '../base/tables';
import { Expression, expression, primaryExpression } from '../expressions/reader';
import { quoteTerm } from '../expressions/text';
import { CHANNELS } from '../print/operands';
import { acceptFloat, acceptLoneNumber, letter } from '../syntax/numbers';
import {
  accept,
  byteAt,
  Cursor,
  expect,
  identifierEnd,
  isDigit,
  isIdentifierStart,
  peek,
  spells,
  startsWith,
  tokenStart,
} from '../syntax/scanner';
import { choiceSpelt, takeSymbolic } from './counters';
import { acceptRegister } from './registers';

const SOURCE_MODIFIERS = NEG | ABS | SEXT;

export const LONGEST_WRAPPER: usize = 5;

/** The flag of the name that is next, if it is `neg`, `abs`, `sext`, `lit` or `lit64`. */
export function wrapperAt(): i32 {
  const first = peek();
  const start = Cursor.at;
  if (first == letter('v') || !isIdentifierStart(first) || !isIdentifierStart(byteAt(start + 1))) return 0;
  return wrapperNamed(start, identifierEnd(start));
}

export function wrapperNamed(start: usize, end: usize): i32 {
  if (end - start != 3) return spells(start, end, 'sext') ? SEXT : spells(start, end, 'lit64') ? LIT64 : 0;
  return startsWith(start, 'neg') ? NEG : startsWith(start, 'abs') ? ABS : startsWith(start, 'lit') ? LIT : 0;
}

/** Takes such a name with its parenthesis. */
function openWrapper(): void {
  const start = Cursor.at;
  const end = (Cursor.at = identifierEnd(start));
  if (accept(OPEN)) return;
  quote(start, end);
  fail(Cursor.at, 'expected left paren after {}');
}

function closeWrapper(): void {
  expect(CLOSE, 'expected closing parentheses');
}

export function takeConstant(operand: OperandRecord, flags: i32, inBars: bool): void {
  const lone = acceptLoneNumber();
  if (lone >= 0) return operand.set(OperandSort.integer, lone, flags);
  const float = acceptFloat();
  if (!isNaN(float)) return operand.set(OperandSort.float, reinterpret<i64>(float), flags);
  takeExpression(operand, flags, inBars);
}

export function takeExpression(operand: OperandRecord, flags: i32, inBars: bool): void {
  const start = Cursor.at;
  const value = inBars ? primaryExpression() : expression();
  if (!Expression.term) return operand.set(OperandSort.integer, value, flags);
  if (flags & SOURCE_MODIFIERS) {
    quoteTerm(Expression.term!);
    fail(start, 'expected an absolute expression: the value of {} is not known here, so it takes no source modifier');
  }
  Statement.term = changetype<usize>(Expression.term);
  Statement.termAt = start;
  operand.set(OperandSort.deferred, 0, flags);
}

function acceptModified(operand: OperandRecord, flags: i32, start: usize): bool {
  const next = peek();
  if (!(isIdentifierStart(next) || next == OPEN_BRACKET) || !acceptRegister(operand)) return false;
  operand.flags = flags & SOURCE_MODIFIERS;
  if (operand.flags && operand.traits & TRAIT_OFF) {
    fail(start, 'invalid operand for instruction: off takes no source modifier');
  }
  return true;
}

function takePlain(operand: OperandRecord, flags: i32, inBars: bool): void {
  const start = tokenStart();
  if (acceptModified(operand, flags, start)) return;
  if (flags != 0 && peek() == BAR) fail(start, 'expected register or immediate');
  if (flags != 0 && wrapperAt() != 0) {
    fail(start, 'failed parsing operand. Each source modifier can stand once, with neg outside abs, and lit inside');
  }
  takeConstant(operand, flags, inBars);
}

function takeLiteral(operand: OperandRecord, flags: i32, inBars: bool): void {
  const forced = wrapperAt() & (LIT | LIT64);
  if (forced == 0) return takePlain(operand, flags, inBars);
  if (forced == LIT64 && !tables().hasWideLiterals)
    fail(
      Cursor.at,
      'invalid operand for instruction: this processor has no 64-bit literal; lit() gives one of 32 bits',
    );
  openWrapper();
  const at = tokenStart();
  // As in llvm-mc, `lit` does nothing under a source modifier.
  takePlain(operand, flags ? flags : forced, false);
  if (operand.sort == OperandSort.register) fail(at, 'expected immediate with lit modifier');
  closeWrapper();
}

function takeMagnitude(operand: OperandRecord, flags: i32): void {
  if (wrapperAt() == ABS) {
    openWrapper();
    takeLiteral(operand, flags | ABS, false);
    closeWrapper();
  } else if (accept(BAR)) {
    takeLiteral(operand, flags | ABS, true);
    expect(BAR, 'expected vertical bar');
  } else takeLiteral(operand, flags, false);
}

/** Whether some form has a `neg` for the next operand. There `--4` could mean two things, and llvm-mc refuses it. */
function mayBeNegated(): bool {
  const forms = Statement.mnemonic.forms;
  for (let index = 0; index < forms.length; index++) {
    const slots = forms.at(index).signature.slots;
    if (Statement.operandCount < slots.length && slots.at(Statement.operandCount).kind.accepts & NEG) return true;
  }
  return false;
}

/** A register or a constant, with its source modifiers. */
export function takeSource(operand: OperandRecord): void {
  const wrapper = wrapperAt();
  if (wrapper == SEXT || wrapper == NEG) {
    openWrapper();
    if (wrapper == SEXT) takePlain(operand, SEXT, false);
    else takeMagnitude(operand, NEG);
    return closeWrapper();
  }
  if (peek() != MINUS) return takeMagnitude(operand, 0);
  // Before a number or a symbol, a minus sign is part of the expression.
  const start = Cursor.at++;
  const next = peek();
  if (next == MINUS && mayBeNegated()) fail(start, "invalid syntax, expected 'neg' modifier");
  if (next == BAR || wrapperAt() == ABS) return takeMagnitude(operand, NEG);
  if (acceptModified(operand, NEG, start)) return;
  Cursor.at = start;
  takeConstant(operand, 0, false);
}

/** `[v0, v7, v[2:4]]`. With one element it is that register. */
function takeAddresses(operand: OperandRecord): void {
  let length = 0;
  Cursor.at++;
  do {
    peek();
    // No form takes a list that is cut short here.
    if (length < MOST_LISTED) length++;
    if (!acceptRegister(listedAt(length - 1))) fail(Cursor.at, 'expected a register');
  } while (accept(COMMA));
  expect(CLOSE_BRACKET, 'expected a comma or a closing square bracket');
  if (length == 1) operand.copy(listedAt(0));
  else operand.set(OperandSort.list, length, 0);
}

function failAllowing(kind: Kind, at: usize, message: string): void {
  kind.allowed.quote();
  fail(at, message);
}

/** `attr3.y`: the attribute's number, above two bits for its channel. */
function attributeIn(start: usize, end: usize, kind: Kind): i32 {
  if (!startsWith(start, 'attr')) failAllowing(kind, start, 'invalid interpolation attribute: allowed: {}');
  let channel = CHANNELS.length - 1;
  while (channel >= 0 && CHANNELS.charCodeAt(channel) != byteAt(end - 1)) channel--;
  if (byteAt(end - 2) != DOT || channel < 0) {
    failAllowing(kind, start, 'invalid or missing interpolation attribute channel: allowed: {}');
  }
  let number = 0;
  let at = start + 4;
  for (; isDigit(byteAt(at)); at++) number = min(number * 10 + byteAt(at) - ZERO, kind.most + 1);
  if (at == start + 4 || at != end - 2) {
    failAllowing(kind, start, 'invalid or missing interpolation attribute number: allowed: {}');
  }
  if (number > kind.most) failAllowing(kind, start, 'out of bounds interpolation attribute number: allowed: {}');
  return (number << 2) | channel;
}

/** An operand with a syntax of its own. */
export function takeSpecial(operand: OperandRecord, kind: Kind): void {
  if (kind.syntax == OperandSyntax.symbolic) return operand.set(OperandSort.symbolic, takeSymbolic(kind.symbolic), 0);
  if (kind.syntax == OperandSyntax.list) return takeAddresses(operand);
  const start = Cursor.at;
  if (!isIdentifierStart(byteAt(start))) failAllowing(kind, start, 'invalid operand for instruction: allowed here: {}');
  const end = (Cursor.at = identifierEnd(start));
  if (kind.syntax == OperandSyntax.attribute)
    return operand.set(OperandSort.attribute, attributeIn(start, end, kind), 0);
  const choice = choiceSpelt(kind.choices, start, end);
  if (!choice) {
    kind.refusal.quote();
    failAllowing(kind, start, '{}: allowed: {}');
  }
  operand.set(OperandSort.choice, choice!.value, 0);
  operand.text = choice!.name;
}
