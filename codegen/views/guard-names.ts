/* The view of `guards.ts`: the tests that a generation's choosers make, gathered as they ask for them. */

import { groupBy } from '../../src/core/group';
import type { ResolvedSignature } from '../resolve/classes';
import type { ResolvedKind } from '../resolve/operands';
import type { KeysByModifier } from './guards';
import type { Kinds } from './kinds';
import { upperSnakeCase } from './naming';
import { literal } from './source-text';

const MOST_BITS = 30;

const featureName = (feature: string): string => `HAS_${upperSnakeCase(feature)}`;

export class GuardNames {
  /** Those that some chooser asks about, in the order of their bits. */
  readonly features: string[] = [];
  readonly keys: KeysByModifier;
  /** All that `guards.ts` exports. */
  readonly names = new Set<string>(['keysOf']);
  /** The modifiers and the kinds that some test asks about. */
  private readonly telling = new Set<string>();
  private readonly tested: ResolvedKind[] = [];

  constructor(
    signatures: readonly ResolvedSignature[],
    private readonly kinds: Kinds,
  ) {
    const modifiers = groupBy(
      signatures.flatMap((each) => each.modifiers),
      ({ name }): string => name,
    );
    this.keys = new Map(
      [...modifiers].map(([name, all]) => [
        name,
        new Set(all.flatMap(({ spellings }) => spellings.map(({ key }) => key))),
      ]),
    );
  }

  /** Its bit of `isa.formFeatures`. */
  ofFeature(feature: string): string {
    if (!this.features.includes(feature)) this.features.push(feature);
    return this.exported(featureName(feature));
  }

  /** Its bit of `keysOf`. */
  ofModifier(modifier: string): string {
    this.telling.add(modifier);
    return this.exported(upperSnakeCase(modifier));
  }

  /** The test of whether an operand is of its sort. */
  ofKind(kind: ResolvedKind): string {
    this.tested.push(kind);
    return this.exported(this.kinds.testOf(kind));
  }

  view(): object {
    if (Math.max(this.telling.size + 1, this.features.length) > MOST_BITS)
      throw new Error('too many modifiers or features tell forms apart for one set of bits');
    const telling = [...this.telling];
    const keys = [...new Set(telling.flatMap((modifier): string[] => [...this.keys.get(modifier)!]))];
    const bitsOf = (key: string): string =>
      telling
        .filter((modifier): boolean => this.keys.get(modifier)!.has(key))
        .map(upperSnakeCase)
        .join(' | ');
    return {
      featureBits: this.features.map((feature, bit) => ({ name: featureName(feature), bit })),
      // Bit 0 is for any other key.
      keyBits: telling.map((modifier, index) => ({ name: upperSnakeCase(modifier), bit: index + 1 })),
      keyCases: [...groupBy(keys, bitsOf)].map(([bits, group]) => ({ bits, keys: group.map(literal) })),
      tests: this.kinds.fitsView(this.tested),
    };
  }

  private exported(name: string): string {
    this.names.add(name);
    return name;
  }
}
