/* What `engine/index.ts` exports. WebAssembly has no booleans: it gives 1 and 0. */

import type { RegisterFile, Suffix, Verdict } from './protocol';

/** A place in the engine's memory: that of a byte of source, or of a record. Null is 0. */
export type Address = number;
/** An expression that is not constant: a bare symbol's address, or a negative number from the host. Else it is 0. */
export type TermNumber = number;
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
  /** Where it gives 0, `constant` has the value. */
  readExpression(): TermNumber;
  constant(): bigint;
  setConstant(value: bigint): void;
  countTerm(at: Address): void;
  /** The last expression that was not constant, if it started within this range. It is forgotten then. */
  lastTermSince(start: Address, end: Address): TermNumber;
}

interface Symbols {
  findName(start: Address, end: Address): Address;
  obtainName(start: Address, end: Address): Address;
  obtainSymbol(name: Address, at: Address): Address;
  createSymbol(name: Address, at: Address): Address;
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
  /** The last two say whether the host is told of labels and assignments, and of instructions. */
  startPass(start: Address, end: Address, isFirst: boolean, listing: boolean, instructions: boolean): void;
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
  watchKernel(isOpen: boolean): void;
  /** Makes this pass record its `Fragment`s. The host is called at the one of this number. */
  keepFragments(firstEdited: number): void;
  beginFragment(at: Address): void;
  endFragment(size: number, isInstruction: boolean): void;
  firstFragment(): Address;
  fragmentCount(): number;
  /** The names of the directives that the engine runs itself, then 0. */
  directiveName(index: number): Address;
  statementStart(): Address;
  frame(): Address;
  /** The present frame, which is made to last. It counts against the limit on values that are settled at the end. */
  keepPosition(at: Address): Address;
  gatheredCode(): Address;
  gatheredEnd(): Address;
  /** Drops what has gathered, and says where the next byte belongs. */
  setPlace(section: number, offset: number, isExecutable: boolean, hostFixups: number): void;
  firstBranch(): Address;
  /** `engine/source/branches.ts` describes the list. */
  listBranches(): Address;
}

/** The instruction that was last parsed or decoded. */
interface Statement {
  mnemonic(): Address;
  suffix(): Suffix;
  instructionStart(): Address;
  encodedSize(): number;
  /** Whether a name is a special register or a modifier: of this mnemonic, or of any. */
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

export interface Exports extends Memory, Scanning, Symbols, Reading, Statement, Decoding, Analysis {}
