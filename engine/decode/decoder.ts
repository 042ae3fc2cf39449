/*
 * Finds the form of some bytes. The decoder has no rules of its own: a reading is exact when the encoder takes it and
 * gives the same bits back.
 */
import { OperandSort, Suffix, Symbolic, Verdict } from '../../src/engine/protocol';
import { hashOfWord } from '../base/hashing';
import { printSymbolic } from '../base/host';
import { sameBytes } from '../base/memory';
import { modifierAt, operandAt, Statement } from '../base/statement';
import { Form, List, Opcode, Signature, tables } from '../base/tables';
import { holds } from '../base/target';
import { encodeAs, Encoded, words } from '../encode/encoder';
import { evaluate } from '../encode/rules';
import { checkedAt, gatherValues } from '../encode/values';
import { ALWAYS_MISREAD, EncoderWarnings } from '../encode/warnings';
import { decodeModifiers } from './modifiers';
import { decodeOperand } from './operands';
import { Decoding } from './words';

/** The top nine bits of the first word narrow down the formats that it can belong to. */
const PREFIX_SHIFT = 23;

/** What was last read. The statement has its operands and modifiers. */
export class Decoded {
  static form: Form = changetype<Form>(0);
  /** In bytes, with any literal. */
  static size: i32;
}

/** Those that can start with this word. */
// @inline
export function formsFor(word: u32): List<Form> | null {
  const bits = word & tables().opcodeMasks.at(word >> PREFIX_SHIFT);
  const opcode = changetype<Opcode | null>(tables().opcodes.candidate(hashOfWord(bits)));
  if (opcode && opcode.bits == bits) return opcode.forms;
  return null;
}

/** Of 16 bytes. */
// @inline
function hasFixedBits(signature: Signature, start: usize, at: i32): bool {
  const fixed = v128.and(v128.load(start + at), v128.load(signature.fixedMask.start + at));
  return !v128.any_true(v128.xor(fixed, v128.load(signature.fixedBits.start + at)));
}

/** Whether the words have the bits that tell this form from the others of its first word's opcode. */
// @inline
function matches(form: Form, start: usize): bool {
  const signature = form.signature;
  if (!hasFixedBits(signature, start, 0) || (signature.size > 16 && !hasFixedBits(signature, start, 16))) return false;
  return (load<i32>(start + (signature.opcode2Word << 2)) & signature.opcode2Mask) == form.opcode2;
}

/** The form of the words at `start`, if their constant bits allow only one. */
export function soleForm(forms: List<Form> | null, start: usize): Form | null {
  if (!forms) return null;
  let found: Form | null = null;
  for (let index = 0; index < forms.length; index++) {
    const form = forms.at(index);
    if (!matches(form, start) || !holds(form.condition)) continue;
    if (found) return null;
    found = form;
  }
  return found;
}

export function startDecoding(form: Form, start: usize): void {
  Decoding.start = start;
  Decoding.literal = start + form.signature.size;
  Decoding.literalWords = 0;
}

/** Reads the words at `start` as one given form. It is false where a field holds what nothing of that form can be. */
export function decodeAs(form: Form, start: usize): bool {
  const signature = form.signature;
  const slots = signature.slots;
  const widths = signature.widths;
  startDecoding(form, start);
  gatherValues(signature.transfers, start);
  if (!decodeModifiers(signature.modifiers)) return false;
  for (let position = 0; position < slots.length; position++) {
    const width = widths ? widths.at(position) : null;
    const sized = width ? evaluate(width) : -1;
    if (!decodeOperand(operandAt(position), slots.at(position), checkedAt(position), sized)) return false;
  }
  Statement.mnemonic = form.mnemonic;
  Statement.operandCount = slots.length;
  Decoded.form = form;
  Decoded.size = signature.size + 4 * Decoding.literalWords;
  return true;
}

/** Encodes the statement in the first form that takes it, of all up to this one or of those with its suffix. */
function encodeUpTo(form: Form, withSuffix: bool): bool {
  const forms = form.mnemonic.forms;
  for (let index = 0; index < forms.length; index++) {
    const rival = forms.at(index);
    const signature = rival.signature;
    const isTried = holds(rival.condition) && (!withSuffix || signature.suffix == form.signature.suffix);
    if (isTried && signature.slots.length == Statement.operandCount && encodeAs(rival)) return true;
    if (rival == form) break;
  }
  return false;
}

