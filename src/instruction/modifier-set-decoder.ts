/* Reads all the modifiers of an instruction at once. Code has few combinations of them, so each is worked out once. */

import type { ModifierSet, ModifierValues } from '../core/form';
import type { Isa } from '../core/isa';
import { BitPattern, maskOf, readBits } from './fields';
import type { ModifierDecoder } from './modifier-decoder';

export const NO_MODIFIERS: Readonly<Record<string, unknown>> = Object.freeze({});

/** What the modifier fields of an instruction say, with the bits that say it. */
export class Combination extends BitPattern {
  constructor(
    mask: readonly number[],
    words: Int32Array,
    /** As the typed API takes them. */
    readonly modifiers: Readonly<Record<string, unknown>>,
    /** As a listing shows them. */
    readonly text: string,
    /** What the encoder's own reader makes of `modifiers`; where it refuses them, what the fields hold. */
    readonly values: ModifierValues,
    readonly accepted: boolean,
    /** 0 if they are accepted, and each gives back the bits that it came from. */
    readonly doubt: number,
    /** Another with the same hash. */
    readonly next: Combination | undefined,
  ) {
    super(mask, words);
  }
}

/** Offsets and lane permutations have too many values to keep all. */
const MOST_REMEMBERED = 2048;
const HASH_BITS = 9;

export class ModifierSetDecoder {
  /** By word, the bits that the modifiers are read from. */
  readonly reads: readonly number[];
  /** Every field 0. */
  private readonly pattern: BitPattern;
  private readonly fields: Record<string, number>;
  /** By hash. */
  private readonly known = new Array<Combination | undefined>(1 << HASH_BITS).fill(undefined);
  private count = 0;

  constructor(
    private readonly isa: Isa,
    private readonly set: ModifierSet,
    private readonly decoders: readonly ModifierDecoder[],
    private readonly printsSuffix: boolean,
  ) {
    this.reads = maskOf(decoders.map(({ bits }) => bits));
    this.pattern = new BitPattern(this.reads, [0, 0, 0, 0]);
    this.fields = Object.fromEntries(decoders.map(({ name }): [string, number] => [name, 0]));
  }

  /** Nothing, where a field holds what its modifier cannot be. */
  read(words: Int32Array): Combination | undefined {
    const hash = this.pattern.hash(words) >>> (32 - HASH_BITS);
    for (let known = this.known[hash]; known !== undefined; known = known.next) if (known.matches(words)) return known;
    return this.work(words, hash);
  }

  private work(words: Int32Array, hash: number): Combination | undefined {
    const { decoders, fields } = this;
    for (let index = 0; index < decoders.length; index++)
      fields[decoders[index].name] = readBits(words, decoders[index].bits);
    let modifiers: Record<string, unknown> = NO_MODIFIERS;
    let text = '';
    for (let index = 0; index < decoders.length; index++) {
      const decoder = decoders[index];
      const number = decoder.adjust === undefined ? fields[decoder.name] : decoder.adjust(fields);
      const reading = decoder.read(number);
      if (reading === undefined) return undefined;
      text += reading.text;
      // Without a suffix, the modifiers that are always printed are what picks this form.
      if (number === decoder.default && (this.printsSuffix || reading.text === '')) continue;
      if (modifiers === NO_MODIFIERS) modifiers = {};
      modifiers[reading.key] = reading.value;
    }
    const checked = this.set.read(this.isa, modifiers === NO_MODIFIERS ? undefined : modifiers);
    const values = { ...(checked ?? fields) };
    let doubt = Number(checked === undefined);
    for (const { name, size, adjust } of decoders)
      doubt |= (values[name] ^ fields[name]) & (adjust === undefined ? -1 : (1 << size) - 1);
    if (++this.count % MOST_REMEMBERED === 0) this.known.fill(undefined);
    const { reads, known } = this;
    return (known[hash] = new Combination(
      reads,
      words,
      modifiers,
      text,
      values,
      checked !== undefined,
      doubt,
      known[hash],
    ));
  }
}
