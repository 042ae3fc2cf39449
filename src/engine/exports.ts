/* What `engine/index.ts` exports. WebAssembly has no booleans: it gives 1 and 0. */

import type { FixupSort, Operator, RegisterFile, Suffix, Verdict } from './protocol';

/** A place in the engine's memory: that of a byte of source, or of a record. Null is 0. */
export type Address = number;
type Flag = 0 | 1;

interface Memory {
  readonly memory: WebAssembly.Memory;
  allocate(size: number): Address;
  emptyHeap(): void;
  /** Returns where the bytes go that say which of the tables' conditions hold. */
  setTarget(sgprs: number, ttmps: number, waveSize: number, takesOverhang: boolean): Address;
  /** From here on, instructions are passed over. */
  clearTarget(): void;
}

interface Scanning {
  cursor(): Address;
  moveTo(at: Address): void;
  peek(): number;
  atEndOfStatement(): Flag;
  skipToEndOfStatement(): void;
  identifierEnd(start: Address): Address;
  quotedEnd(start: Address): Address;
  countLines(start: Address, end: Address): number;
  takeAnyInteger(): bigint;
  /** These two leave what they have taken as the token. */
  acceptName(): Flag;
  takeString(): void;
  tokenStart(): Address;
  tokenEnd(): Address;
  nameOfToken(): Address;
}

/** An expression that is not constant is the address of its `Term`. */
interface Expressions {
  /** Where it gives 0, `constant` has the value. */
  readExpression(): Address;
  constant(): bigint;
  /** Takes an expression that must have its value by now. */
  absolute(): bigint;
  /** The last expression that was not constant, if it started within this range. It is forgotten then. */
  lastTermSince(start: Address, end: Address): Address;
  createReference(symbol: Address, specifier: number, at: Address): Address;
  createBinary(operator: Operator, left: Address, right: Address, at: Address): Address;
  /** These return an `Evaluation`. */
  evaluate(term: Address, at: Address): Address;
  evaluateVariable(symbol: Address, at: Address): Address;
  /** The `NumericLabel` of a `1f` that no label has followed, or 0. */
  awaitedIn(term: Address): Address;
  /** Returns a `Buffer`. */
  termText(term: Address): Address;
}

interface Symbols {
  findName(start: Address, end: Address): Address;
  obtainName(start: Address, end: Address): Address;
  obtainSymbol(name: Address, at: Address): Address;
  makeCounter(symbol: Address, file: RegisterFile): void;
  makeTotalCounter(symbol: Address, agprs: Address, agprUnit: number): void;
  /** Defines the symbols that the tables name. */
  predefineNames(): void;
  hasWord(start: Address, end: Address, word: Address, wordEnd: Address): number;
  firstSymbolName(): Address;
  /** `engine/syntax/plain-symbols.ts` describes these three. */
  nextOtherName(after: Address): Address;
  plainRowsBefore(): number;
  listPlainSymbols(): Address;
  /** A text with the names of all symbols in their order, and a null byte after each. */
  joinSymbolNames(): Address;
  lastStretch(): Address;
}

interface Reading {
  /** Returns its `Assembly`. */
  startPass(isFirst: boolean): Address;
  enterSource(start: Address, end: Address): void;
  /** Returns whether more are left. */
  readStatements(count: number): Flag;
  /** After a fault: passes over its line, or over the block that the line opens. */
  recover(): void;
  enterFile(start: Address, end: Address, calledAt: Address): void;
  /** Makes the source end here. */
  stop(): void;
  /** Takes the lines up to a directive of this name. It gives their `Body`, or 0 if there is no such directive. */
  takeForeignBlock(end: Address): Address;
  reportUnclosed(): void;
  interruptKernel(at: Address): never;
  /** The names of the directives that the engine runs itself, then 0. */
  directiveName(index: number): Address;
  statementStart(): Address;
  frame(): Address;
  /** The present frame, which is made to last. It counts against the limit on values that are settled at the end. */
  keepPosition(at: Address): Address;
}

interface Writing {
  createSubsection(section: number, isExecutable: boolean, hasContents: boolean): Address;
  enterSubsection(subsection: Address): void;
  /** Returns where to write. */
  extendOutput(size: number, at: Address): Address;
  /** As `.long` and its like do. The value counts where the term is 0. */
  writeValue(term: Address, value: bigint, size: number, at: Address): void;
  /** Its bytes start at this distance from the present section's end. */
  addFixup(sort: FixupSort, distance: number, size: number, term: Address, at: Address): Address;
  /** Fills in the branches that need no more, and returns a `Buffer` with the address of each other `Fixup`. */
  settleBranches(): Address;
  addListed(start: Address, end: Address, at: Address): void;
  /** Makes this pass record its `Fragment`s, and then write a row of `EditRecord`s at them. */
  keepFragments(): void;
  useEdits(first: Address): void;
  beginFragment(at: Address): void;
  endFragment(isInstruction: boolean): void;
  firstFragment(): Address;
  fragmentCount(): number;
}

/** The instruction that was last parsed or decoded. */
interface Statement {
  mnemonic(): Address;
  suffix(): Suffix;
  instructionStart(): Address;
  encodedSize(): number;
  /** Whether a name is a register, what wraps an operand, or a modifier: of this mnemonic, or of any. */
  isOperandWord(start: Address, end: Address, ofStatement: boolean): Flag;
  fewestOperands(): number;
  operandCount(): number;
  operandAt(position: number): Address;
  listedAt(position: number): Address;
  modifierCount(): number;
  modifierAt(index: number): Address;
}

interface Decoding {
  readonly window: WebAssembly.Global;
  readonly text: WebAssembly.Global;
  readonly WINDOW_SIZE: WebAssembly.Global;
  decodeWindow(size: number): Verdict;
  decodedForm(): Address;
  /** Whether the text of an inexact reading needs a suffix that its form seldom prints. */
  needsSuffix(): number;
  decodedSize(): number;
  decodedCaution(): Address;
  isBranch(): Flag;
  encodeDecoded(): Address;
  /** These return where the text ends. */
  printInstruction(needsSuffix: boolean, hasSymbol: boolean): Address;
  printListing(): Address;
  printOperand(position: number): Address;
  printModifier(index: number): Address;
  /** These return a `Pass`. `engine/print/code.ts` describes them. */
  writeCode(size: number, stop: number, firstTarget: number, lastTarget: number): Address;
  countRegisters(size: number): Address;
}

/** `engine/analysis/` describes these. They work on the heap, and need a generation's behaviour. */
interface Analysis {
  /** Loads a behaviour, whose text of this size stands at the end of its room. */
  unpackTables(start: Address, end: Address, size: number): void;
  /** Returns a `InstructionList`. */
  startList(size: number, dataRanges: number): Address;
  listCode(start: number, end: number): void;
  listData(start: number, end: number): void;
  endList(): void;
  /** Takes a byte for each of the behaviour's conditions, and returns a `List` of `Remedy`. */
  findRemedies(conditions: Address): Address;
}

export interface Exports
  extends Memory, Scanning, Expressions, Symbols, Reading, Writing, Statement, Decoding, Analysis {}
