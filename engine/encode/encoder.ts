/* From the statement to its words, in the first form of its mnemonic that takes it. */
import { DEFERRED, LITERAL, TRAIT_LITERAL, WIDE_LITERAL } from '../../generated/engine/constants';
import { FixupSort, OperandSyntax } from '../../src/engine/protocol';
import { isOffered, setImplied } from '../base/forms';
import { listedAt, modifierAt, operandAt, OperandRecord, Statement } from '../base/statement';
import { Form, Kind, List, ModifierSet, Move, Signature } from '../base/tables';
import { checkModifier, checkOperand } from './checks';
import { literalOf } from './constants';
import { Doubts } from './doubts';
import { checkedAt, evaluate, setChecked, setValue, valueAt } from './rules';

/** Room for the longest instruction and its literal. */
export const words = memory.data(32, 8);
const implied = memory.data(offsetof<OperandRecord>(), 8);

export class Encoded {
  static form: Form = changetype<Form>(0);
  /** In bytes, with any literal. */
  static size: i32;
}

/** Whether the set has the statement's modifiers, in their order and with their values, and needs no other. */
function takesModifiers(set: ModifierSet): bool {
  let seen = 0;
  let rank = 0;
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
  if (set.required & ~seen) return false;
  for (let position = 0; position < set.list.length; position++) {
    if (!((seen >> position) & 1)) setValue(position, set.list.at(position).fallback);
  }
  return true;
}

function checkImplied(kind: Kind): i32 {
  if (kind.syntax != OperandSyntax.register) return 0;
  setImplied(changetype<OperandRecord>(implied), kind);
  return checkOperand(changetype<OperandRecord>(implied), kind);
}

function takesOperands(signature: Signature): bool {
  const slots = signature.slots;
  const isShort = Statement.operandCount < slots.length;
  for (let position = 0, written = 0; position < slots.length; position++) {
    const slot = slots.at(position);
    const bits = isShort && slot.optional ? checkImplied(slot.kind) : checkOperand(operandAt(written++), slot.kind);
    if (bits < 0) return false;
    setChecked(position, bits);
  }
  return true;
}

function put(bit: i32, value: i32): void {
  const word = (bit >> 5) << 2;
  store<i32>(word, load<i32>(word, words) | (value << bit), words);
}

function deposit(moves: List<Move>, value: i32): void {
  for (let index = 0; index < moves.length; index++) {
    const move = moves.at(index);
    put(move.to, ((value >> move.from) & move.mask) ^ move.inverted);
  }
}

function depositAddresses(moves: List<Move>, length: i32): void {
  for (let index = 0; index < min(length, moves.length); index++) put(moves.at(index).to, listedAt(index).index);
}

function pack(form: Form): void {
  const signature = form.signature;
  const slots = signature.slots;
  const modifiers = signature.modifiers.list;
  let size = signature.size;
  let literal = 0;
  store<i32>(words, form.opcode);
  for (let word = 1; word < size >> 2; word++) store<i32>(word << 2, signature.constantBits.at(word), words);
  put(signature.opcode2Word << 5, form.opcode2);
  for (let position = 0; position < slots.length; position++) {
    const slot = slots.at(position);
    const bits = checkedAt(position);
    if (slot.kind.syntax == OperandSyntax.list) depositAddresses(slot.moves, <i32>operandAt(position).value);
    else if (!slot.repeats) deposit(slot.moves, bits);
    if (bits & LITERAL && slot.kind.accepts & TRAIT_LITERAL && literal == 0) literal = bits;
  }
  for (let position = 0; position < modifiers.length; position++) {
    if (valueAt(position) != 0) deposit(modifiers.at(position).moves, valueAt(position));
  }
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
  Doubts.raised = 0;
  if (!takesModifiers(signature.modifiers) || !takesOperands(signature)) return false;
  const rules = signature.rules;
  for (let index = 0; index < rules.length; index++) if (evaluate(rules.at(index))) return false;
  pack(form);
  return true;
}

export function encodeStatement(): bool {
  const forms = Statement.mnemonic.forms;
  for (let index = 0; index < forms.length; index++) {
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
