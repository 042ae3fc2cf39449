/* From the statement to its words, in the first form of its mnemonic that takes it. */
import { DEFERRED, LITERAL, TRAIT_LITERAL, WIDE_LITERAL } from '../../generated/engine/constants';
import { FixupSort, OperandSyntax } from '../../src/engine/protocol';
import { isOffered, setImplied } from '../base/forms';
import { listedAt, modifierAt, operandAt, OperandRecord, Statement } from '../base/statement';
import { Form, Kind, List, ModifierSet, Move, Signature } from '../base/tables';
import { checkModifier, checkOperand } from './checks';
import { literalOf } from './constants';
import { EncoderWarnings } from './warnings';
import { evaluate } from './rules';
import { checkedAt, deposit, depositValues, setChecked, setValue, setValues } from './values';

/** Room for the longest instruction and its literal. */
export const words = memory.data(32, 8);
const implied = memory.data(offsetof<OperandRecord>(), 8);

export class Encoded {
  static form: Form = changetype<Form>(0);
  /** In bytes, with any literal. */
  static size: i32;
}

/** Whether the set has the statement's modifiers, in their order and with their values, and needs no other. */
// @inline
function takesModifiers(set: ModifierSet): bool {
  let seen = 0;
  let rank = 0;
  setValues(set.fallbacks);
  for (let index = 0; index < Statement.modifierCount; index++) {
    const modifier = modifierAt(index);
    const use = set.use(modifier.spelling.word);
    if (!use || use.rank < rank || (seen >> use.position) & 1) return false;
    const value = checkModifier(modifier, use.spelling);
    if (value < 0) return false;
    setValue(use.position, value);
    seen |= 1 << use.position;
    rank = use.rank;
  }
  return !(set.required & ~seen);
}

function checkImplied(kind: Kind): i32 {
  if (kind.syntax != OperandSyntax.register) return 0;
  setImplied(changetype<OperandRecord>(implied), kind);
  return checkOperand(changetype<OperandRecord>(implied), kind);
}

/** The first checked operand that has a literal, or 0. It is negative if the signature does not take the operands. */
// @inline
function checkOperands(signature: Signature): i32 {
  const slots = signature.slots;
  const isShort = Statement.operandCount < slots.length;
  let literal = 0;
  for (let position = 0, written = 0; position < slots.length; position++) {
    const slot = slots.at(position);
    const kind = slot.kind;
    const bits = isShort && slot.optional ? checkImplied(kind) : checkOperand(operandAt(written++), kind);
    if (bits < 0) return bits;
    setChecked(position, bits);
    if (bits & LITERAL && kind.accepts & TRAIT_LITERAL && literal == 0) literal = bits;
  }
  return literal;
}

function depositAddresses(moves: List<Move>, length: i32): void {
  for (let index = 0; index < min(length, moves.length); index++)
    deposit(words, moves.at(index).to, listedAt(index).index);
}

// @inline
function pack(form: Form, literal: i32): void {
  const signature = form.signature;
  const list = signature.addressList;
  let size = signature.size;
  v128.store(words, v128.load(signature.constantBits.start));
  if (size > 16) v128.store(words, v128.load(signature.constantBits.start, 16), 16);
  store<i32>(words, form.opcode);
  deposit(words, signature.opcode2Word << 5, form.opcode2);
  depositValues(signature.transfers, words);
  if (list >= 0) depositAddresses(signature.slots.at(list).moves, <i32>operandAt(list).value);
  if (literal != 0) {
    store<i64>(size, literalOf(literal), words);
    size += literal & WIDE_LITERAL ? 8 : 4;
  }
  Encoded.form = form;
  Encoded.size = size;
}

/** Encodes the statement, if this form takes it. */
export function encodeAs(form: Form): bool {
  const signature = form.signature;
  if (Statement.operandCount != signature.slots.length && Statement.operandCount != signature.fewest) return false;
  EncoderWarnings.raised = 0;
  if (!takesModifiers(signature.modifiers)) return false;
  const literal = checkOperands(signature);
  if (literal < 0) return false;
  const rules = signature.rules;
  for (let index = 0; index < rules.length; index++) if (evaluate(rules.at(index))) return false;
  pack(form, literal);
  return true;
}

export function encodeStatement(): bool {
  const forms = Statement.mnemonic.forms;
  for (let index = Statement.firstForm; index < forms.length; index++) {
    if (isOffered(forms.at(index), Statement.suffix) && encodeAs(forms.at(index))) return true;
  }
  return false;
}

/** Which values the literal can stand for, of an instruction that has just been encoded with a deferred operand. */
export function deferredSort(): FixupSort {
  const slots = Encoded.form.signature.slots;
  let position = 0;
  while (!(slots.at(position).kind.accepts & TRAIT_LITERAL && checkedAt(position) & DEFERRED)) position++;
  if (checkedAt(position) & WIDE_LITERAL) return FixupSort.literal64;
  const type = slots.at(position).kind.type!;
  if (type.size == 64) return type.signExtends ? FixupSort.signExtended : FixupSort.zeroExtended;
  return type.size == 16 ? FixupSort.literal16 : type.unsigned ? FixupSort.zeroExtended : FixupSort.literal32;
}
