/*
 * The descriptions of a generation's forms. The typed functions never read them on the way to the bytes: they serve
 * messages and questions about the instruction set.
 */

import type { CodeBuffer } from './code-buffer';
import type { ValueType } from './constant-bits';
import type { Trait } from './operand-bits';
import type { Processor } from './processor';
import type { Register } from './register';
import type { SymbolicKind, SymbolTables } from './symbolic';

/** Runs of instruction bits as `lowest, count, lowest, count...`. The first run holds the value's lowest bits. */
export type BitRuns = readonly number[];

export interface Format {
  readonly name: string;
  /** In bytes, without a literal. */
  readonly size: number;
  readonly fields: Readonly<Record<string, BitRuns>>;
  /** The bits of the first word that tell format and opcode. */
  readonly identity: number;
  /** The word that `opcode2` goes into, and the opcode's bits there. */
  readonly opcode2?: { readonly word: number; readonly mask: number };
}

export type OperandSyntax =
  | 'register' // or a constant, where there is a `type`
  | 'immediate'
  | 'branch'
  | 'symbolic'
  | 'choice'
  | 'attribute'
  | 'list';

export interface OperandKind {
  readonly syntax: OperandSyntax;
  /** Only a branch needs the buffer. */
  readonly check: (isa: Isa, operand: unknown, code?: CodeBuffer) => number;
  /** What it takes, in words. */
  readonly allowed: string;
  /** A set of traits. */
  readonly accepts?: number;
  /** The widths of register that it takes; none, for a lane mask. */
  readonly widths?: readonly number[];
  readonly type?: ValueType;
  readonly halfInNumber?: boolean;
  readonly range?: readonly [number, number];
  /** `auto` is decimal up to 64. `optional` is decimal, and left out when 0. */
  readonly print?: 'decimal' | 'hex' | 'auto' | 'optional';
  readonly symbolic?: SymbolicKind;
  readonly values?: ReadonlyMap<unknown, number>;
  /** Of a list: the widths of its tuples, where they are fixed. Else `range` holds its length. */
  readonly groups?: readonly number[];
  /** llvm-mc's words for a trait that it finds only after it has picked this form; `range` is for a wrong number. */
  readonly refusals?: Readonly<Partial<Record<Trait | 'range', string>>>;
}

export interface OperandSlot {
  readonly name: string;
  readonly kind: OperandKind;
  /** Empty for an implied register and for a literal that is always there. */
  readonly bits: BitRuns;
  /** How many low bits of the register's code the field leaves out. */
  readonly shift?: number;
  /** The bit of each flag, where the encoding has one. */
  readonly neg?: number;
  readonly abs?: number;
  readonly sext?: number;
  readonly high?: number;
  readonly acc?: number;
  readonly scalar?: number;
  readonly enabled?: BitRuns;
  /** The bit whose inverse is the low bit that `shift` leaves out. */
  readonly opposite?: number;
  /** Assembly may leave it out. */
  readonly optional?: boolean;
  /** It says again what another operand says, and stores nothing. */
  readonly repeats?: boolean;
  /** What is printed before it, where that is no comma: the second mnemonic of a pair is put after `::`. */
  readonly separator?: string;
}

/** One way to write a modifier. `mul` and `div` are two spellings of the output modifier. */
export interface Spelling {
  /** In assembly. */
  readonly name: string;
  /** In the typed API. */
  readonly key: string;
  /** `flag` is `glc` or `noglc`, `switch` is `fi:1`, and `word` is a bare name among other spellings. */
  readonly syntax: 'flag' | 'switch' | 'word' | 'integer' | 'choice' | 'list' | 'symbolic';
  readonly check: (isa: Isa, value: unknown) => number;
  readonly allowed: string;
  readonly range?: readonly [number, number];
  /** Added to an integer; the value of a word; a switch when it is off. */
  readonly base?: number;
  readonly values?: ReadonlyMap<unknown, number>;
  /** What assembly puts before each name of `values`. */
  readonly prefix?: string;
  /** Whether assembly may give a choice by its number. */
  readonly numbered?: boolean;
  readonly length?: number;
  readonly size?: number;
  readonly symbolic?: SymbolicKind;
  /** When an integer is printed in hex: always, or above 10. */
  readonly hex?: 'always' | 'large';
  /** In assembly, `:0` turns the switch on too. */
  readonly zeroIsOn?: boolean;
  /** llvm-mc's words for a wrong value. */
  readonly message?: string;
}

