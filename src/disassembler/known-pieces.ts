/*
 * The short way from words to text. The full decoder shows it exact instructions, and it keeps the text of each piece:
 * the mnemonic, each operand, the modifiers. Words whose pieces are all known, from whichever instructions, and which
 * break no rule of their form, are exact too, since the encoder does no more than check the pieces and join their bits.
 */

import type { ModifierValues } from '../core/form';
import { PAIR_SEPARATOR } from '../core/names';
import { LITERAL } from '../core/operand-bits';
import { type Decoder, decoderOf } from '../instruction/decoder';
import { operandText } from '../instruction/printer';
import type { InstructionSet } from '../target/load';
import { type LinePlan, LinePlans, type Piece } from './line-plans';
import { NONE, PieceTable } from './piece-table';
import type { TextBuffer } from './text-buffer';

/** The tags that no piece has. The opcode bits of a first word lead to each plan that has been seen with them. */
const PLANS = 0;
/** An operand's record and a literal lead to the operand with that value. */
const LITERALS = 1;
const SECOND_MNEMONIC = 2;
/** The value of an operand's record, where it takes the literal. Any other is the checked operand. */
const NEEDS_LITERAL = -1;

const LONGEST_SIZE = 12;
const MOST_OPERANDS = 16;
/** Several times what any instruction needs. */
const LONGEST_LINE = 1024;
const COMMA = 0x2c;

export class KnownPieces {
  /** Of the instruction that was last found, in bytes. */
  size: number = 0;
  hasLiteral: boolean = false;
  private readonly table = new PieceTable();
  private readonly plans = new LinePlans();
  /** The values of each record of modifiers. */
  private readonly givens: ModifierValues[] = [];

  /** The words being read, and the records that they have led to. */
  private readonly words = new Int32Array(1 + LONGEST_SIZE / 4);
  private readonly operands = new Int32Array(MOST_OPERANDS);
  private readonly checked = new Int32Array(MOST_OPERANDS);
  private planIndex = 0;
  private mnemonic = NONE;
  private modifiers = NONE;

  constructor(private readonly decoder: Decoder) {}

  /** Whether the words at `offset` are an exact instruction of known pieces that ends by `end`. */
  find(view: DataView, offset: number, end: number): boolean {
    const { table, words } = this;
    const count = Math.min((end - offset) >> 2, words.length);
    for (let index = 0; index < count; index++) words[index] = view.getInt32(offset + 4 * index, true);
    const opcode = this.decoder.opcodeBits(words[0]);
    for (let record = table.find(PLANS, opcode, 0, 0); record !== NONE; record = table.earlier(record))
      if (this.findAs(this.plans.all[table.value(record)])) return offset + this.size <= end;
    return false;
  }

  /** Writes what was last found, as `printInstruction` would. */
  write(text: TextBuffer): void {
    const { table, operands } = this;
    const plan = this.plans.all[this.planIndex];
    const data = text.reserve(LONGEST_LINE);
    let at = table.put(this.mnemonic, data, text.length);
    for (let index = 0; index < plan.operands.length; index++) {
      if (index === plan.secondAt) at = table.put(table.value(this.mnemonic), data, at);
      if ((plan.commas >> index) & 1 && table.hasText(operands[index])) data.setUint8(at++, COMMA);
      at = table.put(operands[index], data, at);
    }
    text.length = table.put(this.modifiers, data, at);
  }

  /** Keeps the pieces of the exact instruction that the decoder holds, if each is exact by itself. */
  learn(): void {
    const { decoder, table } = this;
    const { candidate, combination } = decoder;
    if (decoder.doubt !== 0 || candidate.hasRivals || decoder.literalWords > 1) return;
    if (4 * decoder.literalAt > LONGEST_SIZE) return;
    if (table.isFull) {
      table.clear();
      this.givens.length = 0;
    }
    for (let index = 0; index < this.words.length; index++) this.words[index] = decoder.values[index];
    const plan = this.plans.of(candidate.form[0], candidate.decoder);
    this.learnPlan(plan);
    if (this.lookUp(plan.frame, 0) === NONE) this.learnMnemonic(plan, candidate.printed);
    if (this.lookUp(plan.modifiers, 0) === NONE)
      this.keep(plan.modifiers, 0, this.givens.push(combination.values) - 1, combination.text);
    for (let index = 0; index < plan.operands.length; index++) this.learnOperand(plan, index);
  }

