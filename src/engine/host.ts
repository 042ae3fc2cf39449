/* What the engine calls, beside what `Engine` does itself. `engine/base/host.ts` says what each is for. */

import type { Address } from './exports';
import type { ExpressionFunction, Symbolic } from './protocol';

export interface PrintingHost {
  printSymbolic(kind: Symbolic, bits: number, to: Address): Address;
  printFloat(value: number, to: Address): Address;
}

export interface InstructionHost {
  refuse(refusal: Address): never;
  parseSymbolic(kind: Symbolic): number;
}

export interface SourceHost {
  checkText(start: Address, end: Address, at: Address): void;
  directive(start: Address, end: Address, at: Address): void;
  advance(term: Address, value: bigint, at: Address): void;
  comment(at: Address): void;
  parseFloat(): number;
  applyHardwareFunction(callee: ExpressionFunction, operands: Address): number;
}

export type Host = PrintingHost & InstructionHost & SourceHost;
