/* Works out the hardware facts and the descriptor fields of one processor. */

import type { Processor } from '../../src/core/isa';
import {
  below,
  type Computed,
  DefinitionError,
  type Definitions,
  type DescriptorFieldDefinition,
  type FactDefinition,
  listOf,
  type Place,
  type Placed,
} from '../definitions';
import { type Constant, ExpressionError, fold, foldCondition, type Folded, onlyNames } from './expression';
import { lineageOf } from './generations';

export type Fact = Constant | readonly number[] | readonly string[];

export interface ResolvedField {
  readonly name: string;
  readonly word: number;
  readonly shift: number;
  /** 0 for a field without bits. */
  readonly width: number;
  readonly maximum: number;
  readonly refusal: string | undefined;
  readonly initial: number | string | null;
  readonly userSgprs: number;
  readonly derived: boolean;
}

export interface ResolvedHardware {
  readonly facts: Readonly<Record<string, Fact>>;
  readonly fields: readonly ResolvedField[];
}

/** What conditions and expressions can name, for one processor. */
class ProcessorScope {
  readonly facts: Record<string, Fact> = {};
  /** The names whose values it takes, the nearest first. */
  readonly ancestry: readonly string[];
  private readonly lineage: readonly string[];

  constructor(
    private readonly definitions: Definitions,
    readonly processor: Processor,
  ) {
    this.lineage = lineageOf(definitions.generations, processor.generation, 'follows');
    this.ancestry = [...lineageOf(definitions.processors, processor.name, 'like'), ...this.lineage];
  }

  holds(place: Place, condition: string): boolean {
    return Boolean(this.folding(place, condition, () => foldCondition(condition, (name) => this.test(name))));
  }

  evaluate(place: Place, value: Computed): Constant {
    if (typeof value === 'number') return value;
    const text = value.replace(/\{([^}]*)\}/g, (_match, condition: string) => String(this.holds(place, condition)));
    const names = onlyNames((name): Constant => this.fact(name));
    return this.folding(place, value, () => fold(text, names)) as Constant;
  }

  private folding(place: Place, text: string, work: () => Folded): Folded {
    try {
      return work();
    } catch (error) {
      throw error instanceof ExpressionError ? new DefinitionError(place, `in "${text}": ${error.message}`) : error;
    }
  }

  private fact(name: string): Constant {
    const fact = Object.hasOwn(this.facts, name) ? this.facts[name] : undefined;
    if (fact === undefined || typeof fact === 'object')
      throw new ExpressionError(`"${name}" is no feature, generation or earlier fact`);
    return fact;
  }

  private test(name: string): Constant {
    const { generations, processors } = this.definitions;
    if (name.endsWith('+') && generations.has(name.slice(0, -1))) return this.lineage.includes(name.slice(0, -1));
    if (generations.has(name)) return this.processor.generation === name;
    const isFeature = [...generations.values(), ...processors.values()].some(({ value }) =>
      value.features?.includes(name),
    );
    return isFeature ? this.processor.features.includes(name) : this.fact(name);
  }
}

function resolveFacts(definitions: Definitions, scope: ProcessorScope): void {
  for (const [name, { value: definition, place }] of definitions.hardware) {
    const { value, values = {} } = definition;
    const stray = Object.keys(values).find(
      (key) => !definitions.generations.has(key) && !definitions.processors.has(key),
    );
    if (stray !== undefined) throw new DefinitionError(below(place, 'values', stray), 'is no processor or generation');
    const nearest = scope.ancestry.find((key): boolean => Object.hasOwn(values, key));
    const given: FactDefinition | undefined = nearest === undefined ? value : values[nearest];
    if (given === undefined) throw new DefinitionError(place, `has no value for ${scope.processor.name}`);
    scope.facts[name] = typeof given === 'string' ? scope.evaluate(place, given) : given;
  }
}

function resolveField(
  definitions: Definitions,
  scope: ProcessorScope,
  [name, { value, place }]: [string, Placed<DescriptorFieldDefinition>],
): ResolvedField {
  const { initial = 0, userSgprs = 0, derived = false, refusals = {} } = value;
  if (value.word !== undefined && !definitions.descriptorWords.has(value.word))
    throw new DefinitionError(below(place, 'word'), `"${value.word}" is not defined`);
  if (typeof initial === 'string' && !definitions.switchableFeatures.has(initial.replace(/^!/, '')))
    throw new DefinitionError(below(place, 'initial'), `"${initial}" is no switchable feature`);
  const [bits] =
    listOf(value.bits)
      .map((each): string[] => each.split(' if '))
      .find(([, condition = 'true']): boolean => scope.holds(place, condition)) ?? [];
  const [high = -1, low = Math.max(high, 0)] = bits?.split(':').map(Number) ?? [];
  if (bits !== undefined && (high < low || high > 31))
    throw new DefinitionError(below(place, 'bits'), `${bits} must give the high bit first, and lie in one word`);
  const width = high - low + 1;
  return {
    name,
    word: definitions.descriptorWords.get(value.word ?? '')?.value ?? 0,
    shift: low,
    width,
    maximum: Number(scope.evaluate(place, value.maximum ?? 2 ** Math.max(width, 1) - 1)),
    refusal: Object.entries(refusals).find(([condition]): boolean => scope.holds(place, condition))?.[1],
    initial,
    userSgprs,
    derived,
  };
}

function checkDisjoint(definitions: Definitions, processor: Processor, fields: readonly ResolvedField[]): void {
  const present = fields.filter(({ refusal, width }): boolean => refusal === undefined && width > 0);
  present.forEach(({ name, word, shift, width }, index): void => {
    const rival = present
      .slice(0, index)
      .find((other) => other.word === word && other.shift < shift + width && shift < other.shift + other.width);
    if (rival)
      throw new DefinitionError(
        definitions.descriptorFields.get(name)!.place,
        `overlaps ${rival.name} on ${processor.name}`,
      );
  });
}

export function resolveHardware(definitions: Definitions, processor: Processor): ResolvedHardware {
  const scope = new ProcessorScope(definitions, processor);
  resolveFacts(definitions, scope);
  const fields = [...definitions.descriptorFields].map((entry): ResolvedField =>
    resolveField(definitions, scope, entry),
  );
  checkDisjoint(definitions, processor, fields);
  return { facts: scope.facts, fields };
}
