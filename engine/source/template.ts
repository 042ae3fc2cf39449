/* A body is searched for parameters once, so that expanding it is only copying. */
import { LIMIT_MACRO_PARAMETERS } from '../../generated/engine/constants';
import { AMPERSAND, AT, BACKSLASH, CLOSE, OPEN, PLUS } from '../../src/syntax/characters';
import { copyText } from '../base/memory';
import { LONGEST_DECIMAL, putDecimal } from '../base/text';
import { Body, borrow, enterExpansion, FrameRecord, spend } from '../syntax/input';
import { findName, Name } from '../syntax/names';
import { byteAt, isNamePart } from '../syntax/scanner';
import { Syntax } from './arguments';

/* What can stand in a hole besides a parameter, which is known by its index. */
const NOTHING = -1;
/** `\@`: how many macro calls there have been. */
const CALL_NUMBER = -2;
/** `\+`: how often this body has been expanded. */
const ROUND_NUMBER = -3;

@unmanaged
class Hole {
  start: usize;
  end: usize;
  filling: i32;
}

/** Its holes follow. */
@unmanaged
export class Template {
  holeCount: i32;

  hole(index: i32): Hole {
    return changetype<Hole>(changetype<usize>(this) + offsetof<Template>() + index * offsetof<Hole>());
  }
}

@unmanaged
export class Span {
  start: usize;
  end: usize;
}

const fillings = memory.data((LIMIT_MACRO_PARAMETERS - ROUND_NUMBER) * offsetof<Span>(), 4);
const digits = memory.data(2 * <i32>LONGEST_DECIMAL + 8);

/** The text for a parameter in the next expansion. */
export function filling(index: i32): Span {
  return changetype<Span>(fillings + (index - ROUND_NUMBER) * offsetof<Span>());
}

export function fill(index: i32, start: usize, end: usize): void {
  filling(index).start = start;
  filling(index).end = end;
}

let holeCount = 0;

function addHole(template: Template | null, start: usize, end: usize, content: i32): void {
  if (template) {
    const hole = template.hole(holeCount);
    hole.start = start;
    hole.end = end;
    hole.filling = content;
  }
  holeCount++;
}

/**
 * Finds a body's holes, and returns the size of their template. It writes that too, if it is given room. The
 * parameters' names have their `parameter` set. `isNumbered` replaces `\@`, which `.rept` leaves to a macro that its
 * body defines.
 */
export function searchBody(body: Body, hasParameters: bool, isNumbered: bool, template: Template | null): usize {
  // Under `.altmacro` a parameter needs no backslash.
  const takesBare = Syntax.alternate && hasParameters;
  const end = body.end;
  holeCount = 0;
  for (let at = body.start; at < end;) {
    const start = at;
    const isEscaped = byteAt(at) == BACKSLASH;
    if (!isEscaped && !(takesBare && isNamePart(byteAt(at)))) {
      at++;
      continue;
    }
    if (isEscaped) {
      const next = byteAt(++at);
      if (next == PLUS) addHole(template, start, ++at, ROUND_NUMBER);
      else if (next == AT && isNumbered) addHole(template, start, ++at, CALL_NUMBER);
      else if (next == OPEN && byteAt(at + 1) == CLOSE) addHole(template, start, (at += 2), NOTHING);
      if (at > start + 1) continue;
    }
    const nameStart = at;
    while (isNamePart(byteAt(at))) at++;
    const name = hasParameters ? findName(nameStart, at) : null;
    const isJoined = Syntax.alternate && byteAt(at) == AMPERSAND;
    if (name && name.parameter > 0) addHole(template, start, isJoined ? ++at : at, name.parameter - 1);
    else if (isEscaped && isJoined) addHole(template, at, ++at, NOTHING);
  }
  if (template) template.holeCount = holeCount;
  return offsetof<Template>() + holeCount * offsetof<Hole>();
}

/** Starts to read an expansion, with the parameters as they have been filled. */
export function expand(body: Body, template: Template, title: Name, at: usize, call: i32, round: i32): void {
  const count = template.holeCount;
  const bodySize = <i64>(body.end - body.start);
  if (count == 0) {
    spend(1, bodySize, at);
    enterExpansion(borrow(offsetof<FrameRecord>()), body.start, body.end, body, title, at);
    return;
  }
  fill(CALL_NUMBER, digits, putDecimal(digits, call));
  fill(ROUND_NUMBER, digits + LONGEST_DECIMAL, putDecimal(digits + LONGEST_DECIMAL, round));
  let size = bodySize;
  for (let index = 0; index < count; index++) {
    const hole = template.hole(index);
    const text = filling(hole.filling);
    size += <i64>(text.end - text.start) - <i64>(hole.end - hole.start);
  }
  // Holes that stay empty take time too.
  spend(1, max(size, bodySize), at);
  const room = borrow(offsetof<FrameRecord>() + <usize>size);
  const start = room + offsetof<FrameRecord>();
  let from = body.start;
  let to = start;
  for (let index = 0; index < count; index++) {
    const hole = template.hole(index);
    const text = filling(hole.filling);
    to = copyText(copyText(to, from, hole.start - from), text.start, text.end - text.start);
    from = hole.end;
  }
  enterExpansion(room, start, copyText(to, from, body.end - from), body, title, at);
}
