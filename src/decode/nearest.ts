/* For an instruction that no text gives: the nearest one that has a text. */

import { cached } from '../core/cached';
import { Verdict } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { decodeInstruction, partsOf } from './decoder';
import type { Instruction } from './instruction';
import { showCode } from './window';

/** As many as an instruction has sources. */
const MOST_CHANGED_BITS = 3;

export interface Nearest {
  readonly bytes: Uint8Array;
  readonly instruction: Instruction;
}

/** The bytes that the best reading gives, unless the encoder refuses it. */
function encodeAgain(set: InstructionSet, bytes: Uint8Array): Uint8Array | undefined {
  const { engine, size } = showCode(set, bytes);
  const { exports } = engine;
  const words =
    exports.decodeWindow(size) !== Verdict.none && exports.decodedSize() === size ? exports.encodeDecoded() : 0;
  return words === 0 ? undefined : engine.bytes.slice(words, words + size);
}

function flipped(bytes: Uint8Array, bit: number): Uint8Array {
  const copy = new Uint8Array(bytes);
  copy[bit >> 3] ^= 1 << (bit & 7);
  return copy;
}

/** Of two instructions that decode. */
const differInModifiers = (set: InstructionSet, one: Uint8Array, other: Uint8Array): boolean => {
  const [first, second] = [one, other].map((bytes) => decodeInstruction(set, bytes, 0));
  const isSameForm = first?.mnemonic === second?.mnemonic && first?.size === second?.size;
  return (
    isSameForm &&
    first?.text !== second?.text &&
    partsOf(set, one).operands.join() === partsOf(set, other).operands.join()
  );
};

const modifierBitsOfSet = new WeakMap<InstructionSet, Map<string, number[]>>();

function modifierBits(set: InstructionSet, bytes: Uint8Array, { stem, formPosition }: Instruction): number[] {
  const known = cached(modifierBitsOfSet, set, () => new Map());
  const key = `${stem} ${formPosition} ${bytes.length}`;
  return cached(known, key, () => {
    const bits = Array.from({ length: 8 * bytes.length }, (_, bit) => bit);
    return bits.filter((bit) => differInModifiers(set, bytes, flipped(bytes, bit)));
  });
}

/** The first that the encoder takes, with `count` of these bits cleared. */
function withCleared(
  set: InstructionSet,
  bytes: Uint8Array,
  bits: readonly number[],
  count: number,
): Uint8Array | undefined {
  if (count === 0) return encodeAgain(set, bytes);
  for (const [index, bit] of bits.entries()) {
    const found = withCleared(set, flipped(bytes, bit), bits.slice(index + 1), count - 1);
    if (found) return found;
  }
  return undefined;
}

/**
 * It has the same text, where only unused bits differ. Where a rule forbids a modifier, it has the same operands, and
 * as few modifier bits cleared as will do.
 */
export function nearestExact(set: InstructionSet, bytes: Uint8Array): Nearest | undefined {
  const reading = decodeInstruction(set, bytes, 0);
  if (reading?.size !== bytes.length) return undefined;
  const same = encodeAgain(set, bytes);
  let found = same;
  const bits = same ? [] : modifierBits(set, bytes, reading).filter((bit) => (bytes[bit >> 3] >> (bit & 7)) & 1);
  for (let count = 1; !found && count <= MOST_CHANGED_BITS; count++) found = withCleared(set, bytes, bits, count);
  const instruction = found && decodeInstruction(set, found, 0);
  if (!instruction?.exact) return undefined;
  const isNear = same ? instruction.text === reading.text : differInModifiers(set, bytes, found!);
  return isNear ? { bytes: found!, instruction } : undefined;
}
