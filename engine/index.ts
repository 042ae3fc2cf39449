/* What JavaScript can call. The generator reads the types from here. */
import { SymbolSort, Verdict } from '../src/engine/protocol';
import { Assembly, assembly, resetAssembly } from './base/assembly';
import { Buffer } from './base/buffer';
import { resetQuotes } from './base/faults';
import { create, freeAll } from './base/memory';
import { resetSections } from './base/sections';
import { modifierAt, operandAt, Statement } from './base/statement';
import { Form, Mnemonic, tables } from './base/tables';
import { Target } from './base/target';
import { decode, Decoded } from './decode/decoder';
import { Encoded } from './encode/encoder';
import { EncoderWarning, EncoderWarnings } from './encode/warnings';
import { resetEvaluator } from './expressions/evaluator';
import { Expression, expression } from './expressions/reader';
import { resetTerms, Term } from './expressions/terms';
import { printTerm } from './expressions/text';
import { Fragments } from './output/fragments';
import { resetWarnings } from './output/warnings';
import { text, window } from './print/code';
import { putInstruction, putModifier } from './print/instruction';
import { putOperand } from './print/operands';
import { resetArguments } from './source/arguments';
import { Block, Opening } from './source/blocks';
import { declareDirectives } from './source/directives';
import { resetLoops } from './source/loops';
import { Macros } from './source/macros';
import { FrameRecord, Input, resetInput } from './syntax/input';
import { resetLabels } from './syntax/labels';
import { obtainName, resetNames } from './syntax/names';
import { Cursor, Token } from './syntax/scanner';
import { obtainSymbol, resetSymbols } from './syntax/symbols';

export { addListed } from './base/assembly';
export { fewestOperands } from './base/forms';
export { allocate } from './base/memory';
export { createSubsection, enterSubsection, extendOutput } from './base/sections';
export { listedAt, modifierAt, operandAt } from './base/statement';
export { clearTarget, setTarget } from './base/target';
export { unpackTables } from './base/unpack';
export { needsSuffix } from './decode/decoder';
export { evaluate, evaluateVariable } from './expressions/evaluator';
export { absolute } from './expressions/reader';
export { awaitedIn, createBinary, createReference } from './expressions/terms';
export { endList, listCode, listData, startList } from './flow/instruction-list';
export { findRemedies } from './hazards/search';
export { useEdits } from './output/edits';
export { addFixup, settleBranches } from './output/fixups';
export { beginFragment, endFragment, firstFragment, fragmentCount, keepFragments } from './output/fragments';
export { isOperandWord } from './parse/instruction';
export { countRegisters, encodeDecoded, isBranch, text, window, WINDOW_SIZE, writeCode } from './print/code';
export { takeForeignBlock } from './source/blocks';
export { reportUnclosed } from './source/conditions';
export { directiveName } from './source/directives';
export { readStatements, recover } from './source/statements';
export { interruptKernel, writeValue } from './source/writing';
export { enterFile, enterSource, keepPosition, stop } from './syntax/input';
export { findName, nameOfToken, obtainName } from './syntax/names';
export { atFloat, takeAnyInteger } from './syntax/numbers';
export { listPlainSymbols, nextOtherName, plainRowsBefore } from './syntax/plain-symbols';
export { acceptName, atEndOfStatement, peek, skipToEndOfStatement, takeString } from './syntax/scanner';
export { countLines, hasWord, identifierEnd, quotedEnd } from './syntax/scanner';
export { firstSymbolName, joinSymbolNames, lastStretch, obtainSymbol } from './syntax/symbols';
export { makeCounter, makeTotalCounter } from './syntax/symbols';

export function emptyHeap(): void {
  freeAll();
  resetQuotes();
}

export function startPass(isFirst: bool): Assembly {
  resetAssembly();
  resetSections();
  resetNames();
  resetSymbols();
  resetLabels();
  resetTerms();
  resetEvaluator();
  resetWarnings();
  resetArguments();
  resetLoops();
  resetInput(isFirst);
  declareDirectives();
  Macros.definitions = Macros.calls = 0;
  Expression.lastTerm = null;
  Opening.block = Block.none;
  Fragments.areKept = false;
  return assembly;
}

/** Defines the symbols that the tables name. */
export function predefineNames(): void {
  if (!Target.isSet) return;
  const predefined = tables().predefined;
  for (let index = 0; index < predefined.length; index++) {
    const name = predefined.at(index).name;
    const symbol = obtainSymbol(obtainName(name.start, name.start + name.length), 0);
    symbol.sort = SymbolSort.constant;
    symbol.value = predefined.at(index).value;
    symbol.redefinable = symbol.unlisted = true;
  }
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

let lastValue: i64 = 0;

/** Where there is no term, `constant` has the value. */
export function readExpression(): Term | null {
  lastValue = expression();
  return Expression.term;
}

export function constant(): i64 {
  return lastValue;
}

/** The last expression that was not constant, if it started within this range. It is forgotten then. */
export function lastTermSince(start: usize, end: usize): Term | null {
  const term = Expression.lastTermAt >= start && Expression.lastTermAt <= end ? Expression.lastTerm : null;
  Expression.lastTerm = null;
  return term;
}

export function termText(term: Term): Buffer {
  const to = create<Buffer>();
  printTerm(to, term);
  return to;
}

/* The instruction that was last parsed or decoded. */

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

/* These write to `text`, and return where they have ended. */

export function printInstruction(needsSuffix: bool, hasSymbol: bool): usize {
  return putInstruction(text, needsSuffix, hasSymbol);
}

export function printOperand(position: i32): usize {
  return putOperand(text, operandAt(position), Decoded.form.signature.slots.at(position).kind, false);
}

export function printModifier(index: i32): usize {
  return putModifier(text, modifierAt(index));
}
