/* Fills in what generations and processors inherit. */

import type { Processor } from '../../src/core/isa';
import {
  below,
  type ByGeneration,
  DefinitionError,
  type Definitions,
  type GenerationDefinition,
  type Place,
} from '../definitions';

/** A processor in one wave size, with or without the true16 syntax. */
export interface Configuration {
  readonly processor: Processor;
  readonly waveSize: 32 | 64;
  readonly features: ReadonlySet<string>;
}

export interface ResolvedGeneration {
  readonly name: string;
  /** Itself, then those that it follows. */
  readonly lineage: readonly string[];
  readonly firstTtmp: number;
  readonly processors: readonly Processor[];
  readonly configurations: readonly Configuration[];
}

type Inherited = Pick<Processor, 'features' | 'waveSizes' | 'registers'>;

const NOTHING: Inherited = { features: [], waveSizes: [64], registers: { s: 0, v: 0, a: 0, ttmp: 0 } };

function inherit(
  base: Inherited,
  { features = [], without = [], waveSizes, registers }: GenerationDefinition,
): Inherited {
  return {
    features: [...new Set([...base.features, ...features])]
      .filter((feature): boolean => !without.includes(feature))
      .sort(),
    waveSizes: waveSizes ?? base.waveSizes,
    registers: { ...base.registers, ...registers },
  };
}

/** A name, then the names that its `link` leads to. */
export function lineageOf<T>(
  section: ReadonlyMap<string, { value: T; place: Place }>,
  name: string,
  link: keyof T & string,
): string[] {
  const lineage = [name];
  for (;;) {
    const { value, place } = section.get(lineage.at(-1)!)!;
    const next = value[link] as string | undefined;
    if (next === undefined) return lineage;
    if (!section.has(next)) throw new DefinitionError(below(place, link), `"${next}" is not defined`);
    if (lineage.includes(next))
      throw new DefinitionError(below(place, link), `is cyclic: ${[...lineage, next].join(' -> ')}`);
    lineage.push(next);
  }
}

function resolveProcessor({ generations, processors }: Definitions, name: string): Processor {
  const chain = lineageOf(processors, name, 'like').map((each) => processors.get(each)!);
  const { value: root, place } = chain.at(-1)!;
  const generation = root.generation ?? '';
  if (!generations.has(generation)) throw new DefinitionError(place, 'needs "like", or a "generation" that is defined');
  const ancestors = lineageOf(generations, generation, 'follows').map((each) => generations.get(each)!);
  const { features, waveSizes, registers } = [...chain, ...ancestors].reduceRight(
    (base, { value }): Inherited => inherit(base, value),
    NOTHING,
  );
  const { version, elfMachine, aliases = [] } = chain[0].value;
  const [major, minor, stepping] = version.split('.').map(Number);
  return {
    name,
    generation,
    version: [major, minor, stepping],
    elfMachine: Number(elfMachine),
    features,
    waveSizes,
    registers,
    aliases,
  };
}

function configurationsOf(processor: Processor): Configuration[] {
  const plain = processor.features.filter((feature): boolean => feature !== 'real-true16');
  const syntaxes = plain.includes('true16') ? [plain, [...plain, 'real-true16']] : [plain];
  return processor.waveSizes.flatMap((waveSize): Configuration[] =>
    syntaxes.map((features): Configuration => ({
      processor,
      waveSize,
      features: new Set([...features, `wavefrontsize${waveSize}`]),
    })),
  );
}

export function resolveGenerations(definitions: Definitions): ResolvedGeneration[] {
  const all = [...definitions.processors.keys()].map((name): Processor => resolveProcessor(definitions, name));
  return [...definitions.generations.keys()].flatMap((name): ResolvedGeneration[] => {
    const lineage = lineageOf(definitions.generations, name, 'follows');
    const firstTtmp =
      lineage
        .map((each) => definitions.generations.get(each)!.value.firstTtmp)
        .find((code): boolean => code !== undefined) ?? 0;
    const processors = all.filter((processor): boolean => processor.generation === name);
    return processors.length === 0
      ? []
      : [{ name, lineage, firstTtmp, processors, configurations: processors.flatMap(configurationsOf) }];
  });
}

export function checkGenerationNames(definitions: Definitions, names: readonly string[], place: Place): void {
  const unknown = names.find((name): boolean => !definitions.generations.has(name));
  if (unknown !== undefined)
    throw new DefinitionError(
      below(place, unknown),
      `is no generation; they are ${[...definitions.generations.keys()].join(', ')}`,
    );
}

/** A value holds from its generation on, until a later one changes or ends it. */
export function valueIn<T>(generation: ResolvedGeneration, values: ByGeneration<T>): T | undefined {
  const latest = generation.lineage.find((name): boolean => Object.hasOwn(values, name));
  return latest === undefined ? undefined : (values[latest] ?? undefined);
}

export const satisfies = (features: ReadonlySet<string>, needs: readonly string[]): boolean =>
  needs.every((need): boolean => features.has(need.replace('!', '')) !== need.startsWith('!'));
