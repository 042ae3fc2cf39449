/*
 * A generation's instruction set, as `codegen/engine/` lays it out at build time. The generator reads these classes to
 * learn where each field goes.
 */
import {
  FloatFormat,
  OperandSyntax,
  Operation,
  Plain,
  Radix,
  Role,
  SpellingSyntax,
  Suffix,
  Symbolic,
  TABLES_START,
} from '../../src/engine/protocol';
import { quote, quoteMore } from './faults';
import { hashOfName, slotOf } from './hashing';
import { allocate, sameBytes } from './memory';

/** The items follow the length. */
@unmanaged
export class List<T> {
  length: i32;

  get start(): usize {
    return changetype<usize>(this) + 4;
  }

  at(index: i32): T {
    return load<T>(changetype<usize>(this) + ((<usize>index) << 2), 4);
  }

  /** There must be room for it. */
  push(item: T): void {
    store<T>(changetype<usize>(this) + 4 * this.length++, item, 4);
  }

  copy(): List<T> {
    const size = <usize>(4 + 4 * this.length);
    const address = allocate(size);
    memory.copy(address, changetype<usize>(this), size);
    return changetype<List<T>>(address);
  }
}

/** The bytes follow the length. */
@unmanaged
export class Text {
  length: usize;

  get start(): usize {
    return changetype<usize>(this) + 4;
  }

  // @inline
  is(start: usize, end: usize): bool {
    return this.length == end - start && sameBytes(this.start, start, this.length);
  }

  quote(): void {
    quote(this.start, this.start + this.length);
  }

  quoteMore(): void {
    quoteMore(this.start, this.start + this.length);
  }
}

/** Writes a text, and may spoil 32 bytes after it. */
// @inline
export function putText(to: usize, text: Text): usize {
  for (let done: usize = 0; done < text.length; done += 32) {
    v128.store(to + done, v128.load(text.start + done));
    v128.store(to + done, v128.load(text.start + done, 16), 16);
  }
  return to + text.length;
}

/** No two entries want the same slot, so there is no search. Both lengths are powers of two. */
@unmanaged
export class HashTable {
  offsets: List<u32>;
  slots: List<usize>;

  /** The only entry that can have this hash, or 0. */
  // @inline
  candidate(hash: u64): usize {
    const offset = this.offsets.at((<i32>(hash >> 32)) & (this.offsets.length - 1));
    return this.slots.at(slotOf(<u32>hash, offset) & (this.slots.length - 1));
  }
}

@unmanaged
export class Tables {
  /** JSON for the host: for each condition, the sets of features under which it holds. */
  conditions: Text;
  /** Of `Keyword`s. */
  mnemonics: HashTable;
  words: HashTable;
  /** Of `Opcode`s. */
  opcodes: HashTable;
  /** By the top nine bits of a first word: its bits that tell format and opcode. */
  opcodeMasks: List<u32>;
  /** `off`, and then those that the generation has. */
  specials: List<Special>;
  waitcnt: List<Counter>;
  depctr: List<Counter>;
  delayAlu: List<Counter>;
  /** Symbols that every source starts with. */
  predefined: List<Choice>;
  firstTtmp: i32;
  hasWideLiterals: i32;
}

export function tables(): Tables {
  return changetype<Tables>(TABLES_START);
}

@unmanaged
export class Keyword {
  name: Text;
  /** A `Mnemonic` or a `Word`. */
  meaning: usize;
}

/** The meaning of a name, or 0. */
export function lookUp(table: HashTable, start: usize, end: usize): usize {
  const keyword = changetype<Keyword | null>(table.candidate(hashOfName(start, end - start)));
  return keyword && keyword.name.is(start, end) ? keyword.meaning : 0;
}

/** A name that can stand among operands. */
@unmanaged
export class Word {
  /** From 1, for a modifier. `noglc` has the number of `glc`. */
  modifier: i32;
  negated: i32;
  special: Special | null;
}

/** A register with a name of its own, or `off`. */
@unmanaged
export class Special {
  name: Text;
  /** Among the host's special registers. It is -1 for `off`. */
  index: i32;
  condition: i32;
  code: i32;
  width: i32;
  traits: i32;
  widths: i32;
  bits: i32;
  /** Of a low half. */
  high: Special | null;
  whole: Special | null;
}

@unmanaged
export class Mnemonic {
  /** Of a dual-issue pair, that of its first half. */
  name: Text;
  second: Mnemonic | null;
  /** In the order in which they are tried. */
  forms: List<Form>;
  /** Those that it is the first half of. */
  pairs: List<Mnemonic>;
  /** One bit for each position where some form has more to read than a register or a constant. */
  unusual: i32;
  role: Role;
}

/** The forms that a first word can start, in the order in which they are tried. */
@unmanaged
export class Opcode {
  bits: u32;
  forms: List<Form>;
}

@unmanaged
export class Form {
  mnemonic: Mnemonic;
  signature: Signature;
  condition: i32;
  /** The constant bits of the first word, and the opcode's share of a later one. */
  opcode: i32;
  opcode2: i32;
  /** An `EffectChoice` of the generation's behaviour, which may not be loaded. */
  effects: usize;
}

