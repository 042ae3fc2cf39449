/* Reads an instruction's mnemonic, operands and modifiers into the statement. */
import {
  MOST_MODIFIERS,
  MOST_OPERANDS,
  OperandSyntax,
  RefusalReason,
  SpellingSyntax,
  Suffix,
  Symbolic,
  ValueSort,
} from '../../src/engine/protocol';
import { COLON, COMMA, DOT, LINE_FEED, OPEN_BRACKET, QUOTE, SPACE } from '../../src/syntax/characters';
import { fail, quote, quoteNumber, refuse } from '../base/faults';
import { fewestOperands, firstOffered, indexOfOffered, isOffered, spellingOf } from '../base/forms';
import * as host from '../base/host';
import { modifierAt, ModifierRecord, operandAt, OperandRecord, Statement } from '../base/statement';
import { Kind, lookUp, Mnemonic, tables, Word } from '../base/tables';
import { inLowerCase } from '../syntax/names';
import { letter } from '../syntax/numbers';
import {
  accept,
  atEndOfStatement,
  byteAt,
  Cursor,
  identifierEnd,
  isDigit,
  isIdentifierPart,
  isIdentifierStart,
  peek,
  spells,
  startsWith,
  Token,
} from '../syntax/scanner';
import { takeModifierValue } from './modifiers';
import {
  LONGEST_WRAPPER,
  takeConstant,
  takeExpression,
  takeSource,
  takeSpecial,
  wrapperAt,
  wrapperNamed,
} from './operands';
import { acceptNamed, acceptUsual, wordAt } from './registers';

/** The bits of a buffer format in its old spelling, or -1. */
let leadingFormat = -1;

/** Four characters as one word of text. */
function packed(text: string): u32 {
  const units = load<u64>(changetype<usize>(text));
  const pairs = units | (units >> 8);
  return <u32>((pairs & 0xffff) | ((pairs >> 16) & 0xffff0000));
}

/** Sets the statement's suffix to the one that a name ends in, and returns where that starts. */
function splitSuffix(start: usize, end: usize): usize {
  const last = end - start > 4 ? load<u32>(end - 4) : 0;
  let suffix = Suffix.none;
  let length: usize = 4;
  if (last == packed('_e32')) suffix = Suffix._e32;
  else if (last == packed('_e64')) suffix = Suffix._e64;
  else if (last == packed('_dpp')) {
    const isLong = end - start > 8 && load<u32>(end - 8) == packed('_e64');
    suffix = isLong ? Suffix._e64_dpp : Suffix._dpp;
    length = isLong ? 8 : 4;
  } else if (last == packed('sdwa') && startsWith(end - 5, '_')) {
    suffix = Suffix._sdwa;
    length = 5;
  } else length = 0;
  Statement.suffix = suffix;
  return end - length;
}

/** It is looked up in any case, and may be an alias. */
function findMnemonic(start: usize, end: usize, takesSuffix: bool): Mnemonic | null {
  const found = lookUp(tables().mnemonics, start, takesSuffix ? splitSuffix(start, end) : end);
  if (found) return changetype<Mnemonic>(found);
  const lowered = inLowerCase(start, end);
  return lowered ? findMnemonic(lowered, lowered + end - start, takesSuffix) : null;
}

function isFirstHalf(mnemonic: Mnemonic): bool {
  if (Statement.suffix > Suffix._e32) return false;
  for (let index = 0; index < mnemonic.pairs.length; index++) {
    if (firstOffered(mnemonic.pairs.at(index), Suffix.none)) return true;
  }
  return false;
}

function failInPair(at: usize, message: string): void {
  Statement.mnemonic.name.quote();
  quoteNumber(Statement.operandCount);
  fail(at, message);
}

function takeSecondHalf(): void {
  const first = Statement.mnemonic;
  const colons = Cursor.at;
  if (first.pairs.length == 0) {
    failInPair(colons, 'invalid operand for instruction: {} is not the first half of a dual-issue pair');
  }
  Cursor.at += 2;
  if (!isIdentifierStart(peek())) fail(Cursor.at, 'expected a VOPDY instruction after ::');
  const start = Cursor.at;
  const end = (Cursor.at = identifierEnd(start));
  const second = findMnemonic(start, end, false);
  let position = 0;
  while (position < first.pairs.length && first.pairs.at(position).second != second) position++;
  if (position == first.pairs.length || !firstOffered(first.pairs.at(position), Suffix.none)) {
    quote(start, end);
    failInPair(start, 'invalid VOPDY instruction: {} cannot follow {}');
  }
  const pair = first.pairs.at(position);
  for (let index = 0; index < pair.forms.length; index++) {
    const form = pair.forms.at(index);
    if (form.signature.firstHalf != Statement.operandCount || !isOffered(form, Suffix.none)) continue;
    Statement.mnemonic = pair;
    Statement.suffix = Suffix.none;
    Statement.firstForm = 0;
    return;
  }
  failInPair(colons, 'invalid operand for instruction: {} cannot have {} operands before this second half');
}

