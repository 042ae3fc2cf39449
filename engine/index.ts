/* What JavaScript can call. `src/engine/exports.ts` has the types, and says what each is for. */
import { SymbolSort, Verdict } from '../src/engine/protocol';
import { fewestOperands, spellingOf } from './base/forms';
import { allocate, emptyHeap } from './base/memory';
import { listedAt, modifierAt, operandAt, Statement } from './base/statement';
import { Form, Mnemonic, tables } from './base/tables';
import { Target } from './base/target';
import { decode, Decoded } from './decode/decoder';
import { EncoderWarning, EncoderWarnings } from './encode/warnings';
import { Encoded } from './encode/encoder';
import { wordAt } from './parse/registers';
import { isBranch, text, window, WINDOW_SIZE } from './print/code';
import { putInstruction, putListing, putModifier } from './print/instruction';
import { putOperand } from './print/operands';
import { resetArguments } from './source/arguments';
import { Block, Opening } from './source/blocks';
import { resetBranches } from './source/branches';
import { Code, gatheredCode, setPlace } from './source/code';
import { Watch } from './source/definitions';
import { declareDirectives } from './source/directives';
import { FrameRecord, Input, resetInput } from './source/input';
import { resetLoops } from './source/loops';
import { Macros } from './source/macros';
import { Fragments } from './source/fragments';
import { Expression, expression } from './syntax/expressions';
import { obtainName, resetNames } from './syntax/names';
import { Cursor, Token } from './syntax/scanner';
import { obtainSymbol, resetSymbols } from './syntax/symbols';

export { findRemedies } from './hazards/search';
export { endList, listCode, listData, startList } from './flow/instruction-list';
export { clearTarget, setTarget } from './base/target';
export { unpackTables } from './base/unpack';
export { needsSuffix } from './decode/decoder';
export { countRegisters, encodeDecoded, writeCode } from './print/code';
export { takeForeignBlock } from './source/blocks';
export { firstBranch, listBranches } from './source/branches';
export { reportUnclosed } from './source/conditions';
export { directiveName } from './source/directives';
export { enterFile, keepFrame, keepPosition, stop } from './source/input';
export { beginFragment, endFragment, firstFragment, keepFragments, fragmentCount } from './source/fragments';
export { readStatements, recover } from './source/statements';
export { countTerm } from './syntax/expressions';
export { findName, nameOfToken } from './syntax/names';
export { listPlainSymbols, nextOtherName, plainRowsBefore } from './syntax/plain-symbols';
export { takeAnyInteger } from './syntax/numbers';
export {
  acceptName,
  atEndOfStatement,
  countLines,
  identifierEnd,
  peek,
  quotedEnd,
  skipToEndOfStatement,
  takeString,
  hasWord,
} from './syntax/scanner';
export {
  createSymbol,
  firstSymbolName,
  joinSymbolNames,
  lastStretch,
  makeCounter,
  makeTotalCounter,
} from './syntax/symbols';
export {
  allocate,
  emptyHeap,
  fewestOperands,
  gatheredCode,
  isBranch,
  listedAt,
  modifierAt,
  obtainName,
  obtainSymbol,
  operandAt,
  setPlace,
};
export { text, window, WINDOW_SIZE };

export function startPass(start: usize, end: usize, isFirst: bool, listing: bool, instructions: bool): void {
  resetNames();
  resetSymbols();
  resetArguments();
  resetLoops();
  resetInput(start, end, isFirst);
  declareDirectives();
  setPlace(0, 0, true, 0);
  resetBranches();
  Macros.definitions = Macros.calls = Expression.termCount = Expression.lastTerm = 0;
  Opening.block = Block.none;
  Watch.listing = listing;
  Watch.instructions = instructions;
  Watch.kernel = Fragments.areKept = false;
}

export function predefineNames(): void {
  if (!Target.isSet) return;
  const predefined = tables().predefined;
  for (let index = 0; index < predefined.length; index++) {
    const name = predefined.at(index).name;
    const symbol = obtainSymbol(obtainName(name.start, name.start + name.length), 0);
    symbol.sort = SymbolSort.constant;
    symbol.value = predefined.at(index).value;
    symbol.redefinable = symbol.unlisted = 1;
  }
}

export function watchKernel(isOpen: bool): void {
  Watch.kernel = isOpen;
}

export function cursor(): usize {
  return Cursor.at;
}

export function moveTo(at: usize): void {
  Cursor.at = at;
}

export function tokenStart(): usize {
  return Token.start;
}

export function tokenEnd(): usize {
  return Token.end;
}

export function frame(): FrameRecord {
  return Input.frame;
}

export function statementStart(): usize {
  return Input.statementStart;
}

export function gatheredEnd(): usize {
  return Code.end;
}

export function readExpression(): i32 {
  Expression.constant = expression();
  return Expression.term;
}

export function constant(): i64 {
  return Expression.constant;
}

export function setConstant(value: i64): void {
  Expression.constant = value;
}

export function lastTermSince(start: usize, end: usize): i32 {
  const term = Expression.lastTermAt >= start && Expression.lastTermAt <= end ? Expression.lastTerm : 0;
  Expression.lastTerm = 0;
  return term;
}

export function mnemonic(): Mnemonic {
  return Statement.mnemonic;
}

export function suffix(): i32 {
  return Statement.suffix;
}

export function instructionStart(): usize {
  return Statement.start;
}

export function encodedSize(): i32 {
  return Encoded.size;
}

export function isOperandWord(start: usize, end: usize, ofStatement: bool): bool {
  const word = wordAt(start, end);
  return word != null && (!ofStatement || word.special != null || spellingOf(word.modifier) != null);
}

export function operandCount(): i32 {
  return Statement.operandCount;
}

export function modifierCount(): i32 {
  return Statement.modifierCount;
}

export function decodeWindow(size: i32): Verdict {
  return decode(window, window + size, true);
}

export function decodedForm(): Form {
  return Decoded.form;
}

/** For an exact reading: the text of any warning that its rules have. */
export function decodedCaution(): usize {
  return EncoderWarnings.raised & EncoderWarning.caution ? changetype<usize>(EncoderWarnings.caution) : 0;
}

export function decodedSize(): i32 {
  return Decoded.size;
}

export function printInstruction(needsSuffix: bool, hasSymbol: bool): usize {
  return putInstruction(text, needsSuffix, hasSymbol);
}

export function printListing(): usize {
  return putListing(text);
}

export function printOperand(position: i32): usize {
  return putOperand(text, operandAt(position), Decoded.form.signature.slots.at(position).kind, false);
}

export function printModifier(index: i32): usize {
  return putModifier(text, modifierAt(index));
}
