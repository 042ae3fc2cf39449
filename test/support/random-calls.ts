/* Random typed calls on the borders between the forms of a mnemonic. */

import type { Form, Generation, Modifier, OperandKind, Signature } from '../../src/core/form';
import { availableForms, createIsa, type Isa } from '../../src/core/isa';
import { ABS, NEG, SEXT } from '../../src/core/operand-bits';
import { OFF_REGISTER, type Register, tuple } from '../../src/core/register';
import { decodeSymbolic } from '../../src/core/symbolic';
import { abs, bf16, bits, f16, f32, f64, lit, lit64, neg, sext } from '../../src/core/values';
import { Random } from './random-instructions';

const NUMBERS = [0, 1, 7, 64, 65, -1, -16, -17, 0.5, -4, 1.5, 255, 0xffff, 0x12345, -0x80000000, 2 ** 32, NaN];
const CONSTANTS = [
  ...NUMBERS,
  ...[1n, 2n ** 40n, bits(1), bits(0x3c00), f16(1), bf16(1), f32(1), f32(1.5), f64(2), lit(1), lit64(1)],
  ...[neg(1), neg(1.5), abs(-2), neg(bits(1)), neg(f16(1)), sext(1), sext(bits(300))],
];
const JUNK = [undefined, null, 'v1', true, {}, { clamp: true }, [tuple('v', 0, 1)]];

/** Some of every file, width and alignment, on both sides of each limit. */
function someRegisters({ specials }: Generation): Register[] {
  const vectors = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32].flatMap((width) =>
    [0, 1, 6, 64, 127, 128, 255].flatMap((first) => [
      tuple('v', first, width),
      tuple('a', Math.min(first, 200), width),
    ]),
  );
  const halves = [0, 3, 127, 128].flatMap((first) => [tuple('v', first, 1).l, tuple('v', first, 1).h]);
  const scalars = [1, 2, 3, 4, 8, 16].flatMap((width) =>
    [0, 4, 88, 92, 96, 100, 104].filter((first) => first + width <= 106).map((first) => tuple('s', first, width)),
  );
  const others = [tuple('s', 95, 1), tuple('ttmp', 0, 1), tuple('ttmp', 12, 2), tuple('ttmp', 4, 4), OFF_REGISTER];
  return [...vectors, ...halves, ...scalars, ...others, ...specials.map(([register]) => register)];
}

export class CallMaker {
  readonly isa: Isa;
  /** The forms of each function, by its mnemonic with its suffix. */
  readonly functions = new Map<string, Form[]>();
  readonly stems = new Map<string, string>();
  private readonly random: Random;
  private readonly anything: unknown[];
  private readonly accepted = new Map<OperandKind, unknown[]>();

  constructor({ isa, generation }: { isa: Isa; generation: Generation }, seed: number) {
    const halves = isa.features.has('true16') ? ['real-true16'] : [];
    this.isa = createIsa(generation, isa.processor, new Set([...isa.features, ...halves]));
    this.random = new Random(seed);
    const registers = someRegisters(generation);
    const modified = registers
      .filter(({ width }) => width <= 2)
      .map((register) => register.modified(this.random.of([NEG, ABS, NEG | ABS, SEXT])));
    this.anything = [...registers, ...modified, ...CONSTANTS];
    for (const [stem, forms] of generation.tables.flatMap((table) => Object.entries(table))) {
      for (const form of availableForms(this.isa, forms)) {
        for (const mnemonic of new Set([stem, stem + form[0].encoding.suffix])) {
          this.functions.set(mnemonic, [...(this.functions.get(mnemonic) ?? []), form]);
          this.stems.set(mnemonic, stem);
        }
      }
    }
  }

  /** For each form and round: a call that suits it, and that call with one part taken from elsewhere. */
  *calls(mnemonic: string, rounds: number): Generator<unknown[]> {
    const siblings = this.functions.get(this.stems.get(mnemonic)!)!;
    for (const [signature] of this.functions.get(mnemonic)!) {
      for (let round = 0; round < rounds; round++) {
        const call = this.call(signature);
        yield call;
        yield this.changed(call, this.call(this.random.of(siblings)[0]));
      }
    }
  }

  private call({ operands, modifiers, rules }: Signature): unknown[] {
    const odds = this.random.of([2, 6, 1000]);
    const chosen = modifiers.list.filter((modifier) => modifier.default === undefined || this.random.oneIn(odds));
    const options = Object.fromEntries(chosen.map((modifier) => this.option(modifier)));
    const values = modifiers.read(this.isa, options);
    const widthAt = (at: number) => values && rules.find(({ sized }) => sized?.operand === at)?.sized!.width(values);
    const given = operands.map(({ kind }, at) => this.operand(kind, widthAt(at)));
    return [...given, chosen.length > 0 || this.random.oneIn(8) ? options : undefined];
  }

  private changed(call: unknown[], other: unknown[]): unknown[] {
    const { random } = this;
    const at = random.below(call.length);
    const options = (each: unknown[]) => each.at(-1) as object | undefined;
    switch (random.below(8)) {
      case 0:
        return call.toSpliced(at, 1);
      case 1:
        return call.toSpliced(at, 0, random.of(this.anything));
      case 2:
        return call.with(at, random.of(JUNK));
      case 3:
        return call.with(-1, { ...options(call), ...options(other) });
      case 4:
        return call.with(-1, options(other));
      case 5:
        return call.with(at, other[at]);
      default:
        return call.with(at, random.of(this.anything));
    }
  }

  private option(modifier: Modifier): [string, unknown] {
    const { random } = this;
    const { key, syntax, range, values, length = 0, size = 1, symbolic } = random.of(modifier.spellings);
    if (random.oneIn(40)) return [key, random.of([undefined, false, -1, 1, 2 ** 24, 'x'])];
    if (syntax === 'integer') return [key, random.between(...range!)];
    if (syntax === 'choice') return [key, random.of([...values!.keys()])];
    if (syntax === 'list') return [key, Array.from({ length }, () => random.below(1 << size))];
    if (syntax === 'symbolic') return [key, decodeSymbolic(symbolic!, this.isa.symbols, random.below(128))];
    return [key, modifier.default === undefined || !random.oneIn(3)];
  }

  private operand(kind: OperandKind, width: number | undefined): unknown {
    const { random } = this;
    const { syntax, range = [0, 0], groups, values, symbolic } = kind;
    const vgprs = (count: number) => tuple('v', random.below(200), count);
    if (syntax === 'immediate' || syntax === 'branch') return random.between(...range);
    if (syntax === 'choice') return random.of([...values!.keys()]);
    if (syntax === 'attribute') return { attr: random.between(...range), channel: random.of([...'xyzw']) };
    if (syntax === 'symbolic') return decodeSymbolic(symbolic!, this.isa.symbols, random.below(64));
    if (syntax === 'list') {
      const length = Math.min(width ?? range[1], range[1]);
      const last = Math.min(12, (width ?? length) - length + 1);
      return (groups ?? Array.from({ length }, (_, at) => (at === length - 1 ? last : 1))).map(vgprs);
    }
    if (!this.accepted.has(kind))
      this.accepted.set(
        kind,
        this.anything.filter((each) => kind.check(this.isa, each) >= 0),
      );
    const fitting = this.accepted.get(kind)!;
    return random.of(width === undefined ? fitting : fitting.filter((each) => (each as Register).width === width));
  }
}
