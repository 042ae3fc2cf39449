/* All that the engine asks of JavaScript. `src/engine/host.ts` has the other side. */
import { ExpressionFunction, Symbolic } from '../../src/engine/protocol';

/** The memory has grown, which empties every view of it. */
export declare function grew(): void;

/* Faults. WebAssembly cannot throw by itself, so these do. */

/** The range has a line for each `{}` of the message. After a fatal fault there is no point in reading on. */
export declare function fail(at: usize, message: string, quotes: usize, quotesEnd: usize, isFatal: bool): void;
/** Takes a `Refusal`. The host finds the cause in the statement's records. */
export declare function refuse(refusal: usize): void;
/** Throws unless the bytes of a name are UTF-8. */
export declare function checkText(start: usize, end: usize, at: usize): void;

/* The statements that are rare, or concern only the object file. The host reads them with the engine's cursor. */

export declare function directive(start: usize, end: usize, at: usize): void;
/** `. = value`, where the term is 0 for a constant. */
export declare function advance(term: usize, value: i64, at: usize): void;
/** A comment that starts with `#` or `;!`, and so may have a meaning. */
export declare function comment(at: usize): void;

/* What the typed functions need too, or JavaScript has built in. */

/** Takes the operand at the cursor, and returns its bits. */
export declare function parseSymbolic(kind: Symbolic): i32;
/** Takes the floating-point number at the cursor. */
export declare function parseFloat(): f64;
/** These write at `to`, and return where the text ends. It is 0 for bits that no name of the operand stands for. */
export declare function printSymbolic(kind: Symbolic, bits: i32, to: usize): usize;
export declare function printFloat(value: f64, to: usize): usize;
/** A function that needs the processor's facts. It takes the first `CallOperand`, and gives NaN outside its domain. */
export declare function applyHardwareFunction(callee: ExpressionFunction, operands: usize): f64;
