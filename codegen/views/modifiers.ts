/* The view of `modifiers.ts`: one reader of options objects for each set of modifiers. */

import { camelCase } from '../../src/core/names';
import type { ResolvedSignature } from '../resolve/classes';
import { runsOf } from '../resolve/formats';
import type { ResolvedModifier, ResolvedSpelling } from '../resolve/modifiers';
import { expressionText, IN_ROUTINE } from './expression-text';
import { capitalized, Code, either, hex, Interned, literal } from './source-text';

/** What a spelling takes, for messages and hover text. */
export function allowedValues({ syntax, range, must, values, length, size = 1, symbolic }: ResolvedSpelling): string {
  if (syntax === 'integer') return range!.join(' to ');
  if (syntax === 'choice') return either(values!.map(([label]) => label));
  if (syntax === 'list') return `a list of ${length} numbers, each ${size === 1 ? '0 or 1' : `0 to ${2 ** size - 1}`}`;
  if (syntax === 'symbolic') return `a ${symbolic} value`;
  return String(must ?? (syntax === 'word' || 'true or false'));
}

interface ReaderView {
  readonly name: string;
  readonly reader: string;
  readonly variables: readonly { name: string; initial: string }[];
  /** What a call without modifiers gets, unless one is required. */
  readonly defaults: string | undefined;
  readonly cases: readonly { key: string; variable: string; check: string }[];
  /** Modifiers with several spellings stay unset until the loop ends, so that a second spelling is noticed. */
  readonly fallbacks: readonly { name: string; value: number }[];
  readonly anyNegative: string;
  readonly list: string;
  readonly ranks: string;
}

export interface ModifiersView {
  readonly choices: readonly { name: string; entries: string }[];
  readonly spellings: readonly { name: string; value: string }[];
  readonly modifiers: readonly { name: string; descriptor: string }[];
  readonly sets: readonly ReaderView[];
}

export class ModifierSets {
  private readonly choices = new Interned<ResolvedSpelling['values']>();
  private readonly spellings = new Interned<string>();
  private readonly modifiers = new Interned<ResolvedModifier>();
  private readonly sets = new Interned<readonly ResolvedModifier[]>();

  /** Its reader is `read` and the name. */
  nameOf({ modifiers, className }: ResolvedSignature): string {
    return this.sets.name(JSON.stringify(modifiers), modifiers, (): string => {
      const stem = modifiers.length > 3 ? className.toLowerCase() : modifiers.map(({ name }): string => name).join('_');
      return camelCase(`${stem || 'no'}_modifiers`);
    });
  }

  view(): ModifiersView {
    const sets = this.sets.entries.map(({ name, value }): ReaderView => this.reader(name, value));
    const modifiers = this.modifiers.entries.map(({ name, value }) => ({ name, descriptor: this.descriptor(value) }));
    return {
      sets,
      modifiers,
      spellings: this.spellings.entries,
      choices: this.choices.entries.map(({ name, value }) => ({ name, entries: literal(value) })),
    };
  }

  private choiceName({ key, values }: ResolvedSpelling): string {
    return this.choices.name(JSON.stringify(values), values, (): string => `${key}Choices`);
  }

  private check(spelling: ResolvedSpelling, fieldSize: number): string {
    const { syntax, range: [min, max] = [0, 0], base = 0, must } = spelling;
    if (must !== undefined) return `value === ${must} ? ${Number(must)} : REFUSED`;
    if (syntax === 'word') return `value === true ? ${hex(base)} : REFUSED`;
    if (syntax === 'choice') return `choice(value, ${this.choiceName(spelling)})`;
    if (syntax === 'list' && spelling.size === 1) return `bitList(value, ${spelling.length})`;
    if (syntax === 'list') return `list(value, ${spelling.length}, ${spelling.size})`;
    if (syntax === 'symbolic') return `encode${capitalized(spelling.symbolic!)}(isa.symbols, value)`;
    const check = syntax === 'integer' ? `integer(value, ${min}, ${max}, ${hex(2 ** fieldSize - 1)})` : 'flag(value)';
    return base === 0 ? check : `plus(${check}, ${hex(base)})`;
  }

  private descriptor(modifier: ResolvedModifier): string {
    const { name, bits, unprinted, message, decode } = modifier;
    const spellings = modifier.spellings.map((spelling): object => ({
      ...spelling,
      must: undefined,
      values: spelling.values && new Code(this.choiceName(spelling)),
      allowed: allowedValues(spelling),
      check: new Code(`(isa, value) => ${this.check(spelling, bits.length)}`),
    }));
    const text = literal(spellings);
    const shared = new Code(this.spellings.name(text, text, (): string => `${name}Spellings`));
    return literal({
      name,
      bits: runsOf(bits),
      default: modifier.default,
      unprinted,
      message,
      decode: decode && new Code(`(given) => ${expressionText(decode, IN_ROUTINE)}`),
      spellings: shared,
    });
  }

  private reader(name: string, modifiers: readonly ResolvedModifier[]): ReaderView {
    const several = (modifier: ResolvedModifier): boolean => modifier.spellings.length > 1;
    const optional = modifiers.every((modifier): boolean => modifier.default !== undefined);
    const names = modifiers.map((modifier): string =>
      this.modifiers.name(
        JSON.stringify({ ...modifier, rank: 0 }),
        modifier,
        (): string => `${camelCase(modifier.id)}Modifier`,
      ),
    );
    return {
      name,
      reader: `read${capitalized(name)}`,
      variables: modifiers.map((each) => ({
        name: each.name,
        initial: several(each) || each.default === undefined ? 'UNSET' : String(each.default),
      })),
      defaults: optional ? literal(Object.fromEntries(modifiers.map((each) => [each.name, each.default]))) : undefined,
      cases: modifiers.flatMap((modifier) =>
        modifier.spellings.map((spelling) => {
          const check = this.check(spelling, modifier.bits.length);
          return {
            key: spelling.key,
            variable: modifier.name,
            check: several(modifier) ? `once(${modifier.name}, ${check})` : check,
          };
        }),
      ),
      fallbacks: modifiers
        .filter((each): boolean => several(each) && each.default !== undefined)
        .map((each) => ({ name: each.name, value: each.default! })),
      anyNegative: `(${modifiers.map((each): string => each.name).join(' | ')}) < 0`,
      list: names.join(', '),
      ranks: modifiers.map(({ rank }): number => rank).join(', '),
    };
  }
}
