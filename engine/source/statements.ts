/* The loop over the source, which tells labels, assignments, macro calls, directives and instructions apart. */
import { FixupSort, OperandSyntax } from '../../src/engine/protocol';
import { COLON, COMMA, DOT, EQUALS, EXCLAMATION, HASH, SEMICOLON } from '../../src/syntax/characters';
import * as host from '../base/host';
import { Statement } from '../base/statement';
import { Target } from '../base/target';
import { EncoderWarnings } from '../encode/warnings';
import { deferredSort, Encoded, encodeStatement, words } from '../encode/encoder';
import { readInstruction } from '../parse/instruction';
import { Expression, expression } from '../syntax/expressions';
import { findName } from '../syntax/names';
import { acceptLoneNumber, takeInteger } from '../syntax/numbers';
import {
  accept,
  acceptName,
  atEndOfStatement,
  byteAt,
  Cursor,
  expect,
  expectEndOfStatement,
  expectName,
  isDigit,
  isLineEnd,
  lineEnd,
  peek,
  skipLine,
  skipToEndOfStatement,
  Token,
  tokenStart,
} from '../syntax/scanner';
import { SymbolRecord } from '../syntax/symbols';
import { Syntax } from './arguments';
import { Block, Opening } from './blocks';
import { addBranch } from './branches';
import { Code, presentOffset, room } from './code';
import { beginConditional, divideConditional, endConditional, skipBranch } from './conditions';
import { assign, defineLabel, Watch } from './definitions';
import { Directive, directiveAt } from './directives';
import { Input, keepFrame, leave, stop } from './input';
import { beginLoop, continueLoop, takeLoopBody } from './loops';
import { callMacro, defineMacro, exitExpansion, Macro, Macros, purgeMacro, takeMacroBody } from './macros';
import { reportMisreadings } from './misread';
import { beginFragment, endAnyPadding, endFragment, Fragments } from './fragments';

function addFixup(): void {
  const signature = Encoded.form.signature;
  const term = Statement.term;
  const at = Statement.termAt;
  let isBranch = false;
  for (let index = 0; index < signature.slots.length; index++) {
    if (signature.slots.at(index).kind.syntax == OperandSyntax.branch) isBranch = true;
  }
  if (!isBranch) {
    host.addFixup(deferredSort(), presentOffset() + signature.size, term, at);
  } else if (term > 0 && !Watch.instructions) addBranch(changetype<SymbolRecord>(term), at);
  else if (host.depthOf(term) == 1) host.addFixup(FixupSort.branch, presentOffset(), term, at);
  else {
    host.quoteTerm(term);
    host.fail(at, 'expected an absolute expression or a label: {} is neither');
  }
}

// @inline
function encodeInstruction(at: usize): void {
  readInstruction(at);
  if (!encodeStatement()) host.refuseStatement();
  if (EncoderWarnings.raised) reportMisreadings(at);
}

function writeInstruction(at: usize): void {
  if (Statement.term != 0) addFixup();
  const to = room();
  store<u64>(to, load<u64>(words));
  store<u64>(to, load<u64>(words, 8), 8);
  store<u64>(to, load<u64>(words, 16), 16);
  Code.end = to + Encoded.size;
  if (Watch.instructions) host.recordInstruction(at, Encoded.size, Statement.term);
}

function instructionAsFragment(at: usize): void {
  beginFragment(at);
  encodeInstruction(at);
  const size = Encoded.size;
  const isEdited = Fragments.count == Fragments.edited;
  if (isEdited && Statement.term != 0) Statement.term = host.editTerm(Statement.term, at);
  if (!isEdited || !host.writeInstead(words, size, Statement.term, at)) writeInstruction(at);
  endFragment(size, true);
}

function instruction(at: usize): void {
  if (Watch.kernel) host.interruptKernel(at);
  if (!Target.isSet) return skipToEndOfStatement();
  if (Fragments.areKept) return instructionAsFragment(at);
  encodeInstruction(at);
  writeInstruction(at);
}

/** `.long` and its like. */
function integers(size: i32, at: usize): void {
  if (Watch.kernel) host.interruptKernel(at);
  if (atEndOfStatement()) return;
  const areFragments = Fragments.areKept && Code.isExecutable;
  do {
    const valueAt = tokenStart();
    if (areFragments) beginFragment(valueAt);
    const lone = acceptLoneNumber();
    const value = lone >= 0 ? lone : expression();
    const term = lone >= 0 ? 0 : Expression.term;
    const fits = size == 8 || value >> (8 * size) == 0 || value >> (8 * size - 1) == -1;
    if (term != 0 || !fits || Watch.listing) host.writeValue(term, value, size, valueAt);
    else {
      store<i64>(room(), value);
      Code.end += size;
    }
    if (areFragments) endFragment(size, false);
  } while (accept(COMMA));
  expectEndOfStatement('unexpected token');
}

