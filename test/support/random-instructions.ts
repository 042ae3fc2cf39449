/* Random instructions, drawn from the generated descriptors: valid ones for every form, and near misses. */

import { floatConstant, integerConstant, LIT, wordsConstant } from '../../src/core/constant';
import type { Form, Modifier, OperandSlot, Signature, Spelling } from '../../src/core/form';
import { availableForms } from '../../src/core/isa';
import { ABS, NEG, SEXT, TRAITS } from '../../src/core/operand-bits';
import { OFF_REGISTER, Register, tuple, tupleFault } from '../../src/core/register';
import { decodeSymbolic } from '../../src/core/symbolic';
import type { InstructionSet } from '../../src/target/instruction-set';
import { assemblyText, sizeOf, withModifiers } from './assembly-text';
import { encodeByDescription } from './form-encoder';

export interface RandomInstruction {
  /** With the suffix of its form, where it has one. */
  mnemonic: string;
  form: Form;
  operands: unknown[];
  modifiers: Record<string, unknown> | undefined;
  text: string;
  /** What the descriptions give; nothing, for a near miss that they refuse. */
  bytes: Uint8Array | undefined;
}

export class Random {
  constructor(private state: number) {}

  /** From 0 to just under `limit` (mulberry32). */
  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  /** True in this share of all calls. It draws nothing where that is all of them. */
  isWithin(share: number): boolean {
    return share >= 1 || this.below(1_000_000) < share * 1_000_000;
  }

  of<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** The ends of a range are where faults are. */
  between(min: number, max: number): number {
    return this.oneIn(4) ? this.of([min, max]) : min + this.below(max - min + 1);
  }
}

const WIDTHS = [1, 1, 2, 2, 3, 4, 8];

/** A multisampled address has two registers at least. The form for one only serves to say so. */
const neverValid = (mnemonic: string, { operands }: Signature): boolean =>
  mnemonic === 'image_msaa_load' && operands[1].kind.syntax === 'register' && operands[1].kind.widths!.length === 1;

export class InstructionMaker {
  readonly random: Random;

  constructor(
    private readonly set: InstructionSet,
    seed: number,
  ) {
    this.random = new Random(seed);
  }

  /** Every form of the set, with its mnemonic and all the forms of that. */
  forms(): [string, Form, Form[]][] {
    return this.set.generation.tables.flatMap((table) =>
      Object.entries(table).flatMap(([mnemonic, all]) => {
        const forms = availableForms(this.set.isa, all);
        return forms
          .filter(([signature]) => !neverValid(mnemonic, signature))
          .map((form): [string, Form, Form[]] => [mnemonic, form, forms]);
      }),
    );
  }

  /** An instruction that this very form accepts. */
  valid(mnemonic: string, form: Form, siblings: Form[]): RandomInstruction {
    for (let attempt = 0; attempt < 50_000; attempt++) {
      const modifiers = this.modifiers(form[0]);
      const values = form[0].modifiers.read(this.set.isa, modifiers);
      if (values === undefined) continue;
      const widths = form[0].operands.map((_, at) =>
        form[0].rules.find(({ sized }) => sized?.operand === at)?.sized!.width(values),
      );
      const operands = form[0].operands.map((slot, at) => this.accepted(slot, widths[at]));
      // An instruction has one literal, which two draws seldom agree on.
      const literals = form[0].operands.flatMap(({ bits, kind }, at) => (bits.length === 0 && kind.type ? [at] : []));
      for (const at of literals) operands[at] = operands[literals[0]];
      if (this.encode([form], operands, modifiers)) return this.finish(mnemonic, form, siblings, operands, modifiers);
    }
    throw new Error(`no valid operands found for ${mnemonic}${form[0].encoding.suffix}`);
  }

  /** A valid instruction with one register or constant replaced by any other. It may still be valid. */
  nearMiss(mnemonic: string, form: Form, siblings: Form[]): RandomInstruction | undefined {
    const { operands, modifiers } = this.valid(mnemonic, form, siblings);
    const positions = form[0].operands.flatMap(({ kind }, at) => (kind.syntax === 'register' ? [at] : []));
    if (positions.length === 0) return undefined;
    const at = this.random.of(positions);
    const { kind } = form[0].operands[at];
    const width =
      this.random.oneIn(3) || !(operands[at] instanceof Register) ? this.random.of(WIDTHS) : operands[at].width || 1;
    const other =
      kind.type && this.random.oneIn(3) ? this.constant(form[0].operands[at], ~0) : this.register(~0, width);
    if (other === undefined) return undefined;
    operands[at] = other;
    return this.finish(mnemonic, form, siblings, operands, modifiers);
  }

  private encode(forms: Form[], operands: unknown[], modifiers: unknown): Uint8Array | undefined {
    const fitting = forms.filter(([signature]) => signature.operands.length === operands.length);
    return encodeByDescription(this.set.isa, fitting, [...operands, modifiers]);
  }

  private finish(
    stem: string,
    form: Form,
    siblings: Form[],
    operands: unknown[],
    modifiers: RandomInstruction['modifiers'],
  ): RandomInstruction {
    const [signature] = form;
    const { suffix } = signature.encoding;
    const mnemonic = stem + suffix;
    const text = assemblyText(this.set, mnemonic, form, operands, modifiers);
    const bytes = this.encode(
      siblings.filter(([each]) => each.encoding.suffix === suffix),
      operands,
      modifiers,
    );
    return { mnemonic, form, operands, modifiers, text, bytes };
  }

