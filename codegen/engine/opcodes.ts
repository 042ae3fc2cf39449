/* The decoder's way from a first word to the forms that it can start. */

import { deposit } from '../resolve/formats';
import type { ResolvedForm } from '../resolve/instructions';
import { hashOfWord } from './hashing';
import type { Image, Pointer } from './image';
import { opcodeMaskOf } from './signatures';

/** The top nine bits narrow down the formats that a word can belong to. */
const PREFIX_SHIFT = 23;
const PREFIX_MASK = -1 << PREFIX_SHIFT;

/** The bits of the first word that tell format and opcode. */
function identityOf({ signature }: ResolvedForm): number {
  const { fields, constants } = signature.layout;
  const mask = opcodeMaskOf(signature);
  for (const field of Object.keys(constants)) deposit(mask, fields[field], -1);
  return mask[0] | 0;
}

const countBits = (word: number): number => (word === 0 ? 0 : 1 + countBits(word & (word - 1)));

/** Longer forms, and those with more fixed bits, go first: DPP is a 32-bit form with a special source. */
const precedenceOf = ({ signature: { layout, fixedMask } }: ResolvedForm): number =>
  100 * layout.size + fixedMask.reduce((sum, word): number => sum + countBits(word | 0), 0);

/** Every value that has no bit outside a mask. */
function valuesUnder(mask: number): number[] {
  const values = [0];
  for (let value = mask; value !== 0; value = (value - 1) & mask) values.push(value);
  return values;
}

export function addOpcodes(
  image: Image,
  forms: ReadonlyMap<ResolvedForm, Pointer>,
): { opcodes: Pointer; opcodeMasks: Pointer } {
  const starts = [...forms]
    .map(([form, pointer]) => ({ pointer, identity: identityOf(form), word: form.words[0], rank: precedenceOf(form) }))
    .sort((one, other): number => other.rank - one.rank)
    .flatMap(({ pointer, identity, word }) =>
      valuesUnder(PREFIX_MASK & ~identity).map((free) => ({ pointer, identity, bits: (word & identity) | free })),
    );
  const masks = new Array<number>(2 ** (32 - PREFIX_SHIFT)).fill(PREFIX_MASK);
  for (const { bits, identity } of starts) masks[bits >>> PREFIX_SHIFT] |= identity;

  const lists = new Map<number, Pointer[]>();
  for (const { pointer, identity, bits } of starts) {
    // Another format with this prefix may have its opcode where this one has operands.
    for (const other of valuesUnder(masks[bits >>> PREFIX_SHIFT] & ~identity & ~PREFIX_MASK)) {
      lists.set(bits | other, [...(lists.get(bits | other) ?? []), pointer]);
    }
  }
  const entries = [...lists].map(
    ([bits, list]) => [hashOfWord(bits), image.record('Opcode', { bits, forms: image.list(list) })] as const,
  );
  return { opcodes: image.hashTable(entries), opcodeMasks: image.list(masks) };
}
