/* What the engine asks for while it reads an instruction: rare operands, and the words for a refusal. */

import { onDemand } from '../core/on-demand';
import type { Engine } from '../engine/engine';
import type { InstructionHost } from '../engine/host';
import type { Scanner } from '../syntax/scanner';
import type { InstructionSet } from '../target/instruction-set';
import type { Expressions } from './symbolic/tokens';
import type * as Faults from './faults';
import type * as Symbolic from './symbolic';

const faults = (): typeof Faults => require('#parse/faults');
const symbolic = onDemand((): typeof Symbolic => require('#parse/symbolic/index'));

export function instructionHost(
  engine: Engine,
  set: InstructionSet,
  scanner: Scanner,
  expressions: Expressions,
): InstructionHost {
  return {
    parseSymbolic: (kind) => symbolic().parseSymbolic(kind, set.symbols, scanner, expressions),
    refuse(refusal) {
      throw faults().refusalError(engine, set, scanner, refusal);
    },
  };
}