  private findAs(plan: LinePlan): boolean {
    const { table, checked } = this;
    const { operands, widths, rules, shadows } = plan;
    if ((this.mnemonic = this.lookUp(plan.frame, 0)) === NONE) return false;
    for (let index = 0; index < shadows.length; index++) if (shadows[index].matches(this.words)) return false;
    if ((this.modifiers = this.lookUp(plan.modifiers, 0)) === NONE) return false;
    this.hasLiteral = false;
    for (let index = 0; index < operands.length; index++) {
      let record = this.lookUp(operands[index], widths?.[index]?.(this.given()) ?? 0);
      if (record !== NONE && table.value(record) === NEEDS_LITERAL) {
        this.hasLiteral = true;
        record = table.find(LITERALS, record, this.words[plan.size >> 2], 0);
      }
      if (record === NONE) return false;
      this.operands[index] = record;
      checked[index] = table.value(record);
    }
    if (rules !== undefined)
      for (let index = 0; index < rules.length; index++) if (rules[index].isBroken(checked, this.given())) return false;
    this.planIndex = plan.index;
    this.size = this.hasLiteral ? plan.size + 4 : plan.size;
    return true;
  }

  private given(): ModifierValues {
    return this.givens[this.table.value(this.modifiers)];
  }

  private lookUp({ tag, mask0, mask1, mask2 }: Piece, width: number): number {
    const { words } = this;
    return this.table.find(tag + width, words[0] & mask0, words[1] & mask1, words[2] & mask2);
  }

  private keep({ tag, mask0, mask1, mask2 }: Piece, width: number, value: number, text: string): number {
    const { words } = this;
    return this.table.add(tag + width, words[0] & mask0, words[1] & mask1, words[2] & mask2, value, text);
  }

  private learnPlan({ index, shadows }: LinePlan): void {
    const { table } = this;
    for (const shadow of this.decoder.shadows())
      if (!shadows.some((known) => known.equals(shadow))) shadows.push(shadow);
    const opcode = this.decoder.opcodeBits(this.words[0]);
    let record = table.find(PLANS, opcode, 0, 0);
    while (record !== NONE && table.value(record) !== index) record = table.earlier(record);
    if (record === NONE) table.add(PLANS, opcode, 0, 0, index, '');
  }

  private learnMnemonic({ frame, secondAt }: LinePlan, mnemonic: string): void {
    const split = secondAt < 0 ? mnemonic.length : mnemonic.indexOf(PAIR_SEPARATOR);
    const second = secondAt < 0 ? NONE : this.table.add(SECOND_MNEMONIC, 0, 0, 0, 0, mnemonic.slice(split));
    this.keep(frame, 0, second, mnemonic.slice(0, split));
  }

  private learnOperand({ operands, widths, size }: LinePlan, index: number): void {
    const { decoder, table } = this;
    const { kind, checked } = decoder.operands[index];
    const width = widths?.[index]?.(decoder.combination.values) ?? 0;
    const known = this.lookUp(operands[index], width);
    if (kind.type !== undefined && checked & LITERAL) {
      const record = known || this.keep(operands[index], width, NEEDS_LITERAL, '');
      const literal = this.words[size >> 2];
      if (table.find(LITERALS, record, literal, 0) === NONE)
        table.add(LITERALS, record, literal, 0, checked, this.textOf(index));
    } else if (known === NONE) this.keep(operands[index], width, checked, this.textOf(index));
  }

  private textOf(index: number): string {
    const { value, kind } = this.decoder.operands[index];
    const text = operandText(this.decoder.set, value, kind);
    return text === '' ? '' : ` ${text}`;
  }
}

const bySet = new WeakMap<InstructionSet, KnownPieces>();

export function knownPiecesOf(set: InstructionSet): KnownPieces {
  if (!bySet.has(set)) bySet.set(set, new KnownPieces(decoderOf(set)));
  return bySet.get(set)!;
}