/** The numbers that modifiers come to, by name. */
export type ModifierValues = Readonly<Record<string, number>>;

export interface Modifier {
  readonly name: string;
  readonly spellings: readonly Spelling[];
  readonly bits: BitRuns;
  /** Its value when it is not given; none, where it must be given. */
  readonly default?: number;
  /** The value that a listing leaves out; none, where it is always printed. */
  readonly unprinted?: number;
  /** llvm-mc's words for one that is missing. */
  readonly message?: string;
  /** For a value with more to it than its field holds. */
  readonly decode?: (values: ModifierValues) => number;
}

export interface ModifierSet {
  readonly list: readonly Modifier[];
  /** Assembly gives modifiers by rising rank. Those of one rank may come in any order. */
  readonly ranks: readonly number[];
  /** What an options object comes to, unless it is refused. */
  readonly read: (isa: Isa, modifiers: unknown) => ModifierValues | undefined;
}

export interface Rule {
  /** Starts with llvm-mc's words. */
  readonly message: string;
  /** The operand or modifier to point at. */
  readonly at: readonly string[];
  /** Where `at` has several: which of them. */
  readonly offendingOperand?: (operands: Int32Array, given: ModifierValues) => number;
  /** `operands` are the checked ones, in assembly order. */
  readonly isBroken: (operands: Int32Array, given: ModifierValues) => unknown;
  /** For a rule that ties the width of an operand to the modifiers. */
  readonly sized?: { readonly operand: number; readonly width: (values: ModifierValues) => number };
}

export interface Encoding {
  readonly format: Format;
  /** The suffix that asks for this encoding, and whether a listing shows it. */
  readonly suffix: string;
  readonly printsSuffix: boolean;
  /** By word, the bits that tell this form from others of its opcode, then their values. */
  readonly fixedMask: readonly number[];
  readonly fixedBits: readonly number[];
  /** By word, what is stored in the fields that this form does not use. */
  readonly fillBits: readonly number[];
}

/** All of a form but its opcode. */
export interface Signature {
  readonly encoding: Encoding;
  readonly operands: readonly OperandSlot[];
  readonly modifiers: ModifierSet;
  readonly rules: readonly Rule[];
}

/** One encoding of a mnemonic. `needs` names features; `!name` is one that must be absent. */
export type Form = readonly [signature: Signature, opcode: number, opcode2?: number, needs?: readonly string[]];

/** The forms of each mnemonic, in the order in which they are tried. A pair is `v_dual_x :: v_dual_y`. */
export type InstructionTable = Readonly<Record<string, readonly Form[]>>;

/** The instructions of one file of definitions. Their table is made when it is first needed, for a quick start. */
export interface Family {
  /** How its mnemonics start. */
  readonly prefixes: readonly string[];
  readonly table: () => InstructionTable;
}

/** One folder of `generated/`. */
export interface Generation {
  readonly name: string;
  readonly families: readonly Family[];
  /** Those of all its families. */
  readonly tables: readonly InstructionTable[];
  /** From other names to mnemonics. */
  readonly aliases: Readonly<Record<string, string>>;
  /** The features on which the choice among a typed function's forms depends. */
  readonly formFeatures: readonly string[];
  /** The code of `ttmp0`. */
  readonly firstTtmp: number;
  readonly specials: readonly (readonly [register: Register, code: number, needs?: readonly string[]])[];
  readonly symbols: (features: ReadonlySet<string>) => SymbolTables;
}

/** What an encoder needs to know of its target. */
export interface Isa {
  readonly generation: Generation;
  readonly processor: Processor;
  readonly features: ReadonlySet<string>;
  /** A bit for each of the generation's `formFeatures` that it has. */
  readonly formFeatures: number;
  readonly waveSize: 32 | 64;
  /** The width of a lane mask, as bits of `Register.widths`. */
  readonly laneMask: number;
  /** By `Register.slot`: the code of a scalar register, or `ABSENT`. */
  readonly codes: Int32Array;
  /** Whether it gets one distance of a branch wrong. */
  readonly padsBranches: boolean;
  readonly symbols: SymbolTables;
}
