/* What a string in a class can refer to: `$parameters`, flags, features and generations. */

import {
  type Alternatives,
  type Computed,
  type Conditional,
  DefinitionError,
  type Definitions,
  type Guarded,
  listOf,
  type Place,
} from '../definitions';
import { ExpressionError, fold, foldCondition, type Folded, isKnown, type Names, onlyNames } from './expression';
import { type ResolvedGeneration, satisfies } from './generations';

export interface Context {
  readonly definitions: Definitions;
  readonly generation: ResolvedGeneration;
  /** Of all generations. */
  readonly knownFeatures: ReadonlySet<string>;
}

/** Thrown when a condition asks for a feature that only some of the generation's processors have. */
class Undecided {
  constructor(readonly feature: string) {}
}

export class Scope {
  constructor(
    readonly context: Context,
    readonly place: Place,
    /** The features that are taken to be present, or with `!` absent. */
    readonly needs: readonly string[],
    readonly parameters: Readonly<Record<string, string>> = {},
    readonly flags: ReadonlySet<string> = new Set(),
  ) {}

  fail(cause: string): never {
    throw new DefinitionError(this.place, cause);
  }

  at(place: Place): Scope {
    return new Scope(this.context, place, this.needs, this.parameters, this.flags);
  }

  binding(parameters: Readonly<Record<string, string>>): Scope {
    return new Scope(this.context, this.place, this.needs, { ...this.parameters, ...parameters }, this.flags);
  }

  flagged(flags: readonly string[]): Scope {
    const unknown = flags.find((flag): boolean => !this.context.definitions.flags.has(flag));
    if (unknown !== undefined) this.fail(`unknown flag "${unknown}"`);
    return new Scope(this.context, this.place, this.needs, this.parameters, new Set([...this.flags, ...flags]));
  }

  /** Fills in `$name`, and `$name.attribute` where the parameter is a type. */
  text(template: string): string {
    if (!template.includes('$')) return template;
    return template.replace(/\$([a-z]\w*)(?:\.([a-z]\w*))?/gi, (_match, name: string, attribute?: string): string => {
      if (!Object.hasOwn(this.parameters, name)) this.fail(`unknown parameter $${name}`);
      const value = this.parameters[name];
      if (attribute === undefined) return value;
      const type =
        this.context.definitions.types.get(value)?.value ?? this.fail(`$${name} is "${value}", which is no type`);
      const attributes: Record<string, unknown> = {
        present: type.width > 0,
        constants: type.size !== undefined,
        size: 0,
        float: false,
        signed: type.float ?? false,
        half: false,
        twoF16: type.plain === 'none' && type.format === 'f16',
        ...type,
      };
      return Object.hasOwn(attributes, attribute)
        ? String(attributes[attribute])
        : this.fail(`a type has no attribute "${attribute}"`);
    });
  }

  holds(condition: string | undefined): boolean {
    return this.decides(condition, (name): boolean => this.test(name));
  }

  /** A condition over other names than flags, features and generations. */
  decides(condition: string | undefined, test: (name: string) => boolean): boolean {
    if (condition === undefined) return true;
    const text = this.text(condition);
    return Boolean(this.folding(condition, (): Folded => foldCondition(text, test)));
  }

  /** The string without its condition, where that holds. */
  guarded(value: Guarded | undefined): string | undefined {
    if (value === undefined) return undefined;
    if (!value.includes(' if ')) return this.text(value);
    const [text, condition] = value.split(' if ');
    return this.holds(condition) ? this.text(text) : undefined;
  }

  all(values: Guarded | readonly Guarded[] | undefined | null): string[] {
    return listOf(values)
      .map((value): string | undefined => this.guarded(value))
      .filter((text): text is string => text !== undefined);
  }

  pick<T extends Conditional>(alternatives: Alternatives<T> | null): T | undefined {
    return listOf(alternatives).find((each): boolean => this.holds(each.if));
  }

  /** In an expression, `{CONDITION}` is true or false. */
  expression(source: string, names: Names): Folded {
    const text = source.replace(/\{([^}]*)\}/g, (_match, condition: string): string => String(this.holds(condition)));
    return this.folding(source, (): Folded => fold(this.text(text), names));
  }

  number(value: Computed): number {
    if (typeof value === 'number') return value;
    const folded = this.expression(
      value,
      onlyNames((name): never => this.fail(`"${value}" must come to a number, but has the name ${name}`)),
    );
    return Number(isKnown(folded) && folded);
  }

  private folding(source: string, work: () => Folded): Folded {
    try {
      return work();
    } catch (error) {
      if (error instanceof ExpressionError) this.fail(`in "${source}": ${error.message}`);
      throw error;
    }
  }

  private test(name: string): boolean {
    const { definitions, generation, knownFeatures } = this.context;
    if (definitions.flags.has(name)) return this.flags.has(name);
    if (name.endsWith('+') && definitions.generations.has(name.slice(0, -1)))
      return generation.lineage.includes(name.slice(0, -1));
    if (definitions.generations.has(name)) return generation.name === name;
    if (!knownFeatures.has(name)) this.fail(`"${name}" in a condition is no flag, feature or generation`);
    const possible = generation.configurations.filter(({ features }): boolean => satisfies(features, this.needs));
    const having = possible.filter(({ features }): boolean => features.has(name)).length;
    if (having > 0 && having < possible.length) throw new Undecided(name);
    return having > 0;
  }
}

export interface Outcome<T> {
  readonly needs: readonly string[];
  readonly value: T;
}

/** Evaluates once for each way in which the features that it asks about can fall, and joins ways that agree. */
export function explore<T>(
  context: Context,
  place: Place,
  evaluate: (scope: Scope) => T,
  needs: readonly string[] = [],
): Outcome<T>[] {
  try {
    return [{ needs, value: evaluate(new Scope(context, place, needs)) }];
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    const [present, absent] = [error.feature, `!${error.feature}`].map((need) =>
      explore(context, place, evaluate, [...needs, need]),
    );
    const agree =
      present.length === 1 &&
      absent.length === 1 &&
      JSON.stringify(present[0].value) === JSON.stringify(absent[0].value);
    return agree ? [{ needs, value: present[0].value }] : [...present, ...absent];
  }
}

/** The sets of features under which a condition holds: none for never, one empty set for always. */
export function whereHolds(context: Context, place: Place, condition: string | undefined): (readonly string[])[] {
  const outcomes = explore(context, place, (scope): boolean => scope.holds(condition));
  return outcomes.filter(({ value }): boolean => value).map(({ needs }) => needs);
}
