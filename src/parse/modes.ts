/* The same processor under other flags, for advice on a line that those would make right. */

import { createIsa, type Isa } from '../core/isa';
import type { InstructionSet } from '../target/instruction-set';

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
  if (!modesBySet.has(set)) modesBySet.set(set, modesOf(set));
  return modesBySet.get(set)!;
}

export const flagFor = ({ attributes }: Mode): string => `-mattr=${attributes.join()}`;
