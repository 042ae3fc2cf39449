/* What the engine calls. `engine/base/host.ts` says what each is for. */

import type { Address, TermNumber } from './exports';
import type { FixupSort, Operator, RegisterFile, Symbolic } from './protocol';

export interface PrintingHost {
  isSymbolic(kind: Symbolic, bits: number): boolean;
  printSymbolic(kind: Symbolic, bits: number, to: Address): Address;
  printFloat(value: number, to: Address): Address;
}

export interface InstructionHost {
  refuseMnemonic(start: Address, end: Address): never;
  refuseRegister(at: Address, file: RegisterFile, first: bigint, width: bigint): never;
  refuseModifier(at: Address): never;
  refuseStatement(): never;
  parseSymbolic(kind: Symbolic): number;
  parseLeadingFormat(): number;
}

export interface ExpressionHost {
  binary(
    operator: Operator,
    left: TermNumber,
    leftValue: bigint,
    right: TermNumber,
    rightValue: bigint,
    at: Address,
  ): TermNumber;
  unary(operator: number, operand: TermNumber, at: Address): TermNumber;
  isFunction(start: Address, end: Address): boolean;
  pushOperand(term: TermNumber, value: bigint): void;
  call(start: Address, end: Address, count: number, at: Address): TermNumber;
  specify(term: TermNumber): TermNumber;
  here(): Address;
  numericLabel(label: bigint, forward: number, at: Address): Address;
  valueOfFormula(symbol: Address): TermNumber;
  absolute(term: TermNumber, at: Address): bigint;
  isDefined(symbol: Address): boolean;
  depthOf(term: TermNumber): number;
  quoteTerm(term: TermNumber): void;
  scanFloat(): number;
  floatIn(start: Address, end: Address): number;
}

export interface StatementHost {
  report(frame: Address, at: Address, message: Address): void;
  warn(at: Address, message: Address): void;
  checkText(start: Address, end: Address, at: Address): void;
  flush(): void;
  directive(start: Address, end: Address, at: Address): void;
  hashComment(at: Address): void;
  defineNumericLabel(label: bigint, at: Address): void;
  setFormula(symbol: Address, term: TermNumber, at: Address): void;
  advance(term: TermNumber, value: bigint, at: Address): void;
  writeValue(term: TermNumber, value: bigint, size: number, at: Address): void;
  addFixup(sort: FixupSort, offset: bigint, term: TermNumber, at: Address): void;
  interruptKernel(at: Address): never;
  listLabel(symbol: Address, at: Address): void;
  listAssignment(symbol: Address, term: TermNumber, value: bigint, at: Address): void;
  recordInstruction(at: Address, size: number, term: TermNumber): void;
}

export interface EditingHost {
  writeBefore(at: Address): void;
  editTerm(term: TermNumber, at: Address): TermNumber;
  writeInstead(start: Address, size: number, term: TermNumber, at: Address): boolean;
  writeAfter(at: Address): number;
}

export type Host = PrintingHost & InstructionHost & ExpressionHost & StatementHost & EditingHost;
