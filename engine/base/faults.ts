/* Faults in a source. Each `{}` of a message takes the next thing that was quoted. A fault unwinds the engine. */
import { RefusalReason, RegisterFile } from '../../src/engine/protocol';
import { LINE_FEED } from '../../src/syntax/characters';
import { Buffer } from './buffer';
import * as host from './host';
import { putNumber } from './text';

const MIB = 1 << 20;

/** A line for each thing that is quoted. */
export const quotes = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));
/** How much of that belongs to warnings, which the host reads later. */
let kept: usize = 0;

export function resetQuotes(): void {
  kept = quotes.size = quotes.capacity = 0;
}

/** Makes the present message's quotes last, and returns where they start. */
export function keepQuotes(): usize {
  const start = quotes.start + kept;
  kept = quotes.size;
  return start;
}

export function dropQuotes(): void {
  quotes.size = kept;
}

export function endQuote(): void {
  quotes.putByte(LINE_FEED);
}

export function quote(start: usize, end: usize): void {
  quotes.append(start, end);
  endQuote();
}

/** Adds an item to the list that was last quoted. */
export function quoteMore(start: usize, end: usize): void {
  quotes.size--;
  if (quotes.size > kept && load<u8>(quotes.end - 1) != LINE_FEED) quotes.put(', ');
  quote(start, end);
}

export function quoteNumber(value: i64): void {
  putNumber(quotes, value);
  endQuote();
}

function raise(at: usize, message: string, isFatal: bool): void {
  const end = quotes.end;
  dropQuotes();
  host.fail(at, message, quotes.end, end, isFatal);
}

export function fail(at: usize, message: string): void {
  raise(at, message, false);
}

/** There is no point in reading on. */
export function abandon(at: usize, message: string): void {
  raise(at, message, true);
}

export function exceed(at: usize, what: string, limit: i32): void {
  quotes.put(what);
  endQuote();
  quoteNumber(limit % MIB == 0 ? limit / MIB : limit);
  abandon(at, limit % MIB == 0 ? '{}: the limit is {} MiB' : '{}: the limit is {}');
}

/** Why an instruction is refused. The host has the words, since they take the descriptions of all forms. */
@unmanaged
export class Refusal {
  /** Of a register: its number, or its index among the special ones, and how many it has. */
  first: i64;
  width: i64;
  file: RegisterFile;
  reason: RefusalReason;
  at: usize;
}

const refusal = changetype<Refusal>(memory.data(offsetof<Refusal>(), 8));

export function refuse(reason: RefusalReason, at: usize): void {
  refusal.reason = reason;
  refusal.at = at;
  host.refuse(changetype<usize>(refusal));
}

export function refuseRegister(at: usize, file: RegisterFile, first: i64, width: i64): void {
  refusal.file = file;
  refusal.first = first;
  refusal.width = width;
  refuse(RefusalReason.register, at);
}
