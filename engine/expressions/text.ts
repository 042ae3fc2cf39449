/* Terms as source text, for listings and messages. */
import { FUNCTION_NAMES, SPECIFIERS } from '../../generated/engine/constants';
import { Operator, TermSort } from '../../src/engine/protocol';
import { AT, CLOSE, OPEN } from '../../src/syntax/characters';
import { Buffer } from '../base/buffer';
import { endQuote, quotes } from '../base/faults';
import { putNumber } from '../base/text';
import { spellingOfOperator } from './operators';
import { Binary, Call, CallOperand, Constant, Reference, Term, Unary } from './terms';

function isSum(term: Term): bool {
  if (term.sort != TermSort.binary) return false;
  const operator = changetype<Binary>(term).operator;
  return operator == Operator.add || operator == Operator.subtract;
}

function printEnclosed(to: Buffer, term: Term): void {
  if (term.sort == TermSort.binary) to.putByte(OPEN);
  printTerm(to, term);
  if (term.sort == TermSort.binary) to.putByte(CLOSE);
}

function printBinary(to: Buffer, term: Binary): void {
  if (isSum(term) && isSum(term.left)) printTerm(to, term.left);
  else printEnclosed(to, term.left);
  const isNegative = term.right.sort == TermSort.constant && changetype<Constant>(term.right).value < 0;
  if (term.operator != Operator.add || !isNegative) to.put(spellingOfOperator(term.operator));
  printEnclosed(to, term.right);
}

function printCall(to: Buffer, call: Call): void {
  to.put(FUNCTION_NAMES[call.callee]);
  for (let operand: CallOperand | null = call.first; operand; operand = operand.next) {
    to.put(operand == call.first ? '(' : ', ');
    printValue(to, operand.term, operand.value);
  }
  to.putByte(CLOSE);
}

function printReference(to: Buffer, reference: Reference): void {
  reference.symbol.name.print(to);
  if (!reference.specifier) return;
  to.putByte(AT);
  to.put(SPECIFIERS[reference.specifier - 1]);
}

export function printTerm(to: Buffer, term: Term): void {
  if (term.sort == TermSort.constant) putNumber(to, changetype<Constant>(term).value);
  else if (term.sort == TermSort.reference) printReference(to, changetype<Reference>(term));
  else if (term.sort == TermSort.binary) printBinary(to, changetype<Binary>(term));
  else if (term.sort == TermSort.call) printCall(to, changetype<Call>(term));
  else {
    to.putByte(changetype<Unary>(term).operator);
    printEnclosed(to, changetype<Unary>(term).operand);
  }
}

/** What has been read, whether it is a constant or not. */
export function printValue(to: Buffer, term: Term | null, value: i64): void {
  if (term) printTerm(to, term);
  else putNumber(to, value);
}

export function quoteTerm(term: Term): void {
  printTerm(quotes, term);
  endQuote();
}
