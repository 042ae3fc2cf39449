/* The `.if`s that are open. A branch that is not taken is passed over at once, so no statement has to ask. */
import { LIMIT_OPEN_BLOCKS } from '../../generated/engine/constants';
import { SymbolSort } from '../../src/engine/protocol';
import { APOSTROPHE, COMMA, QUOTE } from '../../src/syntax/characters';
import { assembly } from '../base/assembly';
import { exceed, fail } from '../base/faults';
import { evaluateVariable } from '../expressions/evaluator';
import { absolute } from '../expressions/reader';
import { report } from '../output/warnings';
import { FrameRecord, Input } from '../syntax/input';
import { findName, Name } from '../syntax/names';
import {
  atEndOfStatement,
  byteAt,
  Cursor,
  expect,
  expectEndOfStatement,
  expectName,
  isBlank,
  peek,
  quotedEnd,
  sameText,
  skipToEndOfStatement,
  startsWith,
  takeString,
  Token,
  tokenStart,
} from '../syntax/scanner';
import { SymbolRecord } from '../syntax/symbols';
import { Block, Opening, skipToDelimiter } from './blocks';
import { Directive } from './directives';

@unmanaged
class Conditional {
  /** Whether one of its branches has been taken. */
  decided: bool;
  afterElse: bool;
  frame: FrameRecord;
  at: usize;
}

const UNMATCHED = 'unmatched .ifs or .elses: this .if has no .endif';
const open = memory.data(LIMIT_OPEN_BLOCKS * offsetof<Conditional>(), 4);

function innermost(): Conditional {
  return changetype<Conditional>(open + (Input.conditionDepth - 1) * offsetof<Conditional>());
}

/**
 * llvm-mc predefines `.amdgcn.*` for amdhsa, and `.option.*` and `.kernel.*` for the other systems. Here they all have
 * their values, but `.ifdef` answers as llvm-mc does, since sources use it to tell the two apart.
 */
function isForOtherSystem(name: Name): bool {
  if (!assembly.isForHsa) return startsWith(name.start, '.amdgcn.');
  return startsWith(name.start, '.option.') || startsWith(name.start, '.kernel.');
}

function isDefined(): bool {
  expectName("expected identifier after '.ifdef'");
  const name = findName(Token.start, Token.end);
  if (!name || !name.symbol) return false;
  const symbol = changetype<SymbolRecord>(name.symbol);
  if (symbol.sort == SymbolSort.undefined) return false;
  if (symbol.unlisted && isForOtherSystem(name)) return false;
  return symbol.sort != SymbolSort.formula || !evaluateVariable(symbol, Cursor.at).missing;
}

function isBlankRest(): bool {
  const blank = atEndOfStatement();
  skipToEndOfStatement();
  return blank;
}

function trimmedEnd(start: usize): usize {
  let end = Cursor.at;
  while (end > start && isBlank(byteAt(end - 1))) end--;
  return end;
}

function isSameText(): bool {
  const first = tokenStart();
  while (!atEndOfStatement() && peek() != COMMA) {
    Cursor.at = peek() == QUOTE || peek() == APOSTROPHE ? quotedEnd(Cursor.at) : Cursor.at + 1;
  }
  const firstEnd = trimmedEnd(first);
  expect(COMMA, 'expected comma');
  const second = tokenStart();
  skipToEndOfStatement();
  return sameText(first, firstEnd, second, trimmedEnd(second));
}

function isSameString(): bool {
  const missing = "expected string parameter for '.ifeqs' directive";
  takeString(missing);
  const first = Token.start;
  const firstEnd = Token.end;
  expect(COMMA, "expected comma after first string for '.ifeqs' directive");
  takeString(missing);
  return sameText(first, firstEnd, Token.start, Token.end);
}

/** Reads the rest of a statement that starts a branch, and tells whether it holds. */
function test(directive: Directive): bool {
  switch (directive) {
    case Directive.otherwise:
      return true;
    case Directive.ifZero:
      return absolute() == 0;
    case Directive.ifNotNegative:
      return absolute() >= 0;
    case Directive.ifPositive:
      return absolute() > 0;
    case Directive.ifNotPositive:
      return absolute() <= 0;
    case Directive.ifNegative:
      return absolute() < 0;
    case Directive.ifBlank:
    case Directive.ifNotBlank:
      return isBlankRest() == (directive == Directive.ifBlank);
    case Directive.ifSameText:
    case Directive.ifOtherText:
      return isSameText() == (directive == Directive.ifSameText);
    case Directive.ifSameString:
    case Directive.ifOtherString:
      return isSameString() == (directive == Directive.ifSameString);
    case Directive.ifDefined:
    case Directive.ifUndefined:
      return isDefined() == (directive == Directive.ifDefined);
    default:
      return absolute() != 0;
  }
}

export function reportUnclosed(): void {
  if (Input.conditionDepth > 0) report(innermost().frame, innermost().at, UNMATCHED, true);
}

export function skipBranch(): void {
  Opening.block = Block.none;
  if (skipToDelimiter(Block.branch)) return;
  reportUnclosed();
  Input.conditionDepth--;
}

function branch(directive: Directive): void {
  const conditional = innermost();
  if (!conditional.decided) {
    // A test that fails to parse takes no branch at all.
    conditional.decided = true;
    Opening.block = Block.branch;
    const holds = test(directive);
    expectEndOfStatement();
    Opening.block = Block.none;
    if (holds) return;
    conditional.decided = false;
  }
  skipBranch();
}

export function beginConditional(directive: Directive, at: usize): void {
  if (Input.conditionDepth == LIMIT_OPEN_BLOCKS) exceed(at, 'too many open .if blocks', LIMIT_OPEN_BLOCKS);
  Input.conditionDepth++;
  const conditional = innermost();
  conditional.decided = conditional.afterElse = false;
  conditional.frame = Input.frame;
  conditional.at = at;
  branch(directive);
}

export function divideConditional(directive: Directive, at: usize): void {
  const isLast = directive == Directive.otherwise;
  if (Input.conditionDepth == 0 || innermost().afterElse) {
    if (isLast) fail(at, "Encountered a .else that doesn't follow an .if or an .elseif");
    fail(at, "Encountered a .elseif that doesn't follow an .if or an .elseif");
  }
  innermost().afterElse = isLast;
  branch(directive);
}

export function endConditional(at: usize): void {
  if (Input.conditionDepth == 0) fail(at, "Encountered a .endif that doesn't follow an .if or .else");
  Input.conditionDepth--;
  expectEndOfStatement();
}
