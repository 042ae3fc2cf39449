/*
 * What the engine asks of JavaScript. `src/engine/host.ts` has the other side.
 *
 * A `term` is an expression that is not constant: the address of a symbol's record where it is that bare symbol, and
 * else a negative number that the host gave. It is 0 for a constant.
 */
import { FixupSort, Operator, RegisterFile, Symbolic } from '../../src/engine/protocol';

/** The memory has grown, which empties every view of it. */
export declare function grew(): void;

/* Faults. Each `{}` of a message takes the next thing that was quoted. All but `report` throw. */

export declare function quote(start: usize, end: usize): void;
/** Adds an item to the list that was last quoted. */
export declare function quoteMore(start: usize, end: usize): void;
export declare function quoteNumber(value: i64): void;
export declare function fail(at: usize, message: string): void;
/** There is no point in reading on. */
export declare function abandon(at: usize, message: string): void;
export declare function exceed(at: usize, what: string, limit: i32): void;
export declare function report(frame: usize, at: usize, message: string): void;
export declare function warn(at: usize, message: string): void;
/** Throws unless the bytes are UTF-8. */
export declare function checkText(start: usize, end: usize, at: usize): void;

/* Faults of an instruction, which the host words from the statement's records. They throw. */

export declare function refuseMnemonic(start: usize, end: usize): void;
export declare function refuseRegister(at: usize, file: RegisterFile, first: i64, width: i64): void;
export declare function refuseModifier(at: usize): void;
export declare function refuseStatement(): void;

/* Expressions. A function that can give a constant leaves it with `setConstant` and returns the term 0. */

export declare function binary(
  operator: Operator,
  left: i32,
  leftValue: i64,
  right: i32,
  rightValue: i64,
  at: usize,
): i32;
export declare function unary(operator: i32, operand: i32, at: usize): i32;
export declare function isFunction(start: usize, end: usize): bool;
export declare function pushOperand(term: i32, value: i64): void;
/** Takes the last `count` operands that were pushed. */
export declare function call(start: usize, end: usize, count: i32, at: usize): i32;
/** Takes the `@rel32@lo` or the like at the cursor. */
export declare function specify(term: i32): i32;
export declare function here(): usize;
export declare function numericLabel(label: i64, forward: bool, at: usize): usize;
/** The term is the symbol itself, unless its formula comes to a constant by now. */
export declare function valueOfFormula(symbol: usize): i32;
/** What a term comes to by now. It throws if that is no constant. */
export declare function absolute(term: i32, at: usize): i64;
/** `.ifdef`, for a symbol with a formula or a predefined one. */
export declare function isDefined(symbol: usize): bool;
export declare function depthOf(term: i32): i32;
export declare function quoteTerm(term: i32): void;
/** Takes the floating-point number at the cursor. */
export declare function scanFloat(): f64;
/** The value of some text that is just a floating-point number, and else NaN. */
export declare function floatIn(start: usize, end: usize): f64;

/* Statements. */

/** Takes the code that has gathered, and says anew where the engine is with `setPlace`. */
export declare function flush(): void;
export declare function directive(start: usize, end: usize, at: usize): void;
/** Of a comment that starts with `#` or `;!`, and so may have a meaning. */
export declare function hashComment(at: usize): void;
export declare function defineNumericLabel(label: i64, at: usize): void;
export declare function setFormula(symbol: usize, term: i32, at: usize): void;
/** `. = value`. */
export declare function advance(term: i32, value: i64, at: usize): void;
export declare function writeValue(term: i32, value: i64, size: i32, at: usize): void;
export declare function addFixup(sort: FixupSort, offset: i64, term: i32, at: usize): void;
/** Refuses code or data within `.amdhsa_kernel`. */
export declare function interruptKernel(at: usize): void;
export declare function listLabel(symbol: usize, at: usize): void;
export declare function listAssignment(symbol: usize, term: i32, value: i64, at: usize): void;
export declare function recordInstruction(at: usize, size: i32, term: i32): void;

/* The fragment that is being edited. */

export declare function writeBefore(at: usize): void;
export declare function editTerm(term: i32, at: usize): i32;
/** Is shown the instruction's bytes, and returns whether it has written others. */
export declare function writeInstead(start: usize, size: i32, term: i32, at: usize): bool;
/** Returns the number of the next fragment to edit, or -1. */
export declare function writeAfter(at: usize): i32;

/* Operands that few kernels have many of. */

export declare function parseSymbolic(kind: Symbolic): i32;
/** Takes a buffer format in its old spelling. Where there is none it gives -1. */
export declare function parseLeadingFormat(): i32;
export declare function isSymbolic(kind: Symbolic, bits: i32): bool;
/** These write at `to`, and return where the text ends. */
export declare function printSymbolic(kind: Symbolic, bits: i32, to: usize): usize;
export declare function printFloat(value: f64, to: usize): usize;