/** Whether the statement gives the words back that were decoded. */
export function encodesBack(form: Form, withSuffix: bool): bool {
  return (
    encodeUpTo(form, withSuffix) &&
    Encoded.size == Decoded.size &&
    !(EncoderWarnings.raised & ALWAYS_MISREAD) &&
    sameBytes(words, Decoding.start, Decoded.size)
  );
}

/** Whether the statement last decoded would get another encoding, unless it has a suffix that is seldom printed. */
export function needsSuffix(): bool {
  const signature = Decoded.form.signature;
  if (signature.printsSuffix || signature.suffix == Suffix.none) return false;
  return encodeUpTo(Decoded.form, false) && Encoded.form.signature.suffix != signature.suffix;
}

/** Room for text that is printed only to see whether there is any. */
const unread = memory.data(128);

/** The parser of such an operand would refuse some numbers, such as an export target that the processor lacks. */
function hasSoundSymbolics(signature: Signature): bool {
  for (let position = 0; position < signature.slots.length; position++) {
    const operand = operandAt(position);
    if (operand.sort != OperandSort.symbolic) continue;
    const kind: Symbolic = signature.slots.at(position).kind.symbolic;
    const mayBeUnsound = kind == Symbolic.gprIdx || kind == Symbolic.exportTarget;
    if (mayBeUnsound && !printSymbolic(kind, <i32>operand.value, unread)) return false;
  }
  return true;
}

function judge(form: Form): Verdict {
  const signature = form.signature;
  if (form.mnemonic.unusual && !hasSoundSymbolics(signature)) return Verdict.inexact;
  if (encodesBack(form, signature.printsSuffix != 0)) return Verdict.exact;
  if (signature.printsSuffix || !encodesBack(form, true)) return Verdict.inexact;
  return signature.suffix == Suffix.none ? Verdict.exact : Verdict.exactWithSuffix;
}

/** More than any instruction has. */
const ALL_BITS = 0x100;

/**
 * How badly the statement last decoded fits its words. A form that a flag such as `lds` selects comes before one that
 * takes the flag's bit for unused. Among the rest the one wins that leaves fewer bits unexplained, or else that reads
 * each address from its own field.
 */
function misfit(form: Form): i32 {
  const signature = form.signature;
  let bits = ALL_BITS - i32(signature.addressList >= 0);
  if (encodeAs(form)) {
    bits = 0;
    for (let at = 0; at < signature.size; at += 4)
      bits += popcnt(load<i32>(words + at) ^ load<i32>(Decoding.start + at));
  }
  for (let index = 0; index < Statement.modifierCount; index++)
    if (modifierAt(index).spelling.must > 0) bits -= 2 * ALL_BITS;
  return bits;
}

/**
 * Reads the instruction at `start`, which must end by `end`. It takes an exact reading if there is one, else the best.
 * Without `verify`, a reading that has no rival is taken on trust, and not called exact.
 */
export function decode(start: usize, end: usize, verify: bool): Verdict {
  const forms = start + 4 <= end ? formsFor(load<u32>(start)) : null;
  if (!forms) return Verdict.none;
  let sole: Form | null = null;
  if (!verify) sole = soleForm(forms, start);
  if (sole) return decodeAs(sole, start) && start + Decoded.size <= end ? Verdict.inexact : Verdict.none;
  let best: Form | null = null;
  let leastMisfit = 0;
  for (let index = 0; index < forms.length; index++) {
    const form = forms.at(index);
    if (!holds(form.condition) || !matches(form, start)) continue;
    if (!decodeAs(form, start) || start + Decoded.size > end) continue;
    if (!verify && !best && index == forms.length - 1) return Verdict.inexact;
    // A longer form comes first. It is a shorter one with a special source, as DPP is, or starts with a prefix that is
    // an instruction too, as a scaled MFMA does. A stray bit must not cut it in two.
    if (best && form.signature.size < best.signature.size) continue;
    const verdict = judge(form);
    if (verdict != Verdict.inexact) return verdict;
    const own = misfit(form);
    if (best && own >= leastMisfit) continue;
    best = form;
    leastMisfit = own;
  }
  return best && decodeAs(best, start) ? Verdict.inexact : Verdict.none;
}
