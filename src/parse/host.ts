/* What the engine asks for while it reads an instruction: rare operands, and the words for a refusal. */

import { onDemand } from '../core/on-demand';
import type { Engine } from '../engine/engine';
import type { InstructionHost } from '../engine/host';
import { SourceError } from '../engine/source-error';
import { isLineEnd, type Scanner } from '../syntax/scanner';
import type { InstructionSet } from '../target/instruction-set';
import type { Expressions } from './symbolic/tokens';
import type * as Faults from './faults';
import type * as Symbolic from './symbolic';

const faults = (): typeof Faults => require('./faults');
const symbolic = onDemand((): typeof Symbolic => require('./symbolic'));

export function instructionHost(
  engine: Engine,
  set: InstructionSet,
  scanner: Scanner,
  expressions: Expressions,
): InstructionHost {
  return {
    parseSymbolic: (kind) => symbolic().parseSymbolic(kind, set.symbols, scanner, expressions),
    parseLeadingFormat: () => symbolic().parseLeadingFormat(set.symbols, scanner, expressions),
    refuseMnemonic(start, end) {
      let lineEnd = end;
      while (!isLineEnd(engine.bytes[lineEnd])) lineEnd++;
      throw new SourceError(start, faults().unknownMnemonic(set, engine.text(start, end), engine.text(end, lineEnd)));
    },
    refuseRegister(at, file, first, width) {
      throw new SourceError(at, faults().registerFault(set, file, Number(first), Number(width)));
    },
    refuseModifier(at) {
      throw faults().unknownModifier(set, faults().statementIn(engine, set, scanner), scanner, at);
    },
    refuseStatement() {
      throw faults().refusal(set, faults().statementIn(engine, set, scanner), scanner);
    },
  };
}
