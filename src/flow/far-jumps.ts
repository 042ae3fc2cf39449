/* Where a jump through a register leads, if the code has added a constant to the program counter for it. */

import { firstOf } from './accesses';
import type { InstructionList } from './instruction-list';
import { AddressTracer } from './pc-relative';
import { ValueFlow } from './value-flow';

/** By each of the jumps whose targets are all known: those instructions. */
export function farTargetsOf(instructions: InstructionList, jumps: readonly number[]): Map<number, number[]> {
  const { accesses, starts } = instructions;
  const byAdder = new Map<number, number[]>();
  for (const { literals } of new AddressTracer(instructions).uses.values()) {
    for (const { adder, part, base, distance, bias } of literals) {
      // A literal of 0 is one that the linker fills in.
      const target = distance + bias === 0 ? -1 : instructions.find(base + distance);
      if (part !== 'high') byAdder.set(adder, [...(byAdder.get(adder) ?? []), target]);
    }
  }
  const values = new ValueFlow(instructions);
  const known = new Map<number, number[]>();
  for (const jump of byAdder.size > 0 ? jumps : []) {
    const hasRegister = starts[jump] < starts[jump + 1];
    const adders = hasRegister ? values.writersOf(jump, firstOf(accesses[starts[jump]])) : [jump];
    const targets = adders?.flatMap((adder): number[] => byAdder.get(adder) ?? [-1]) ?? [-1];
    if (!targets.includes(-1)) known.set(jump, [...new Set(targets)]);
  }
  return known;
}
