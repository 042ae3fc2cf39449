/* One record for each name of a source, through which it is a symbol, a macro or a directive. */
import { BACKSLASH, DOT, QUOTE } from '../../src/syntax/characters';
import { Buffer } from '../base/buffer';
import { quote } from '../base/faults';
import { hashOfName } from '../base/hashing';
import { allocate, copyText, sameBytes } from '../base/memory';
import { letter } from './numbers';
import { byteAt, isDigit, isLetter, isNamePart, lowerCase, Token } from './scanner';

/** Its bytes follow. */
@unmanaged
export class Name {
  length: usize;
  /** A `SymbolRecord`, a `Macro` and a `Directive`. Each is 0 where it is none. */
  symbol: usize;
  macro: usize;
  directive: i32;
  /** While a body is searched for parameters: 1 more than its index among them. */
  parameter: i32;
  /** The names of symbols, in the order in which they were first met. */
  nextSymbol: Name | null;

  get start(): usize {
    return changetype<usize>(this) + offsetof<Name>();
  }

  /** It starts with `.L`. */
  get isTemporary(): bool {
    return this.length > 1 && load<u16>(this.start) == (DOT | (letter('L') << 8));
  }

  quote(): void {
    quote(this.start, this.start + this.length);
  }

  /** As source text has it: in quotation marks, unless every assembler takes it for a name without them. */
  print(to: Buffer): void {
    const end = this.start + this.length;
    const first = byteAt(this.start);
    let isPlain = this.length > 1 ? !isDigit(first == DOT ? byteAt(this.start + 1) : first) : isLetter(first);
    for (let at = this.start; at < end; at++) if (!isNamePart(byteAt(at))) isPlain = false;
    if (isPlain) return to.append(this.start, end);
    to.putByte(QUOTE);
    for (let at = this.start; at < end; at++) {
      if (byteAt(at) == QUOTE || byteAt(at) == BACKSLASH) to.putByte(BACKSLASH);
      to.putByte(byteAt(at));
    }
    to.putByte(QUOTE);
  }
}

const FIRST_CAPACITY: u32 = 1024;
/** A slot has a name's hash beside its address, which spares a large table most of its cache misses. */
const SLOT_SIZE: u32 = 8;
const HASH = 4;
const LONGEST_KEYWORD: usize = 96;
const lowered = memory.data(<i32>LONGEST_KEYWORD + 8);

let slots: usize = 0;
let mask: u32 = 0;
let count: u32 = 0;

export function resetNames(): void {
  slots = allocate(FIRST_CAPACITY * SLOT_SIZE);
  mask = FIRST_CAPACITY - 1;
  count = 0;
}

/** The slot that holds the name, or else the empty one where it belongs. */
function slotOf(hash: u32, start: usize, length: usize): usize {
  let index = hash & mask;
  let name = load<Name | null>(slots + index * SLOT_SIZE);
  while (name) {
    const isLikely = load<u32>(slots + index * SLOT_SIZE, HASH) == hash && name.length == length;
    if (isLikely && sameBytes(name.start, start, length)) break;
    index = (index + 1) & mask;
    name = load<Name | null>(slots + index * SLOT_SIZE);
  }
  return slots + index * SLOT_SIZE;
}

function grow(): void {
  const old = slots;
  const oldEnd = old + (mask + 1) * SLOT_SIZE;
  mask = 4 * mask + 3;
  slots = allocate((mask + 1) * SLOT_SIZE);
  // A new page that is read before it is written would fault twice.
  memory.fill(slots, 0, (mask + 1) * SLOT_SIZE);
  for (let from = old; from < oldEnd; from += SLOT_SIZE) {
    if (load<usize>(from) == 0) continue;
    let index = load<u32>(from, HASH) & mask;
    while (load<usize>(slots + index * SLOT_SIZE) != 0) index = (index + 1) & mask;
    store<u64>(slots + index * SLOT_SIZE, load<u64>(from));
  }
}

export function findName(start: usize, end: usize): Name | null {
  return load<Name | null>(slotOf(<u32>hashOfName(start, end - start), start, end - start));
}

/** One that cannot be looked up. */
export function createName(start: usize, end: usize): Name {
  const name = changetype<Name>(allocate(offsetof<Name>() + end - start));
  name.length = end - start;
  copyText(name.start, start, end - start);
  return name;
}

export function obtainName(start: usize, end: usize): Name {
  const length = end - start;
  const hash = <u32>hashOfName(start, length);
  const slot = slotOf(hash, start, length);
  const known = load<Name | null>(slot);
  if (known) return known;
  const name = createName(start, end);
  store<Name>(slot, name);
  store<u32>(slot, hash, HASH);
  if (++count > mask >> 1) grow();
  return name;
}

export function nameOfToken(): Name {
  return obtainName(Token.start, Token.end);
}

/** A lower-case copy, which lasts until the next. It is 0 where nothing changes, or no keyword is as long. */
export function inLowerCase(start: usize, end: usize): usize {
  if (end - start > LONGEST_KEYWORD) return 0;
  let changed = 0;
  for (let at = start; at < end; at++) {
    const byte = lowerCase(byteAt(at));
    changed |= byte ^ byteAt(at);
    store<u8>(lowered + at - start, byte);
  }
  return changed ? lowered : 0;
}

/** The name of some ASCII text of the engine's own. */
export function nameOfString(text: string): Name {
  for (let index = 0; index < text.length; index++) store<u8>(lowered + index, text.charCodeAt(index));
  return obtainName(lowered, lowered + text.length);
}