/** All that the forms of many opcodes share. */
@unmanaged
export class Signature {
  slots: List<Slot>;
  /** How many operands are left without those that assembly may leave out. */
  fewest: i32;
  modifiers: ModifierSet;
  /** Each is true where it is broken. */
  rules: List<Rule>;
  /** In bytes, without a literal. */
  size: i32;
  suffix: Suffix;
  printsSuffix: i32;
  /**
   * By word, and for at least four: all constant bits but the opcode's, those that tell this form from others, and their
   * values.
   */
  constantBits: List<i32>;
  fixedMask: List<i32>;
  fixedBits: List<i32>;
  /** Where the opcode's share of a later word is. */
  opcode2Word: i32;
  opcode2Mask: i32;
  /** Those of all modifiers, and of all operands but an address list. */
  transfers: List<Transfer>;
  /** The position of an address list, or -1. */
  addressList: i32;
  /** Of a pair: how many operands its first half has. Else -1. */
  firstHalf: i32;
  /** By operand: how the modifiers give its width, if they do. */
  widths: List<Rule | null> | null;
  /** The `format` that has an old spelling too, before the last operand. */
  leadingFormat: Spelling | null;
}

/** A run of a value's bits, and where it lies in the instruction. */
@unmanaged
export class Move {
  /** The value's lowest bit of the run. In an address list, the address's position. */
  from: i32;
  mask: i32;
  to: i32;
  /** The mask again, where the bits are stored inverted. */
  inverted: i32;
}

/** A `Move` of one of a signature's values. One loop over these is much faster than one for each operand. */
@unmanaged
export class Transfer {
  /** An operand's position, or a modifier's after `MOST_OPERANDS`. */
  value: i32;
  from: i32;
  mask: i32;
  to: i32;
  inverted: i32;
  /** The mask again, unless the operand only shows a field that an earlier one stores. */
  stored: i32;
}

@unmanaged
export class Slot {
  kind: Kind;
  moves: List<Move>;
  optional: i32;
  /** Of a register that has a fixed width and all its number in the field. Else it is 0. */
  plainWidth: i32;
  /** The size of its field, which is 0 for an implied register and for a literal that is always there. */
  size: i32;
  /** Its field holds only a vector register's number. */
  vectorOnly: i32;
  /** Its field leaves out the low bit of a register's code. */
  halved: i32;
  /** The bit whose inverse is that low bit, or -1. */
  opposite: i32;
}

/** What an operand takes. */
@unmanaged
export class Kind {
  syntax: OperandSyntax;
  /** A set of traits. */
  accepts: i32;
  /** As `Operand.widths` has them, and the usual one. Both are -1 for a lane mask. */
  widths: i32;
  width: i32;
  type: ValueType | null;
  halfInNumber: i32;
  /** The range of an integer or an attribute, or the length of a list. */
  least: i32;
  most: i32;
  mask: i32;
  /** Whether the hardware extends an immediate with its sign. */
  signExtends: i32;
  radix: Radix;
  symbolic: Symbolic;
  choices: List<Choice>;
  /** Of a list: the widths of its tuples, where they are fixed. */
  groups: List<i32> | null;
  /** For messages. */
  allowed: Text;
  refusal: Text;
}

/** A row of `defs/types.json`. */
@unmanaged
export class ValueType {
  size: i32;
  plain: Plain;
  format: FloatFormat;
  /** Whether its inline floats are those of another format. */
  borrowsInline: i32;
  signExtends: i32;
  unsigned: i32;
  inlineIntegers: i32;
  /** From the first inline float's code on. */
  inlineFloats: List<InlineFloat>;
}

@unmanaged
export class InlineFloat {
  value: f64;
  /** Up to 32 bits are sign-extended. */
  bits: i64;
  text: Text;
}

/** A name for a number. A choice of a modifier may be named by another number, as in `mul:2`. */
@unmanaged
export class Choice {
  name: Text;
  /** That other number, or -1. */
  label: i32;
  value: i32;
}

@unmanaged
export class ModifierSet {
  list: List<Modifier>;
  /** One bit for each that must be given. */
  required: i32;
  /** By position, the value of each when it is not given. */
  fallbacks: List<i32>;
  /** A byte for each `Word.modifier`: 1 more than its index in `uses`, or 0. */
  useOfWord: Text;
  uses: List<Use>;

  use(word: i32): Use | null {
    const index = <i32>load<u8>(this.useOfWord.start + word);
    return index == 0 ? null : this.uses.at(index - 1);
  }
}

/** A spelling as one set has it. */
@unmanaged
export class Use {
  spelling: Spelling;
  position: i32;
  /** Assembly gives modifiers by rising rank. */
  rank: i32;
}

@unmanaged
export class Modifier {
  spellings: List<Spelling>;
  /** Its value when it is not given, and the one that a listing leaves out. Each is -1 where there is none. */
  fallback: i32;
  unprinted: i32;
  /** The bits of its field for which a decoded statement has no record of it, or -1. */
  silent: i32;
  /** For a value with more to it than its field holds. */
  decode: Rule | null;
}

/** One way to write a modifier. `src/core/form.ts` describes the fields. */
@unmanaged
export class Spelling {
  name: Text;
  key: Text;
  word: i32;
  syntax: SpellingSyntax;
  least: i32;
  most: i32;
  mask: i32;
  base: i32;
  /** The only value that a flag may have, or -1. */
  must: i32;
  choices: List<Choice>;
  prefix: Text;
  numbered: i32;
  length: i32;
  itemSize: i32;
  symbolic: Symbolic;
  radix: Radix;
  zeroIsOn: i32;
  /** For messages. */
  allowed: Text;
  refusal: Text;
}

/** A node of an expression over checked operands and the values of modifiers. */
@unmanaged
export class Rule {
  operation: Operation;
  /** A number, a position, or an `Operator`. */
  value: i32;
  /** A lookup's index is followed by the table's values. */
  parameters: List<Rule>;
}

/** A field of `s_waitcnt`, `s_waitcnt_depctr` or `s_delay_alu`. */
@unmanaged
export class Counter {
  name: Text;
  condition: i32;
  moves: List<Move>;
  mask: i32;
  most: i32;
  initial: i32;
  choices: List<Choice>;
}
