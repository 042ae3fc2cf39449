/*
 * The registers of one allocation within a scope. They are objects of their own, so that a use after the scope can be told
 * from a use by whoever has those registers next. Until then `emit` takes them as fast as any other.
 */

import type { Borrower, Register } from '../core/register';

export class Lease implements Borrower {
  hasEnded = false;
  /** The whole, and each part, half or modified form that has been named. */
  private readonly members: Register[] = [];

  constructor(private readonly onLateUse: (register: Register) => void) {}

  ownOf(shared: Register): Register {
    // A half or a modified form comes after its plain register, so the first that fits is plain.
    for (const each of this.members) if (each.index === shared.index && each.width === shared.width) return each;
    return shared.copyFor(this);
  }

  add(member: Register): void {
    this.members.push(member);
    if (this.hasEnded) member.watch();
  }

  noteUse(member: Register): void {
    if (this.hasEnded) this.onLateUse(member);
  }

  end(): void {
    this.hasEnded = true;
    for (const each of this.members) each.watch();
  }
}
