/* What the engine asks for while it prints. */

import { onDemand } from '../core/on-demand';
import type { Engine } from '../engine/engine';
import type { PrintingHost } from '../engine/host';
import { PLACEHOLDER } from '../engine/protocol';
import type { InstructionSet } from '../target/instruction-set';
import { floatText } from './numbers';
import type * as Symbolic from './symbolic';

/** Most code has none of these operands, and never loads this. */
export const symbolic = onDemand((): typeof Symbolic => require('#print/symbolic'));

export const printingHost = (engine: Engine, set: InstructionSet): PrintingHost => ({
  printSymbolic(kind, bits, to) {
    const text = symbolic().printSymbolic(kind, set.symbols, bits);
    return text === undefined ? 0 : engine.write(text, to);
  },
  printFloat: (value, to) => engine.write(floatText(value), to),
});

/** Puts a symbol where the engine has left room for one. */
export const withSymbol = (text: string, symbol: string): string =>
  text.replaceAll(String.fromCharCode(PLACEHOLDER), (): string => symbol);
