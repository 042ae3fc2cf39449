import { AMPERSAND, AT, BACKSLASH, CLOSE, OPEN, PLUS } from '../../syntax/characters';
import type { NameTable } from '../../syntax/name-table';
import { isIdentifierPart } from '../../syntax/scanner';
import type { Block, Input } from '../input';
import type { Arguments } from './arguments';

/** What can stand in a hole besides a parameter, which is known by its index. */
const NOTHING = -1;
/** `\@`: how many macro calls there have been. */
const CALL_NUMBER = -2;
/** `\+`: how often this body has been expanded. */
const ROUND_NUMBER = -3;

const isNamePart = (byte: number): boolean => isIdentifierPart(byte) && byte !== 0x3f;

/** Copies four bytes at a time, and so up to three too many. A body is followed by its end, and a slab has slack. */
function copyWords(from: DataView, start: number, end: number, to: DataView, offset: number): number {
  for (let at = start, out = offset; at < end; at += 4, out += 4) to.setInt32(out, from.getInt32(at, true), true);
  return offset + end - start;
}

const numberIn = (hole: number, call: Call, round: number): string =>
  hole === NOTHING ? '' : String(hole === CALL_NUMBER ? call.number : round);

/** A body that has been searched for parameters once, so that expanding it is only copying. */
export class Template {
  /** Three numbers for each hole: where it starts in the body, where it ends, and what goes there. */
  private readonly holes: number[] = [];
  private readonly view: DataView;

  /**
   * @param alternate Whether `.altmacro` is on, under which a parameter needs no backslash.
   * @param numbered Whether `\@` is replaced. `.rept` leaves it to a macro that its body defines.
   */
  constructor(
    readonly body: Block,
    parameters: NameTable<number> | undefined,
    alternate: boolean,
    numbered: boolean,
  ) {
    const { bytes } = body.frame;
    const { holes } = this;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const bare = alternate && parameters !== undefined;
    for (let at = body.at; at < body.end;) {
      const start = at;
      const escaped = bytes[at] === BACKSLASH;
      if (!escaped && !(bare && isNamePart(bytes[at]))) {
        at++;
        continue;
      }
      if (escaped) {
        const next = bytes[++at];
        if (next === PLUS) holes.push(start, ++at, ROUND_NUMBER);
        else if (next === AT && numbered) holes.push(start, ++at, CALL_NUMBER);
        else if (next === OPEN && bytes[at + 1] === CLOSE) holes.push(start, (at += 2), NOTHING);
        if (at > start + 1) continue;
      }
      const name = at;
      while (isNamePart(bytes[at])) at++;
      const parameter = parameters?.get(bytes, name, at);
      const joined = alternate && bytes[at] === AMPERSAND;
      if (parameter !== undefined) holes.push(start, joined ? ++at : at, parameter);
      else if (escaped && joined) holes.push(at, ++at, NOTHING);
    }
  }

  /** Whether every expansion is the body as it stands. */
  get fixed(): boolean {
    return this.holes.length === 0;
  }

  /** Starts to read an expansion. Parameter 0 is argument `first`. */
  enter(input: Input, call: Call, values: Arguments, first: number, round: number): void {
    const { body, holes, view } = this;
    const { bytes } = body.frame;
    const { title, at, conditionDepth } = call;
    if (holes.length === 0) {
      input.budget.spend(1, body.end - body.at, at);
      input.enterExpansion(bytes, body.at, body.end, body, title, at, conditionDepth);
      return;
    }

    const { starts, ends, text } = values;
    let size = body.end - body.at;
    for (let index = 0; index < holes.length; index += 3) {
      const hole = holes[index + 2];
      size += holes[index] - holes[index + 1];
      size += hole >= 0 ? ends[first + hole] - starts[first + hole] : numberIn(hole, call, round).length;
    }
    // Holes that stay empty take time too.
    input.budget.spend(1, Math.max(size, body.end - body.at), at);

    const room = input.allocate(size);
    const { slabView } = input;
    const start = input.roomEnd - size;
    let from = body.at;
    let to = start;
    for (let index = 0; index < holes.length; index += 3) {
      const hole = holes[index + 2];
      to = copyWords(view, from, holes[index], slabView, to);
      from = holes[index + 1];
      if (hole >= 0)
        for (let byte = starts[first + hole], end = ends[first + hole]; byte < end;) room[to++] = text[byte++];
      else if (hole !== NOTHING) for (const digit of numberIn(hole, call, round)) room[to++] = digit.charCodeAt(0);
    }
    copyWords(view, from, body.end, slabView, to);
    input.enterExpansion(room, start, start + size, body, title, at, conditionDepth);
  }
}

/** A macro call or a loop directive. */
export interface Call {
  readonly title: string;
  readonly at: number;
  /** What `\@` stands for. */
  readonly number: number;
  readonly conditionDepth: number;
}
