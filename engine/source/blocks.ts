/* Passing over lines without assembling them: the bodies of macros and loops, and branches that are not taken. */
import { DOT, SLASH } from '../../src/syntax/characters';
import { fail } from '../base/faults';
import { Body, Input } from '../syntax/input';
import { Name } from '../syntax/names';
import { byteAt, Cursor, identifierEnd, isBlank, peek, skipLine, tokenStart } from '../syntax/scanner';
import { Directive, findIgnoringCase } from './directives';

export enum Block {
  none,
  branch,
  macro,
  loop,
  /** One of the host's, which ends at a name that it gives. */
  foreign,
}

/** The block that the present statement opens. After a fault in that line, the block is still no code to assemble. */
export class Opening {
  static block: Block;
  static at: usize;
}

enum Effect {
  none,
  opens,
  divides,
  closes,
}

let foreignEnd: Name | null = null;

function effectOf(name: Name, block: Block): Effect {
  const directive = name.directive;
  if (block == Block.branch) {
    if (directive == Directive.none || directive > Directive.endIf) return Effect.none;
    return directive < Directive.elseIf ? Effect.opens : directive == Directive.endIf ? Effect.closes : Effect.divides;
  }
  if (block == Block.macro) {
    return directive == Directive.macro ? Effect.opens : directive == Directive.endMacro ? Effect.closes : Effect.none;
  }
  if (block == Block.foreign) return name == foreignEnd ? Effect.closes : Effect.none;
  if (directive == Directive.endRepeat) return Effect.closes;
  return directive >= Directive.repeat && directive < Directive.endRepeat ? Effect.opens : Effect.none;
}

/**
 * Moves from within a line to the start of the next line that closes or divides the present block, and returns
 * whether there is one. A block ends in the file or expansion in which it starts.
 */
export function skipToDelimiter(block: Block): bool {
  const end = Input.frame.end;
  let depth = 0;
  for (skipLine(); Cursor.at < end; skipLine()) {
    const lineStart = Cursor.at;
    let start = lineStart;
    while (isBlank(byteAt(start))) start++;
    Cursor.at = start;
    if (byteAt(start) == SLASH) {
      Input.statementStart = lineStart;
      peek();
      start = Cursor.at;
    }
    if (byteAt(start) != DOT) continue;
    const name = findIgnoringCase(start, identifierEnd(start));
    const effect = name ? effectOf(name, block) : Effect.none;
    if (effect == Effect.opens) depth++;
    else if (effect != Effect.none && depth == 0) {
      Input.statementStart = Cursor.at = lineStart;
      return true;
    } else if (effect == Effect.closes) depth--;
  }
  Input.statementStart = Cursor.at = end - 1;
  return false;
}

const taken = memory.data(offsetof<Body>(), 4);

/** Takes the lines after the present one, and the name of the directive that closes them. The result lasts until the next. */
export function takeBlock(block: Block): Body | null {
  const body = changetype<Body>(taken);
  const from = Cursor.at;
  Opening.block = Block.none;
  skipLine();
  body.frame = Input.frame;
  body.start = Cursor.at;
  Cursor.at = from;
  if (!skipToDelimiter(block)) return null;
  body.end = Cursor.at;
  Cursor.at = identifierEnd(tokenStart());
  return body;
}

export function expectBlock(block: Block, unclosed: string): Body {
  const body = takeBlock(block);
  if (!body) fail(Opening.at, unclosed);
  return body!;
}

/** The same, up to a directive of this name. There is no body without one. */
export function takeForeignBlock(end: Name): Body | null {
  foreignEnd = end;
  return takeBlock(Block.foreign);
}
