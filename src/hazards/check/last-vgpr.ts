/* Some errata strike only the last VGPR that a wave has allocated. */

import { firstOf, widthOf } from '../../flow/accesses';
import type { CodeLayout } from '../../flow/engine-list';
import type { InstructionList } from '../../flow/instruction-list';
import { RegisterNumber } from '../../engine/protocol';
import { lastAtOrBefore } from '../../core/search';
import { alignUp } from '../../object/model';
import { hardwareOf } from '../../target/hardware';

/** A function may be called by any kernel, which has at least the VGPRs that the code names. */
function vgprsNamed({ accesses }: InstructionList): number {
  const ends = accesses.map((each) => (firstOf(each) < RegisterNumber.a ? firstOf(each) + widthOf(each) : 0));
  return ends.reduce((most, end): number => Math.max(most, end - RegisterNumber.v), 0);
}

/** Returns a test of whether an access of the instruction at some offset is to that register. */
export function lastVgprTest(
  instructions: InstructionList,
  { sectionStarts = [], entries = [], kernels = [], vgprs = new Map() }: CodeLayout,
): (offset: number, access: number) => boolean {
  const { target } = instructions.catalogue.set;
  const granule = hardwareOf(target).vgprGranule * (64 / target.waveSize);
  const starts = Float64Array.from([...sectionStarts, ...entries, ...kernels]).sort();
  const named = vgprsNamed(instructions);
  return (offset, access) => {
    const entry = starts[lastAtOrBefore(starts, (index): number => starts[index], offset)];
    return firstOf(access) - RegisterNumber.v + 1 === alignUp(vgprs.get(entry) ?? named, granule);
  };
}
