/* What `-check` finds in a source beyond waits and hazards. */

import { type Fault, findFaults } from '../../analysis/check';
import { catalogueOf, InstructionList } from '../../flow/instruction-list';
import { instructionSetFor } from '../../target/instruction-set';
import { entryFinder } from './entries';
import type { Round } from './rounds';
import type { Stretch } from './stretches';

export function faultFinder(round: Round): (stretch: Stretch) => Fault[] {
  const catalogue = catalogueOf(instructionSetFor(round.assembler.target));
  const withEntries = entryFinder(round);
  return (stretch) => {
    const code = withEntries(stretch);
    const faults = findFaults(new InstructionList(catalogue, code.bytes, code.layout), code);
    return faults.filter(({ offset }): boolean => !code.layout.silenced?.has(offset));
  };
}
