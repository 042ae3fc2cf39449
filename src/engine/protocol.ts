/* The numbers that the engine, its tables and its host agree on. AssemblyScript compiles this file too. */

/** Where a generation's tables lie in the engine's memory. Their pointers are made for this address. */
export const TABLES_START = 0x400;
export const TABLES_END = 0xc0000;
/** What its instructions do follows them, once analysis has asked for it. */
export const BEHAVIOUR_END = 0x110000;

/** Of the tables as text. The digits avoid the two characters that JSON escapes. */
export enum Packing {
  radix = 32,
  zero = 0x5d,
  lastZero = 0x23,
  lastRadix = 57,
  reach = 256,
  letters = 0x21,
}

/** More than any instruction has. */
export const MOST_OPERANDS = 10;
export const MOST_MODIFIERS = 16;

/** Stands in an instruction's text where the host puts a symbol. */
export const PLACEHOLDER = 1;

/** Padding is this many equal words or more, and a disassembly has it once. */
export const SHORTEST_REPEAT = 16;

export enum Operator {
  none,
  logicalOr,
  logicalAnd,
  equal,
  notEqual,
  less,
  lessOrEqual,
  greater,
  greaterOrEqual,
  add,
  subtract,
  or,
  orNot,
  xor,
  and,
  multiply,
  divide,
  remainder,
  shiftLeft,
  shiftRight,
}

/** By `Operator`. */
// prettier-ignore
export const OPERATOR_SPELLINGS = ['', '||', '&&', '==', '!=', '<', '<=', '>', '>=', '+', '-', '|', '!', '^', '&', '*', '/', '%', '<<', '>>'];

export enum TermSort {
  constant,
  reference,
  unary,
  binary,
  call,
}

/** By their names in a source. */
export enum ExpressionFunction {
  max,
  or,
  alignto,
  totalnumvgprs,
  extrasgprs,
  occupancy,
}

/** Why an expression has no value. */
export enum EvaluationFault {
  none,
  notRelocatable,
  divisionByZero,
  cycle,
  addressInCall,
  outsideDomain,
}

/** What of an instruction is refused. `statement` is all of it, where no form takes its operands. */
export enum RefusalReason {
  mnemonic,
  register,
  modifier,
  statement,
}

/** What the fixer does at a fragment. An `addend` goes to its literal. */
export enum EditSort {
  before,
  replacement,
  addend,
  after,
}

export enum SymbolSort {
  undefined,
  label,
  /** A variable whose value was constant when it was set. */
  constant,
  /** Any other variable. */
  formula,
  /** A predefined symbol such as `.amdgcn.next_free_vgpr`, which the instructions move. */
  counter,
  common,
  lds,
}

/** Where a value goes that is filled in later: the word distance in a branch, data, or a whole literal. */
export enum FixupSort {
  branch,
  data,
  literal32,
  literal64,
  /* Literals of 32 bits, in operands that cannot use every value. */
  literal16,
  zeroExtended,
  signExtended,
}

export enum RegisterFile {
  s,
  v,
  a,
  ttmp,
  special,
}

/** What an operand of a statement is. */
export enum OperandSort {
  register,
  integer,
  float,
  /** An expression whose value is not known yet. */
  deferred,
  /** The bits of an operand such as `vmcnt(0)`. */
  symbolic,
  choice,
  attribute,
  list,
}

/** What a modifier of a statement was given. */
export enum ValueSort {
  flag,
  number,
  label,
  list,
}

export enum OperandSyntax {
  register,
  immediate,
  branch,
  symbolic,
  choice,
  attribute,
  list,
}

export enum SpellingSyntax {
  flag,
  onOff,
  word,
  integer,
  choice,
  list,
  symbolic,
}

/** The engine reads and prints the counters, which every kernel has, and leaves the others to the host. */
export enum Symbolic {
  none,
  waitcnt,
  depctr,
  delayAlu,
  hwreg,
  sendmsg,
  gprIdx,
  version,
  vgprMsb,
  swizzle,
  bufferFormat,
  exportTarget,
  /** A buffer format in its old spelling. Where there is none, the host gives -1. */
  leadingFormat,
}

export enum Suffix {
  none,
  _e32,
  _e64,
  _dpp,
  _sdwa,
  _e64_dpp,
}

export enum FloatFormat {
  f16,
  bf16,
  f32,
  f64,
}

/** What a plain JavaScript number means in an operand. */
export enum Plain {
  none,
  integer,
  float,
}

/** How an integer is printed. `auto` is decimal up to 64, `large` up to 10, and `optional` is left out when 0. */
export enum Radix {
  decimal,
  hex,
  auto,
  large,
  optional,
}

/** The instructions at which a pass over code has more to do than to decode. */
export enum Role {
  none,
  usesPc,
  setVgprBanks,
}

export enum Verdict {
  /** No instruction starts with these bytes. */
  none,
  /** The best reading, whose text does not give the same bits. */
  inexact,
  exact,
  /** A listing leaves the suffix out, and without it another form would take the text. */
  exactWithSuffix,
}

/** The nodes of a rule. Those from `width` on are the functions of `src/core/rules.ts`. */
export enum Operation {
  number,
  operand,
  modifier,
  not,
  negate,
  binary,
  conditional,
  lookup,
  width,
  codeOf,
  index,
  isVector,
  isOff,
  readsRegisterOnBus,
  bitCount,
  overlaps,
  sameBank,
  sameRegister,
  mixesFiles,
  contradicts,
  overflowsBus,
  literalsDiffer,
  /** Never broken. Where its parameter holds, it notes the warning that its value points to. */
  caution,
}

/** Analysis has one number for every register. A scalar one has its code; these are where the others start. */
export enum RegisterNumber {
  v = 256,
  /** After four banks, and a tuple that hangs over the last. */
  a = 1312,
  hwreg = 1568,
  mode = 1632,
  lds = 1633,
  end = 1634,
}

/** An operand's registers in one integer: the first, how many, which 16-bit halves, and the operand's position. */
export enum Access {
  firstMask = 0x7ff,
  widthShift = 11,
  widthMask = 0x3f,
  halvesShift = 17,
  useShift = 19,
}

/** Where control goes after an instruction. A `branch` may fall through, a `jump` never does, and a `call` returns. */
export enum Flow {
  none,
  branch,
  jump,
  call,
  end,
}

/** The flags of a `Note`. */
export enum Noted {
  label = 1,
  entry = 2,
  silenced = 4,
  target = 8,
  /** The entry is a kernel's. */
  kernel = 16,
  /** A line with nothing but `hazard-ok` stands before the instruction. */
  afterSilencer = 32,
  sectionStart = 64,
}

/** What fixes a hazard. From `counter` on, each number stands for one counter. */
export enum Cure {
  /** No insertion helps. */
  none,
  nop,
  instruction,
  counter,
}

/** What a hazard asks of an operand beyond its file. `defs/schema/hazards.schema.json` describes each. */
export enum OperandTest {
  none,
  single,
  several,
  inResult,
  acrossResult,
  sameParity,
  lastAllocated,
  eitherHalf,
}

/** How an access to LDS must relate to the destination of a load, for a hazard between the two. */
export enum LdsOverlap {
  any,
  possible,
  certain,
}

/** What an instruction ends: all of a hazard, what concerns its own registers, or that and all that is older. */
export enum Extent {
  all,
  those,
  older,
}
