/* The loop over the source, which tells labels, assignments, macro calls, directives and instructions apart. */
import { COLON, COMMA, DOT, EQUALS, EXCLAMATION, HASH, SEMICOLON } from '../../src/syntax/characters';
import { fail } from '../base/faults';
import * as host from '../base/host';
import { beginAnyFragment, endAnyPadding, endFragment } from '../output/fragments';
import { Input, keepFrame, leave, stop } from '../syntax/input';
import { defineNumeric } from '../syntax/labels';
import { findName } from '../syntax/names';
import { takeInteger } from '../syntax/numbers';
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
  Token,
} from '../syntax/scanner';
import { Syntax } from './arguments';
import { Block, Opening } from './blocks';
import { beginConditional, divideConditional, endConditional, skipBranch } from './conditions';
import { assign, defineLabel } from './definitions';
import { Directive, directiveAt } from './directives';
import { beginLoop, continueLoop, takeLoopBody } from './loops';
import { callMacro, defineMacro, exitExpansion, Macro, Macros, purgeMacro, takeMacroBody } from './macros';
import { instruction, integers } from './writing';

function set(at: usize, redefinable: bool): void {
  expectName('expected identifier');
  expect(COMMA, 'expected comma');
  assign(Token.start, Token.end, at, redefinable);
}

/** What it writes into code is a fragment. */
function hostDirective(at: usize): void {
  const isFragment = beginAnyFragment(at);
  host.directive(Token.start, Token.end, at);
  if (isFragment) endFragment(false);
}

function directive(which: Directive, at: usize): void {
  switch (which) {
    case Directive.none:
      return hostDirective(at);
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
      return fail(at, "unmatched '.endr' directive");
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
    host.comment(at);
  } else if (atEndOfStatement()) Cursor.at = lineEnd(at) + 1;
  else {
    const label = isDigit(first) ? takeInteger() : 0;
    if (!isDigit(first) || !accept(COLON)) fail(at, 'unexpected token at start of statement');
    defineNumeric(label, at);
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
