/* Has the engine say what some code would lack without some of its waits and nops. */

import { InstructionListFields } from '../../../generated/engine/layout';
import { type CodeLayout, withEngineList } from '../../flow/engine-list';
import { catalogueOf, InstructionList } from '../../flow/instruction-list';
import type { InstructionSet } from '../../target/instruction-set';
import { type Demand, readDemands } from './demands';
import { runChecker, waitInstructionsOf } from './remedies';

/** @param absent By instruction: 1 where it counts as absent. */
export type DemandsWithout = (absent: Uint8Array) => Demand[];

/** Gives `work` the list of some code, and a way to its demands under every precaution that a program takes. */
export function withDemands<Result>(
  set: InstructionSet,
  code: Uint8Array,
  layout: CodeLayout,
  work: (instructions: InstructionList, demandsWithout: DemandsWithout) => Result,
): Result {
  return withEngineList(set, code, layout, (engine, listed): Result => {
    const instructions = new InstructionList(catalogueOf(set), code, layout, [engine, listed]);
    return work(instructions, (absent) => {
      engine.setInt(listed + InstructionListFields.absent, engine.put(absent)[0]);
      runChecker(engine, set, 'program');
      return readDemands(engine, listed, instructions, waitInstructionsOf(set));
    });
  });
}
