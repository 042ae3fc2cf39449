/* Finds the form of some bytes. */

import type { CodeBuffer } from '../core/code-buffer';
import type { Form } from '../core/form';
import { availableForms } from '../core/isa';
import type { InstructionSet } from '../target/load';
import { Candidate, patternOf, precedence, Verdict } from './candidate';
import { BitPattern } from './fields';
import { type Draft, Parts, printedMnemonic, SignatureDecoders } from './form-decoder';
import type { Instruction } from './instruction';

export type { Instruction, Operand } from './instruction';

interface Listed {
  readonly mnemonic: string;
  readonly form: Form;
  readonly siblings: readonly Form[];
  /** Made when some words first match the form. */
  candidate: Candidate | undefined;
}

/** A list of the forms that a first word can start, in the order in which they are tried. */
interface Choice {
  readonly pattern: BitPattern;
  readonly listed: Listed;
  candidate: Candidate | undefined;
  readonly next: Choice | null;
}

/** The top nine bits of the first word narrow down the formats that it can belong to. */
const PREFIX_SHIFT = 23;
const BELOW_PREFIX = (1 << PREFIX_SHIFT) - 1;

/** It holds the instruction that it read last. */
export class Decoder extends Parts {
  candidate!: Candidate;
  verdict: Verdict = Verdict.inexact;
  private readonly decoders: SignatureDecoders;
  /** By a format's identifying mask, then by the bits under it. */
  private readonly listed = new Map<number, Map<number, Listed[]>>();
  /** By the first word's top bits: all the other identifying bits that formats with such a start have. */
  private readonly masks = new Int32Array(1 << (32 - PREFIX_SHIFT));
  /** By the same: how many low bits its mask leaves out. */
  private readonly shifts: Uint8Array;
  /** By the same, then by the other bits under its mask. Null is for none, and undefined for not yet gathered. */
  private readonly choices = new Array<(Choice | null | undefined)[] | undefined>(1 << (32 - PREFIX_SHIFT)).fill(
    undefined,
  );

  constructor(readonly set: InstructionSet) {
    super();
    this.decoders = new SignatureDecoders(set);
    for (const table of set.generation.tables) {
      for (const mnemonic in table) {
        const siblings = availableForms(set.isa, table[mnemonic]);
        for (const form of siblings) this.add({ mnemonic, form, siblings, candidate: undefined });
      }
    }
    for (const [mask, byBits] of this.listed) {
      const starts = new Set([...byBits.keys()].map((bits): number => bits >>> PREFIX_SHIFT));
      const under = mask >>> PREFIX_SHIFT;
      for (let start = 0; start < this.masks.length; start++)
        if (starts.has(start & under)) this.masks[start] |= mask & BELOW_PREFIX;
    }
    this.shifts = Uint8Array.from(this.masks, (mask): number => (mask === 0 ? 0 : 31 - Math.clz32(mask & -mask)));
  }

  /**
   * Reads the instruction at `offset`, which must end by `end`, and says whether there is one. It takes an exact reading
   * if there is one, else the best. Without `verify`, a reading that has no rival is taken on trust, and not marked exact.
   */
  read(view: DataView, offset: number, end: number, verify: boolean): boolean {
    const available = end - offset;
    if (available < 4) return false;
    this.load(view, offset, available);
    const { values } = this;
    let best: Candidate | undefined;
    for (let choice = this.choicesFor(values[0]); choice !== null; choice = choice.next) {
      if (!choice.pattern.matches(values)) continue;
      const candidate = (choice.candidate ??= this.candidateFor(choice.listed));
      if (!candidate.decoder.decode(this) || this.size > available) continue;
      const trusted = !verify && choice.next === null;
      this.candidate = candidate;
      this.verdict = trusted ? Verdict.inexact : candidate.judge(this);
      if (trusted || this.verdict !== Verdict.inexact) return true;
      best ??= candidate;
    }
    if (best === undefined) return false;
    this.candidate = best;
    return best.decoder.decode(this);
  }

  /** What was just read at `offset`. */
  instruction(offset: number): Instruction {
    const { printed, form } = this.candidate;
    const mnemonic = this.verdict === Verdict.exactWithSuffix ? printed + form[0].encoding.suffix : printed;
    return this.draft(mnemonic, form, offset, this.verdict !== Verdict.inexact);
  }

  /** The patterns of the forms that go before the one just read, and could take other operands of it. */
  shadows(): BitPattern[] {
    const frame = new BitPattern(this.candidate.decoder.frame, this.values);
    const found: BitPattern[] = [];
    for (let choice = this.choicesFor(this.values[0])!; choice.candidate !== this.candidate; choice = choice.next!)
      if (choice.pattern.overlaps(frame)) found.push(choice.pattern);
    return found;
  }

  /** A first word's bits that tell format and opcode, and perhaps a few more. */
  opcodeBits(word: number): number {
    return word & (this.masks[word >>> PREFIX_SHIFT] | ~BELOW_PREFIX);
  }

  private add(listed: Listed): void {
    const { form } = listed;
    const mask = form[0].encoding.format.identity | 0;
    if (!this.listed.has(mask)) this.listed.set(mask, new Map());
    const byBits = this.listed.get(mask)!;
    const others = byBits.get(form[1] & mask);
    if (others === undefined) byBits.set(form[1] & mask, [listed]);
    else others.push(listed);
  }

  private choicesFor(word: number): Choice | null {
    const start = word >>> PREFIX_SHIFT;
    const mask = this.masks[start];
    const shift = this.shifts[start];
    const choices = (this.choices[start] ??= new Array<undefined>((mask >> shift) + 1).fill(undefined));
    const known = choices[(word & mask) >> shift];
    return known === undefined ? (choices[(word & mask) >> shift] = this.gather(word)) : known;
  }

  private gather(word: number): Choice | null {
    const found: Listed[] = [];
    this.listed.forEach((byBits, mask) => found.push(...(byBits.get(word & mask) ?? [])));
    return found
      .sort((one, other): number => precedence(other.form) - precedence(one.form))
      .reduceRight<Choice | null>(
        (next, listed) => ({ pattern: patternOf(listed.form), listed, candidate: undefined, next }),
        null,
      );
  }

  private candidateFor(listed: Listed): Candidate {
    const { mnemonic, form, siblings } = listed;
    return (listed.candidate ??= new Candidate(this.set.isa, mnemonic, form, siblings, this.decoders.of(form[0])));
  }
}

const decoders = new WeakMap<InstructionSet, Decoder>();

/** All users of a set share its decoder, so what it holds lasts only until anything else is decoded. */
export function decoderOf(set: InstructionSet): Decoder {
  if (!decoders.has(set)) decoders.set(set, new Decoder(set));
  return decoders.get(set)!;
}

/** What `Decoder.read` finds. */
export function decodeInstruction(
  set: InstructionSet,
  view: DataView,
  offset: number,
  end: number,
  verify: boolean = true,
): Instruction | undefined {
  const decoder = decoderOf(set);
  return decoder.read(view, offset, end, verify) ? decoder.instruction(offset) : undefined;
}

const assembled = new Parts();

/** Reads what the assembler has just encoded, in the form that it chose. */
export function decodeAs(
  signatures: SignatureDecoders,
  mnemonic: string,
  form: Form,
  code: CodeBuffer,
  offset: number,
): Draft {
  assembled.load(code.data, offset, code.end - offset);
  signatures.of(form[0]).decode(assembled);
  return assembled.draft(printedMnemonic(mnemonic, form[0]), form, offset, false);
}
