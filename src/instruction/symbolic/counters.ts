/** Operands that are a list of `name(value)`: wait counts, dependency counters and ALU delays. */
import { fieldValue, isInRange, type Layout, nameOf, withField } from '../../core/symbolic/tables';
import type { Scanner } from '../../syntax/scanner';
import { SourceError } from '../../syntax/source-error';
import type { InstructionHost } from '../host';
import {
  absolute,
  acceptOneOf,
  atCall,
  choicesOf,
  CLOSE,
  COMMA,
  fieldSpelt,
  here,
  hex,
  OPEN,
  rangeOf,
  signedOrUnsigned16,
  skipIdentifier,
  spellings,
  spells,
} from './tokens';

const AMPERSAND = 0x26;
const BAR = 0x7c;
const SATURATING = '_sat';

/** Takes `name(`, and returns where the name ends. */
function openCall(scanner: Scanner, message: string): number {
  const end = skipIdentifier(scanner, message);
  scanner.expect(OPEN, 'expected a left parenthesis');
  return end;
}

/** Takes the `)` and a separator, and tells whether another counter must follow. */
function closeCounter(scanner: Scanner): boolean {
  scanner.expect(CLOSE, 'expected a closing parenthesis');
  const doubled = scanner.peek() === AMPERSAND && scanner.bytes[scanner.at + 1] === AMPERSAND;
  return doubled || scanner.accept(AMPERSAND) || scanner.accept(COMMA) || !scanner.atEndOfStatement();
}

const unknownCounter = (layout: Layout, at: number, name: string): SourceError =>
  new SourceError(at, `invalid counter name ${name}; the counters are ${spellings(layout)}`);

export function parseWaitcnt(layout: Layout, scanner: Scanner, host: InstructionHost): number {
  if (!atCall(scanner)) return signedOrUnsigned16(scanner, host);
  let bits = layout.initial;
  do {
    const start = here(scanner);
    const end = openCall(scanner, 'expected a counter name');
    const valueAt = here(scanner);
    let value = absolute(scanner, host);
    const saturates = spells(scanner.bytes, end - SATURATING.length, end, SATURATING);
    const field = fieldSpelt(layout.fields, scanner, start, saturates ? end - SATURATING.length : end);
    if (!field) throw unknownCounter(layout, start, scanner.text(start, end));
    if (!isInRange(value, 0, field.maximum)) {
      if (!saturates) throw new SourceError(valueAt, `too large value for ${field.spelling}; ${rangeOf(field)}`);
      value = field.maximum;
    }
    bits = withField(bits, field, value);
  } while (closeCounter(scanner));
  return bits;
}

export function parseDepctr(layout: Layout, scanner: Scanner, host: InstructionHost): number {
  if (!atCall(scanner)) return signedOrUnsigned16(scanner, host);
  let bits = layout.initial;
  let given = 0;
  do {
    const start = here(scanner);
    const end = openCall(scanner, 'expected a counter name');
    const value = absolute(scanner, host);
    const field = fieldSpelt(layout.fields, scanner, start, end);
    if (!field) {
      const name = scanner.text(start, end);
      if (!fieldSpelt(layout.elsewhere, scanner, start, end)) throw unknownCounter(layout, start, name);
      throw new SourceError(start, `${name} is not supported on this GPU`);
    }
    if (given & field.mask) throw new SourceError(start, `duplicate counter name ${field.spelling}`);
    if (!isInRange(value, 0, field.maximum)) {
      throw new SourceError(start, `invalid value for ${field.spelling}; ${rangeOf(field)}`);
    }
    given |= field.mask;
    bits = withField(bits, field, value);
  } while (closeCounter(scanner));
  return bits;
}

/** Only the counters that are waited for, or all where none is. */
export function printCounters(layout: Layout, bits: number): string {
  if (bits & ~layout.mask) return hex(bits);
  let text = '';
  for (const field of layout.fields) {
    const value = fieldValue(bits, field);
    if (value !== field.initial || bits === layout.initial) text += `${text && ' '}${field.spelling}(${value})`;
  }
  return text;
}

export function parseDelayAlu(layout: Layout, scanner: Scanner, host: InstructionHost): number {
  if (!atCall(scanner)) return signedOrUnsigned16(scanner, host);
  let bits = 0;
  do {
    const start = here(scanner);
    const end = openCall(scanner, 'expected a field name');
    const field = fieldSpelt(layout.fields, scanner, start, end);
    const valueAt = here(scanner);
    const name = field?.names && acceptOneOf(scanner, field.names.list);
    const valueEnd = name ? scanner.at : skipIdentifier(scanner, 'expected a value name');
    scanner.expect(CLOSE, 'expected a right parenthesis');
    if (!field?.names) {
      throw new SourceError(
        start,
        `invalid field name ${scanner.text(start, end)}; the fields are ${spellings(layout)}`,
      );
    }
    if (!name) {
      throw new SourceError(
        valueAt,
        `invalid value name ${scanner.text(valueAt, valueEnd)}; ${choicesOf(field.names)}`,
      );
    }
    const next = withField(bits, field, field.names.numbers.get(name)!);
    // llvm-mc merges the bits of the two values, which gives a third.
    if (bits & field.mask && next !== bits) throw new SourceError(start, `duplicate field ${field.spelling}`);
    bits = next;
  } while (scanner.accept(BAR));
  return bits;
}

export function printDelayAlu(layout: Layout, bits: number): string {
  if (bits & ~layout.mask) return hex(bits);
  let text = '';
  for (const field of layout.fields) {
    const value = fieldValue(bits, field);
    const name = nameOf(field.names, value);
    if (name === undefined) return hex(bits);
    if (value !== 0) text += `${text && ' | '}${field.spelling}(${name})`;
  }
  return text || '0';
}
