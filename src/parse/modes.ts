/* The same processor under other flags, for advice on a line that those would make right. */

import { cached } from '../core/cached';
import type { Form } from '../core/form';
import { createIsa, type Isa } from '../core/isa';
import { formsOf, type InstructionSet } from '../target/instruction-set';
import { type Statement, withSuffix } from './statement';

export interface Mode {
  readonly isa: Isa;
  /** What `-mattr` needs for it. */
  readonly attributes: readonly string[];
}

const TRUE16 = 'real-true16';

const modesBySet = new WeakMap<InstructionSet, Mode[]>();

function modesOf({ generation, isa: { processor, features, waveSize } }: InstructionSet): Mode[] {
  const waves = processor.waveSizes.filter((size) => size !== waveSize).map((size) => [`wavefrontsize${size}`]);
  const halves = features.has('true16') && !features.has(TRUE16) ? [[TRUE16]] : [];
  const both = waves.flatMap((wave) => halves.map((half) => [...wave, ...half]));
  return [...waves, ...halves, ...both].map((added): Mode => {
    const changed = new Set([...features, ...added]);
    if (added[0] !== TRUE16) changed.delete(`wavefrontsize${waveSize}`);
    return { isa: createIsa(generation, processor, changed), attributes: added.map((feature) => `+${feature}`) };
  });
}

/** Those that change least come first. */
export function otherModes(set: InstructionSet): readonly Mode[] {
  return cached(modesBySet, set, () => modesOf(set));
}

export const flagFor = ({ attributes }: Mode): string => `-mattr=${attributes.join()}`;

export const formsInAnyMode = ({ generation }: InstructionSet, { mnemonic }: Statement): Form[] =>
  withSuffix(formsOf(generation, mnemonic.name), mnemonic.suffix);

/** The advice for a line that fits in another mode. */
export function wrongMode(set: InstructionSet, fits: (isa: Isa) => boolean): string | undefined {
  const mode = otherModes(set).find(({ isa }): boolean => fits(isa));
  if (mode === undefined) return undefined;
  const [present, wanted] = [set.isa.waveSize, mode.isa.waveSize];
  if (present === wanted) return `this syntax for 16-bit operands needs ${flagFor(mode)}`;
  const mask = present === 32 ? 'vcc_lo or one SGPR' : 'vcc or an SGPR pair';
  return `wave${present} takes ${mask} as a lane mask; these are the operands of wave${wanted}, which needs ${flagFor(mode)}`;
}
