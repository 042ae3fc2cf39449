/* `.rept`, `.irp` and `.irpc`. Each round is expanded when the one before it has been read. */
import { LIMIT_EXPANSIONS } from '../../generated/engine/constants';
import { COMMA } from '../../src/syntax/characters';
import { abandon, fail, quoteNumber } from '../base/faults';
import { allocate, copyText } from '../base/memory';
import { absolute, Expression } from '../expressions/reader';
import { beginPadding, endAnyPadding, Fragments } from '../output/fragments';
import { Body, borrow, giveBack, Input, leave, rewind, spend } from '../syntax/input';
import { Name, nameOfString, nameOfToken } from '../syntax/names';
import {
  accept,
  atEndOfStatement,
  expect,
  expectEndOfStatement,
  expectName,
  Token,
  tokenStart,
} from '../syntax/scanner';
import { forgetArguments, takeArgument, takeCallArgument } from './arguments';
import { Block, expectBlock, Opening } from './blocks';
import { Directive } from './directives';
import { Macros } from './macros';
import { expand, fill, searchBody, Template } from './template';

/** Its template and its values follow. */
@unmanaged
class Loop extends Body {
  directive: Directive;
  title: Name;
  at: usize;
  call: i32;
  round: i32;
  count: i32;
  /** The next round's: a character, or a length with its text. */
  value: usize;

  get template(): Template {
    return changetype<Template>(changetype<usize>(this) + offsetof<Loop>());
  }
}

/* The values of the loop whose first line is being read. */
let values: usize = 0;
let valuesSize: usize = 0;
let capacity: usize = 0;

export function resetLoops(): void {
  capacity = 0;
  Fragments.resumeIn = null;
}

/** Adds the token. */
function addValue(hasLength: bool): void {
  const size = Token.end - Token.start;
  const needed = valuesSize + size + 16;
  if (needed > capacity) {
    const larger = allocate((capacity = 2 * needed));
    memory.copy(larger, values, valuesSize);
    values = larger;
  }
  if (hasLength) {
    store<usize>(values + valuesSize, size);
    valuesSize += 4;
  }
  valuesSize = copyText(values + valuesSize, Token.start, size) - values;
}

function takeCount(): i64 {
  const at = tokenStart();
  const count = absolute();
  if (count < 0) {
    quoteNumber(count);
    fail(at, 'Count is negative: it is {}');
  }
  return count;
}

function takeValues(): i64 {
  let count = 0;
  for (let index = 0; !atEndOfStatement() && index <= LIMIT_EXPANSIONS; index++) {
    forgetArguments();
    // Empty values at the end do not count.
    if (takeCallArgument(false)) count = index + 1;
    addValue(true);
    accept(COMMA);
  }
  return count;
}

function takeCharacters(): i64 {
  forgetArguments();
  takeArgument();
  addValue(false);
  return valuesSize;
}

export function takeLoopBody(): Body {
  const body = expectBlock(Block.loop, "no matching '.endr' in definition");
  expectEndOfStatement("unexpected token in '.endr' directive");
  return body;
}

function enterRound(loop: Loop): void {
  if (loop.directive == Directive.repeatForCharacters) fill(0, loop.value, ++loop.value);
  else if (loop.directive == Directive.repeatForEach) {
    const start = loop.value + 4;
    fill(0, start, (loop.value = start + load<usize>(start - 4)));
  }
  expand(loop, loop.template, loop.title, loop.at, loop.call, loop.round++);
  Input.frame.loop = changetype<usize>(loop);
}

export function beginLoop(directive: Directive, at: usize): void {
  const isPlain = directive == Directive.repeat;
  const isForEach = directive == Directive.repeatForEach;
  Opening.block = Block.loop;
  Opening.at = at;
  valuesSize = 0;
  let parameter: Name | null = null;
  if (!isPlain) {
    expectName(isForEach ? "expected identifier in '.irp' directive" : "expected identifier in '.irpc' directive");
    parameter = nameOfToken();
    expect(COMMA, 'expected comma');
  }
  const count = isPlain ? takeCount() : isForEach ? takeValues() : takeCharacters();
  expectEndOfStatement();
  const body = takeLoopBody();
  if (isPlain && Expression.term && Fragments.areKept) beginPadding(at);
  if (count == 0) return endAnyPadding();
  const title = nameOfString(isPlain ? '.rept' : isForEach ? '.irp' : '.irpc');
  if (count > LIMIT_EXPANSIONS) {
    title.quote();
    quoteNumber(LIMIT_EXPANSIONS);
    abandon(at, '{} has too many rounds: the limit is {}');
  }

  if (parameter) parameter.parameter = 1;
  const size = offsetof<Loop>() + searchBody(body, !isPlain, !isPlain, null);
  const loop = changetype<Loop>(borrow(size + valuesSize));
  searchBody(body, !isPlain, !isPlain, loop.template);
  if (parameter) parameter.parameter = 0;

  memory.copy(changetype<usize>(loop), changetype<usize>(body), offsetof<Body>());
  loop.directive = directive;
  loop.title = title;
  loop.at = at;
  loop.call = Macros.calls;
  loop.round = 0;
  loop.count = <i32>count;
  loop.value = changetype<usize>(loop) + size;
  copyText(loop.value, values, valuesSize);
  enterRound(loop);
}

/** At the end of a round: starts the next, or else goes on after the loop. */
export function continueLoop(): void {
  const loop = changetype<Loop>(Input.frame.loop);
  if (loop.round < loop.count && loop.template.holeCount == 0) {
    loop.round++;
    spend(1, loop.end - loop.start, loop.at);
    rewind();
    return;
  }
  leave();
  if (loop.round < loop.count) enterRound(loop);
  else {
    giveBack(changetype<usize>(loop));
    endAnyPadding();
  }
}
