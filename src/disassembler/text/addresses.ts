import { AddressTracer, type AddressUse } from '../../flow/pc-relative';
import { catalogueOf, InstructionList } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';

/** The search decodes its code once more, and takes ten times its size. So in a larger section it only looks ahead. */
const LARGEST_WHOLE = 2 ** 20;
const LEAST_AHEAD = 512;
const WINDOW_SIZE = 2 * LEAST_AHEAD;

/** What becomes of the program counter where one section's code reads it. It is asked by ascending offset. */
export class Addresses {
  private uses = new Map<number, AddressUse>();
  /** Up to here, `uses` has every instruction that reads it. */
  private end: number = 0;

  constructor(
    private readonly set: InstructionSet,
    private readonly code: Uint8Array,
  ) {}

  useAt(offset: number): AddressUse | undefined {
    if (offset >= this.end) {
      if (this.code.length <= LARGEST_WHOLE) this.search(0, this.code.length, 0);
      else this.search(offset, offset + WINDOW_SIZE, LEAST_AHEAD);
    }
    return this.uses.get(offset);
  }

  private search(start: number, end: number, margin: number): void {
    const instructions = new InstructionList(catalogueOf(this.set), this.code.subarray(start, end));
    const inSection = (use: AddressUse): AddressUse => ({
      ...use,
      literals: use.literals.map((each) => ({ ...each, offset: start + each.offset, base: start + each.base })),
    });
    const { uses } = new AddressTracer(instructions);
    this.uses = new Map(Array.from(uses, ([reader, use]) => [start + instructions.offsets[reader], inSection(use)]));
    this.end = end - margin;
  }
}
