/* The statements that write to a section: instructions, and `.long` and its like. */
import { EditSort, FixupSort, OperandSyntax, Operator, RefusalReason, Verdict } from '../../src/engine/protocol';
import { COMMA } from '../../src/syntax/characters';
import { assembly } from '../base/assembly';
import { fail, quoteNumber, refuse } from '../base/faults';
import { extendOutput } from '../base/sections';
import { Statement } from '../base/statement';
import { Target } from '../base/target';
import { decode, needsSuffix } from '../decode/decoder';
import { deferredSort, Encoded, encodeStatement, words } from '../encode/encoder';
import { EncoderWarnings } from '../encode/warnings';
import { Expression, expression } from '../expressions/reader';
import { asTerm, createBinary, Term } from '../expressions/terms';
import { quoteTerm } from '../expressions/text';
import { hasEdit, takeEdit, writeEdits } from '../output/edits';
import { addFixup, Fixup } from '../output/fixups';
import { beginAnyFragment, beginFragment, endFragment, Fragments } from '../output/fragments';
import { listData, listInstruction } from '../output/listing';
import { notePlace } from '../output/places';
import { readInstruction } from '../parse/instruction';
import { text } from '../print/code';
import { putInstruction, putListing } from '../print/instruction';
import { acceptLoneNumber } from '../syntax/numbers';
import { accept, atEndOfStatement, expectEndOfStatement, skipToEndOfStatement, tokenStart } from '../syntax/scanner';
import { reportMisreadings } from './misread';

/** Refuses code or data in an `.amdhsa_kernel` block, whose end was probably left out. */
export function interruptKernel(at: usize): void {
  assembly.isInKernel = false;
  fail(at, 'expected .amdhsa_ directive or .end_amdhsa_kernel');
}

/** For the instruction that is about to be written. */
function addOperandFixup(term: Term, at: usize): Fixup {
  const signature = Encoded.form.signature;
  let isBranch = false;
  for (let index = 0; index < signature.slots.length; index++) {
    if (signature.slots.at(index).kind.syntax == OperandSyntax.branch) isBranch = true;
  }
  if (!isBranch) {
    const sort = deferredSort();
    return addFixup(sort, signature.size, sort == FixupSort.literal64 ? 8 : 4, term, at);
  }
  if (term.depth > 1) {
    quoteTerm(term);
    fail(at, 'expected an absolute expression or a label: {} is neither');
  }
  return addFixup(FixupSort.branch, 0, 2, term, at);
}

// @inline
function writeWords(at: usize): usize {
  const to = extendOutput(Encoded.size, at);
  v128.store(to, v128.load(words));
  store<u64>(to, load<u64>(words, 16), 16);
  return to;
}

function writeInstruction(at: usize): void {
  const size = Encoded.size;
  const fixup = Statement.term ? addOperandFixup(changetype<Term>(Statement.term), Statement.termAt) : null;
  writeWords(at);
  if (assembly.keepsPlaces) notePlace(at, size, null, false);
  if (assembly.lists) listInstruction(text, putListing(text), size, fixup, at);
}

/** Adds to a literal that is a number. The listing has the instruction as it is then disassembled. */
function writeWithAddend(addend: i64, at: usize): void {
  const size = Encoded.size;
  const literal = words + Encoded.form.signature.size;
  if (words + size - literal == 8) store<i64>(literal, load<i64>(literal) + addend);
  else store<i32>(literal, load<i32>(literal) + <i32>addend);
  const code = writeWords(at);
  notePlace(at, size, null, true);
  if (!assembly.lists) return;
  const verdict = decode(code, code + size, true);
  const hasSuffix = verdict == Verdict.inexact ? needsSuffix() : verdict == Verdict.exactWithSuffix;
  listInstruction(text, putInstruction(text, hasSuffix, false), size, null, at);
}

function writeEdited(fragment: i32, at: usize): void {
  if (writeEdits(fragment, EditSort.replacement, at)) return;
  const edit = takeEdit(fragment, EditSort.addend);
  if (edit) {
    const term = changetype<Term | null>(Statement.term);
    if (!term) return writeWithAddend(edit.addend, at);
    Statement.term = changetype<usize>(createBinary(Operator.add, term, asTerm(null, edit.addend), at));
  }
  writeInstruction(at);
}

export function instruction(at: usize): void {
  if (assembly.isInKernel) interruptKernel(at);
  if (!Target.isSet) return skipToEndOfStatement();
  const isFragment = Fragments.areKept;
  if (isFragment) beginFragment(at);
  readInstruction(at);
  if (!encodeStatement()) refuse(RefusalReason.statement, at);
  if (EncoderWarnings.raised) reportMisreadings(at);
  if (isFragment && hasEdit(Fragments.count)) writeEdited(Fragments.count, at);
  else writeInstruction(at);
  if (isFragment) endFragment(true);
}

export function writeValue(term: Term | null, value: i64, size: i32, at: usize): void {
  if (!term && size < 8 && value >> (8 * size) != 0 && value >> (8 * size - 1) != -1) {
    quoteNumber(value);
    quoteNumber(8 * size);
    fail(at, 'out of range literal value: {} does not fit in {} bits');
  }
  const fixup = term ? addFixup(FixupSort.data, 0, size, term, at) : null;
  store<i64>(extendOutput(size, at), term ? 0 : value);
  if (!assembly.lists) return;
  listData(term, value, size, at);
  if (fixup) fixup.listed = <i32>assembly.lastListed;
}

export function integers(size: i32, at: usize): void {
  if (assembly.isInKernel) interruptKernel(at);
  if (atEndOfStatement()) return;
  do {
    const valueAt = tokenStart();
    const isFragment = beginAnyFragment(valueAt);
    const lone = acceptLoneNumber();
    const value = lone >= 0 ? lone : expression();
    writeValue(lone >= 0 ? null : Expression.term, value, size, valueAt);
    if (isFragment) endFragment(false);
  } while (accept(COMMA));
  expectEndOfStatement('unexpected token');
}
