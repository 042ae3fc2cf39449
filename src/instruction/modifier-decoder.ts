/* From the number in a modifier's field to its typed value and its text. */

import type { Modifier, Spelling } from '../core/form';
import { decodeSymbolic, type SymbolTables } from '../core/symbolic';
import { hex, sizeOf, withSign } from './fields';
import { printSymbolic } from './symbolic';

export interface Reading {
  readonly key: string;
  readonly value: unknown;
  /** With a space before it, or empty where a listing leaves the modifier out. */
  readonly text: string;
}

/** The typed value and what follows the colon in assembly, if this spelling can give the number. */
function spell(
  spelling: Spelling,
  number: number,
  size: number,
  symbols: SymbolTables,
): [unknown, string?] | undefined {
  const {
    syntax,
    range: [min, max] = [0, 0],
    base = 0,
    values,
    length = 0,
    size: itemSize = 1,
    symbolic,
    prefix = '',
  } = spelling;
  switch (syntax) {
    case 'flag':
      return [number === 1];
    case 'word':
      return number === base ? [true] : undefined;
    case 'switch':
      return number === base || number === base + 1 ? [number > base, String(number - base)] : undefined;
    case 'integer': {
      const value = min < 0 ? withSign(number, max, size) : number - base;
      return value >= min && value <= max
        ? [value, spelling.hex && (value > 10 || spelling.hex === 'always') ? hex(value) : String(value)]
        : undefined;
    }
    case 'choice': {
      const label = [...values!].find(([, each]): boolean => each === number)?.[0];
      return label === undefined ? undefined : [label, prefix + String(label)];
    }
    case 'list': {
      const items = Array.from(
        { length },
        (_, index): number => (number >> (index * itemSize)) & ((1 << itemSize) - 1),
      );
      return number >> (length * itemSize) === 0 ? [Object.freeze(items), `[${items.join()}]`] : undefined;
    }
    case 'symbolic':
      return [decodeSymbolic(symbolic!, symbols, number), printSymbolic(symbolic!, symbols, number)];
  }
}

/** Numbers up to this are remembered: all but large offsets and lane permutations. */
const REMEMBERED = 512;

export class ModifierDecoder {
  readonly name: string;
  readonly bits: Modifier['bits'];
  /** -1 where it must be given. */
  readonly default: number;
  readonly adjust: Modifier['decode'];
  readonly size: number;
  private readonly known: (Reading | undefined)[] = new Array<undefined>(REMEMBERED).fill(undefined);

  constructor(
    private readonly modifier: Modifier,
    private readonly symbols: SymbolTables,
  ) {
    this.name = modifier.name;
    this.bits = modifier.bits;
    this.default = modifier.default ?? -1;
    this.adjust = modifier.decode;
    this.size = sizeOf(modifier.bits);
  }

  read(number: number): Reading | undefined {
    return number < REMEMBERED ? (this.known[number] ??= this.work(number)) : this.work(number);
  }

  private work(number: number): Reading | undefined {
    for (const spelling of this.modifier.spellings) {
      const found = spell(spelling, number, this.size, this.symbols);
      if (found === undefined) continue;
      const [value, argument] = found;
      const silent =
        number === this.modifier.unprinted || argument === '' || (value === false && argument === undefined);
      return {
        key: spelling.key,
        value,
        text: silent ? '' : argument === undefined ? ` ${spelling.name}` : ` ${spelling.name}:${argument}`,
      };
    }
    return undefined;
  }
}