function set(at: usize, redefinable: bool): void {
  expectName('expected identifier');
  expect(COMMA, 'expected comma');
  assign(Token.start, Token.end, at, redefinable);
}

function directive(which: Directive, at: usize): void {
  switch (which) {
    case Directive.none:
      return host.directive(Token.start, Token.end, at);
    case Directive.set:
    case Directive.setOnce:
      return set(at, which == Directive.set);
    case Directive.bytes1:
    case Directive.bytes2:
    case Directive.bytes4:
    case Directive.bytes8:
      return integers(1 << (which - Directive.bytes1), at);
    case Directive.elseIf:
    case Directive.otherwise:
      return divideConditional(which, at);
    case Directive.endIf:
      return endConditional(at);
    case Directive.macro:
      return defineMacro(at);
    case Directive.purgeMacro:
      return purgeMacro(at);
    case Directive.endMacro:
    case Directive.exitMacro:
      exitExpansion(at);
      return endAnyPadding();
    case Directive.alternateOn:
    case Directive.alternateOff:
      expectEndOfStatement();
      Syntax.alternate = which == Directive.alternateOn;
      return;
    case Directive.repeat:
    case Directive.repeatForEach:
    case Directive.repeatForCharacters:
      return beginLoop(which, at);
    case Directive.endRepeat:
      return host.fail(at, "unmatched '.endr' directive");
    case Directive.end:
      expectEndOfStatement();
      Input.conditionDepth = 0;
      return stop();
    default:
      return beginConditional(which, at);
  }
}

/** A statement that does not start with a name is a comment or a numeric label. */
function unnamed(first: i32, at: usize): void {
  if (first == HASH || (first == SEMICOLON && byteAt(at + 1) == EXCLAMATION)) {
    Cursor.at = lineEnd(at);
    host.hashComment(at);
  } else if (atEndOfStatement()) Cursor.at = lineEnd(at) + 1;
  else {
    const label = isDigit(first) ? takeInteger() : 0;
    if (!isDigit(first) || !accept(COLON)) host.fail(at, 'unexpected token at start of statement');
    host.defineNumericLabel(label, at);
  }
}

function statement(first: i32, at: usize): void {
  if (!acceptName()) return unnamed(first, at);
  const next = peek();
  if (next == COLON) {
    Cursor.at++;
    return defineLabel(at);
  }
  if (next == EQUALS && byteAt(Cursor.at + 1) != EQUALS) {
    Cursor.at++;
    return assign(Token.start, Token.end, at, true);
  }
  const name = Macros.definitions > 0 ? findName(Token.start, Token.end) : null;
  if (name && name.macro) callMacro(changetype<Macro>(name.macro), at);
  else if (first != DOT) instruction(at);
  else directive(name && name.directive ? name.directive : directiveAt(Token.start, Token.end), at);
}

/** Goes on after the end of a frame. It is false at the end of the source. */
function advance(): bool {
  const frame = Input.frame;
  // An `.if` that stays open may yet get a message.
  if (Input.conditionDepth > frame.conditionDepth) keepFrame();
  if (!frame.parent) return false;
  if (frame.loop) continueLoop();
  else leave();
  return true;
}

/**
 * Reads up to `count` statements, and returns whether more are left. V8 swaps in a function's optimised code only
 * between calls, so the host calls this again and again.
 */
export function readStatements(count: i32): bool {
  for (let left = count; left > 0; left--) {
    if (Cursor.at >= Cursor.limit) {
      if (advance()) continue;
      return false;
    }
    Input.statementStart = Cursor.at;
    const first = peek();
    if (isLineEnd(first)) Cursor.at++;
    else statement(first, Cursor.at);
  }
  return true;
}

/** After a fault: passes over its line, or over the block that the line opens. */
export function recover(): void {
  Cursor.at = Input.statementStart;
  if (Opening.block == Block.branch) skipBranch();
  else if (Opening.block == Block.macro) takeMacroBody();
  else if (Opening.block == Block.loop) takeLoopBody();
  else skipLine();
}
