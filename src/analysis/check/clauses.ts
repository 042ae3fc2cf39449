/* A clause takes only instructions of one sort. */

import { ANY_CLAUSE } from '../../flow/effect';
import type { InstructionList } from '../../flow/instruction-list';
import { instructionsWith } from '../../flow/roles';
import type { Fault } from './fault';

/** What is wrong with the instructions that a clause takes in. */
function causeOf(instructions: InstructionList, head: number, length: number): string | undefined {
  let sort: string | undefined;
  for (let place = 1; place <= length; place++) {
    if (head + place >= instructions.count) return `only ${place - 1} follow it`;
    const { mnemonic, effect } = instructions.operationOf(head + place);
    // A word that does not decode may be anything.
    if (mnemonic === '') return undefined;
    if (effect.clause === ANY_CLAUSE || (effect.clause !== undefined && (sort ??= effect.clause) === effect.clause))
      continue;
    const fault = `number ${place} is ${mnemonic}, which may not be in a clause${sort ? ` of ${sort}` : ''}`;
    return `${fault}; ${place > 2 ? `write ${place - 2} as its operand` : 'take the clause out'}`;
  }
  return undefined;
}

export const brokenClauses = (instructions: InstructionList): Fault[] =>
  instructionsWith(instructions, ['clause']).flatMap((head): Fault[] => {
    const { mnemonic, effect } = instructions.operationOf(head);
    const length = instructions.read(head, effect.clauseLength!) + 1;
    const cause = causeOf(instructions, head, length);
    const message = `${mnemonic} takes in ${length} instruction${length > 1 ? 's' : ''}, and ${cause}`;
    return cause === undefined ? [] : [{ code: 'broken-clause', offset: instructions.offsets[head], message }];
  });
