/* Reads the value of one modifier of assembly. */
import { SpellingSyntax, ValueSort } from '../../src/engine/protocol';
import { CLOSE_BRACKET, COMMA, DOT, OPEN_BRACKET } from '../../src/syntax/characters';
import { fail, quoteNumber } from '../base/faults';
import { sameBytes } from '../base/memory';
import { ModifierRecord } from '../base/statement';
import { Choice, Spelling } from '../base/tables';
import { Expression, expression, known } from '../expressions/reader';
import { accept, byteAt, Cursor, identifierEnd, isIdentifierStart, tokenStart } from '../syntax/scanner';
import { choiceSpelt, takeSymbolic } from './counters';

/** llvm-mc reads up to this many items of `op_sel` and its like, whatever the instruction has. */
const MOST_BITS = 4;

/** The message's last two blanks are for the modifier's name and for what it takes. */
function failTaking(spelling: Spelling, at: usize, message: string): void {
  spelling.name.quote();
  spelling.allowed.quote();
  fail(at, message);
}

function refuseValue(spelling: Spelling, at: usize): void {
  const refusal = spelling.refusal;
  refusal.quote();
  failTaking(spelling, at, byteAt(refusal.start + refusal.length - 1) == DOT ? '{} {} takes {}' : '{}: {} takes {}');
}

function takeList(modifier: ModifierRecord, spelling: Spelling): void {
  const size = spelling.itemSize;
  if (!accept(OPEN_BRACKET)) {
    if (size == 1) failTaking(spelling, Cursor.at, 'expected a left square bracket: {} takes {}');
    failTaking(spelling, Cursor.at, 'expected an opening square bracket: {} takes {}');
  }
  let packed: i64 = 0;
  let length = 0;
  for (;;) {
    const at = tokenStart();
    const item = known();
    if (item >>> size != 0) {
      if (size == 1) refuseValue(spelling, at);
      quoteNumber(size);
      failTaking(spelling, at, 'expected a {}-bit value: {} takes {}');
    }
    packed |= item << (size * length++);
    const isFull = length == (size == 1 ? MOST_BITS : spelling.length);
    if ((isFull || size == 1) && accept(CLOSE_BRACKET)) break;
    if (isFull) failTaking(spelling, Cursor.at, 'expected a closing square bracket: {} takes {}');
    if (!accept(COMMA)) failTaking(spelling, Cursor.at, 'expected a comma: {} takes {}');
  }
  modifier.sort = ValueSort.list;
  modifier.value = packed;
  modifier.length = length;
}

function takeNumbered(spelling: Spelling, start: usize): Choice {
  const number = expression();
  for (let index = 0; index < spelling.choices.length && !Expression.term; index++) {
    if (spelling.choices.at(index).value == number) return spelling.choices.at(index);
  }
  refuseValue(spelling, start);
  return unreachable();
}

function takeLabel(modifier: ModifierRecord, spelling: Spelling): void {
  const prefix = spelling.prefix;
  const start = tokenStart();
  const end = identifierEnd(start);
  const hasPrefix = end - start > prefix.length && sameBytes(start, prefix.start, prefix.length);
  let choice = choiceSpelt(spelling.choices, hasPrefix ? start + prefix.length : start, end);
  modifier.sort = ValueSort.label;
  if (choice) Cursor.at = end;
  else if (spelling.numbered) choice = takeNumbered(spelling, start);
  else if (prefix.length > 0) refuseValue(spelling, start);
  else if (!isIdentifierStart(byteAt(start))) failTaking(spelling, start, 'expected an identifier: {} takes {}');
  // Another form of the mnemonic may have this label.
  else Cursor.at = end;
  modifier.label = choice ? choice.name.start : start;
  modifier.length = choice ? choice.name.length : end - start;
}

/** The cursor is past the colon. */
export function takeModifierValue(modifier: ModifierRecord, spelling: Spelling): void {
  const syntax = spelling.syntax;
  if (syntax == SpellingSyntax.list) return takeList(modifier, spelling);
  if (syntax == SpellingSyntax.choice && spelling.choices.at(0).label < 0) return takeLabel(modifier, spelling);
  const value = syntax == SpellingSyntax.symbolic ? <i64>takeSymbolic(spelling.symbolic) : known();
  const isSwitch = syntax == SpellingSyntax.onOff && <u64>value <= 1;
  modifier.sort = isSwitch ? ValueSort.flag : ValueSort.number;
  modifier.value = isSwitch ? value | spelling.zeroIsOn : value;
}
