/* What rules speak of, and what an instruction's fields hold: by position, its operands' bits and its modifiers' values. */
import { MOST_MODIFIERS, MOST_OPERANDS } from '../../src/engine/protocol';
import { List, Transfer } from '../base/tables';

const MODIFIERS = 4 * MOST_OPERANDS;
const SIZE = MODIFIERS + 4 * MOST_MODIFIERS;
const values = memory.data(SIZE + 16, 16);

export function checkedAt(position: i32): i32 {
  return load<i32>(position << 2, values);
}

export function setChecked(position: i32, bits: i32): void {
  store<i32>(position << 2, bits, values);
}

export function valueAt(position: i32): i32 {
  return checkedAt(MOST_OPERANDS + position);
}

export function setValue(position: i32, value: i32): void {
  setChecked(MOST_OPERANDS + position, value);
}

/** Sets those of all modifiers. What follows a short list is copied too, and never read. */
// @inline
export function setValues(list: List<i32>): void {
  for (let at = 0; at < 4 * list.length; at += 16) v128.store(values + MODIFIERS + at, v128.load(list.start + at));
}

/** Adds a value to the words, from this bit on. */
// @inline
export function deposit(words: usize, bit: i32, value: i32): void {
  const word = words + ((bit >> 5) << 2);
  store<i32>(word, load<i32>(word) | (value << bit));
}

/** Adds the values to the words. */
// @inline
export function depositValues(transfers: List<Transfer>, words: usize): void {
  // Most instructions have no more than two words, and a round through memory for each field would take longer.
  let firstTwo: u64 = 0;
  for (let index = 0, count = transfers.length; index < count; index++) {
    const transfer = transfers.at(index);
    const to = transfer.to;
    const bits = ((checkedAt(transfer.value) >> transfer.from) ^ transfer.inverted) & transfer.stored;
    if (to < 64) firstTwo |= (<u64>(<u32>bits)) << to;
    else deposit(words, to, bits);
  }
  store<u64>(words, (<u64>load<u32>(words)) | ((<u64>load<u32>(words, 4)) << 32) | firstTwo);
}

/** The other way. An operand gets those bits of a checked one that the words hold. */
// @inline
export function gatherValues(transfers: List<Transfer>, words: usize): void {
  for (let at = 0; at < SIZE; at += 16) v128.store(values + at, i32x4.splat(0));
  for (let index = 0; index < transfers.length; index++) {
    const transfer = transfers.at(index);
    const bits = ((load<i32>(words + ((transfer.to >> 5) << 2)) >>> transfer.to) ^ transfer.inverted) & transfer.mask;
    setChecked(transfer.value, checkedAt(transfer.value) | (bits << transfer.from));
  }
}
