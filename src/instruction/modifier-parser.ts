/* Reads the value of one modifier of assembly into what the typed API would take for it. */

import type { Spelling } from '../core/form';
import type { Isa } from '../core/isa';
import type { NameTable } from '../syntax/name-table';
import type { Scanner } from '../syntax/scanner';
import { SourceError } from '../syntax/source-error';
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET } from '../syntax/characters';
import type { InstructionHost } from './host';
import type { SpellingUse } from './modifier-index';
import { parseAbsolute } from './number-parser';
import { parseSymbolic } from './symbolic';

/** llvm-mc reads up to this many items of `op_sel` and its like, whatever the instruction has. */
const MOST_BITS = 4;

const headlineOf = ({ message, name }: Spelling): string => message ?? `invalid ${name} value.`;

function refuse(at: number, headline: string, { name, allowed }: Spelling): never {
  throw new SourceError(at, `${headline}${headline.endsWith('.') ? '' : ':'} ${name} takes ${allowed}`);
}

function parseList(scanner: Scanner, host: InstructionHost, spelling: Spelling): number[] {
  const { length = 0, size = 1 } = spelling;
  if (!scanner.accept(OPEN_BRACKET))
    refuse(scanner.at, size === 1 ? 'expected a left square bracket' : 'expected an opening square bracket', spelling);
  const items: number[] = [];
  for (;;) {
    scanner.peek();
    const at = scanner.at;
    const item = parseAbsolute(scanner, host);
    if (item < 0 || item >= 1 << size)
      refuse(at, size === 1 ? headlineOf(spelling) : `expected a ${size}-bit value`, spelling);
    items.push(item);
    const full = items.length === (size === 1 ? MOST_BITS : length);
    if ((full || size === 1) && scanner.accept(CLOSE_BRACKET)) break;
    if (full) refuse(scanner.at, 'expected a closing square bracket', spelling);
    if (!scanner.accept(COMMA)) refuse(scanner.at, 'expected a comma', spelling);
  }

  return items;
}

function parseChoice(scanner: Scanner, host: InstructionHost, spelling: Spelling, labels: NameTable<string>): unknown {
  scanner.peek();
  const start = scanner.at;
  const end = scanner.identifierEnd(start);
  const label = labels.get(scanner.bytes, start, end);
  if (label !== undefined) {
    scanner.at = end;
    return label;
  }
  if (spelling.numbered) {
    const number = host.expression(scanner);
    const found = [...spelling.values!].find(([, each]): boolean => each === number);
    return found?.[0] ?? refuse(start, headlineOf(spelling), spelling);
  }
  if (spelling.prefix !== undefined) refuse(start, headlineOf(spelling), spelling);
  // Another form of the mnemonic may have this label.
  return scanner.identifier() ?? refuse(start, 'expected an identifier', spelling);
}

/** The scanner is past the colon. */
export function parseModifierValue(
  scanner: Scanner,
  host: InstructionHost,
  isa: Isa,
  { syntax, spelling, labels }: SpellingUse,
): unknown {
  if (syntax === 'list') return parseList(scanner, host, spelling);
  if (labels !== undefined) return parseChoice(scanner, host, spelling, labels);
  if (syntax === 'symbolic') return parseSymbolic(spelling.symbolic!, isa.symbols, scanner, host);
  const value = parseAbsolute(scanner, host);
  return syntax === 'switch' && (value === 0 || value === 1) ? value === 1 || spelling.zeroIsOn === true : value;
}
