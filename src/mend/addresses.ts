/* Keeps what code adds to the program counter pointing at the same thing. */

import { type AddressUse, traceAddress } from '../analysis/pc-relative';
import { decodeInstruction } from '../decode/decoder';
import { lastAtOrBefore } from '../object/address-map';
import { viewOf } from '../object/elf-image';
import { type Placed, Refusal } from './code';
import type { Draft } from './draft';

interface Sequence extends AddressUse {
  /** The instruction that reads the program counter. */
  readonly reader: number;
}

export class Addresses {
  private readonly sequences: readonly Sequence[];

  constructor(private readonly draft: Draft) {
    const { set, code, listing } = draft;
    this.sequences = draft.withRoles('readPc', 'addToPc').map((reader): Sequence => {
      const instruction = decodeInstruction(set, code.bytes, listing.offsets[reader])!;
      return { reader, ...traceAddress(set, code.bytes, instruction) };
    });
  }

  /** The first and the last instruction of each sequence. */
  extents(): (readonly [number, number])[] {
    return this.sequences.map(({ reader, literals }) => [
      reader,
      Math.max(reader + 1, ...literals.map(({ offset }): number => this.holderOf(offset))),
    ]);
  }

  /** Returns whether it has changed the draft. */
  retarget({ code, placement }: Placed): boolean {
    const { draft } = this;
    if (draft.edits.size === 0) return false;
    const [original, present] = [viewOf(draft.code.bytes), viewOf(code.bytes)];
    let isChanged = false;
    for (const { reader, literals, fixedDistances, isLost } of this.sequences) {
      const [start, base] = draft.listing.offsets.subarray(reader, reader + 2);
      const newBase = placement.startOf(start) + base - start;
      const refuse = (cause: string): void => {
        const { mnemonic } = draft.listing.operationOf(reader);
        if (!draft.code.silenced?.has(start))
          throw new Refusal(start, `nothing can be inserted around this ${mnemonic}: ${cause}`);
      };
      if (isLost) refuse('what is added to its address cannot be traced. Mark it hazard-ok if that follows labels');
      if (fixedDistances.some((distance): boolean => !placement.isLabelOf(newBase + distance, base + distance))) {
        refuse(
          'a small constant is added to its address, and would have to change. Write it as a difference of labels',
        );
      }
      for (const { offset, part, distance } of literals) {
        const position = placement.startOf(offset);
        let correction = 0;
        if (draft.code.relocations?.has(offset)) {
          // The linker counts from the literal, and the addend makes up for the way from the base to there.
          const [was, is] = [draft.code.relocations.get(offset), code.relocations!.get(position)];
          if (was !== undefined) correction = position - newBase - (offset - base) - (is! - was);
        } else if (base + distance < 0 || base + distance > draft.code.bytes.length) {
          refuse('a number is added to its address that leads out of the code');
        } else if (part !== 'high') {
          const sign = part === 'negated' ? -1 : 1;
          const reached =
            newBase + distance + sign * ((present.getInt32(position, true) - original.getInt32(offset, true)) | 0);
          if (!placement.isLabelOf(reached, base + distance))
            correction = sign * (placement.labelOf(base + distance) - reached);
        }
        if (correction === 0) continue;
        draft.change(this.holderOf(offset)).addend += correction;
        isChanged = true;
      }
    }
    return isChanged;
  }

  private holderOf(literal: number): number {
    const { offsets, count } = this.draft.listing;
    return lastAtOrBefore({ length: count }, (index): number => offsets[index], literal);
  }
}

/** A copy of an instruction with more in its literal, which is at `offset` and reaches to its end. */
export function withAddend(instruction: Uint8Array, offset: number, addend: number): Uint8Array {
  const bytes = new Uint8Array(instruction);
  const view = viewOf(bytes);
  if (bytes.length - offset === 8) view.setBigInt64(offset, view.getBigInt64(offset, true) + BigInt(addend), true);
  else view.setInt32(offset, view.getInt32(offset, true) + addend, true);
  return bytes;
}
