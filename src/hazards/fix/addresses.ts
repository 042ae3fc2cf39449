/* Keeps what code adds to the program counter pointing at the same thing. */

import { AddressTracer } from '../../flow/pc-relative';
import { viewOf } from '../../object/elf-image';
import { type Placed, type Placement, Refusal } from './code';
import type { Draft } from './draft';

const UNTRACED =
  'the code computes with its address in a way that cannot be traced. If that holds wherever the code goes, mark it hazard-ok';
const FIXED =
  'a constant without a literal is added to its address, and would have to change. Write it as a difference of labels';
/** How many instructions a compiler puts after the read, up to the jump. */
const SEQUENCE_LENGTH = 4;

/** What must be added to an offset in the edited code, for it to be where a label of the original is. */
const shortfall = (placement: Placement, reached: number, label: number): number =>
  placement.isLabelOf(reached, label) ? 0 : placement.labelOf(label) - reached;

export class Addresses {
  private readonly tracer: AddressTracer;
  /** By instruction: why nothing can be inserted, wherever it would go. */
  private readonly obstacles = new Map<number, string>();

  constructor(private readonly draft: Draft) {
    const { code, instructions } = draft;
    const tracer = (this.tracer = new AddressTracer(instructions));
    const isCode = (offset: number): boolean =>
      !code.data?.some(([start, end]): boolean => offset >= start && offset < end);
    for (const [reader, { literals, isLost }] of tracer.uses) {
      const own = literals.filter(({ offset }): boolean => !code.relocations?.has(offset));
      if (own.some(({ base, distance }): boolean => base + distance < 0 || base + distance > code.bytes.length)) {
        this.obstacles.set(reader, 'a number is added to its address that leads out of the code');
      } else if (
        isLost ||
        own.some(({ base, distance, adder }) => tracer.isComputedWith(adder) && isCode(base + distance))
      ) {
        this.obstacles.set(reader, UNTRACED);
      }
    }
    for (const call of instructions.transfers) {
      const isCall = instructions.operationOf(call).effect.flow === 'call';
      if (isCall && tracer.isComputedWith(call)) this.obstacles.set(call, UNTRACED);
    }
  }

  /** The first and the last instruction of each sequence. */
  extents(): (readonly [number, number])[] {
    return Array.from(this.tracer.uses.keys(), (reader) => [reader, reader + SEQUENCE_LENGTH]);
  }

  /** Returns whether it has changed the draft. */
  retarget(placed: Placed): boolean {
    const { code, placement } = placed;
    const { draft } = this;
    const [original, present] = [viewOf(draft.code.bytes), viewOf(code.bytes)];
    let isChanged = false;
    for (const [instruction, cause] of this.obstacles) this.refuse(instruction, cause);
    for (const offset of draft.code.relocations?.keys() ?? []) {
      if (code.relocations!.has(placement.startOf(offset)) || draft.edits.at(offset)?.replacement) continue;
      throw new Refusal(
        offset,
        'a .reloc of this instruction would not move with it: count its offset from a label after it',
      );
    }
    for (const [reader, { literals, fixedDistances }] of this.tracer.uses) {
      const [start, base] = draft.instructions.offsets.subarray(reader, reader + 2);
      const newBase = placement.startOf(start) + base - start;
      if (fixedDistances.some((distance): boolean => !placement.isLabelOf(newBase + distance, base + distance))) {
        this.refuse(reader, FIXED);
      }
      for (const { offset, part, distance } of literals) {
        const isInCode = base + distance >= 0 && base + distance <= draft.code.bytes.length;
        if (draft.code.relocations?.has(offset) || part === 'high' || !isInCode) continue;
        const sign = part === 'negated' ? -1 : 1;
        const change = (present.getInt32(placement.startOf(offset), true) - original.getInt32(offset, true)) | 0;
        const correction = sign * shortfall(placement, newBase + distance + sign * change, base + distance);
        isChanged = this.add(offset, correction) || isChanged;
      }
    }
    return this.retargetRelocations(placed) || isChanged;
  }

  /** Those may lead to another section, so they can have to change where nothing is inserted. */
  retargetRelocations(placed: Placed): boolean {
    const { instructions } = this.draft;
    let isChanged = false;
    for (const [reader, { literals }] of this.tracer.uses) {
      const [start, base] = instructions.offsets.subarray(reader, reader + 2);
      const newBase = placed.placement.startOf(start) + base - start;
      for (const { offset } of literals)
        isChanged = this.retargetRelocation(placed, offset, base, newBase) || isChanged;
    }
    return isChanged;
  }

  /**
   * The linker counts from the relocation at `offset`, and the addend makes up for the way from the base to there.
   * What is left of the addend leads beyond the symbol.
   */
  private retargetRelocation(
    { code, placement, moved }: Placed,
    offset: number,
    base: number,
    newBase: number,
  ): boolean {
    const original = this.draft.code;
    const position = placement.startOf(offset);
    const [was, is] = [original.relocations?.get(offset), code.relocations?.get(position)];
    if (was === undefined || is === undefined) return false;
    const [beyond, nowBeyond] = [was - (offset - base), is - (position - newBase)];
    const symbol = original.symbolsOfDistances?.get(offset);
    const there = symbol && moved?.get(symbol.section);
    if (beyond === 0 || !there?.covers(symbol!.offset + beyond)) return this.add(offset, beyond - nowBeyond);
    const reached = code.symbolsOfDistances!.get(position)!.offset + nowBeyond;
    return this.add(offset, shortfall(there, reached, symbol!.offset + beyond));
  }

  private add(literal: number, correction: number): boolean {
    if (correction !== 0) this.draft.change(this.holderOf(literal)).addend += correction;
    return correction !== 0;
  }

  private refuse(instruction: number, cause: string): void {
    const { code, instructions } = this.draft;
    const offset = instructions.offsets[instruction];
    if (code.silenced?.has(offset)) return;
    throw new Refusal(
      offset,
      `nothing can be inserted around this ${instructions.operationOf(instruction).mnemonic}: ${cause}`,
    );
  }

  private holderOf(literal: number): number {
    return this.draft.instructions.firstFrom(literal + 1) - 1;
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