  private modifiers({ modifiers }: Signature): RandomInstruction['modifiers'] {
    const chosen = modifiers.list.filter((modifier) => modifier.default === undefined || this.random.oneIn(3));
    const entries = chosen.flatMap((modifier) => {
      const spelling = this.random.of(modifier.spellings);
      const value = this.modifierValue(modifier, spelling);
      return spelling.check(this.set.isa, value) < 0 ? [] : [[spelling.key, value]];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  private modifierValue(
    { bits }: Modifier,
    { syntax, range, values, length = 0, size = 1, symbolic }: Spelling,
  ): unknown {
    const { random } = this;
    if (syntax === 'integer') return random.between(...range!);
    if (syntax === 'choice') return random.of([...values!.keys()]);
    if (syntax === 'list') return Array.from({ length }, () => random.below(1 << size));
    if (syntax === 'symbolic') return decodeSymbolic(symbolic!, this.set.isa.symbols, random.below(2 ** sizeOf(bits)));
    return true;
  }

  private accepted(slot: OperandSlot, width: number | undefined): unknown {
    for (let attempt = 0; attempt < 200; attempt++) {
      const operand = this.operand(slot, width);
      if (operand !== undefined && slot.kind.check(this.set.isa, operand) >= 0) return operand;
    }
    return undefined;
  }

  private operand(slot: OperandSlot, sized: number | undefined): unknown {
    const { random } = this;
    const { syntax, range, values, symbolic, groups, widths, accepts = 0, type } = slot.kind;
    const vgprs = (width: number) => tuple('v', random.below(256 - width), width);
    if (syntax === 'immediate') return random.between(...range!);
    if (syntax === 'branch') return random.between(-0x8000, 0x7fff);
    if (syntax === 'choice') return random.of([...values!.keys()]);
    if (syntax === 'attribute') return { attr: random.between(...range!), channel: random.of([...'xyzw']) };
    if (syntax === 'symbolic')
      return decodeSymbolic(symbolic!, this.set.isa.symbols, random.below(random.of([4, 64, range![1] + 1])));
    if (syntax === 'list') {
      if (groups !== undefined) return groups.map(vgprs);
      const length = Math.min(sized ?? range![1], range![1]);
      return Array.from({ length }, (_, at) => vgprs(at === length - 1 ? (sized ?? length) - at : 1));
    }
    if (type !== undefined && (random.oneIn(4) || !(accepts & (TRAITS.inline - 1))))
      return this.constant(slot, accepts);
    return this.register(accepts, sized ?? (widths ? random.of(widths) : this.set.isa.waveSize / 32));
  }

  private sourceModifiers(accepts: number): number {
    return this.random.oneIn(3) ? this.random.of([NEG, ABS, NEG | ABS, SEXT]) & accepts : 0;
  }

  private register(accepts: number, width: number): Register | undefined {
    const { random } = this;
    if (width === 0) return OFF_REGISTER;
    const file = random.of(['v', 'v', 'v', 'v', 'a', 's', 's', 'ttmp', 'special'] as const);
    if (file === 'special') return random.of(this.set.generation.specials)[0].modified(this.sourceModifiers(accepts));
    const first = random.between(0, { v: 256, a: 256, s: 106, ttmp: 16 }[file] - width);
    if (tupleFault(file, first, width) !== undefined) return undefined;
    const whole = tuple(file, first, width);
    const halved = file === 'v' && width === 1 && accepts & TRAITS.half && (accepts !== ~0 || random.oneIn(4));
    return (halved ? random.of([whole.l, whole.h]) : whole).modified(this.sourceModifiers(accepts));
  }

  private constant({ kind }: OperandSlot, accepts: number): unknown {
    const { random } = this;
    const type = kind.type!;
    const small = random.between(-16, 64);
    const literal = 65 + random.below(2 ** Math.min(type.size, 32) - 65);
    const choices = [
      type.plain === 'integer' ? small : integerConstant(small, 0),
      type.plain === 'integer' && !(type.size === 64 && type.signExtends) ? literal : integerConstant(literal, 0),
      type.plain === 'float'
        ? random.of([...type.inlineValues, 1.5])
        : floatConstant(type.float, random.of([0.5, -2, 4]), 0),
    ];
    if (kind.accepts! & TRAITS.wideLiteral)
      choices.push(wordsConstant(random.below(2 ** 32) | 1, 1 + random.below(2 ** 30), 0));
    if (kind.accepts! & TRAITS.literal && type.size < 64 && random.oneIn(8))
      return integerConstant(random.below(64), LIT);
    const flags = this.sourceModifiers(accepts);
    return flags === 0 ? random.of(choices) : withModifiers(random.of(choices), flags, type);
  }
}

/** `rounds` valid instructions for each form of a set. */
export function randomInstructions(set: InstructionSet, seed: number, rounds = 1): RandomInstruction[] {
  const maker = new InstructionMaker(set, seed);
  return maker.forms().flatMap((form) => Array.from({ length: rounds }, () => maker.valid(...form)));
}
