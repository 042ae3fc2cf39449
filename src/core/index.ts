/* All that generated encoders use. */

export * from './checks';
export { linkBranch, put1, put2, put3 } from './code-buffer';
export type { CodeBuffer } from './code-buffer';
export { constantBits, type ValueType } from './constant-bits';
export * from './form';
export type { Isa, Processor } from './isa';
export { eitherLiteral, putLiteral } from './literals';
export { REFUSED } from './operand-bits';
export { Register, specialRegister } from './register';
export * from './rules';
export * from './symbolic';
