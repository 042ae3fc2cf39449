/* The faults of kernels that no wait cures. `docs/analysis.md` describes each. */

import type { InstructionList } from '../../flow/instruction-list';
import { type Code, type Launched, routinesIn } from '../code';
import { LaunchState } from '../launch-state';
import { brokenClauses } from './clauses';
import type { Fault } from './fault';
import { firstRunFaults } from './first-run';
import { runsOffEnd } from './runs-off-end';
import type { Releases } from './written';

export type { Fault };

/** @param instructions Of the code. */
export function findFaults(instructions: InstructionList, code: Code<Launched>, releases?: Releases): Fault[] {
  const { set, names } = instructions.catalogue;
  const faults = [brokenClauses(instructions)];
  const dataStarts = new Set(code.layout.data?.map(([start]): number => start));
  for (const [{ kernel }, routine] of routinesIn(instructions, code.entries, (each) => each.kernel !== undefined)) {
    const launch = new LaunchState(set.target, names, kernel!);
    faults.push(
      firstRunFaults(routine, launch, kernel!.argumentsSize, releases),
      runsOffEnd(routine, code, dataStarts),
    );
  }
  // Kernels may share code.
  return [...new Map(faults.flat().map((fault) => [`${fault.offset} ${fault.message}`, fault])).values()];
}
