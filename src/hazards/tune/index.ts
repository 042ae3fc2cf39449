/* What a compiler adds to code for its speed alone. Only programs get it. */

import { ControlFlow } from '../../flow/control-flow';
import type { InstructionList } from '../../flow/instruction-list';
import { instructionsWith } from '../../flow/roles';
import { lastInSpan } from '../fix/spans';
import { planClauses } from './clauses';
import { planDelays } from './delays';

export { planHoists } from './hoisting';

/** Which hints to add. The processor must have them. */
export interface Hints {
  readonly clauses: boolean;
  readonly delays: boolean;
  /** How often the builder has read the program counter, for an address that the linker fills in. */
  readonly ownAddresses: number;
}

/** Whether the author reads the program counter too, and so may count on the size of the code. */
export const computesAddresses = (instructions: InstructionList, { ownAddresses }: Hints): boolean =>
  instructionsWith(instructions, ['readPc', 'addToPc']).length > ownAddresses;

/** By instruction: the hint that goes directly before it. The code starts at its first instruction, and lacks no wait. */
export function planHints(
  instructions: InstructionList,
  { clauses, delays }: Omit<Hints, 'ownAddresses'>,
): Map<number, string> {
  if (instructions.count === 0) return new Map();
  const routine = new ControlFlow(instructions).routineAt(0);
  const isTaken = new Uint8Array(instructions.count);
  for (const head of instructionsWith(instructions, ['clause', 'delay']))
    isTaken.fill(1, head, lastInSpan(instructions, head) + 1);
  const isFree = (instruction: number): boolean => !isTaken[instruction];
  const hints = clauses ? planClauses(routine, isFree) : new Map<number, string>();
  if (delays) for (const [instruction, line] of planDelays(routine, isFree, hints)) hints.set(instruction, line);
  return hints;
}