function acceptModifier(word: Word, end: usize): bool {
  const start = Cursor.at;
  const spelling = spellingOf(word.modifier);
  if (!spelling) return false;
  const isBare = spelling.syntax == SpellingSyntax.flag || spelling.syntax == SpellingSyntax.word;
  Cursor.at = end;
  if (isBare ? Statement.operandCount < fewestOperands() : !accept(COLON)) {
    if (spelling.syntax == SpellingSyntax.symbolic && Statement.operandCount >= fewestOperands()) {
      spelling.name.quote();
      fail(Cursor.at, 'expected a colon after {}');
    }
    Cursor.at = start;
    return false;
  }
  if (Statement.modifierCount == MOST_MODIFIERS) {
    fail(start, 'invalid operand for instruction: no instruction has so many modifiers');
  }
  const modifier = modifierAt(Statement.modifierCount);
  modifier.spelling = spelling;
  modifier.start = start;
  modifier.sort = ValueSort.flag;
  modifier.value = i64(!word.negated);
  if (!isBare) takeModifierValue(modifier, spelling);
  Statement.modifierCount++;
  return true;
}

/** The kind of the next operand, in the first form where it has a syntax of its own. */
function specialKind(): Kind | null {
  const forms = Statement.mnemonic.forms;
  for (let index = Statement.firstForm; index < forms.length; index++) {
    const slots = forms.at(index).signature.slots;
    if (Statement.operandCount >= slots.length || !isOffered(forms.at(index), Statement.suffix)) continue;
    const kind = slots.at(Statement.operandCount).kind;
    if (kind.syntax > OperandSyntax.branch) return kind;
  }
  return null;
}

/** Takes the `dfmt:`, `nfmt:` or `format:` that can stand before the last operand. */
function acceptLeadingFormat(): bool {
  const signature = firstOffered(Statement.mnemonic, Statement.suffix)!.signature;
  if (leadingFormat >= 0 || !signature.leadingFormat || Statement.operandCount != signature.fewest - 1) return false;
  const start = Cursor.at;
  Cursor.at = identifierEnd(start);
  const isNamed = peek() == COLON;
  Cursor.at = start;
  if (!isNamed) return false;
  leadingFormat = host.parseSymbolic(Symbolic.leadingFormat);
  if (leadingFormat >= 0 && peek() == COMMA) fail(Cursor.at, 'unknown token in expression');
  return leadingFormat >= 0;
}

function addLeadingFormat(): void {
  const spelling = firstOffered(Statement.mnemonic, Statement.suffix)!.signature.leadingFormat!;
  const first = modifierAt(0);
  if (Statement.modifierCount > 0 && first.spelling.word == spelling.word) fail(first.start, 'duplicate format');
  const moved = min(Statement.modifierCount, MOST_MODIFIERS - 1);
  memory.copy(changetype<usize>(modifierAt(1)), changetype<usize>(first), moved * offsetof<ModifierRecord>());
  Statement.modifierCount = moved + 1;
  first.spelling = spelling;
  first.start = Statement.start;
  first.sort = ValueSort.number;
  first.value = leadingFormat;
}

/** Takes what starts with a name, and returns whether that is an operand. Else it was a modifier. */
function takeNamed(operand: OperandRecord): bool {
  const start = Cursor.at;
  const end = identifierEnd(start);
  const word = wordAt(start, end);
  // `a16` is a modifier before it is a register.
  if (word && word.modifier && acceptModifier(word, end)) return false;
  if (acceptNamed(operand, word, end)) return true;
  if (byteAt(end) == COLON && byteAt(end + 1) != COLON) refuse(RefusalReason.modifier, start);
  if (end - start <= LONGEST_WRAPPER && wrapperAt()) takeSource(operand);
  else if (byteAt(start) == DOT) takeConstant(operand, 0, false);
  else takeExpression(operand, 0, false);
  return true;
}

