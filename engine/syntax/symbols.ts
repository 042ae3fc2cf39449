/* Symbols, as far as expressions and labels need them. The host keeps their attributes. */
import { LIMIT_SYMBOLS } from '../../generated/engine/constants';
import { RegisterFile, SymbolSort } from '../../src/engine/protocol';
import { exceed } from '../base/faults';
import { allocate, copyText, create } from '../base/memory';
import { Name } from './names';

@unmanaged
export class SymbolRecord {
  /** A constant's value, a label's offset or a counter's count. For `common` and `lds`, the alignment. */
  value: i64;
  name: Name;
  sort: SymbolSort;
  /** The host's number for where a label is. For a counter, its `RegisterFile`. */
  section: i32;
  /** The `Formula` of that sort. */
  formula: usize;
  /** For a `1f` that no label has followed yet: its `NumericLabel`. */
  awaited: usize;
  redefinable: bool;
  /** Whether an expression holds on to it. That one keeps the old value if the name is set again. */
  referenced: bool;
  /** Not for the object's symbol table: predefined, made by the assembler, or replaced by a later value. */
  unlisted: bool;
  /** Whether the host has attributes for its name, or a relocation that names it. */
  described: bool;

  /** Whether it is a label, or a variable that is known to stand for a place. */
  get isPlaced(): bool {
    return this.section != 0 && this.sort != SymbolSort.counter;
  }
}

/** The code from a label up to the next one. */
@unmanaged
export class Stretch {
  label: SymbolRecord;
  /** 1 more than the highest register of each file. */
  s: i32;
  v: i32;
  a: i32;
  previous: Stretch | null;
}

const MOST_COUNTERS = 8;
const counters = memory.data(4 * MOST_COUNTERS);
/** By `RegisterFile`: 1 more than the highest register that has been named since the last `collectRegisters`. */
const named = memory.data(4 * 4);

export let symbolCount = 0;
let counterCount = 0;
/** With a null byte after each. */
export let namesSize: usize = 0;
let firstName: Name | null = null;
let lastName: Name | null = null;
let stretch: Stretch | null = null;

export function resetSymbols(): void {
  symbolCount = counterCount = 0;
  namesSize = 0;
  firstName = lastName = null;
  stretch = null;
  forgetRegisters();
}

export function createSymbol(name: Name, at: usize): SymbolRecord {
  if (++symbolCount > LIMIT_SYMBOLS) exceed(at, 'too many symbols', LIMIT_SYMBOLS);
  const symbol = create<SymbolRecord>();
  symbol.name = name;
  name.symbol = changetype<usize>(symbol);
  return symbol;
}

export function obtainSymbol(name: Name, at: usize): SymbolRecord {
  if (name.symbol) return changetype<SymbolRecord>(name.symbol);
  const symbol = createSymbol(name, at);
  if (lastName) lastName!.nextSymbol = name;
  else firstName = name;
  lastName = name;
  namesSize += name.length + 1;
  return symbol;
}

/** A symbol for the name's next value, where the present value is still needed. */
export function supersede(old: SymbolRecord, at: usize): SymbolRecord {
  const symbol = createSymbol(old.name, at);
  symbol.unlisted = old.unlisted;
  symbol.described = old.described;
  old.unlisted = true;
  return symbol;
}

export function firstSymbolName(): Name | null {
  return firstName;
}

/** The names of all symbols in that order, with a null byte after each. It returns where their length is, before them. */
export function joinSymbolNames(): usize {
  const text = allocate(4 + namesSize + 8);
  store<usize>(text, namesSize);
  let to = text + 4;
  let name = firstName;
  while (name) {
    to = copyText(to, name.start, name.length);
    store<u8>(to++, 0);
    name = name.nextSymbol;
  }
  return text;
}

export function makeCounter(symbol: SymbolRecord, file: RegisterFile): void {
  symbol.sort = SymbolSort.counter;
  symbol.section = file;
  store<SymbolRecord>(counters + 4 * counterCount++, symbol);
}

/** The counter of VGPRs that also counts AGPRs. */
class Total {
  static symbol: SymbolRecord = changetype<SymbolRecord>(0);
  static agprs: SymbolRecord = changetype<SymbolRecord>(0);
  /** AGPRs follow the VGPRs at a multiple of this. It is 0 where they have a file of their own. */
  static unit: i32;
  static vgprs: i64;
}

export function makeTotalCounter(symbol: SymbolRecord, agprs: SymbolRecord, unit: i32): void {
  symbol.sort = SymbolSort.counter;
  Total.symbol = symbol;
  Total.agprs = agprs;
  Total.unit = unit;
  Total.vgprs = 0;
}

export function totalVgprs(vgprs: i64, agprs: i64): i64 {
  const unit = <u64>Total.unit;
  return unit > 0 && agprs != 0 ? <i64>(((<u64>vgprs + unit - 1) / unit) * unit) + agprs : max(vgprs, agprs);
}

function countTotal(): void {
  // It may have been set back.
  const vgprs = (Total.vgprs = max<i64>(min(Total.vgprs, Total.symbol.value), namedCount(RegisterFile.v)));
  Total.symbol.value = max(Total.symbol.value, totalVgprs(vgprs, max<i64>(Total.agprs.value, 0)));
}

export function noteRegister(file: RegisterFile, count: i32): void {
  store<i32>(file << 2, max(count, namedCount(file)), named);
}

export function namedCount(file: RegisterFile): i32 {
  return load<i32>(file << 2, named);
}

export function forgetRegisters(): void {
  store<u64>(named, 0);
  store<u64>(named, 0, 8);
}

/** Brings the counters and the present stretch up to date. */
export function collectRegisters(): void {
  if ((namedCount(RegisterFile.s) | namedCount(RegisterFile.v) | namedCount(RegisterFile.a)) == 0) return;
  for (let index = 0; index < counterCount; index++) {
    const counter = load<SymbolRecord>(counters + 4 * index);
    counter.value = max<i64>(counter.value, namedCount(counter.section));
  }
  if (counterCount > 0) countTotal();
  const present = stretch;
  if (present) {
    present.s = max(present.s, namedCount(RegisterFile.s));
    present.v = max(present.v, namedCount(RegisterFile.v));
    present.a = max(present.a, namedCount(RegisterFile.a));
  }
  forgetRegisters();
}

/** Told of each label in code that could start a kernel or a function. */
export function startStretch(label: SymbolRecord): void {
  collectRegisters();
  const next = create<Stretch>();
  next.label = label;
  next.previous = stretch;
  stretch = next;
}

export function lastStretch(): Stretch | null {
  collectRegisters();
  return stretch;
}
