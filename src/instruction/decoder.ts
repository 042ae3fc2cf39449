/*
 * Finds the form of some bytes. The decoder has no rules of its own: a reading is exact when the encoder accepts it
 * and gives the same bits back.
 */

import { chain } from '../core/api';
import { CodeBuffer } from '../core/code-buffer';
import type { Encoder, Form } from '../core/form';
import { availableForms } from '../core/isa';
import type { InstructionSet } from '../target/load';
import { type Draft, NO_MODIFIERS, printedMnemonic, type SignatureDecoder, SignatureDecoders } from './form-decoder';
import type { Instruction } from './instruction';
import { Words } from './operand-decoder';

export type { Instruction, Operand } from './instruction';

const words = new Words();
const scratch = new CodeBuffer(64);
/** The arguments of an encoder: the longest instruction's operands, its modifiers, and one that must be undefined. */
const call = new Array<unknown>(10).fill(undefined);

const countBits = (word: number): number => (word === 0 ? 0 : 1 + countBits(word & (word - 1)));

function encodesBack(encode: Encoder, { operands, modifiers, size }: Draft): boolean {
  for (let index = 0; index < operands.length; index++) call[index] = operands[index];
  call[operands.length] = modifiers === NO_MODIFIERS ? undefined : modifiers;
  call[operands.length + 1] = undefined;
  scratch.end = 0;
  encode(scratch, call[0], call[1], call[2], call[3], call[4], call[5], call[6], call[7], call[8], call[9]);
  if (scratch.end !== size) return false;
  for (let at = 0; at < size; at += 4) if (scratch.data.getInt32(at, true) !== words.values[at >> 2]) return false;
  return true;
}

class Candidate {
  private readonly size: number;
  private readonly mask: Int32Array;
  private readonly bits: Int32Array;
  private readonly printed: string;
  private readonly decoder: SignatureDecoder;
  /** What the printed text would be assembled by, which may try other forms first. */
  private readonly encode: Encoder;
  /** Where a listing leaves the suffix out, it goes back in if another form would take the text. */
  private readonly suffixed: Encoder | undefined;
  /** Longer forms, and those with more fixed bits, go first: DPP is a 32-bit form with a special source. */
  readonly precedence: number;

  constructor(
    index: DecoderIndex,
    mnemonic: string,
    private readonly form: Form,
    siblings: readonly Form[],
  ) {
    const [signature, , opcode2 = 0] = form;
    const { format, fixedMask, fixedBits, suffix, printsSuffix } = signature.encoding;
    this.size = format.size;
    this.mask = Int32Array.from(fixedMask);
    this.bits = Int32Array.from(fixedBits);
    if (format.opcode2 !== undefined) {
      this.mask[format.opcode2.word] |= format.opcode2.mask;
      this.bits[format.opcode2.word] |= opcode2;
    }
    this.printed = printedMnemonic(mnemonic, signature);
    this.decoder = index.decoders.of(signature);
    const rivals = siblings
      .slice(0, siblings.indexOf(form) + 1)
      .filter(([{ operands }]): boolean => operands.length === signature.operands.length);
    const alike = rivals.filter(([{ encoding }]): boolean => encoding.suffix === suffix);
    this.encode = chain(index.set.isa, printsSuffix ? alike : rivals, (): void => {});
    this.suffixed =
      printsSuffix || alike.length === rivals.length ? undefined : chain(index.set.isa, alike, (): void => {});
    this.precedence = 100 * format.size + fixedMask.reduce((sum, word): number => sum + countBits(word | 0), 0);
  }

  read(offset: number, available: number, verify: boolean): Draft | undefined {
    const { mask, bits } = this;
    if (this.size > available) return undefined;
    for (let index = 0; index < mask.length; index++)
      if ((words.values[index] & mask[index]) !== bits[index]) return undefined;
    const draft = this.decoder.decode(words, this.printed, this.form, offset);
    if (draft === undefined || draft.size > available) return undefined;
    if (!verify) return draft;
    draft.exact = encodesBack(this.encode, draft);
    if (draft.exact || this.suffixed === undefined) return draft;
    draft.exact = encodesBack(this.suffixed, draft);
    if (draft.exact) draft.mnemonic += this.form[0].encoding.suffix;
    return draft;
  }
}

