/*
 * Registers that somebody holds. Those that the author gets within a scope are objects of their own, so that a use after
 * the scope can be told from a use by whoever has those registers next. Until then `emit` takes them as fast as any other.
 */

import type { Borrower, Register } from '../core/register';
import { RegisterNumber } from '../engine/protocol';

export type File = 's' | 'v' | 'a';

export class Holding implements Borrower {
  /** Its first register, as `RegisterNumber` counts. */
  readonly number: number;
  /** Whether it was taken by its number, with whatever value it has. */
  isReserved = false;
  /** Whether the author has got it. A helper keeps some to itself. */
  isGiven = true;
  hasEnded = false;
  /** The newest of its own objects: the whole, and each part, half or modified form that has been named. */
  newest: Register | undefined = undefined;

  constructor(
    readonly name: string,
    readonly file: File,
    readonly first: number,
    readonly width: number,
    private readonly allocator: { noteLateUse(holding: Holding, register: Register): void },
  ) {
    this.number = first + (file === 's' ? 0 : file === 'v' ? RegisterNumber.v : RegisterNumber.a);
  }

  ownOf(shared: Register): Register {
    for (let each = this.newest; each; each = each.earlier) {
      if (each.bits === shared.bits && each.slot === shared.slot) return each;
    }
    return shared.copyFor(this);
  }

  add(member: Register): Register | undefined {
    const earlier = this.newest;
    this.newest = member;
    if (this.hasEnded) member.watch();
    return earlier;
  }

  noteUse(member: Register): void {
    if (this.hasEnded) this.allocator.noteLateUse(this, member);
  }

  end(): void {
    this.hasEnded = true;
    for (let each = this.newest; each; each = each.earlier) each.watch();
  }
}
