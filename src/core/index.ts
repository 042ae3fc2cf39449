/* All that generated code uses, but for the functions of `rules.ts`, `offending-operand.ts` and `symbolic/`. */

export type { Body, FunctionModule } from './api';
export * from './checks';
export { linkBranch, put1, put2, put3, putLiteral } from './code-buffer';
export type { CodeBuffer } from './code-buffer';
export { floatBits, integerBits, type ValueType } from './constant-bits';
export type * from './form';
export type { Isa, Processor } from './isa';
export { eitherLiteral } from './literals';
export { notInlined } from './not-inlined';
export { onDemand } from './on-demand';
export { enumerable, isEmpty, type Options } from './options';
export { Register, specialRegister } from './register';