/** `v7`, `v7.h`, `acc7` and their like, whatever the number. */
function isNumberedRegister(start: usize, end: usize): bool {
  const isLong = startsWith(start, 'acc') || startsWith(start, 'ttmp');
  const first = byteAt(start);
  if (!isLong && first != letter('v') && first != letter('s') && first != letter('a')) return false;
  const digits = start + (!isLong ? 1 : first == letter('a') ? 3 : 4);
  let at = digits;
  while (at < end && isDigit(byteAt(at))) at++;
  return at > digits && (at == end || spells(at, end, '.l') || spells(at, end, '.h'));
}

/** Whether an operand would take a name for something other than a symbol: in this instruction, or in any. */
export function isOperandWord(start: usize, end: usize, ofStatement: bool): bool {
  if (isNumberedRegister(start, end) || wrapperNamed(start, end)) return true;
  const word = wordAt(start, end);
  return word != null && (!ofStatement || word.special != null || spellingOf(word.modifier) != null);
}

/** llvm-mc has other words where a buffer format could stand. */
function refuseComma(at: usize): void {
  const form = firstOffered(Statement.mnemonic, Statement.suffix);
  if (form && form.signature.leadingFormat && Statement.operandCount >= fewestOperands() && !Statement.modifierCount)
    fail(at, 'not a valid operand. There is one comma too many');
  fail(at, 'unknown token in expression: there is one comma too many');
}

/** Takes anything but a plain `v` or `s` register, and returns whether it is an operand. */
function takeItem(operand: OperandRecord): bool {
  const start = Cursor.at;
  const first = byteAt(start);
  if ((Statement.mnemonic.unusual >> Statement.operandCount) & 1) {
    const kind = specialKind();
    if (!kind && acceptLeadingFormat()) return false;
    if (kind && (kind.syntax != OperandSyntax.list || first == OPEN_BRACKET)) {
      if (Statement.modifierCount > 0) refuse(RefusalReason.modifier, start);
      takeSpecial(operand, kind);
      return true;
    }
  }
  if (isIdentifierStart(first)) return takeNamed(operand);
  if (first == COLON && byteAt(start + 1) == COLON) {
    takeSecondHalf();
    return false;
  }
  if (isDigit(first)) takeConstant(operand, 0, false);
  else if (first == COMMA) refuseComma(start);
  else takeSource(operand);
  return true;
}

// @inline
function hasItem(): bool {
  return isIdentifierPart(peek()) || !atEndOfStatement();
}

/** Takes any comma. The two usual cases come first. */
// @inline
function hasAnotherItem(): bool {
  const at = Cursor.at;
  if (load<u16>(at) == (COMMA | (SPACE << 8)) && isIdentifierPart(byteAt(at + 2))) {
    Cursor.at = at + 2;
    return true;
  }
  if (byteAt(at) == LINE_FEED) return false;
  if (peek() == COMMA) Cursor.at++;
  return hasItem();
}

/** From the mnemonic, which is the token, to the end of the statement. */
export function readInstruction(at: usize): void {
  if (byteAt(at) == QUOTE) fail(at, 'invalid instruction: a mnemonic has no quotes');
  const mnemonic = findMnemonic(Token.start, Token.end, true);
  if (!mnemonic) return refuse(RefusalReason.mnemonic, at);
  Statement.firstForm = indexOfOffered(mnemonic, Statement.suffix);
  if (Statement.firstForm == mnemonic.forms.length && !isFirstHalf(mnemonic)) {
    refuse(RefusalReason.mnemonic, at);
  }
  Statement.mnemonic = mnemonic;
  Statement.start = at;
  Statement.operandCount = Statement.modifierCount = 0;
  Statement.term = 0;
  leadingFormat = -1;
  for (let goesOn = hasItem(); goesOn; goesOn = hasAnotherItem()) {
    const start = Cursor.at;
    const operand = operandAt(Statement.operandCount);
    const isUsual = !((Statement.mnemonic.unusual >> Statement.operandCount) & 1);
    if ((isUsual && acceptUsual(operand)) || takeItem(operand)) {
      if (Statement.modifierCount > 0 || Statement.operandCount == MOST_OPERANDS) refuse(RefusalReason.modifier, start);
      operand.start = start;
      operand.end = Cursor.at;
      Statement.operandCount++;
    }
  }
  if (leadingFormat >= 0) addLeadingFormat();
}
