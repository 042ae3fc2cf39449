import * as symbolic from '../../src/core/symbolic';
import type { SymbolicKind, SymbolTables } from '../../src/core/symbolic';
import { parseSymbolic, versionSymbols } from '../../src/instruction/symbolic';
import { Scanner } from '../../src/syntax/scanner';
import { selectTarget } from '../../src/target/select';

export function symbolsOf(name: string): SymbolTables {
  const { processor, features } = selectTarget(name);
  return require(`../../generated/${processor.generation}/symbols`).symbols(features);
}

export const encode = (kind: SymbolicKind, symbols: SymbolTables, value: unknown): number =>
  symbolic[`encode${kind[0].toUpperCase()}${kind.slice(1)}`](symbols, value);

/** Parses with a host whose expressions are integers and `UC_VERSION` names joined by `|`. Other names are unknown. */
export function parse(kind: SymbolicKind, symbols: SymbolTables, text: string): number {
  const known = new Map(versionSymbols(symbols));
  const term = (scanner: Scanner) => {
    if (scanner.accept(0x28)) return [expression(scanner), scanner.accept(0x29)][0];
    const sign = scanner.accept(0x2d) ? -1 : 1;
    const word = scanner.text(scanner.at, (scanner.at = scanner.identifierEnd(scanner.at)));
    return /^\d/.test(word) ? sign * Number(word) : (known.get(word) ?? {});
  };
  const expression = (scanner: Scanner) => {
    let value = term(scanner);
    while (scanner.accept(0x7c)) value |= term(scanner);
    return value;
  };
  const scanner = new Scanner(new TextEncoder().encode(`${text}\n`));
  const bits = parseSymbolic(kind, symbols, scanner, { expression } as any);
  if (!scanner.atEndOfStatement()) throw new Error(`text is left over in ${text}`);
  return bits;
}