type Listed = readonly [mnemonic: string, form: Form, siblings: readonly Form[]];

/** The top nine bits of the first word narrow down the formats that it can belong to. */
const PREFIX_SHIFT = 23;

class DecoderIndex {
  readonly decoders: SignatureDecoders;
  /** By a format's identifying mask, then by the bits under it. */
  private readonly listed = new Map<number, Map<number, Listed[]>>();
  /** By the first word's top bits: all the identifying bits that formats with such a start have. */
  private readonly masks = new Int32Array(1 << (32 - PREFIX_SHIFT));
  private readonly candidates = new Map<number, readonly Candidate[]>();
  private readonly made = new Map<Form, Candidate>();

  constructor(readonly set: InstructionSet) {
    this.decoders = new SignatureDecoders(set);
    for (const table of set.generation.tables) {
      for (const mnemonic in table) {
        const forms = availableForms(set.isa, table[mnemonic]);
        for (const form of forms) this.add([mnemonic, form, forms]);
      }
    }
    for (const [mask, byBits] of this.listed) {
      const starts = new Set([...byBits.keys()].map((bits): number => bits >>> PREFIX_SHIFT));
      const under = mask >>> PREFIX_SHIFT;
      for (let start = 0; start < this.masks.length; start++) if (starts.has(start & under)) this.masks[start] |= mask;
    }
  }

  candidatesFor(word: number): readonly Candidate[] {
    const key = word & this.masks[word >>> PREFIX_SHIFT];
    return this.candidates.get(key) ?? this.gather(key, word);
  }

  private add(listed: Listed): void {
    const [signature, opcode] = listed[1];
    const mask = signature.encoding.format.identity | 0;
    if (!this.listed.has(mask)) this.listed.set(mask, new Map());
    const byBits = this.listed.get(mask)!;
    const others = byBits.get(opcode & mask);
    if (others === undefined) byBits.set(opcode & mask, [listed]);
    else others.push(listed);
  }

  private gather(key: number, word: number): readonly Candidate[] {
    const found = [...this.listed].flatMap(([mask, byBits]): Listed[] => byBits.get(word & mask) ?? []);
    const candidates = found.map(([mnemonic, form, siblings]): Candidate => {
      if (!this.made.has(form)) this.made.set(form, new Candidate(this, mnemonic, form, siblings));
      return this.made.get(form)!;
    });
    candidates.sort((a, b): number => b.precedence - a.precedence);
    if (candidates.length > 0) this.candidates.set(key, candidates);
    return candidates;
  }
}

const indexes = new WeakMap<InstructionSet, DecoderIndex>();
let latest: DecoderIndex | undefined;

function indexOf(set: InstructionSet): DecoderIndex {
  if (latest?.set === set) return latest;
  if (!indexes.has(set)) indexes.set(set, new DecoderIndex(set));
  return (latest = indexes.get(set)!);
}

function loadWords(view: DataView, offset: number, available: number): void {
  const count = Math.min(available >> 2, 5);
  for (let index = 0; index < count; index++) words.values[index] = view.getInt32(offset + 4 * index, true);
}

/**
 * The instruction at `offset`, which must end by `end`: an exact reading if there is one, else the best.
 * Without `verify`, a reading that has no rival is taken on trust, and not marked exact.
 */
export function decodeInstruction(
  set: InstructionSet,
  view: DataView,
  offset: number,
  end: number,
  verify: boolean = true,
): Instruction | undefined {
  const available = end - offset;
  if (available < 4) return undefined;
  loadWords(view, offset, available);
  const candidates = indexOf(set).candidatesFor(words.values[0]);
  let best: Draft | undefined;
  for (let index = 0; index < candidates.length; index++) {
    const check = verify || index < candidates.length - 1;
    const draft = candidates[index].read(offset, available, check);
    if (draft !== undefined && (draft.exact || !check)) return draft;
    best ??= draft;
  }
  return best;
}

/** Reads what the assembler has just encoded, in the form that it chose. */
export function decodeAs(
  decoders: SignatureDecoders,
  mnemonic: string,
  form: Form,
  code: CodeBuffer,
  offset: number,
): Draft {
  loadWords(code.data, offset, code.end - offset);
  return decoders.of(form[0]).decode(words, printedMnemonic(mnemonic, form[0]), form, offset)!;
}
