/* Passes over a window of code, which the host has filled: to write it as text, or to count its registers. */
import { OperandSort, OperandSyntax, RegisterFile, Role, SHORTEST_REPEAT, Verdict } from '../../src/engine/protocol';
import { listedAt, operandAt, OperandRecord, Statement } from '../base/statement';
import { put, putHex } from '../base/text';
import { decode, Decoded, needsSuffix } from '../decode/decoder';
import { encodeAs, Encoded, words } from '../encode/encoder';
import { LONGEST_LINE, putInstruction } from './instruction';

export const WINDOW_SIZE = 0x8000;
const TEXT_SIZE = 0x20000;
/** An instruction that starts this close to the window's end may be cut off, or start a repeat that is. */
const MARGIN: usize = 4 * SHORTEST_REPEAT;
const WORDS_PER_LINE = 4;

export const window = memory.data(WINDOW_SIZE + 32, 8);
export const text = memory.data(TEXT_SIZE + LONGEST_LINE, 8);

/** What a pass has made. */
@unmanaged
export class Pass {
  /** How many bytes of code it has taken, and how many of text it has written. */
  size: i32;
  textSize: i32;
  /** Two numbers for each line: where its code starts, and where its text does. */
  lines: usize;
  lineCount: i32;
  /** Two numbers for each branch: where its label belongs in the text, and its target. */
  branches: usize;
  branchCount: i32;
  /** How many instructions it has written as `.long`. */
  inexact: i32;
  /** 1 more than the highest register of each file. */
  s: i32;
  v: i32;
  a: i32;
  /** The highest bank of VGPRs that is selected. */
  bank: i32;
  /** Where the first word is that is no instruction, or -1. */
  undecoded: i32;
}

const result = memory.data(offsetof<Pass>(), 4);
const lines = memory.data(2 * WINDOW_SIZE, 4);
const branches = memory.data(2 * WINDOW_SIZE, 4);

function startPass(): Pass {
  const pass = changetype<Pass>(result);
  memory.fill(result, 0, offsetof<Pass>());
  pass.lines = lines;
  pass.branches = branches;
  pass.undecoded = -1;
  return pass;
}

function addPair(list: usize, index: i32, first: i32, second: i32): void {
  store<i32>(list + (index << 3), first);
  store<i32>(list + (index << 3), second, 4);
}

/** Where the last instruction that is sure to be whole can start, in a window with this many bytes. */
function lastStart(size: i32): usize {
  return size < WINDOW_SIZE ? window + size - 4 : window + WINDOW_SIZE - MARGIN;
}

/** A branch's target is its last operand. */
export function isBranch(): bool {
  const slots = Decoded.form.signature.slots;
  return slots.length > 0 && slots.at(slots.length - 1).kind.syntax == OperandSyntax.branch;
}

function startsRepeat(at: usize, end: usize): bool {
  if (at + MARGIN > end) return false;
  for (let next = at + 4; next < at + MARGIN; next += 4) if (load<i32>(next) != load<i32>(at)) return false;
  return true;
}

function putWords(to: usize, start: usize, size: i32): usize {
  let at = to;
  for (let offset = 0; offset < size; offset += 4) {
    at = putHex(put(at, offset == 0 ? '.long ' : ', '), load<u32>(start + offset), 8);
  }
  return at;
}

/** Writes the line for the code at `at`, and returns how many bytes that has. It is 0 where the host must write it. */
function writeLine(pass: Pass, at: usize, end: usize, stop: usize, firstTarget: i32, lastTarget: i32): i32 {
  const verdict = decode(at, end, true);
  const isExact = verdict >= Verdict.exact;
  const size = verdict == Verdict.none ? 4 : Decoded.size;
  const branching = verdict != Verdict.none && isBranch();
  if (at + size > stop || (size == 4 && !branching && startsRepeat(at, stop))) return 0;
  if (isExact ? Decoded.form.mnemonic.role == Role.usesPc : size > 4 * WORDS_PER_LINE) return 0;
  const offset = <i32>(at - window);
  addPair(lines, pass.lineCount++, offset, pass.textSize);
  let to = put(text + pass.textSize, '\n\t');
  if (!isExact) to = putWords(to, at, size);
  if (verdict == Verdict.inexact) {
    to = putInstruction(put(to, ' ; '), needsSuffix(), false);
    // Zeros between functions are padding.
    if (load<u32>(at) != 0) pass.inexact++;
  }
  if (isExact) {
    const target = branching ? offset + 4 + 4 * <i32>(<i16>operandAt(Statement.operandCount - 1).value) : 0;
    const hasLabel = branching && target >= firstTarget && target <= lastTarget;
    to = putInstruction(to, verdict == Verdict.exactWithSuffix, hasLabel);
    // The label goes where the placeholder has ended the line.
    if (hasLabel) addPair(branches, pass.branchCount++, <i32>(--to - text), target);
  }
  pass.textSize = <i32>(to - text);
  return size;
}

/**
 * Writes instructions, and `.long` where none has exactly those bits, up to the first thing that needs the host.
 * All numbers count from the window's start.
 *
 * @param size How many bytes the window has.
 * @param stop What lies from here on has a reference.
 * @param firstTarget A branch gets a label if its target is from here to `lastTarget`.
 */
export function writeCode(size: i32, stop: i32, firstTarget: i32, lastTarget: i32): Pass {
  const pass = startPass();
  const last = lastStart(size);
  while (window + pass.size <= last && pass.textSize < TEXT_SIZE) {
    const taken = writeLine(pass, window + pass.size, window + size, window + stop, firstTarget, lastTarget);
    if (taken == 0) break;
    pass.size += taken;
  }
  return pass;
}

/** The words that the instruction last decoded would get from its text, or 0 if that is refused or has another size. */
export function encodeDecoded(): usize {
  return encodeAs(Decoded.form) && Encoded.size == Decoded.size ? words : 0;
}

function countRegister(pass: Pass, operand: OperandRecord): void {
  if (operand.sort != OperandSort.register) return;
  const count = operand.index + operand.width;
  if (operand.file == RegisterFile.v) pass.v = max(pass.v, count);
  else if (operand.file == RegisterFile.s) pass.s = max(pass.s, count);
  else if (operand.file == RegisterFile.a) pass.a = max(pass.a, count);
}

function countInstruction(pass: Pass, at: usize, end: usize): i32 {
  if (decode(at, end, false) == Verdict.none) {
    if (pass.undecoded < 0) pass.undecoded = pass.size;
    return 4;
  }
  for (let position = 0; position < Statement.operandCount; position++) {
    const operand = operandAt(position);
    countRegister(pass, operand);
    if (operand.sort == OperandSort.list)
      for (let index = 0; index < operand.value; index++) countRegister(pass, listedAt(index));
  }
  if (Decoded.form.mnemonic.role == Role.setVgprBanks) {
    // Its low byte holds two bits for each of four operands.
    for (let banks = <i32>load<u8>(at); banks > 0; banks >>= 2) pass.bank = max(pass.bank, banks & 3);
  }
  return Decoded.size;
}

export function countRegisters(size: i32): Pass {
  const pass = startPass();
  const last = lastStart(size);
  while (window + pass.size <= last) pass.size += countInstruction(pass, window + pass.size, window + size);
  return pass;
}
